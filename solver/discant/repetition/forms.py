"""The spans of time that a form repeats: SIACT's patterns, filtered until they nest."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from discant.music.score import Score
from discant.repetition.points import Points, parts, tick_of, ticks_a_quarter
from discant.repetition.rating import rating
from discant.repetition.translation import overlaps, trawled

_MOST_TRIED = 300
_BARS_A_SPAN = 4


@dataclass(frozen=True)
class Span:
    length: Fraction
    occurrences: tuple[tuple[Fraction, int], ...]
    """Where each starts, and the semitones by which it lies above the first."""


class _Repeat(NamedTuple):
    """A Span in ticks."""

    length: int
    places: dict[int, int]


def repeated_spans(score: Score, *, chorale: bool) -> list[Span]:
    """The spans of a bar or more whose whole texture comes again on the same accents, most nested first.

    Two occurrences are apart, or one lies within the other. What lies within one occurrence of a span lies
    within them all.
    """
    grid = ticks_a_quarter(score)
    notes = score.placed_notes()
    if not notes:
        return []
    points = Points.of((tick_of(note.onset, grid) for note in notes), (note.pitch.midi for note in notes))
    compactness, least = (0.99, 3) if chorale else (2 / 3, 5)
    bar, end = tick_of(score.metre.length, grid), tick_of(score.length, grid)

    def beat(tick: int) -> Fraction:
        return score.offset(Fraction(tick, grid)) % score.metre.period

    kept: list[_Repeat] = []
    stretches = sorted(set(_stretches(points, compactness, least, bar, end)), key=lambda s: (-s[0], s[1:]))
    for length, start in stretches[:_MOST_TRIED]:
        if not _nests(start, length, kept):
            continue
        places = _places(points, start, length, compactness)
        fitting = [(at, rise) for at, rise in places if at + length <= end and beat(at) == beat(start)]
        if repeat := _fitted(length, fitting, kept):
            kept.append(repeat)

    def rated(repeat: _Repeat) -> float:
        return rating(points, [points.between(at, at + repeat.length) for at in repeat.places])

    inner = [repeat for repeat, depth in zip(kept, _depths(kept), strict=True) if depth]
    dropped = sorted(inner, key=rated, reverse=True)[max(2, score.bars // _BARS_A_SPAN) :]
    kept = [repeat for repeat in kept if repeat not in dropped]
    ranked = sorted(zip(_depths(kept), kept, strict=True), key=lambda pair: (-pair[0], -rated(pair[1])))
    return [_span(repeat, grid) for _, repeat in ranked]


def _stretches(
    points: Points, compactness: float, least: int, bar: int, end: int
) -> Iterator[tuple[int, int]]:
    """The length and start of each compact pattern, between the outermost chords that come again whole."""
    times, chord_of, sizes = np.unique(points.ticks, return_inverse=True, return_counts=True)
    ends = np.append(times[1:], end)
    for vector, pattern in trawled(points, compactness, least, both=True):
        shift = parts(vector)[0]
        if shift < bar or ends[chord_of[pattern[-1]]] - points.ticks[pattern[0]] < bar:
            continue
        chords, held = np.unique(chord_of[pattern], return_counts=True)
        images = np.searchsorted(times, times[chords] + shift)
        whole = np.flatnonzero((held == sizes[chords]) & (held == sizes[images]))
        if len(whole) > 1:
            start = int(times[chords[whole[0]]])
            stop = int(min(ends[chords[whole[-1]]], ends[images[whole[-1]]] - shift))
            if stop - start >= bar:
                yield min(stop - start, shift), start


def _places(points: Points, start: int, length: int, compactness: float) -> list[tuple[int, int]]:
    """Where the span comes, with the rise; the span itself first, and then the most alike."""
    pattern = points.between(start, start + length)
    found = []
    for vector, hits in zip(*overlaps(points, pattern, compactness * len(pattern)), strict=True):
        shift, rise = parts(int(vector))
        there = len(points.between(start + shift, start + shift + length))
        if start + shift >= 0 and hits >= compactness * there - 1e-9:
            found.append((bool(vector), -hits / max(there, len(pattern)), start + shift, rise))
    return [(at, rise) for *_, at, rise in sorted(found)]


def _nests(start: int, length: int, kept: list[_Repeat]) -> bool:
    """Whether a span lies within or apart from each of the longer ones."""
    return all(
        start + length <= at or at + outer.length <= start or at <= start <= at + outer.length - length
        for outer in kept
        for at in outer.places
    )


def _copies(start: int, rise: int, length: int, kept: list[_Repeat]) -> dict[int, int]:
    """An occurrence, and those that follow from it when the spans around it are repeated."""
    copies, waiting = {start: rise}, [start]
    while waiting:
        start = waiting.pop()
        for outer in kept:
            for home, height in outer.places.items():
                if home <= start <= home + outer.length - length:
                    for at, other in outer.places.items():
                        if (copy := start - home + at) not in copies:
                            copies[copy] = copies[start] - height + other
                            waiting.append(copy)
    return copies


def _fitted(length: int, places: list[tuple[int, int]], kept: list[_Repeat]) -> _Repeat | None:
    """The occurrences that fit among the longer spans, unless those spans account for them all."""
    chosen: dict[int, int] = {}
    independent = 0
    for start, rise in places:
        copies = _copies(start, rise, length, kept)
        apart = all(abs(copy - other) >= length for copy in copies for other in chosen)
        is_old = any(outer.length == length and start in outer.places for outer in kept)
        if apart and not is_old and all(_nests(copy, length, kept) for copy in copies):
            chosen |= copies
            independent += 1
    return _Repeat(length, dict(sorted(chosen.items()))) if independent > 1 else None


def _depths(kept: list[_Repeat]) -> list[int]:
    """How deep each span lies within others. They come longest first."""
    depths: list[int] = []
    for repeat in kept:
        around = [
            depth + 1
            for depth, outer in zip(depths, kept, strict=False)
            if any(0 <= start - at < outer.length for at in outer.places for start in repeat.places)
        ]
        depths.append(max(around, default=0))
    return depths


def _span(repeat: _Repeat, grid: int) -> Span:
    first = next(iter(repeat.places.values()))
    places = tuple((Fraction(at, grid), rise - first) for at, rise in repeat.places.items())
    return Span(Fraction(repeat.length, grid), places)
