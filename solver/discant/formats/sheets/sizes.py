"""The limits on a score, for readers to apply as they go, so that a file past them is refused early."""

from fractions import Fraction

from discant.errors import InputError
from discant.music.score import MOST_BARS, MOST_NOTES, MOST_VOICES

MOST_BARS_IN_FILE = 10 * MOST_BARS
"""Of all its pieces together. A few characters can ask for thousands of bars."""
_FINEST_DIVISION = 10**30


def refuse_oversize(*, notes: int = 0, rests: int = 0, bars: int = 0, voices: int = 0) -> None:
    for count, most, things in (
        (notes, MOST_NOTES, "notes"),
        (rests, MOST_NOTES, "rests"),
        (bars, MOST_BARS, "bars"),
        (voices, MOST_VOICES, "voices"),
    ):
        if count > most:
            raise OversizeError(f"more than {most:,} {things}")


def refuse_oversize_file(bars: int) -> None:
    if bars > MOST_BARS_IN_FILE:
        raise OversizeError(f"more than {MOST_BARS_IN_FILE:,} bars in all its pieces")


def exact_time(time: Fraction) -> Fraction:
    """Refuses a time finer than any rhythm: sums of unrelated fractions grow, and get ever slower."""
    if time.denominator > _FINEST_DIVISION:
        raise OversizeError("its notes divide the beat too finely, or in too many different ways")
    return time


class OversizeError(InputError):
    """Unlike a slip in one piece of a collection, this ends the reading of the file."""
