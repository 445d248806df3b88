"""A score's notes as arrays, and what a search takes and gives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.lazy import cached_property
from discant.music.score import Score
from discant.repetition.points import ROW, Ints, Points, tick_of, ticks_a_quarter

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Limits(NamedTuple):
    compactness: float
    points: int
    length: int
    """In ticks, from a pattern's first note to the end of its last."""


class Found(NamedTuple):
    kind: str
    occurrences: list[Ints]
    """Each is the numbers of its notes, in order."""


@dataclass(frozen=True, eq=False)
class Piece:
    """Notes are numbered as `Score.placed_notes` lists them."""

    grid: int
    ticks: Ints
    ends: Ints
    midi: Ints
    steps: Ints
    """Letter names, in which a diatonic transposition is exact."""
    voices: Ints

    @staticmethod
    def of(score: Score) -> "Piece":
        grid = ticks_a_quarter(score)
        rows = [
            (tick_of(note.onset, grid), tick_of(note.end, grid), note.pitch.midi, note.pitch.place, voice)
            for voice, note in score.in_order()
            if note.pitch
        ]
        return Piece(grid, *np.array(rows, np.int64).T)

    def __len__(self) -> int:
        return len(self.ticks)

    @cached_property
    def chromatic(self) -> Points:
        return Points.of(self.ticks, self.midi)

    @cached_property
    def diatonic(self) -> Points:
        return Points.of(self.ticks, self.steps)

    @cached_property
    def times(self) -> Ints:
        """Each tick at which notes start, and then the end."""
        return np.append(np.unique(self.ticks), max(self.ends.max(), self.ticks.max() + 1))

    def between(self, start: int, end: int) -> Ints:
        low, high = np.searchsorted(self.ticks, (start, end))
        return np.arange(low, high)

    def points_of(self, notes: Ints) -> Ints:
        """Their places among the chromatic points."""
        return np.unique(self.chromatic.find(self.ticks[notes] * ROW + self.midi[notes]))

    def length_of(self, notes: Ints) -> int:
        return int(self.ends[notes].max() - self.ticks[notes].min())
