"""What a terminal shows during long work. It is wiped afterwards."""

import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager

from discant.cli.terminal import aside, plain

_QUIET_FOR, _BETWEEN = 1.0, 0.2
"""Seconds."""


class Status:
    """One line says what is being done. The best answer so far may stand below it."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due, self._activity, self._answer = self._started + _QUIET_FOR, "", ""
        self._is_drawn = self._is_over = False

    def __call__(self, activity: str) -> None:
        self._activity = activity
        if not self._is_over and (now := time.monotonic()) >= self._due:
            self._due, self._is_drawn = now + _BETWEEN, True
            self._draw(f"{now - self._started:.0f} s: {activity}")

    def answer(self, text: str) -> None:
        self._answer, self._due = text, min(self._due, self._started + _QUIET_FOR)
        self(self._activity)

    def _draw(self, heading: str) -> None:
        """The cursor goes back to the first line, so that whatever comes next can wipe all from there."""
        columns, rows = shutil.get_terminal_size()
        wrapped = (
            textwrap.wrap(line, max(10, columns - 1), subsequent_indent="  ")
            for line in self._answer.splitlines()
        )
        lines = [heading[: columns - 1], *(line for own in wrapped for line in own)][: max(1, rows - 1)]
        back = f"\x1b[{len(lines) - 1}A" if lines[1:] else ""
        aside("\r" + "\x1b[K\n".join(plain(line, "ascii") for line in lines) + "\x1b[J" + back)

    def close(self) -> None:
        self._is_over = True
        if self._is_drawn:
            aside("\r\x1b[J")


@contextmanager
def progress_line() -> Iterator[Status | None]:
    if not sys.stderr.isatty():
        yield None
        return
    status = Status()
    try:
        yield status
    finally:
        status.close()
