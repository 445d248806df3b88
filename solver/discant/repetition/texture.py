"""Comparing stretches of time by all of their notes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discant.repetition.piece import Floats, Piece
from discant.repetition.points import ROW, Ints, Points, parts
from discant.repetition.translation import overlaps, trawled

_MOST_VECTORS = 150
_SMALLEST = 400
"""A pattern of less than one in so many points suggests no vector."""
_SAMPLE, _MOST_MISSES = 48, 30
"""Places are tried in the order of how many points of a sample they hold, until so many have failed."""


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
        for vector, pattern in trawled(
            self.points, compactness, max(least, len(self.points) // _SMALLEST), both=True
        ):
            if shift := parts(vector)[0]:
                unrepeated = self.points.ticks[pattern].searchsorted(self.points.ticks[pattern[0]] + shift)
                sizes[vector] = max(sizes.get(vector, 0), int(unrepeated))
        return sorted(sizes, key=lambda vector: (-sizes[vector], vector))[:_MOST_VECTORS]

    def runs(self, vector: int, alike: float, chords: int) -> Iterator[Run]:
        """The stretches of so many chords or more that a vector repeats, trimmed to what is so alike."""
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
        sample = pattern[np.linspace(0, len(pattern) - 1, min(len(pattern), _SAMPLE)).astype(np.int64)]
        vectors, hits = overlaps(self.points, sample, 0.7 * alike * len(sample))
        vectors = vectors[np.lexsort((np.abs(vectors), -hits))]
        misses = 0
        while len(vectors) and misses < _MOST_MISSES:
            vector, vectors = int(vectors[0]), vectors[1:]
            shift = parts(vector)[0]
            both = (self.weight(start, end) + self.weight(start + shift, end + shift)) / 2
            if (likeness := round(float(self._shared(pattern, vector).sum() / both), 6)) >= alike:
                yield likeness, shift
                vectors = vectors[np.abs((vectors + ROW // 2) // ROW - shift) >= (end - start) * 0.75]
            else:
                misses += 1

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
