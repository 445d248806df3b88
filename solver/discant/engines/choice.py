"""Picking an engine by name, or automatically."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.base import Engine, Found
from discant.engines.problem import Problem, Values
from discant.engines.sweep import Sweep, Undecided
from discant.errors import InputError, suggestion

ENGINES = ("auto", "sweep", "cpsat", "backtrack")


def check_engine_name(name: str) -> None:
    if name not in ENGINES:
        raise InputError(
            f"unknown engine {name!r}; choose from {', '.join(ENGINES)}{suggestion(name, ENGINES)}"
        )


def engine_for(name: str, problem: Problem, clock: Clock, patient: bool = True) -> Engine:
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
    return (Sweep if name == "sweep" else Automatic)(problem, clock, patient)


def is_solvable(problem: Problem, clock: Clock) -> bool:
    return engine_for("auto", problem, clock).solvable()


def marginals(problem: Problem, variables: Sequence[int], clock: Clock) -> dict[int, NDArray[np.object_]]:
    """How many solutions have each value of these variables; perhaps nothing when there is no solution."""
    if not problem.judge:
        return Sweep(problem, clock).marginals(variables)
    from discant.engines.lazy import Lazy

    return Lazy(problem, clock, partial(Automatic, clock=clock)).marginals(variables)


class Automatic(Sweep):
    """Sweeps, and hands over to CP-SAT when the widest beam finds nothing."""

    _helper: Engine | None = None

    def _hand_over(self) -> Engine:
        self._helper = engine_for("cpsat", self.problem, self.clock)
        return self._helper

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        found = None
        try:
            for found in super().ranked(most):
                yield found
        except Undecided:
            if found:
                raise
            yield from self._hand_over().ranked(most)

    def solvable(self) -> bool:
        try:
            return super().solvable()
        except Undecided:
            return self._hand_over().solvable()

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        return self._helper.apart(others, distance) if self._helper else super().apart(others, distance)
