"""How much of a piece stands in a corpus: the cardinality score of each window of bars."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import Ints
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.slices import SEMITONE, Slices

WINDOWS = (1, 2, 4)
"""In bars."""
_SHIFTS = 49
"""Transpositions by up to two octaves."""


class Likeness(NamedTuple):
    """A window's highest cardinality score against the corpus, and the piece that gives it."""

    score: float
    source: str


def likenesses(piece: Slices, corpus: Corpus, left_out: Sequence[int] = ()) -> dict[int, list[Likeness]]:
    """For each length of window, one for each bar at which it can start."""
    rows = np.flatnonzero((corpus.metre == piece.metre[0]) & ~np.isin(corpus.piece, left_out))
    spans = np.bincount(corpus.piece[corpus.is_last], corpus.bar[corpus.is_last] + 1).astype(np.int64)
    starts, total = np.cumsum(spans) - spans, int(spans.sum())
    owners = np.repeat(np.arange(len(spans)), spans)
    beats, bars, heights = _points(corpus, rows, starts[corpus.piece] + corpus.bar)
    own_beats, own_bars, own_heights = _points(piece, np.arange(len(piece.bar)), piece.bar)
    sizes, own_sizes = np.bincount(bars, minlength=total), np.bincount(own_bars, minlength=piece.bar[-1] + 1)

    found: dict[int, list[Likeness]] = {length: [] for length in WINDOWS}
    recent: list[NDArray[np.int16]] = []
    for bar in range(len(own_sizes)):
        cells = [np.zeros(0, np.int64)]
        for beat, height in zip(own_beats[own_bars == bar], own_heights[own_bars == bar], strict=True):
            same = slice(*np.searchsorted(beats, [beat, beat + 1]))
            shifts = heights[same] - height + _SHIFTS // 2
            cells.append((shifts * total + bars[same])[(shifts >= 0) & (shifts < _SHIFTS)])
        shared = np.bincount(np.concatenate(cells), minlength=_SHIFTS * total).reshape(_SHIFTS, total)
        recent = [*recent, shared.astype(np.int16)][-max(WINDOWS) :]
        for length in (length for length in WINDOWS if length <= min(len(recent), total)):
            count = total - length + 1
            common = np.add.reduce(
                [each[:, n : n + count] for n, each in enumerate(recent[-length:])], dtype=np.int16
            )
            own_size = own_sizes[bar - length + 1 : bar + 1].sum()
            larger = np.maximum(np.convolve(sizes, np.ones(length), "valid"), own_size)
            scores = common.max(axis=0) / np.maximum(larger, 1) * (owners[:count] == owners[length - 1 :])
            nearest = corpus.names[owners[scores.argmax()]]
            found[length].append(Likeness(round(float(scores.max()), 3), nearest))
    return found


def _points(slices: Slices, rows: Ints, bars: Ints) -> Ints:
    """The beat, bar and MIDI number of each distinct note, by beat."""
    which, columns = np.nonzero(slices.struck[rows])
    rows, height = rows[which], int(bars.max()) + 1
    codes = np.unique(
        (slices.beat[rows] * height + bars[rows]) * 128 + slices.pitches[rows, columns] // SEMITONE
    )
    return np.array([codes // 128 // height, codes // 128 % height, codes % 128])
