"""Notes as points on an integer grid."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from discant.lazy import cached_property
from discant.music.score import Score

Ints = NDArray[np.int64]
ROW = 512
"""A point or a vector is one number: ROW times its tick, plus its height."""
_FINEST = 2**6 * 3**2 * 5 * 7 * 11 * 13
"""Ticks a quarter, when the onsets have no coarser grid."""


@dataclass(frozen=True, eq=False)
class Points:
    """Distinct points, by time and then by height. A pattern is an array of their places in that order."""

    keys: Ints

    @staticmethod
    def of(ticks: Iterable[int], heights: Iterable[int]) -> "Points":
        return Points(np.unique(np.fromiter(ticks, np.int64) * ROW + np.fromiter(heights, np.int64)))

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def ticks(self) -> Ints:
        return self.keys // ROW

    @cached_property
    def heights(self) -> Ints:
        return self.keys % ROW

    def between(self, start: int, end: int) -> Ints:
        """The points from one tick up to another."""
        low, high = np.searchsorted(self.ticks, (start, end))
        return np.arange(low, high)

    def find(self, keys: Ints) -> Ints:
        """The place of each key, or -1."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self) - 1)
        return np.where(self.keys[places] == keys, places, -1)


def parts(vector: int) -> tuple[int, int]:
    """A vector's ticks and its rise."""
    ticks = (vector + ROW // 2) // ROW
    return ticks, vector - ticks * ROW


def ticks_a_quarter(score: Score) -> int:
    onsets = {note.onset.denominator for voice in score.voices for note in voice.notes}
    return min(_FINEST, lcm(*onsets, *(line.denominator for line in score.barlines)))


def tick_of(time: Fraction, grid: int) -> int:
    return (2 * time.numerator * grid + time.denominator) // (2 * time.denominator)
