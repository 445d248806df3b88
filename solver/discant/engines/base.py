"""What every engine offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import PER_BIT, Problem, Values
from discant.errors import LimitReached

MOST_LISTED = 2_000_000


class Found(NamedTuple):
    cost: int
    values: Values
    proved: bool = True
    """No solution that is yet to come, of those asked for, costs less."""


class Solver:
    """Whatever finds solutions. It refuses a problem with a part that it would ignore."""

    USES: frozenset[str] = frozenset()
    """The fields of a Problem that it takes into account."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        if ignored := problem.parts - self.USES:
            raise ValueError(f"{type(self).__name__} cannot use a problem's {', '.join(sorted(ignored))}")
        self.problem = problem
        self.clock = clock


class Engine(Solver, ABC):
    """When time runs out, an engine first gives the best that it has, unproved, and then raises OutOfTime."""

    USES = frozenset({"variables", "structure", "patterns", "scorers", "gauges", "automata"})

    def __init__(self, problem: Problem, clock: Clock) -> None:
        super().__init__(problem, clock)
        self.bound = -math.inf
        """No solution costs less."""
        self.samples_exactly = True
        self.found: Callable[[Found], None] = lambda _: None
        """May hear of the best solution so far, before `ranked` gives any."""

    @abstractmethod
    def ranked(self, most: int | None = None) -> Iterator[Found]:
        """Solutions, best first. `most` is a hint that no more will be taken."""

    @abstractmethod
    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        """The best solution that differs from each of `others` in `distance` groups or more."""

    @abstractmethod
    def count(self) -> int: ...

    def solvable(self) -> bool:
        return next(self.ranked(1), None) is not None

    def best(self, most: int, distances: Sequence[int]) -> Iterator[Found]:
        """The best solution, and then each time the best that keeps its distance from those before.

        When none keeps the first of the distances, the next one will do.
        """
        if not any(distances):
            yield from islice(self.ranked(most), most)
            return
        taken: list[Values] = []
        found = next(self.ranked(1), None)
        while found:
            yield found
            taken.append(found.values)
            found = None
            while distances and len(taken) < most and not (found := self.apart(taken, distances[0])):
                distances = distances[1:]

    def sample(self, count: int, random: "np.random.Generator") -> list[Values]:
        """Independent draws in proportion to 2^-cost; none when there is no solution."""
        every = list(islice(self.ranked(), MOST_LISTED + 1))
        if len(every) > MOST_LISTED or not all(found.proved for found in every):
            raise LimitReached(
                "this engine samples by listing all solutions, and there are too many; use sweep"
            )
        if not every:
            return []
        weights = np.exp2(np.array([every[0].cost - found.cost for found in every]) / PER_BIT)
        return [every[index].values for index in random.choice(len(every), count, p=weights / weights.sum())]
