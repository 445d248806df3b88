"""Whether a piece is heard as lines that imitate each other, or as a tune with its harmony."""

import numpy as np

from discant.repetition.lines import Lines
from discant.repetition.piece import Found, Piece

_IMITATED = 0.12
"""The least share of the notes that subjects carry from voice to voice."""
_RETURNING = 0.35


def may_imitate(piece: Piece, repeated: float) -> bool:
    """Not if it is a dance made of repeats, or chords, or a hymn in which all sing throughout.

    `repeated` is the share of it that is played twice in a row.
    """
    starts = piece.times[:-1]
    sounding = piece.ticks.searchsorted(starts, "right") - np.sort(piece.ends).searchsorted(starts, "right")
    if (sounding > 1).mean() < 0.05:
        return repeated < 0.5
    struck = np.unique(piece.ticks, return_counts=True)[1]
    full = sounding == sounding.max()
    if full.mean() > 0.9 and struck[full & (struck == sounding)].sum() > len(piece) / 2:
        return False
    in_chords = _in_chords(piece)
    is_for_parts = in_chords < 0.15 and len(np.unique(piece.voices)) > 2
    return bool(in_chords < 0.55 and repeated < (0.75 if is_for_parts else 0.3))


def imitates(lines: Lines, subjects: list[Found], returning: float) -> bool:
    """`returning` is the share of the piece whose whole texture comes back later.

    A piece that opens with a subject alone imitates if another line begins with it too. Otherwise subjects
    must go from voice to voice, one entry after another, and not in the chords of an accompaniment.
    """
    piece = lines.piece
    if np.bincount(lines.line).max() > 0.95 * len(piece):
        return returning < 2 * _RETURNING
    beginnings = set(lines.notes[np.diff(lines.line, prepend=-1) > 0].tolist())
    carried = 0
    for _, entries in subjects:
        firsts = [int(entry[0]) for entry in entries]
        opens_alone = entries[0][:4].tolist() == [0, 1, 2, 3]
        if opens_alone and beginnings & {*firsts[1:]} and returning < 2 * _RETURNING:
            return True
        in_turn = len(set(piece.ticks[firsts].tolist())) >= 0.75 * len(entries)
        if in_turn and np.bincount(piece.voices[firsts]).max() <= 0.75 * len(entries):
            carried += sum(map(len, entries))
    return carried >= _IMITATED * len(piece) and returning < _RETURNING and _in_chords(piece) < 0.4


def _in_chords(piece: Piece) -> float:
    """The share of the notes that start and end with another of their voice."""
    shapes = np.column_stack((piece.ticks, piece.ends, piece.voices))
    sizes = np.unique(shapes, axis=0, return_counts=True)[1]
    return float(sizes[sizes > 1].sum() / len(piece))
