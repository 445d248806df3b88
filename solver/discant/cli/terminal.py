"""Writing to the user's terminal."""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from discant.clock import Progress

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUIET_FOR = 1.0
"""Seconds before progress shows."""


def _plain(text: str, encoding: str) -> str:
    """Text from users' files cannot steer the terminal."""
    return _CONTROLS.sub("?", text).encode(encoding, "replace").decode(encoding)


def say(text: str = "") -> None:
    print(_plain(text, sys.stdout.encoding or "utf-8"))


def complain(text: str) -> None:
    sys.stdout.flush()
    print(f"discant: {_plain(text, sys.stderr.encoding or 'utf-8')}", file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value))


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """Shows what long work is doing, on one line of a terminal that is wiped afterwards."""
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    due, over = started + _QUIET_FOR, False

    def show(activity: str) -> None:
        nonlocal due
        if not over and (now := time.monotonic()) >= due:
            due = now + 0.2
            print(
                f"\r\x1b[K{now - started:.0f} s: {_plain(activity, 'ascii')[:70]}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield show
    finally:
        over = True
        if due > started + _QUIET_FOR:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
