"""The default engine. It multiplies constraints into one diagram while that stays narrow enough.

What is left out of this base is deferred. The base's exact costs to go then bound a second sweep,
a beam that widens until nothing it has dropped could beat what it has found.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock, OutOfTime
from discant.engines.base import Engine, Found
from discant.engines.diagram import Diagram
from discant.engines.machines import AutomatonMachine, DistanceMachine, Machine, run
from discant.engines.matching import PatternMachine
from discant.engines.product import Budget, Outcome, TooWide, product
from discant.engines.tabulate import tabulate
from discant.errors import LimitReached
from discant.problem import PER_BIT, WEIGHT, Automaton, Ints, Pattern, Problem, Values

QUICK = Budget(layer_arcs=200_000)
BASE = Budget(layer_arcs=400_000, arcs=16_000_000)
WHOLE = Budget(layer_arcs=6_000_000, arcs=40_000_000)
FIRST_BEAM = 300
HURRIED_BEAM = 50
APART_BEAM = 200
"""Solutions after the first are as good as a beam of this width finds; only the first is proved."""
PATIENT_BEAM = 20_000
"""Past this width, the order among solutions of equal cost is no longer worth proving."""
MOST_DRAWS = 400_000

_Part = Pattern | Automaton


class Undecided(LimitReached):
    """The widest beam found no solution, and did not prove that there is none."""


class Sweep(Engine):
    def __init__(self, problem: Problem, clock: Clock) -> None:
        super().__init__(problem, clock)
        self._deferred: list[_Part] = []

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        if self._base is None:
            return
        if not self._machines:
            yield from (Found(*path) for path in self._listed(self._base))
            return
        given: set[Values] = set()
        spare: list[tuple[int, Values]] = []
        beams = self._beams(self._machines, self._first_beam, lambda: _bound(spare, most))
        try:
            for beam, (diagram, exact_below) in beams:
                if diagram:
                    spare[:] = islice(diagram.ranked(), most or 1)
                for cost, values in self._listed(diagram) if diagram else ():
                    if cost > exact_below or (cost == exact_below and (beam < PATIENT_BEAM or not most)):
                        break
                    if values not in given:
                        given.add(values)
                        yield Found(cost, values)
                if exact_below == math.inf:
                    return
            raise Undecided("the rules relate too many distant notes for the sweep engine")
        except (OutOfTime, Undecided):
            yield from (Found(cost, values, False) for cost, values in spare if values not in given)
            raise

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        machines = [*self._machines, DistanceMachine(self.problem, others, distance)]
        for beam, (diagram, exact_below) in self._beams(machines, APART_BEAM, lambda: math.inf):
            if diagram:
                return Found(*next(diagram.ranked()), proved=diagram.least <= exact_below)
            if exact_below == math.inf or beam > PATIENT_BEAM:
                break
        return None

    def solvable(self) -> bool:
        if self._base is None:
            return False
        for _, (diagram, exact_below) in self._beams(self._machines, FIRST_BEAM, lambda: math.inf):
            if diagram or exact_below == math.inf:
                return diagram is not None
        raise Undecided("the rules relate too many distant notes for the sweep engine")

    def count(self) -> int:
        whole = self._whole("count")
        return whole.count(self.clock) if whole else 0

    def marginals(self, variables: Sequence[int]) -> dict[int, NDArray[np.object_]]:
        """How many solutions have each value of these variables; nothing when there is no solution."""
        whole = self._whole("count")
        return (
            whole.marginals({v: self.problem.variables[v].size for v in variables}, self.clock)
            if whole
            else {}
        )

    def sample(self, count: int, random: np.random.Generator) -> list[Values]:
        """Draw from the base, and keep each draw with the chance that the deferred costs leave it."""
        if self._base is None:
            return []
        least = sum(int(machine.floor[0]) for machine in self._machines)
        kept: list[Values] = []
        drawn, batch = 0, max(100, min(4 * count, 2_000_000 // len(self.problem.variables)))
        while len(kept) < count and drawn < MOST_DRAWS * (1 + len(kept)) // 20:
            self.clock.tick(f"sampling ({len(kept)} of {count})")
            draws = self._base.sample(batch, random)
            accepted, cost = run(self._machines, draws)
            accepted &= random.random(batch) < np.exp2(np.minimum(least - cost, 0) / PER_BIT)
            kept += map(tuple, draws[accepted].tolist())
            drawn, batch = drawn + batch, max(batch, min(2 * batch, 5000))
        if len(kept) < count and (whole := self._whole("sample")):
            kept += map(tuple, whole.sample(count - len(kept), random).tolist())
        return kept[:count]

    @property
    def _hurried(self) -> bool:
        return self.clock.remaining < self.clock.limit / 2

    @property
    def _first_beam(self) -> int:
        return HURRIED_BEAM if self._hurried else FIRST_BEAM

    def _listed(self, diagram: Diagram) -> Iterator[tuple[int, Values]]:
        for number, path in enumerate(diagram.ranked(), 1):
            yield path
            self.clock.tick(f"listing solution {number:,}")

    def _whole(self, purpose: str) -> Diagram | None:
        diagram = self._base
        try:
            if diagram and self._machines:
                diagram = product(diagram, self._machines, self.clock, "sweeping", WHOLE).diagram
        except TooWide:
            names = ", ".join(dict.fromkeys(part.name for part in self._deferred))
            raise Undecided(
                f"too many states to {purpose} exactly, because of {names}; "
                "give more notes or a narrower range"
            ) from None
        return diagram

    def _beams(
        self, machines: Sequence[Machine], beam: int, bound: Callable[[], float]
    ) -> Iterator[tuple[int, Outcome]]:
        """Ever wider beams, until the budget is spent."""
        assert self._base
        try:
            while True:
                yield (
                    beam,
                    product(
                        self._base, machines, self.clock, f"searching {beam:,} wide", WHOLE, bound(), beam
                    ),
                )
                beam *= 6
        except TooWide:
            return

    @cached_property
    def _base(self) -> Diagram | None:
        problem = self.problem
        local = [pattern for pattern in problem.patterns if not pattern.counts]
        counting: dict[str, list[Pattern]] = {}
        for pattern in problem.patterns:
            if pattern.counts:
                counting.setdefault(pattern.name, []).append(pattern)
        stages: list[Sequence[_Part]] = [
            [p for p in local if p.hard],
            [p for p in local if not p.hard],
            problem.scorers,
        ]
        penalties = []
        for patterns in counting.values():
            if any(pattern.hard or pattern.edges[:, WEIGHT].min() < 0 for pattern in patterns):
                stages.append(_tabulated(problem, [patterns]))
            else:
                penalties.append(patterns)
        self._deferred += _tabulated(problem, penalties)

        free = Diagram.free([np.arange(variable.size) for variable in problem.variables])
        diagram: Diagram | None = free
        for automaton in problem.structure:
            diagram = diagram and self._narrowed(diagram, [automaton])
        for stage in stages:
            diagram = diagram and self._narrowed(diagram, stage)
        return diagram

    @cached_property
    def _machines(self) -> list[Machine]:
        return _machines_of(self.problem, self._deferred) if self._base else []

    def _narrowed(self, diagram: Diagram, parts: Sequence[_Part]) -> Diagram | None:
        """Multiply in as many of the parts as fit, and defer the others.

        Under a time limit the base may take half of the time that is left, so that a beam can still answer.
        """
        if not parts:
            return diagram
        hurried = self._hurried
        try:
            if not hurried:
                share = self.clock.share(0.5)
                return product(
                    diagram, _machines_of(self.problem, parts), share, "applying the rules", BASE
                ).diagram
        except OutOfTime:
            hurried = True
        except TooWide:
            pass
        if hurried or len(parts) == 1:
            self._deferred += parts
            return diagram
        half = self._narrowed(diagram, parts[: len(parts) // 2])
        return half and self._narrowed(half, parts[len(parts) // 2 :])


def supported_values(problem: Problem, clock: Clock) -> list[Ints] | None:
    """The values that the plain bans leave each variable; None if there are none, or no quick answer."""
    diagram: Diagram | None = Diagram.free([np.arange(variable.size) for variable in problem.variables])
    bans = [pattern for pattern in problem.patterns if pattern.hard and not pattern.counts]
    try:
        for parts in (problem.structure, bans):
            if diagram and parts:
                diagram = product(
                    diagram, _machines_of(problem, parts), clock, "applying the rules", QUICK
                ).diagram
    except TooWide:
        return None
    return [np.unique(layer.values).astype(np.int64) for layer in diagram.layers] if diagram else None


def total_costs(problem: Problem, solutions: Sequence[Values]) -> list[int]:
    """The costs of many solutions at once."""
    machines = _machines_of(problem, [*problem.scorers, *(p for p in problem.patterns if not p.hard)])
    batches = (np.array(solutions[start : start + 10_000]) for start in range(0, len(solutions), 10_000))
    return [cost for batch in batches for cost in run(machines, batch)[1].tolist()]


def _tabulated(problem: Problem, rules: list[list[Pattern]]) -> list[_Part]:
    """Counting rules as automata where they are simple enough."""
    tables = [tabulate(problem, patterns) for patterns in rules]
    untabulated = [
        pattern for patterns, table in zip(rules, tables, strict=True) if not table for pattern in patterns
    ]
    return [*filter(None, tables), *untabulated]


def _machines_of(problem: Problem, parts: Sequence[_Part]) -> list[Machine]:
    size = len(problem.variables)
    machines: list[Machine] = [AutomatonMachine(part, size) for part in parts if isinstance(part, Automaton)]
    if patterns := [part for part in parts if isinstance(part, Pattern)]:
        machines.append(PatternMachine(problem, patterns))
    return machines


def _bound(known: list[tuple[int, Values]], most: int | None) -> float:
    return known[-1][0] if most and len(known) == most else math.inf
