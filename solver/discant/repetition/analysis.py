"""The two ways to list a piece's patterns: as an analyst would, and as SIACT does."""

from collections.abc import Iterator

import numpy as np

from discant.errors import LimitReached
from discant.repetition.piece import Found, Limits, Piece
from discant.repetition.points import ROW
from discant.repetition.sections import Outline
from discant.repetition.subjects import subjects
from discant.repetition.translation import translators, trawled

_MOST_LISTED = 10_000_000
"""Points in all the occurrences of SIACT's patterns."""


def analysed(piece: Piece, limits: Limits) -> list[Found]:
    """Sections; and then subjects where the voices go their own ways, or else themes."""
    outline = Outline(piece, limits)
    outline.add_sections()
    if _is_linear(piece, outline.repeated_share):
        return outline.found + subjects(piece, limits, outline.found)
    outline.add_themes()
    return outline.found


def statistics(piece):
    lengths = piece.ends - piece.ticks
    _, together = np.unique(np.column_stack((piece.ticks, lengths)), axis=0, return_counts=True)
    _, chords = np.unique(np.column_stack((piece.ticks, lengths, piece.voices)), axis=0, return_counts=True)
    starts = piece.times[:-1]
    sounding = np.sort(piece.ticks).searchsorted(starts, "right") - np.sort(piece.ends).searchsorted(
        starts, "right"
    )
    struck = np.unique(piece.ticks, return_counts=True)[1]
    return (
        chords[chords > 1].sum() / len(piece),
        struck[(struck == sounding) & (struck > 1)].sum() / len(piece),
        together[together > 1].sum() / len(piece),
        (sounding > 1).mean(),
    )


def _is_linear(piece: Piece, in_sections: float) -> bool:
    chords, block, _, several = statistics(piece)
    if several < 0.05:
        return in_sections < 0.5
    return chords < 0.25 and block < 0.45


def compact_patterns(piece: Piece, limits: Limits) -> Iterator[Found]:
    """Each shape that SIACT finds among onsets and MIDI notes, with all its exact occurrences."""
    points = piece.chromatic
    notes = np.unique(piece.ticks * ROW + piece.midi, return_index=True)[1]
    seen, listed = set(), 0
    for _, pattern in trawled(points, limits.compactness, limits.points):
        keys = points.keys[pattern]
        if (shape := (keys - keys[0]).tobytes()) not in seen and piece.length_of(
            notes[pattern]
        ) >= limits.length:
            seen.add(shape)
            vectors = translators(points, pattern)
            if (listed := listed + len(vectors) * len(keys)) > _MOST_LISTED:
                raise LimitReached("too many patterns to list; ask for more points or a higher compactness")
            yield Found("pattern", list(notes[points.find(keys + vectors[:, None])]))
