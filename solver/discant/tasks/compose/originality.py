"""How near a composition comes to the corpus that it was drawn from."""

import numpy as np

from discant.engines.problem import Ints
from discant.music.score import Score
from discant.repetition.likeness import Likeness, likenesses
from discant.tasks.compose.chain import Model
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.slices import SEMITONE, TICKS

WINDOWS = (1, 2, 4)
"""In bars."""


def originality_of(score: Score, model: Model) -> dict[int, list[Likeness]]:
    names, notes = model.corpus.names, _notes_by_piece(model.corpus)
    others = [(names[number], own) for number, own in notes.items() if number not in model.left_out]
    return likenesses(score, others, WINDOWS, TICKS)


def _notes_by_piece(corpus: Corpus) -> dict[int, Ints]:
    """Bars are counted as they are played."""
    rows, columns = np.nonzero(corpus.struck)
    rows, midi = np.divmod(np.unique(128 * rows + corpus.pitches[rows, columns] // SEMITONE), 128)
    notes = np.array([(np.cumsum(corpus.length) - corpus.length)[rows], midi, corpus.bar[rows] + 1])
    starts = np.flatnonzero(np.diff(owners := corpus.piece[rows], prepend=-1))
    return dict(zip(owners[starts].tolist(), np.split(notes, starts[1:], axis=1), strict=True))
