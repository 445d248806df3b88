"""Candidates for the lazy rules to judge: solutions of what is compiled, and of what has been learned."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice

import numpy as np

from discant.clock import Clock
from discant.engines.base import Engine
from discant.engines.constraints import constraints_of, following_paths, keeping_distance, run
from discant.engines.diagram import Diagram
from discant.engines.nogoods import Nogoods, apart_from
from discant.engines.planning import Plan, plan_for
from discant.engines.problem import PER_BIT, Problem, Values
from discant.engines.product import TooWide, product
from discant.engines.sweep import FIRST_BEAM, PATIENT_BEAM, WHOLE, Sweep
from discant.lazy import cached_property

FEW = 3_000
"""So many candidates are soon listed."""

Distance = tuple[Sequence[Values], int]
"""Solutions, and in how many groups a candidate must differ from each."""


class Relaxation:
    """A problem with nogoods in place of its lazy rules. The rest of it is planned only once."""

    def __init__(self, problem: Problem, clock: Clock, engine_for: Callable[[Problem], Engine]) -> None:
        self.compiled, self.clock, self.engine_for = replace(problem, judge=None), clock, engine_for
        self.nogoods = Nogoods(self.compiled)
        self.sweeps = isinstance(engine_for(self.compiled), Sweep)

    @cached_property
    def plan(self) -> Plan | None:
        return plan_for(self.compiled, self.clock)

    def problem(self) -> Problem:
        learned = self.nogoods.problem()
        patterns = [*self.compiled.patterns, *learned.patterns]
        return replace(self.compiled, variables=learned.variables, patterns=patterns)


class Proposer:
    """It proposes by the nogoods that there are when it is made."""

    def __init__(self, relaxation: Relaxation, bound: Callable[[], float], distance: Distance | None,
                 may_widen: Callable[[int], bool]) -> None:  # fmt: skip
        """Nothing dearer than the `bound` is wanted. `may_widen` hears the moves that a beam would take."""
        self._relaxation, self._bound, self._distance = relaxation, bound, distance
        self._may_widen = may_widen
        self.frontier: tuple[float, Values] = -math.inf, ()
        """`in_order` has given every candidate up to this cost, and at this cost up to these values."""
        self.moves = 0
        self._diagram: Diagram | None = None
        self.in_order = self._listed()

    def drawn(self, size: int, random: np.random.Generator, near: Values | None, heat: float) -> list[Values]:
        """Some that are within the bound. The more `heat`, the less costs matter, from 1 for as usual."""
        if not (diagram := self._diagram):
            return []
        pull = int(random.integers(1, 6)) * PER_BIT
        layers = [
            replace(layer, costs=layer.costs // heat + (pull * (layer.values != near[v]) if near else 0))
            for v, layer in zip(diagram.scope, diagram.layers, strict=True)
        ]
        draws = Diagram(layers, diagram.scope).sample(size, random)
        costs = diagram.least + run([following_paths(diagram, len(layers))], draws)[1]
        return list(map(tuple, draws[costs < self._bound()].tolist()))

    def _listed(self) -> Iterator[Values]:
        """The paths of ever wider beams. Another engine needs only the first, for the random draws."""
        relaxation = self._relaxation
        if (plan := relaxation.plan) is None:
            self.frontier = math.inf, ()
            return
        learned = relaxation.nogoods.problem()
        constraints = [*plan.constraints, *constraints_of(learned, learned.patterns)]
        constraints += keeping_distance(learned, *self._distance) if self._distance else []
        with suppress(TooWide):
            for beam in (FIRST_BEAM * 6**power for power in count()):
                bound, activity = self._bound(), f"searching {beam:,} wide"
                diagram, exact_below, moves = product(
                    plan.lanes, constraints, relaxation.clock, activity, WHOLE, bound, beam
                )
                self._diagram, self.moves = diagram or self._diagram, self.moves + moves
                if not relaxation.sweeps:
                    break
                exact_below = min(exact_below, bound + 1)
                yield from self._paths(diagram, exact_below, beam) if diagram else ()
                self.frontier = max(self.frontier, (min(exact_below, self._bound() + 1), ()))
                if exact_below == math.inf or exact_below > self._bound() or not self._may_widen(6 * moves):
                    return
                if not self._diagram and 6 * beam > PATIENT_BEAM:
                    break
        if not (relaxation.sweeps and self._diagram):
            yield from self._of_the_engine(
                math.prod(lane.count(relaxation.clock) for lane in plan.lanes) < FEW
            )

    def _paths(self, diagram: Diagram, exact_below: float, beam: int) -> Iterator[Values]:
        """Past `exact_below` the beam has dropped some, so only a few more are worth trying."""
        unproved = 0
        for cost, values in diagram.ranked():
            unproved += cost >= exact_below
            if cost > self._bound() or unproved > 5 * beam:
                return
            if cost < exact_below or (
                cost == exact_below and beam >= PATIENT_BEAM and self._bound() < math.inf
            ):
                self.frontier = cost, values
            yield values

    def _of_the_engine(self, are_few: bool) -> Iterator[Values]:
        """An engine that is asked for a few of many answers sooner. It is asked again when they run out."""
        problem = self._relaxation.problem()
        if self._distance:
            others, groups = self._distance
            automata = [*problem.automata, *(apart_from(problem, other, groups) for other in others)]
            problem = replace(problem, automata=automata)
        for wanted in (None,) if are_few else (16, 256, 4096, None):
            taken = 0
            for cost, values, proved in islice(self._relaxation.engine_for(problem).ranked(wanted), wanted):
                self.frontier = max(self.frontier, (cost, values)) if proved else self.frontier
                if cost > self._bound():
                    return
                taken += 1
                yield values
            if not wanted or taken < wanted:
                break
        self.frontier = math.inf, ()
