"""The two ways to list a piece's patterns: as an analyst would, and as SIACT does."""

from collections.abc import Iterator

import numpy as np

from discant.errors import LimitReached
from discant.repetition.imitation import imitates, may_imitate
from discant.repetition.lines import Lines
from discant.repetition.piece import Found, Limits, Piece
from discant.repetition.points import ROW
from discant.repetition.sections import Outline
from discant.repetition.subjects import subjects
from discant.repetition.translation import maximal_patterns, translators, trawled

_RETURN = 0.12
"""Among imitations, a passage that comes back is only a section if it is this share of the piece."""
_MOST_LISTED = 10_000_000
"""Points in all the occurrences of SIACT's patterns."""


def analysed(piece: Piece, limits: Limits) -> list[Found]:
    """Sections; and then subjects where the voices imitate each other, or else themes."""
    outline = Outline(piece, limits)
    outline.add_repeats()
    repeats, repeated = list(outline.found), outline.repeated_share
    outline.add_returns()
    if may_imitate(piece, repeated):
        long = [f for f in outline.found[len(repeats) :] if len(f.occurrences[0]) >= _RETURN * len(piece)]
        lines = Lines.of(piece)
        found = subjects(lines, limits, repeats)
        if found and imitates(lines, found, outline.repeated_share - repeated):
            return repeats + long + found
    outline.add_themes()
    return outline.found


def compact_patterns(piece: Piece, limits: Limits) -> Iterator[Found]:
    """Each shape that SIACT finds among onsets and MIDI notes, with all its exact occurrences."""
    points = piece.chromatic
    notes = np.unique(piece.ticks * ROW + piece.midi, return_index=True)[1]
    seen, listed = set(), 0
    compactness, least, _ = limits
    for _, pattern in trawled(points, compactness, least) if compactness else maximal_patterns(points, least):
        keys = points.keys[pattern]
        if (shape := (keys - keys[0]).tobytes()) not in seen and piece.length_of(
            notes[pattern]
        ) >= limits.length:
            seen.add(shape)
            vectors = translators(points, pattern)
            if (listed := listed + len(vectors) * len(keys)) > _MOST_LISTED:
                raise LimitReached("too many patterns to list; ask for more points or a higher compactness")
            yield Found("pattern", list(notes[points.find(keys + vectors[:, None])]))
