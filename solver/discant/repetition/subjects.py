"""Subjects: stretches of one line that come again, in any voice and on any degree, not always exactly.

Exact repeats of moves are the seeds. Each grows or shrinks to what most of its entries agree on. The one that
saves the most bits is taken, its notes are spent, and the rest are weighed again.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import log2
from typing import NamedTuple

import numpy as np

from discant.repetition.lines import Lines
from discant.repetition.piece import Flags, Found, Limits, Piece
from discant.repetition.points import ROW, Ints, parts
from discant.repetition.translation import overlaps

_LONGEST = 64
_MOST_SEEDS = 50
_MOST_SUBJECTS, _MOST_IN_FUGUE = 6, 4
_ALIKE, _SHORT_ALIKE, _SHORT = 0.7, 0.8, 8
_AGREEMENT = 0.72
"""The share of the entries that must have a note for it to belong to the subject."""
_AT_REST = 1.5
"""In notes, what it is worth to start after a rest; to end before one is worth half."""
_LEAST_BITS, _WORTH_OF_BEST = 20.0, 0.1
"""What a subject must save, and what share of the most that one saves."""
_SOLO = 7
"""So many notes of one voice alone, at the start, announce a fugue."""


class _Entry(NamedTuple):
    first: int
    after: int
    vector: int
    likeness: float


def subjects(lines: Lines, limits: Limits, sections: list[Found]) -> list[Found]:
    """Entries that only come again because a section does are listed, but earn nothing."""
    search = _Search(lines, limits)
    repeated = np.zeros(len(lines), bool)
    for section in sections:
        for occurrence in section.occurrences[1:]:
            repeated[occurrence] = True
    spent = repeated[lines.notes]
    taken = np.zeros(len(spent), bool)
    found: list[Found] = []
    least = _LEAST_BITS
    while len(found) < (_MOST_IN_FUGUE if search.is_fugue else _MOST_SUBJECTS):
        windows = sorted({search.settled(*seed, spent) for seed in search.seeds(spent)})
        candidates = [search.entries(*window) for window in windows]
        worth, entries = max(((search.worth(own, spent), own) for own in candidates), default=(0, []))
        if worth <= least:
            break
        least = max(least, _WORTH_OF_BEST * worth)
        entries = [entry for entry in entries if taken[entry.first : entry.after].mean() < 0.5]
        for entry in entries:
            spent[entry.first : entry.after] = taken[entry.first : entry.after] = True
        found.append(Found("subject", search.occurrences(entries)))
    return found


class _Search:
    def __init__(self, lines: Lines, limits: Limits) -> None:
        piece = lines.piece
        self.lines, self._piece, self._limits = lines, piece, limits
        self._points = self.lines.points
        self._pointer = log2(len(piece))
        """The bits that it takes to say where an entry is."""
        self._known: dict[tuple[int, int], list[_Entry]] = {}
        self._opening = int(np.argmin(self.lines.notes))
        others = self.lines.notes[self.lines.line != self.lines.line[self._opening]]
        self._solo = len(piece.between(0, int(piece.ticks[others].min()) + 1)) - 1 if len(others) else 0
        self.is_fugue = self._solo >= _SOLO

    def seeds(self, spent: Flags) -> Iterator[tuple[int, int]]:
        """Runs of moves that come more than once, and that cannot be lengthened without losing an entry."""
        moves = np.where(np.roll(spent, -1), -1 - np.arange(len(spent)), self.lines.moves).tolist()
        before = np.append(0, np.cumsum(self.lines.bits)).tolist()
        arrivals = np.where(np.roll(spent, 1), -1 - np.arange(len(spent)), np.roll(moves, 1)).tolist()
        opens = self.lines.opens.tolist()
        groups, rated = [np.flatnonzero(~spent).tolist()], []
        for length in range(_LONGEST):
            longer = []
            for group in groups:
                split = defaultdict(list)
                for place in group:
                    split[moves[place + length]].append(place)
                longer += [places for places in split.values() if len(places) > 1]
                if length >= 3 and len(split) > 1 and len({arrivals[place] for place in group}) > 1:
                    apart = _apart(group, length)
                    saved = before[group[0] + length] - before[group[0]] - self._pointer / 2
                    bonus = 1 + sum(opens[place] for place in apart) / len(apart)
                    rated.append((-(len(apart) - 1) * saved * bonus, group[0], group[0] + length + 1))
            groups = longer
        if self.is_fugue and not spent[self._opening]:
            yield self._opening, self._opening + min(self._solo, _LONGEST)
        uses = np.zeros(len(moves), np.int64)
        seeds = 0
        for _, first, after in sorted(rated):
            if seeds < _MOST_SEEDS and uses[first:after].min() < 3:
                uses[first:after] += 1
                seeds += 1
                yield first, after

    def entries(self, first: int, after: int) -> list[_Entry]:
        """Where a stretch of a line comes, in order. Of two that overlap, the more alike is kept."""
        if (first, after) in self._known:
            return self._known[first, after]
        size, ticks = after - first, self._points.ticks
        alike = max(self._limits.compactness, _SHORT_ALIKE if size < _SHORT else _ALIKE)
        vectors, hits = overlaps(self._points, np.arange(first, after), alike * size)
        shifts = (vectors + ROW // 2) // ROW
        firsts = ticks.searchsorted(ticks[first] + shifts)
        afters = ticks.searchsorted(ticks[after - 1] + shifts, "right")
        likeness = 2 * hits / (size + afters - firsts)
        taken, kept = np.zeros(len(ticks), bool), []
        for each in np.lexsort((vectors != 0, -likeness)):
            entry = _Entry(int(firsts[each]), int(afters[each]), int(vectors[each]), float(likeness[each]))
            if entry.likeness >= alike and not taken[entry.first : entry.after - 1].any():
                taken[entry.first : entry.after - 1] = True
                kept.append(entry)
        return self._known.setdefault((first, after), sorted(kept))

    def settled(self, first: int, after: int, spent: Flags) -> tuple[int, int]:
        """The stretch around a seed on which its entries agree."""
        lines, keys = self.lines, self._points.keys
        vectors = np.array([entry.vector for entry in self.entries(first, after) if entry.vector], np.int64)
        if not len(vectors):
            return first, after
        around = np.arange(max(0, first - _LONGEST // 2), min(len(lines), after + _LONGEST // 2))
        stretches = np.cumsum(spent)
        around = around[(lines.line[around] == lines.line[first]) & (stretches[around] == stretches[first])]
        around = around[(around >= first) | ~spent[around]]
        if self.is_fugue and self._opening <= first < self._opening + self._solo - 3:
            around = around[around < self._opening + 1.2 * self._solo]
        images = self._points.find(keys[around] + vectors[:, None])
        # A tonal answer moves a note by a step.
        near = [self._points.find(keys[around] + vectors[:, None] + step) for step in (-1, 1)]
        heard = np.maximum(images >= 0, 0.5 * (np.maximum(*near) >= 0))
        totals = np.append(0, np.cumsum(heard.mean(axis=0) - _AGREEMENT - 0.5 * lines.opens[around]))
        images = np.vstack((around, np.maximum(images, np.maximum(*near))))
        starts = (_AT_REST * (lines.opens[images] * (images >= 0)).mean(axis=0)) + 0.5 * lines.opens[around]
        stops = _AT_REST / 2 * (lines.opens[images + 1] * (images >= 0)).mean(axis=0)
        worths = (totals[1:] + stops)[None, :] - (totals[:-1] - starts)[:, None]
        sizes = around[None, :] - around[:, None] + 1
        fits = (sizes >= 4) & (sizes <= _LONGEST) & (around[:, None] < after - 1) & (around[None, :] > first)
        start, stop = np.unravel_index(np.argmax(np.where(fits, worths, -np.inf)), worths.shape)
        return (int(around[start]), int(around[stop]) + 1) if fits.any() else (first, after)

    def worth(self, entries: list[_Entry], spent: Flags) -> float:
        """The bits saved by naming the entries that are left; more for imitation, and after rests."""
        lines = self.lines
        own = next(entry for entry in entries if not entry.vector)
        notes = lines.notes[own.first : own.after]
        left = [entry for entry in entries if spent[entry.first : entry.after].mean() < 0.34]
        starts = {int(self._piece.ticks[lines.notes[entry.first]]) for entry in left}
        if (
            len(starts) < 2
            or len(notes) < self._limits.points
            or self._piece.length_of(notes) < self._limits.length
        ):
            return 0.0
        bits = float(lines.bits[own.first : own.after - 1].sum())
        savings = sorted(max(0, bits * (2 * entry.likeness - 1) - self._pointer / 2) for entry in left)
        worth = sum(savings[:-1]) * len(starts) / len(left)
        worth *= 1 + float(np.mean([lines.opens[entry.first] for entry in left]))
        if len({int(lines.line[entry.first]) for entry in left}) == 1 and lines.line[-1]:
            worth /= 3
        if len(starts) == 2:
            worth /= 2
        return worth * (2 if any(entry.first == self._opening for entry in left) else 1)

    def occurrences(self, entries: list[_Entry]) -> list[Ints]:
        """The notes of each entry, and of the entries that pass from one line to another."""
        piece, lines = self._piece, self.lines
        model = max(entries, key=lambda entry: (entry.likeness, not entry.vector))
        found = []
        for first, after, vector, _ in entries:
            head = self._points.keys[model.first] + vector - model.vector
            is_cut = self._points.ticks[first] > head // ROW and not lines.opens[first]
            held_early = is_cut and self._points.heights[first - 1] == head % ROW
            found.append(lines.notes[first - held_early : after])
        notes = lines.notes[model.first : model.after]
        if len(notes) >= _SHORT and lines.line[-1]:
            keys = piece.ticks * ROW + piece.steps
            pattern = piece.diatonic.find(keys[notes])
            least = max(0.9, self._limits.compactness) * len(notes)
            for vector in overlaps(piece.diatonic, pattern, least)[0].tolist():
                image = np.flatnonzero(np.isin(keys, keys[notes] + vector))
                is_new = np.isin(image, np.concatenate(found)).mean() < 0.3
                if is_new and parts(vector)[0] and _is_a_line(piece, image, notes):
                    found.append(image)
        return sorted(found, key=lambda notes: int(notes[0]))


def _is_a_line(piece: Piece, image: Ints, model: Ints) -> bool:
    """Notes picked from several voices by chance do not have the subject's lengths."""
    lengths = piece.ends - piece.ticks
    return len(image) == len(model) and bool((lengths[image] == lengths[model]).mean() >= 0.75)


def _apart(places: list[int], length: int) -> list[int]:
    kept = places[:1]
    for place in places:
        if place >= kept[-1] + length:
            kept.append(place)
    return kept
