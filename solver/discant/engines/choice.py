"""Picking an engine by name, or automatically."""

from collections.abc import Iterator, Sequence

import numpy as np

from discant.clock import Clock
from discant.engines.base import Engine, Found
from discant.engines.sweep import Sweep, Undecided
from discant.errors import InputError, suggestion
from discant.problem import Problem, Values

ENGINES = ("auto", "sweep", "cpsat", "backtrack")


def check_engine_name(name: str) -> None:
    if name not in ENGINES:
        raise InputError(
            f"unknown engine {name!r}; choose from {', '.join(ENGINES)}{suggestion(name, ENGINES)}"
        )


def engine_for(name: str, problem: Problem, clock: Clock) -> Engine:
    if name == "cpsat":
        from discant.engines.cpsat import CpSat

        return CpSat(problem, clock)
    if name == "backtrack":
        from discant.engines.backtrack import Backtrack

        return Backtrack(problem, clock)
    return Sweep(problem, clock) if name == "sweep" else Automatic(problem, clock)


class Automatic(Engine):
    """Sweeps, and hands over to CP-SAT when the widest beam finds nothing."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        super().__init__(problem, clock)
        self._engine: Engine = Sweep(problem, clock)

    def _hand_over(self) -> Engine:
        self._engine = engine_for("cpsat", self.problem, self.clock)
        return self._engine

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        found = None
        try:
            for found in self._engine.ranked(most):
                yield found
        except Undecided:
            if found:
                raise
            yield from self._hand_over().ranked(most)

    def solvable(self) -> bool:
        try:
            return self._engine.solvable()
        except Undecided:
            return self._hand_over().solvable()

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        return self._engine.apart(others, distance)

    def count(self) -> int:
        return self._engine.count()

    def sample(self, count: int, random: np.random.Generator) -> list[Values]:
        return self._engine.sample(count, random)
