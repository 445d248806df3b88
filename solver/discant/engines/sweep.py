"""The default engine. It sweeps through the diagrams of a plan, whose exact costs to go guide and bound it.

Where one diagram holds the whole problem, that is the answer. Otherwise a beam widens until nothing that it
has dropped could beat what it has found.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock, OutOfTime
from discant.engines.base import Engine, Found
from discant.engines.constraints import Constraint, constraints_of, keeping_distance, run
from discant.engines.diagram import Diagram
from discant.engines.improving import Improver
from discant.engines.planning import Plan, Planner, plan_for
from discant.engines.problem import PER_BIT, Problem, Values
from discant.engines.product import Budget, Outcome, TooWide, product, tally
from discant.errors import LimitReached
from discant.lazy import cached_property

WHOLE = Budget(layer_arcs=6_000_000, arcs=40_000_000)
QUICK_COUNT = Budget(arcs=20_000_000, moves=1_500_000)
LONG_COUNT = Budget(arcs=50_000_000)
"""When counting, `arcs` limits the numbers that one layer's states may take up."""
CONTRACTION_TRIAL = 5.0
"""Seconds."""
FIRST_BEAM = 300
HURRIED_BEAM = 50
APART_BEAM = 200
"""Solutions after the first are as good as a beam of this width finds; only the first is proved."""
PATIENT_BEAM = 20_000
"""Past this width, the order among solutions of equal cost is no longer worth proving."""
SAMPLING_BEAM = 2_000
EFFORT = 4_000_000
"""With several tracks, the moves spent on a proof once there is a solution, unless the engine is patient."""
IMPROVING_EFFORT, IMPROVING_PATIENCE = 3_000_000, 60
"""Moves, and fruitless rounds in a row."""
PATIENT_FACTOR = 5
SMALL_SHARE = 12
"""The quick answer, and each solution after the best, are improved with this part of that."""
QUICK_BEAM, CAREFUL_BEAM = 100, 3000
HOPELESS = 25 * PER_BIT
"""A first beam whose bound lies this far below the best will not lead to a proof."""
MOST_DRAWS = 400_000
_TANGLED = "the rules relate too many notes for the sweep engine to finish"


class Undecided(LimitReached):
    """The widest beam proved nothing."""


