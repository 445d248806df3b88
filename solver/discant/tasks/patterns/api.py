"""`patterns`: what comes again in a piece."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from string import ascii_uppercase

import numpy as np

from discant.display import ShownInNotebook
from discant.errors import InputError
from discant.formats.points import NO_METRE
from discant.lazy import cached_property
from discant.music.playing import played_out
from discant.music.score import Metre, PlacedNote, Score
from discant.repetition.analysis import analysed, compact_patterns
from discant.repetition.piece import Found, Limits, Piece
from discant.repetition.points import ROW, Ints, parts
from discant.repetition.rating import rating
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores

MOST_NOTES = 12_000
_MOST_UNISONS = 6_000_000
"""Pairs of notes of one pitch, which are all in memory at once."""


@dataclass(frozen=True)
class Occurrence:
    notes: tuple[PlacedNote, ...]
    bars: tuple[int, int]
    """Those in which its first and its last note start."""
    transposition: int
    """The semitones by which most of its notes lie above the first occurrence."""
    exact: bool
    """Whether it is the first occurrence note for note, so transposed."""


@dataclass(frozen=True)
class Pattern:
    label: str
    kind: str
    """section, theme or subject; or pattern, from plain SIACT."""
    rating: float
    occurrences: tuple[Occurrence, ...]
    parent: str | None = None
    """The label of the smallest pattern that holds its first occurrence."""


@dataclass(frozen=True)
class Patterns(ShownInNotebook):
    score: Score
    """As it was searched: bars and onsets count through the repeats."""
    patterns: tuple[Pattern, ...]
    """The best rated first."""

    @property
    def has_bars(self) -> bool:
        return not (self.score.ontimes and NO_METRE in self.score.remarks)

    def points(self, occurrence: Occurrence) -> list[tuple[float, int]]:
        """Its distinct onsets and MIDI notes. A point set keeps its own ontimes."""
        keys = {(note.onset, note.pitch.midi) for note in occurrence.notes}
        return sorted((self._ontimes.get(key, float(key[0])), key[1]) for key in keys)

    @cached_property
    def _ontimes(self) -> dict[tuple[Fraction, int], float]:
        return {(onset, midi): ontime for onset, midi, ontime in self.score.ontimes}


def patterns(
    score: ScoreSource,
    *,
    compactness: float = 2 / 3,
    min_points: int = 5,
    min_bars: float = 0,
    top: int | None = None,
    plain: bool = False,
    as_written: bool = False,
    meter: str | None = None,
) -> Patterns:
    """The sections, themes and subjects of a piece, or with `plain` all that SIACT finds.

    Repeat signs are played out, unless `as_written`.
    """
    if not (0 < compactness <= 1 or (plain and compactness == 0)):
        raise InputError(
            f"the compactness must be above 0 and at most 1 (or 0 with --plain), not {compactness:g}"
        )
    if min_points < 2:
        raise InputError("a pattern has at least 2 points")
    if not 0 <= min_bars < math.inf:
        raise InputError(f"the least length must be 0 bars or more, not {min_bars:g}")
    if top is not None and top < 1:
        raise InputError("--top must be at least 1")
    music = only_one(read_scores(score, Metre.parse(meter) if meter else None, whole=True), score)
    if music.route and not as_written:
        music = played_out(music).remarking("repeats are played out, and bars count through them")
    music = replace(
        music, remarks=tuple(r.replace("rules do not see", "it leaves out") for r in music.remarks)
    )
    piece = _piece(music, name_of(score))
    limits = Limits(compactness, min_points, math.ceil(min_bars * music.metre.length * piece.grid))
    rated = (
        (round(rating(piece.chromatic, [piece.points_of(o) for o in found.occurrences]), 3), found)
        for found in (compact_patterns if plain else analysed)(piece, limits)
    )
    best = heapq.nlargest(top or 2**62, rated, key=lambda pair: pair[0])
    kept, notes = [found for _, found in best], music.placed_notes()
    labels = [f"P{number}" for number in range(1, len(kept) + 1)] if plain else _labels(kept)
    return Patterns(
        music,
        tuple(
            Pattern(
                label,
                found.kind,
                stars,
                tuple(_occurrence(piece, notes, each, found.occurrences[0]) for each in found.occurrences),
                None if plain else _parent(found, kept, labels),
            )
            for label, (stars, found) in zip(labels, best, strict=True)
        ),
    )


def _piece(score: Score, name: str) -> Piece:
    pitches = Counter(note.pitch.midi for voice in score.voices for note in voice.notes if note.pitch)
    if not pitches:
        raise InputError(f"{name}: no notes found")
    if pitches.total() > MOST_NOTES:
        raise InputError(
            f"{name}: {pitches.total():,} notes are more than the limit of {MOST_NOTES:,}; "
            "give one movement, or try --as-written"
        )
    if sum(count**2 for count in pitches.values()) > 2 * _MOST_UNISONS:
        raise InputError(f"{name}: too many notes on so few pitches; give a shorter passage")
    return Piece.of(score)


def _labels(found: Sequence[Found]) -> list[str]:
    """In the order of their first notes, sections are A, B, C, themes T1, T2 and subjects S1, S2."""
    labels, counts = {}, Counter[str]()
    for index in sorted(
        range(len(found)), key=lambda n: (found[n].occurrences[0][0], -len(found[n].occurrences[0]))
    ):
        kind = found[index].kind
        laps, letter = divmod(counts[kind], len(ascii_uppercase))
        counts[kind] += 1
        is_section = kind == "section"
        labels[index] = (
            ascii_uppercase[letter] * (laps + 1) if is_section else f"{kind[0].upper()}{counts[kind]}"
        )
    return [labels[index] for index in range(len(found))]


def _parent(found: Found, others: Sequence[Found], labels: Sequence[str]) -> str | None:
    inner = found.occurrences[0]
    holders = [
        (len(outer), label)
        for other, label in zip(others, labels, strict=True)
        if len(other.occurrences[0]) > len(inner)
        for outer in other.occurrences
        if np.isin(inner, outer).mean() >= 0.9
    ]
    return min(holders)[1] if holders else None


def _occurrence(piece: Piece, notes: Sequence[PlacedNote], own: Ints, first: Ints) -> Occurrence:
    keys, model = (np.unique(piece.ticks[each] * ROW + piece.midi[each]) for each in (own, first))
    exact = len(keys) == len(model) and not np.ptp(keys - model)
    vector = keys[0] - model[0]
    if not exact:
        vectors, counts = np.unique(keys[:400, None] - model[:400], return_counts=True)
        vector = vectors[np.argmax(counts)]
    placed = tuple(notes[index] for index in np.sort(own).tolist())
    return Occurrence(placed, (placed[0].bar, placed[-1].bar), parts(int(vector))[1], exact)
