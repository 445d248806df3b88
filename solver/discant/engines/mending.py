"""The one loop for rules that are only run on finished candidates: propose, judge, mend what is blamed.

`solve` enforces its lazy rules so, `compose` revises its drafts, and `fugue` mends its joins.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from discant.clock import Clock

Candidate = TypeVar("Candidate")
Blame = TypeVar("Blame")


class Fault(NamedTuple, Generic[Blame]):
    place: Hashable
    """A fault returns when a later one has the same place."""
    blame: Blame
    is_error: bool = True
    tries: float = math.inf
    """It is left alone once it has returned so often."""


class Judged(NamedTuple, Generic[Candidate]):
    errors: int
    cost: float
    candidate: Candidate


class Mender(ABC, Generic[Candidate, Blame]):
    def __init__(self, clock: Clock, activity: str, most_rounds: float = math.inf) -> None:
        self._clock, self._activity, self._most_rounds = clock, activity, most_rounds
        self.best: Judged[Candidate] | None = None
        self.round = 0

    @abstractmethod
    def attempt(self, is_mended: bool) -> Sequence[Judged[Candidate]]:
        """Propose and judge the next candidates, if there are any. Something `is_mended` since the last."""

    @abstractmethod
    def faults(self, latest: Sequence[Judged[Candidate]]) -> Iterable[Fault[Blame]]: ...

    @abstractmethod
    def mend(self, blame: Blame, times: int) -> bool:
        """Exclude or price it, the more widely the more `times` it has come. Whether anything changed."""

    @abstractmethod
    def is_late(self) -> bool:
        """Patience has run out: only errors are still mended, and the best will do if it has none."""

    def rounds(self) -> Iterator[Sequence[Judged[Candidate]]]:
        returns, is_mended = Counter[Hashable](), True
        while latest := self.attempt(is_mended):
            self.round += 1
            self.best = min([self.best, *latest] if self.best else latest, key=lambda each: each[:2])
            yield latest
            if self.round >= self._most_rounds or (self.is_late() and not self.best.errors):
                return
            self._clock.tick(self._activity)
            is_mended = False
            for place, blame, is_error, tries in self.faults(latest):
                if is_error or not self.is_late():
                    returns[place] += 1
                    is_mended |= returns[place] <= tries and self.mend(blame, returns[place])

    def run(self) -> Candidate:
        """The best, which may have errors. The first attempt must give a candidate."""
        for _ in self.rounds():
            pass
        assert self.best
        return self.best.candidate
