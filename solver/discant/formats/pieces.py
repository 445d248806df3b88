"""A file may hold several pieces, of which only some can be read."""

from collections.abc import Iterable

from discant.errors import InputError
from discant.music.score import Score

Piece = Score | str
"""A tune or a movement, or why it cannot be read."""


def all_readable(pieces: Iterable[Piece]) -> list[Score]:
    scores = []
    for piece in pieces:
        if isinstance(piece, str):
            raise InputError(piece)
        scores.append(piece)
    return scores