class Sweep(Engine):
    USES = Engine.USES | {"unfoldings"}

    def __init__(
        self, problem: Problem, clock: Clock, patient: bool = True, planner: Planner | None = None
    ) -> None:
        super().__init__(problem, clock)
        self._planner = planner or partial(plan_for, problem)
        self._effort = math.inf if patient or len(problem.tracks) == 1 else EFFORT * self.problem.length

    @cached_property
    def _plan(self) -> Plan | None:
        return self._planner(self.clock)

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        if (plan := self._plan) is None:
            return
        if not plan.constraints and len(plan.lanes) == 1:
            yield from (Found(*path) for path in self._listed(plan.lanes[0]))
            return
        given: set[Values] = set()
        spare: list[tuple[int, Values]] = []
        try:
            for beam, outcome in self._attempts(plan, spare, most):
                diagram, exact_below = outcome.diagram, outcome.exact_below
                if diagram:
                    paths = islice(diagram.ranked(), most or 1)
                    in_time = {next(paths), *takewhile(lambda _: self.clock.remaining > 0, paths)}
                    if not spare or diagram.least < spare[0][0]:
                        self.found(Found(*min(in_time), proved=False))
                    spare[:] = sorted({*spare, *in_time})[: most or 1]
                self.bound = max(self.bound, min([exact_below, *(cost for cost, _ in spare[:1])]))
                for cost, values in self._listed(diagram) if diagram else ():
                    if cost > exact_below or (cost == exact_below and (beam < PATIENT_BEAM or not most)):
                        break
                    if values not in given:
                        given.add(values)
                        yield Found(cost, values)
                if exact_below == math.inf:
                    return
            raise Undecided(_TANGLED)
        except (OutOfTime, Undecided):
            yield from (
                Found(cost, values, cost <= self.bound) for cost, values in spare if values not in given
            )
            raise

    def _attempts(
        self, plan: Plan, best: list[tuple[int, Values]], most: int | None
    ) -> Iterator[tuple[int, Outcome]]:
        """Ever wider beams, with their widths. The caller keeps the `best` of what they find.

        Where the tracks are tangled, a quick answer comes first and is improved. Those have no width.
        """
        if plan.is_tangled and most:
            improver = Improver(self.problem, plan.lanes, plan.constraints, self.clock)
            with suppress(TooWide):
                for beam, share in ((QUICK_BEAM, SMALL_SHARE), (CAREFUL_BEAM, 1)):
                    yield 0, Outcome(improver.fresh(beam), -math.inf, 0)
                    for diagram in self._better(improver, *best[0], share) if best else ():
                        yield 0, Outcome(diagram, -math.inf, 0)
        first = HURRIED_BEAM if self.clock.hurried else FIRST_BEAM
        for beam, outcome in self._beams(plan.constraints, first, lambda: _bound(best, most)):
            yield beam, outcome
            if (
                plan.is_tangled
                and best
                and self._effort < math.inf
                and best[0][0] - outcome.exact_below > HOPELESS
            ):
                return

    def _better(self, improver: Improver, cost: int, values: Values, share: int) -> Iterator[Diagram]:
        if self._effort == math.inf and share == 1:
            return improver.better(cost, values, PATIENT_FACTOR * IMPROVING_PATIENCE, math.inf)
        effort = IMPROVING_EFFORT * self.problem.length
        return improver.better(cost, values, IMPROVING_PATIENCE // share, effort / share)

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        plan = self._plan
        assert plan
        constraints = [*plan.constraints, *keeping_distance(self.problem, others, distance)]
        improver = Improver(self.problem, plan.lanes, constraints, self.clock)
        for beam, (diagram, exact_below, _) in self._beams(constraints, APART_BEAM):
            if plan.is_tangled and exact_below < math.inf:
                with suppress(TooWide):
                    diagram = diagram or (improver.fresh(APART_BEAM) if beam == APART_BEAM else None)
                    for better in (
                        self._better(improver, *next(diagram.ranked()), SMALL_SHARE) if diagram else ()
                    ):
                        diagram = better
            if diagram:
                return Found(*next(diagram.ranked()), proved=diagram.least <= exact_below)
            if exact_below == math.inf or beam > PATIENT_BEAM:
                break
        return None

    def solvable(self) -> bool:
        if self._plan is None:
            return False
        for _, (diagram, exact_below, _) in self._attempts(self._plan, [], 1):
            if diagram or exact_below == math.inf:
                return diagram is not None
        raise Undecided(_TANGLED)

    def count(self) -> int:
        if (plan := self._plan) is None:
            return 0
        if not plan.constraints and len(plan.lanes) == 1:
            return plan.lanes[0].count(self.clock)
        with suppress(TooWide):
            return tally(plan.lanes, plan.constraints, self.clock, QUICK_COUNT)
        from discant.engines.contraction import contracted_count, ties_far_notes

        if ties_far_notes(bans := self.problem.without_costs()):
            with suppress(TooWide, OutOfTime):
                return contracted_count(bans, Clock(min(CONTRACTION_TRIAL, self.clock.remaining)))
        return self._long_count(plan, self.clock)

    def _long_count(self, plan: Plan, clock: Clock) -> int:
        try:
            return tally(plan.lanes, plan.constraints, clock, LONG_COUNT)
        except TooWide:
            raise _too_many_states(plan, "count") from None

    def _found_nothing(self, beam: int) -> None:
        """Hears of each beam that has ended with no solution known."""

    def marginals(self, variables: Sequence[int]) -> dict[int, NDArray[np.object_]]:
        """How many solutions have each value of these variables; nothing when there is no solution."""
        whole = self._whole("count")
        sizes = {variable: self.problem.variables[variable].size for variable in variables}
        return whole.marginals(sizes, self.clock) if whole else {}

    def sample(self, count: int, random: "np.random.Generator") -> list[Values]:
        if (plan := self._plan) is None:
            return []
        kept = self._by_rejection(plan, count, random) if len(plan.lanes) == 1 else []
        if len(kept) < count:
            diagram = self._whole("sample") if len(plan.lanes) == 1 else self._promising(plan)
            kept += map(tuple, diagram.sample(count - len(kept), random).tolist()) if diagram else ()
        return kept[:count]

    def _by_rejection(self, plan: Plan, count: int, random: "np.random.Generator") -> list[Values]:
        """Draw from the lane, and keep each draw with the chance that the deferred costs leave it."""
        least = sum(int(constraint.floor[0]) for constraint in plan.constraints)
        kept: list[Values] = []
        drawn, batch = 0, max(100, min(4 * count, 2_000_000 // len(self.problem.variables)))
        while len(kept) < count and drawn < MOST_DRAWS * (1 + len(kept)) // 20:
            self.clock.tick(f"sampling ({len(kept)} of {count})")
            draws = plan.lanes[0].sample(batch, random)
            accepted, cost = run(plan.constraints, draws)
            accepted &= random.random(batch) < np.exp2(np.minimum(least - cost, 0) / PER_BIT)
            kept += map(tuple, draws[accepted].tolist())
            drawn, batch = drawn + batch, max(batch, min(2 * batch, 5000))
        return kept

    def _promising(self, plan: Plan) -> Diagram | None:
        """All solutions if they fit in a diagram, and otherwise those of a wide beam."""
        if not self.problem.has_costs:
            return self._whole("sample")
        for _, (diagram, exact_below, _) in self._beams(plan.constraints, SAMPLING_BEAM):
            if diagram or exact_below == math.inf:
                self.samples_exactly = exact_below == math.inf
                return diagram
        raise Undecided(_TANGLED)

    def _listed(self, diagram: Diagram) -> Iterator[tuple[int, Values]]:
        for number, path in enumerate(diagram.ranked(), 1):
            yield path
            self.clock.tick(f"listing solution {number:,}")

    def _whole(self, purpose: str) -> Diagram | None:
        plan = self._plan
        if plan is None or (not plan.constraints and len(plan.lanes) == 1):
            return plan.lanes[0] if plan else None
        try:
            return product(plan.lanes, plan.constraints, self.clock, "sweeping", WHOLE).diagram
        except TooWide:
            raise _too_many_states(plan, purpose) from None

    def _beams(self, constraints: Sequence[Constraint], beam: int,
               bound: Callable[[], float] = lambda: math.inf) -> Iterator[tuple[int, Outcome]]:  # fmt: skip
        """Ever wider beams, until the budget is spent."""
        assert self._plan
        effort, first = self._effort, beam
        try:
            while True:
                known = bound()
                activity = f"searching {beam:,} wide"
                budget = WHOLE._replace(moves=effort if known < math.inf and beam > first else math.inf)
                outcome = product(self._plan.lanes, constraints, self.clock, activity, budget, known, beam)
                yield beam, outcome
                if known == math.inf and not outcome.diagram and constraints is self._plan.constraints:
                    self._found_nothing(beam)
                effort, beam = effort - outcome.moves, 6 * beam
                if bound() < math.inf and effort < 2 * outcome.moves:
                    return
        except TooWide:
            return


def _too_many_states(plan: Plan, purpose: str) -> Undecided:
    cause = f", because of {', '.join(plan.deferred[:6])}" if plan.deferred else ""
    return Undecided(f"too many states to {purpose} exactly{cause}; give more notes or a narrower range")


def total_costs(problem: Problem, solutions: Sequence[Values]) -> list[int]:
    """The costs of many solutions at once."""
    constraints = constraints_of(problem, [*problem.scorers, *(p for p in problem.rule_parts if not p.hard)])
    batches = (np.array(solutions[start : start + 10_000]) for start in range(0, len(solutions), 10_000))
    costs = [cost for batch in batches for cost in run(constraints, batch)[1].tolist()]
    if not problem.judge:
        return costs
    return [
        cost + sum(each.costs.values()) for cost, each in zip(costs, problem.judge(solutions), strict=True)
    ]


def _bound(known: list[tuple[int, Values]], most: int | None) -> float:
    return known[-1][0] if most and len(known) == most else math.inf
