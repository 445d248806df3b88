"""From when keys go down and up to the onsets and lengths that a musician would write."""

import math
from bisect import bisect_left
from fractions import Fraction
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from discant.formats.midi.records import SavedNote
from discant.music.pitch import Pitch

_GRIDS = (1, 2, 4, 3, 6, 8, 12, 24, 48)
"""Divisions of a quarter, plainest first."""
_SHORTEST_HOLD = Fraction(3, 4)
"""Programs and players release a note early.

One that is held for this share of the time to the next lasts until it.
"""


class Stroke(NamedTuple):
    """One note as it is played. Times are in quarters."""

    onset: Fraction
    end: Fraction
    midi: int
    saved: SavedNote | None = None
    is_exact: bool = False
    """Its times are those that Discant saved."""

    @property
    def spelling(self) -> Pitch | None:
        """The saved one, if it fits the key in some octave."""
        if not self.saved or (self.midi - self.saved.pitch.midi) % 12:
            return None
        semitones = self.midi - self.saved.pitch.midi
        return self.saved.pitch.moved(semitones // 12 * 7, semitones) if semitones else self.saved.pitch


def grid_of(onsets: set[Fraction]) -> tuple[int, bool]:
    """The plainest grid that every onset lies on, or else near; and whether they lie on it."""
    offsets = {time % 1 for time in onsets}
    errors = {grid: max((abs(time - _on(time, grid)) for time in offsets), default=0) for grid in _GRIDS}
    if fitting := [grid for grid in _GRIDS if errors[grid] * grid <= Fraction(1, 30)]:
        return fitting[0], True
    return next((grid for grid in _GRIDS if errors[grid] * grid <= Fraction(1, 5)), _GRIDS[-1]), False


def quantised(strokes: list[Stroke], grid: int) -> tuple[list[Stroke], bool]:
    """The notes of one staff, and whether they were played so short that they had to be lengthened."""
    exact = [stroke for stroke in strokes if stroke.is_exact]
    played = [stroke for stroke in strokes if not stroke.is_exact]
    onsets = sorted({*(_on(s.onset, grid) for s in played), *(s.onset for s in exact)})
    played = _without_legato(played)
    holds = _holds(played, onsets) if not exact else []
    hold = median(holds) if len(holds) > 4 else Fraction(1)
    if not Fraction(4, 5) < hold < 1 and all(_is_as_written(stroke, grid) for stroke in played):
        return exact + played, False
    is_even = 4 * sum(abs(each - hold) < Fraction(1, 8) for each in holds) >= 3 * len(holds)
    stretch = 1 / hold if is_even and Fraction(2, 5) < hold < Fraction(9, 10) else Fraction(1)
    snapped = [_snapped(stroke, onsets, grid, stretch) for stroke in played]
    return exact + snapped, 1 / stretch <= _SHORTEST_HOLD


def _on(time: Fraction, grid: int) -> Fraction:
    return Fraction(round(time * grid), grid)


def _is_as_written(stroke: Stroke, grid: int) -> bool:
    return grid % stroke.onset.denominator == 0 and (
        stroke.end.denominator <= 4 or math.lcm(2 * grid, 4) % stroke.end.denominator == 0
    )


def _without_legato(strokes: list[Stroke]) -> list[Stroke]:
    """Where no note overlaps the next by half of either, they are one line, without overlaps."""
    pairs = list(pairwise(strokes))
    if any(2 * (a.end - b.onset) >= min(b.onset - a.onset, b.end - b.onset) for a, b in pairs):
        return strokes
    return [a._replace(end=min(a.end, b.onset)) for a, b in pairs] + strokes[-1:]


def _holds(strokes: list[Stroke], onsets: list[Fraction]) -> list[Fraction]:
    """The share of the time to the next onset for which each is held."""
    places = ((s, bisect_left(onsets, s.end - (s.end - s.onset) / 9)) for s in strokes)
    return [
        (s.end - s.onset) / (onsets[n] - s.onset)
        for s, n in places
        if n < len(onsets) and onsets[n] > s.onset
    ]


def _snapped(stroke: Stroke, onsets: list[Fraction], grid: int, stretch: Fraction) -> Stroke:
    onset = _on(stroke.onset, grid)
    length = max((stroke.end - onset) * stretch, Fraction(1, 4 * grid))
    near = bisect_left(onsets, onset + length)
    ends = [time for time in onsets[max(0, near - 1) : near + 1] if time > onset]
    ends = [time for time in ends if _SHORTEST_HOLD < length / (time - onset) < Fraction(9, 8)]
    ends = ends or [onset + _plain_length(length, grid)]
    return stroke._replace(onset=onset, end=min(ends, key=lambda time: abs(time - onset - length)))


def _plain_length(length: Fraction, grid: int) -> Fraction:
    """Before a rest or the end: whole bars, halves, quarters or eighths if it was released a little early."""
    for unit in (Fraction(4), Fraction(2), Fraction(1), Fraction(1, 2))[: 4 if length < 2 else 3]:
        whole = unit * max(1, round(length / unit))
        late, early = min(unit / 8, Fraction(1, 8)), min(whole, Fraction(8)) * Fraction(11, 100)
        if -late <= whole - length <= early:
            return whole
    return max(_on(length, grid), Fraction(1, grid))
