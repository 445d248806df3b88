"""Time limits and progress reports for long work."""

import math
import time
from collections.abc import Callable

from discant.errors import LimitReached

Progress = Callable[[str], None]


class OutOfTime(LimitReached):
    """The time limit has passed."""


class Clock:
    """Long loops call `tick`, which reports what they are doing and stops them at the limit."""

    def __init__(self, limit: float | None = None, progress: Progress | None = None) -> None:
        self.limit = math.inf if limit is None else limit
        self._started = time.monotonic()
        self._progress = progress

    @property
    def remaining(self) -> float:
        return self.limit - (time.monotonic() - self._started)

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

    def silence(self) -> None:
        self._progress = None

    def tick(self, activity: str) -> None:
        if self.remaining <= 0:
            raise OutOfTime(f"{self.expiry} while {activity}")
        if self._progress:
            self._progress(activity)
