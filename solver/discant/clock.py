"""Time limits and progress reports for long work."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from discant.errors import LimitReached

Progress = Callable[[str], None]
Item = TypeVar("Item")


class OutOfTime(LimitReached):
    """The time limit has passed."""


@dataclass
class _Stopwatch:
    """A thread's time, which stands still while it waits for its turn."""

    waited: float = 0

    def now(self) -> float:
        return time.monotonic() - self.waited


class _Thread(threading.local):
    def __init__(self) -> None:
        self.stopwatch = _Stopwatch()


_thread = _Thread()


@contextmanager
def waiting_for_a_turn() -> Iterator[None]:
    """Other threads' work does not count against this one's limit, so that results do not depend on it."""
    since = time.monotonic()
    yield
    _thread.stopwatch.waited += time.monotonic() - since


class Clock:
    """Long loops call `tick`, which reports what they are doing and stops them at the limit."""

    def __init__(self, limit: float | None = None, progress: Progress | None = None) -> None:
        self.limit = math.inf if limit is None else limit
        self._now = _thread.stopwatch.now
        self._started = self._now()
        self._progress = progress

    @property
    def remaining(self) -> float:
        return self.limit - (self._now() - self._started)

    @property
    def hurried(self) -> bool:
        """So much time is gone that any answer matters more than a good one."""
        return self.remaining < 0.4 * self.limit

    @property
    def expiry(self) -> str:
        return f"the time limit of {self.limit:g} s ran out"

    def share(self, fraction: float) -> "Clock":
        """A clock for a part of the work, which may take this much of the remaining time."""
        return Clock(self.remaining * fraction, self._progress)

    def stop(self) -> None:
        """Its time is up. Another thread may say so."""
        self.limit = 0

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Meanwhile, every request to Prolog and every batch of files stops at this clock's limit."""
        token = _applied.set(self)
        try:
            yield
        finally:
            _applied.reset(token)

    def check(self, activity: str) -> None:
        if self.remaining <= 0:
            raise OutOfTime(f"{self.expiry} while {activity}")

    def each(self, items: Iterable[Item], activity: str) -> Iterator[Item]:
        """The items, for as long as there is time."""
        for item in items:
            self.check(activity)
            yield item

    def tick(self, activity: str) -> None:
        self.check(activity)
        if self._progress:
            self._progress(activity)


_applied: ContextVar[Clock | None] = ContextVar("applied", default=None)


def applied_clock() -> Clock:
    return _applied.get() or Clock()
