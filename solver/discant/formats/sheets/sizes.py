"""The limits on a score, for readers to apply as they go, so that a file past them is refused early."""

from fractions import Fraction

from discant.errors import InputError
from discant.music.score import MOST_BARS, MOST_NOTES, MOST_VOICES

_MOST = {
    "notes": MOST_NOTES,
    "rests": MOST_NOTES,
    "notes_and_rests": 4 * MOST_NOTES,
    "voices": MOST_VOICES,
    "bars": MOST_BARS,
    "bars_in_all_its_pieces": 10 * MOST_BARS,  # a few characters can ask for thousands
    "spines": 500,
    "layers": 256,  # in one measure of MEI
    "XML_tags": 3_000_000,
}
_FINEST_DIVISION = 10**30


def refuse_oversize(**counts: int) -> None:
    """Each count goes by its name among the limits, which is also its name in the message."""
    for things, count in counts.items():
        if count > _MOST[things]:
            raise OversizeError(f"more than {_MOST[things]:,} {things.replace('_', ' ')}")


def exact_time(time: Fraction) -> Fraction:
    """Refuses a time finer than any rhythm: sums of unrelated fractions grow, and get ever slower."""
    if time.denominator > _FINEST_DIVISION:
        raise OversizeError("its notes divide the beat too finely, or in too many different ways")
    return time


class OversizeError(InputError):
    """Unlike a slip in one piece of a collection, this ends the reading of the file."""
