"""Comparing stretches of time by all of their notes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discant.repetition.piece import Floats, Piece
from discant.repetition.points import ROW, Ints, Points, parts
from discant.repetition.translation import overlaps, trawled

_MOST_VECTORS = 150


class Run(NamedTuple):
    """A stretch that comes again `shift` ticks later. It may overlap its image."""

    start: int
    end: int
    shift: int
    rise: int

    @property
    def length(self) -> int:
        return self.end - self.start


class Texture:
    """A piece's points in one kind of pitch. The tune weighs as much as all that lies under it."""

    def __init__(self, piece: Piece, points: Points) -> None:
        self.points, self._times = points, piece.times
        self._chords = np.searchsorted(piece.times, points.ticks)
        tune = np.isin(points.ticks, _tune_ticks(piece)) & (np.diff(points.ticks, append=-1) != 0)
        self._weights = np.where(tune, max(1.0, np.count_nonzero(~tune) / np.count_nonzero(tune)), 1.0)
        self._before = np.append(0.0, np.cumsum(self._weights))

    def weight(self, start: "int | Ints", end: "int | Ints") -> Floats:
        ticks = self.points.ticks
        weight: Floats = self._before[ticks.searchsorted(end)] - self._before[ticks.searchsorted(start)]
        return weight

    def vectors(self, compactness: float, least: int) -> list[int]:
        """Those of SIACT's largest patterns."""
        sizes: dict[int, int] = {}
        for vector, pattern in trawled(self.points, compactness, least, both=True):
            if shift := parts(vector)[0]:
                unrepeated = self.points.ticks[pattern].searchsorted(self.points.ticks[pattern[0]] + shift)
                sizes[vector] = max(sizes.get(vector, 0), int(unrepeated))
        return sorted(sizes, key=lambda vector: (-sizes[vector], vector))[:_MOST_VECTORS]

    def runs(self, vector: int, alike: float, chords: int) -> Iterator[Run]:
        """The stretches of so many chords or more that a vector repeats, trimmed to where they are so alike."""
        shift, rise = parts(vector)
        starts, ends = self._times[:-1], self._times[1:]
        shared = np.bincount(self._chords, self._shared(np.arange(len(self.points)), vector))
        both = (self.weight(starts, ends) + self.weight(starts + shift, ends + shift)) / 2
        totals = np.append(0.0, np.cumsum(shared - min(alike, 0.999) * both))
        waiting = [(0, len(starts))]
        while waiting:
            low, high = waiting.pop()
            part = totals[low : high + 1]
            last = int(np.argmax(part - np.minimum.accumulate(part)))
            first, last = low + int(np.argmin(part[: last + 1])), low + last
            if last - first >= chords:
                image_end = self._times[self._times.searchsorted(starts[last - 1] + shift, "right")]
                yield Run(int(starts[first]), int(min(ends[last - 1], image_end - shift)), shift, rise)
                waiting += [(low, first), (last, high)]

    def places(self, start: int, end: int, alike: float) -> Iterator[tuple[float, int]]:
        """How alike the stretch is wherever it comes again, and the shift; itself included."""
        pattern = self.points.between(start, end)
        vectors, _ = overlaps(self.points, pattern, 0.75 * alike * len(pattern))
        for vector in vectors.tolist():
            shift = parts(vector)[0]
            both = (self.weight(start, end) + self.weight(start + shift, end + shift)) / 2
            if (likeness := round(float(self._shared(pattern, vector).sum() / both), 6)) >= alike:
                yield likeness, shift

    def _shared(self, pattern: Ints, vector: int) -> Floats:
        images = self.points.find(self.points.keys[pattern] + vector)
        return np.where(images >= 0, (self._weights[pattern] + self._weights[images]) / 2, 0.0)


def _tune_ticks(piece: Piece) -> Ints:
    """When a note starts that no held note lies above."""
    order = np.argsort(piece.ticks * ROW - piece.midi, kind="stable")
    ticks, held_until, height = [], 0, 0
    for tick, end, midi in np.column_stack((piece.ticks, piece.ends, piece.midi))[order].tolist():
        if tick >= held_until or midi > height:
            ticks.append(tick)
            held_until, height = end, midi
    return np.array(ticks, np.int64)
