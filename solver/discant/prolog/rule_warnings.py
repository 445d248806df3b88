"""Telling the user of clauses that nothing calls."""

import inspect
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

MOST_WARNINGS = 10


class RuleWarning(UserWarning):
    """A rule file can be used, but probably does not say what its writer meant."""


class Doubt(NamedTuple):
    text: str
    """With its place."""
    is_slip: bool
    """The clause would be no use to a query either."""


_helpers_are_asked = ContextVar("helpers_are_asked", default=False)
_latest_call: FrameType | None = None
_told: set[str] = set()


@contextmanager
def keeping_helpers() -> Iterator[None]:
    """In here the user may call any helper, so only evident slips draw a warning."""
    token = _helpers_are_asked.set(True)
    try:
        yield
    finally:
        _helpers_are_asked.reset(token)


def worded(doubts: Sequence[Doubt]) -> list[str]:
    texts = [doubt.text for doubt in doubts if doubt.is_slip or not _helpers_are_asked.get()]
    if texts[MOST_WARNINGS:]:
        texts[MOST_WARNINGS:] = ["there are more clauses that nothing calls"]
    return texts


def warn_of(doubts: Sequence[Doubt]) -> None:
    """Once for each call of Discant, however often that loads the rules, and at the caller's line.

    A helper process stays silent, since the one that started it has loaded the same rules.
    """
    global _latest_call
    if not (texts := worded(doubts)):
        return
    call, depth = _outermost_call()
    if call.f_globals["__name__"] == "discant.parallel":
        return
    if call is not _latest_call:
        _latest_call = call
        _told.clear()
    for text in texts:
        if text not in _told:
            _told.add(text)
            warnings.warn(text, RuleWarning, stacklevel=depth + 1)


def _outermost_call() -> tuple[FrameType, int]:
    """The first frame of this package on the stack, and how far it lies above this function."""
    frame, depth, found = inspect.currentframe(), 0, []
    while frame:
        if frame.f_globals.get("__name__", "").startswith("discant."):
            found.append((frame, depth))
        frame, depth = frame.f_back, depth + 1
    return found[-1]
