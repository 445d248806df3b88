"""Sections and themes: stretches of time that come again with all their notes.

What is played twice in a row, as a repeat sign asks, is a section and fixes the boundaries. Other repeats are
cut at those boundaries, and count only for what the patterns before them leave unexplained.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from discant.repetition.piece import Found, Limits, Piece
from discant.repetition.points import ROW, Ints
from discant.repetition.texture import Run, Texture

_LITERAL = 0.95
"""How alike the two times through a repeat are; ties and upbeats differ at its edges."""
_BEFORE_ENDING = 0.75
"""The least share of a repeat that comes before its first and second endings."""
_WHOLE_REPEAT = 0.93
"""With less than this alike, the endings are left out of the section."""
_NEW_IN_REPEAT = 0.15
"""In A BA BA, the repeat counts although its A is known."""
_SECTION_ALIKE = 0.8
_SECTION_CHORDS, _SECTION_QUARTERS, _SECTION_SHARE = 16, 16, 0.025
_THEME_CHORDS = 8
_THEME_SHARE = 0.07
"""Of the piece without its repeats, what a theme must explain."""
_MOST_RETURNS, _MOST_THEMES, _USUAL_PATTERNS = 8, 3, 6
_MOST_TRIED = 40
_AT_BOUNDARY = 1.6
"""A theme is more likely to open a section than to start within one."""


class Stretch(NamedTuple):
    start: int
    end: int


class Outline:
    """The sections and themes found so far."""

    def __init__(self, piece: Piece, limits: Limits) -> None:
        self._piece, self._limits, self._times = piece, limits, piece.times
        self._textures = [Texture(piece, piece.chromatic), Texture(piece, piece.diatonic)]
        self._vectors = [each.vectors(limits.compactness, limits.points) for each in self._textures]
        self._chords = min(_THEME_CHORDS, max(2, len(piece.times) // 6))
        self._weights = self._textures[0].weight(self._times[:-1], self._times[1:])
        self._sources = np.arange(len(self._weights))
        """For each chord, the earliest that some pattern says it repeats."""
        self._in_themes = np.zeros(len(self._weights), bool)
        self._boundaries = {int(self._times[0]), int(self._times[-1])}
        self.found: list[Found] = []

    @property
    def repeated_share(self) -> float:
        """Of the piece, what lies in some pattern."""
        return float(self._weights[np.bincount(self._sources)[self._sources] > 1].sum() / self._weights.sum())

    def add_repeats(self) -> None:
        """The sections that are played twice in a row."""
        texture, alike = self._textures[0], max(_LITERAL, self._limits.compactness)
        level = [vector for vector in self._vectors[0] if not vector % ROW]
        runs = [run for vector in level for run in texture.runs(vector, alike, _SECTION_CHORDS)]
        twice = [run for run in runs if run.length >= _BEFORE_ENDING * run.shift]
        twice = [run for run in twice if self._is_long(run.start, run.start + min(run.length, run.shift))]
        outermost: list[Run] = []
        for run in sorted(twice, key=lambda run: (-min(run.length, run.shift), run.start)):
            if not _is_tiled(run, twice) and not any(_overlap(run, o) > 0.5 for o in outermost):
                outermost.append(run)
        reached = int(self._times[0])
        for run in sorted(outermost):
            stretch = self._once_through(run, reached)
            if self._novelty(stretch, run.shift) > _NEW_IN_REPEAT:
                self._add("section", stretch, self._places(stretch, _SECTION_ALIKE))
                reached = stretch.end + run.shift

    def add_returns(self) -> None:
        """The sections that come back later."""
        self._add_best("section", _MOST_RETURNS)

    def add_themes(self) -> None:
        self._add_best("theme", min(_MOST_THEMES, max(1, _USUAL_PATTERNS - len(self.found))))

    def _once_through(self, run: Run, reached: int) -> Stretch:
        """Where its neighbours begin or end as it does, a repeat could start at several places.

        It starts where the one before has `reached`, or else late, since sections often end alike.
        """
        if run.length < _WHOLE_REPEAT * run.shift:
            return Stretch(run.start, run.end)
        if run.length <= run.shift:
            start = reached if run.end - run.shift <= reached <= run.start else run.start
            return Stretch(start, start + run.shift)
        latest = int(self._times[self._times.searchsorted(run.end - run.shift, "right") - 1])
        start = reached if run.start <= reached <= latest else latest
        return Stretch(start, start + run.shift)

    def _add_best(self, kind: str, most: int) -> None:
        alike = max(self._limits.compactness, _SECTION_ALIKE if kind == "section" else 0)
        runs = {
            run
            for texture, vectors in zip(self._textures, self._vectors, strict=True)
            for vector in vectors
            for run in texture.runs(vector, alike, _SECTION_CHORDS if kind == "section" else self._chords)
        }
        known: dict[Stretch, list[int]] = {}
        least = _THEME_SHARE * self._weights[np.unique(self._sources)].sum()
        for _ in range(most):
            worths = {}
            for stretch in self._candidates(runs, kind):
                if stretch not in known:
                    known[stretch] = self._places(stretch, alike)
                worths[stretch] = self._worth(stretch, known[stretch], kind)
            best = max(worths, key=lambda stretch: worths[stretch], default=None)
            if best is None or worths[best] < least:
                return
            self._add(kind, best, known[best])

    def _candidates(self, runs: set[Run], kind: str) -> list[Stretch]:
        """The runs, cut at boundaries, that explain the most."""
        promise: dict[Stretch, float] = {}
        for run in sorted(runs):
            cuts = {b - shift for b in self._boundaries for shift in (0, run.shift)}
            for start, end in pairwise(
                [run.start, *sorted(c for c in cuts if run.start < c < run.end), run.end]
            ):
                stretch = Stretch(start, min(end, start + run.shift))
                fits = self._is_long(*stretch) if kind == "section" else self._is_enough(*stretch)
                if fits and self._is_fresh(stretch) and (novelty := self._novelty(stretch, run.shift)) > 0.5:
                    promise[stretch] = promise.get(stretch, 0) + novelty * self._weight(stretch)
        firsts = {self._identity(stretch): stretch for stretch in sorted(promise, reverse=True)}
        return sorted(firsts.values(), key=lambda stretch: (-promise[stretch], stretch))[:_MOST_TRIED]

    def _worth(self, stretch: Stretch, shifts: list[int], kind: str) -> float:
        """The weight of the occurrences that no earlier pattern accounts for, but for one."""
        independent: list[int] = []
        for shift in shifts:
            moved = Stretch(stretch.start + shift, stretch.end + shift)
            if all(self._novelty(moved, other - shift) > 0.5 for other in independent):
                independent.append(shift)
        repeats = max(0, len(independent) - 1)
        opens = any(stretch.start + shift in self._boundaries for shift in shifts)
        return float(self._weight(stretch) * repeats**0.6 * (_AT_BOUNDARY if opens else 1))

    def _places(self, stretch: Stretch, alike: float) -> list[int]:
        """The shifts of its occurrences. Of two that overlap, the more alike is kept."""
        alike = max(alike, self._limits.compactness)
        places = {place for texture in self._textures for place in texture.places(*stretch, alike)}
        shifts = [0]
        for _, shift in sorted(places, key=lambda place: (-place[0], abs(place[1]), place[1])):
            if all(abs(shift - other) >= stretch.end - stretch.start for other in shifts):
                shifts.append(shift)
        return sorted(shifts)

    def _add(self, kind: str, stretch: Stretch, shifts: list[int]) -> None:
        if len(shifts) < 2:
            return
        start, end = stretch
        self.found.append(Found(kind, [self._piece.between(start + s, end + s) for s in shifts]))
        for shift in shifts:
            if kind == "section":
                self._boundaries |= {start + shift, end + shift}
            else:
                self._in_themes[slice(*self._times[:-1].searchsorted((start + shift, end + shift)))] = True
            for pair in zip(*self._paired(stretch, shift), strict=True):
                first, second = sorted(self._sources[list(pair)])
                if first != second:
                    self._sources[self._sources == second] = first

    def _paired(self, stretch: Stretch, shift: int) -> tuple[Ints, Ints]:
        """The chords of a stretch that have a chord so much later, and those."""
        chords = np.arange(*self._times[:-1].searchsorted(stretch))
        images = np.minimum(self._times.searchsorted(self._times[chords] + shift), len(self._sources) - 1)
        paired = self._times[images] == self._times[chords] + shift
        return chords[paired], images[paired]

    def _novelty(self, stretch: Stretch, shift: int) -> float:
        """The share of a repeat that the patterns so far do not imply."""
        chords, images = self._paired(stretch, shift)
        weights = self._weights[chords]
        return float(weights[self._sources[chords] != self._sources[images]].sum() / max(1, weights.sum()))

    def _is_fresh(self, stretch: Stretch) -> bool:
        """A theme that lies mostly within another is a variant of it."""
        return bool(self._in_themes[slice(*self._times[:-1].searchsorted(stretch))].mean() < 0.6)

    def _identity(self, stretch: Stretch) -> bytes:
        return self._sources[slice(*self._times[:-1].searchsorted(stretch))].tobytes()

    def _weight(self, stretch: Stretch) -> float:
        return float(self._textures[0].weight(*stretch))

    def _is_enough(self, start: int, end: int, chords: int = 0) -> bool:
        first, last = self._times[:-1].searchsorted((start, end))
        return bool(
            last - first >= max(chords, self._chords)
            and end - start >= self._limits.length
            and len(self._piece.chromatic.between(start, end)) >= self._limits.points
        )

    def _is_long(self, start: int, end: int) -> bool:
        least = max(_SECTION_QUARTERS * self._piece.grid, _SECTION_SHARE * self._times[-1])
        return end - start >= least and self._is_enough(start, end, _SECTION_CHORDS)


def _overlap(run: Run, other: Run) -> float:
    """The share of a run and its image that lies within another and its image."""
    shared = min(run.end + run.shift, other.end + other.shift) - max(run.start, other.start)
    return max(0, shared) / (run.length + run.shift)


def _is_tiled(run: Run, others: list[Run]) -> bool:
    """Whether what a run repeats is itself made of repeats, as in AABB AABB."""
    length = min(run.length, run.shift)
    covered, reached = 0, run.start
    for other in sorted(others):
        if other.shift < run.shift and other.length >= _WHOLE_REPEAT * other.shift:
            end = min(other.end + other.shift, run.start + length)
            covered += max(0, end - max(reached, other.start))
            reached = max(reached, end) if other.start < end else reached
    return covered >= 0.9 * length
