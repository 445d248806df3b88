"""How alike two melodies are. Every measure runs from 0 to 1."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from discant.errors import InputError
from discant.tasks.vary.melody import Melody


class Weights(NamedTuple):
    """The paper's five, and rhythm."""

    prime: float = 1
    inverted: float = 0.25
    retrograde: float = 0.25
    retrograde_inverted: float = 0.25
    relative: float = 1
    rhythm: float = 1

    @staticmethod
    def parse(given: str | Sequence[float]) -> "Weights":
        """Five weights leave rhythm out."""
        try:
            numbers = [
                float(n) for n in (given.replace(",", " ").split() if isinstance(given, str) else given)
            ]
        except ValueError:
            numbers = []
        if len(numbers) not in (5, 6) or not (all(n >= 0 for n in numbers) and 0 < sum(numbers) < math.inf):
            raise InputError(
                f"the weights {given!r} must be five or six numbers from 0, not all 0: prime, inverted, "
                "retrograde, retrograde-inverted, relative and rhythm"
            )
        return Weights(*[*numbers, 0.0][:6])


def longest_match(one: str, other: str) -> int:
    """The length of the longest run that both have."""
    best = start = 0
    while start + best < len(one):
        if one[start : start + best + 1] in other:
            best += 1
        else:
            start += 1
    return best


def _text(numbers: Iterable[int]) -> str:
    return "".join(chr((number + 128) % 0xD800) for number in numbers)


class Strings:
    """A melody's forms, as text so that matching runs at the speed of `in`.

    An inversion is matched by its offsets, and so is found at any pitch.
    """

    def __init__(self, melody: Melody) -> None:
        offsets = [b - a for a, b in pairwise(melody.steps)]
        pitches, moves, lengths = _text(melody.steps), _text(offsets), _text(melody.lengths)
        self._plain = (pitches, moves, pitches, moves, moves, lengths)
        mirrored = _text(-offset for offset in offsets)
        self._turned = (pitches, mirrored, pitches[::-1], moves[::-1], moves, lengths)

    def similarity(self, other: "Strings", weights: Weights) -> float:
        forms = zip(weights, self._turned, other._plain, strict=True)
        total = sum(weight * longest_match(a, b) / max(1, len(a), len(b)) for weight, a, b in forms if weight)
        return total / sum(weights)


def overlap(one: frozenset[object], other: frozenset[object]) -> float:
    """The share of their notes that two melodies have in common."""
    return 2 * len(one & other) / (len(one) + len(other))


def resemblance(melody: Melody, tune: Melody) -> float:
    """How much of the tune is there under the ornaments: its pitches, its intervals or their mirror."""
    times = [time for time, step, _ in melody.events if step is not None]
    steps, own = melody.steps, tune.steps
    heard = []
    for start, end, _, _ in tune.notes:
        # A dotted rhythm delays a note, but does not hide it.
        first, last = max(0, bisect_right(times, start) - 1), bisect_right(times, end - 1)
        late = times[first] < start and first + 1 < last
        heard.append(steps[first + late])
    moves = [(b - a, d - c) for (a, b), (c, d) in zip(pairwise(heard), pairwise(own), strict=True)]
    return max(
        sum(a == b for a, b in zip(heard, own, strict=True)) / len(own),
        sum(a == b for a, b in moves) / max(1, len(moves)),
        0.8 * sum(a == -b for a, b in moves) / max(1, len(moves)),
        0.7 * longest_match(_text(heard[::-1]), _text(own)) / len(own),
    )
