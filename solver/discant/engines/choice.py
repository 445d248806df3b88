"""Picking an engine by name, or automatically."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock, OutOfTime
from discant.engines.base import Engine, Found
from discant.engines.planning import Plan, Planner
from discant.engines.problem import Problem, Values
from discant.engines.sweep import Sweep, Undecided
from discant.errors import InputError, LimitReached, suggestion

ENGINES = ("auto", "sweep", "cpsat", "backtrack")
FRUITLESS_BEAM = 10_000
CPSAT_TRIAL = 10.0
"""Seconds."""
MOST_FOR_CPSAT = 150_000
"""Steps of the rules. More take longer to encode than a trial lasts."""


def check_engine_name(name: str) -> None:
    if name not in ENGINES:
        raise InputError(
            f"unknown engine {name!r}; choose from {', '.join(ENGINES)}{suggestion(name, ENGINES)}"
        )


def engine_for(
    name: str, problem: Problem, clock: Clock, patient: bool = True, planner: Planner | None = None
) -> Engine:
    """Unless it is patient, the sweep gives up a long proof and keeps its best solution."""
    if problem.judge:
        from discant.engines.lazy import Lazy

        return Lazy(problem, clock, lambda compiled: engine_for(name, compiled, clock, patient), patient)
    if name == "cpsat":
        from discant.engines.cpsat import CpSat

        return CpSat(problem, clock)
    if name == "backtrack":
        from discant.engines.backtrack import Backtrack

        return Backtrack(problem, clock)
    return (Sweep if name == "sweep" else Automatic)(problem, clock, patient, planner)


def is_solvable(problem: Problem, clock: Clock) -> bool:
    return engine_for("auto", problem, clock).solvable()


def marginals(
    problem: Problem, variables: Sequence[int], clock: Clock, planner: Planner | None = None
) -> dict[int, NDArray[np.object_]]:
    """How many solutions have each value of these variables; perhaps nothing when there is no solution."""
    if not problem.judge:
        return Sweep(problem, clock, planner=planner).marginals(variables)
    from discant.engines.lazy import Lazy

    return Lazy(problem, clock, partial(Automatic, clock=clock)).marginals(variables)


class Automatic(Sweep):
    """Sweeps, and turns to CP-SAT where rules bite so late that the sweep fills with dead ends."""

    _helper: Engine | None = None

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        found = None
        try:
            for found in super().ranked(most):
                yield found
        except Undecided:
            if found or self.problem.unfoldings:
                raise
            yield from self._hand_over().ranked(most)

    def solvable(self) -> bool:
        try:
            return super().solvable()
        except Undecided:
            if self.problem.unfoldings:
                raise
            return self._hand_over().solvable()

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        return self._helper.apart(others, distance) if self._helper else super().apart(others, distance)

    def _hand_over(self) -> Engine:
        self._helper = engine_for("cpsat", self.problem, self.clock)
        return self._helper

    def _found_nothing(self, beam: int) -> None:
        """If CP-SAT can soon tell whether there is a solution, the rest is left to it."""
        if FRUITLESS_BEAM <= beam < 6 * FRUITLESS_BEAM and self._suits_cpsat():
            trial = Clock(min(CPSAT_TRIAL, self.clock.remaining / 3))
            with suppress(OutOfTime):
                engine_for("cpsat", self.problem.without_costs(), trial).solvable()
                raise Undecided("the sweep finds nothing")

    def _long_count(self, plan: Plan, clock: Clock) -> int:
        """CP-SAT lists the solutions on another core meanwhile, which is quicker if they are few."""
        from concurrent.futures import ThreadPoolExecutor, wait

        if not self._suits_cpsat():
            return super()._long_count(plan, clock)
        own, other = clock.share(1), Clock(clock.remaining)
        with ThreadPoolExecutor(1) as pool:
            listing = pool.submit(lambda: engine_for("cpsat", self.problem.without_costs(), other).count())
            listing.add_done_callback(lambda done: None if done.exception() else own.stop())
            try:
                return super()._long_count(plan, own)
            except LimitReached:
                if not wait([listing], min(CPSAT_TRIAL, max(0, clock.remaining))).done or listing.exception():
                    clock.check("counting")
                    raise
                return listing.result()
            finally:
                other.stop()

    def _suits_cpsat(self) -> bool:
        if self.problem.unfoldings:
            return False
        cells = sum(
            step.target.size for automaton in self.problem.automata for step in automaton.steps.values()
        )
        return (
            cells + sum(len(pattern.edges) for pattern in self.problem.patterns if pattern.hard)
            <= MOST_FOR_CPSAT
        )
