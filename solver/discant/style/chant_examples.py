"""A chant as something to learn from: where some scores expect other pitches than it has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.style.chant_clues import LETTERS, OPEN, PITCHES, Outline
from discant.style.chant_weights import Floats

FEWEST_CASES = 8
"""A rarer case of a clue, or a rarer input of the network, gets no weights."""
_MOVES = np.sign(PITCHES - PITCHES[:, None]) + 1
_ALLOWED = np.array([*(move == _MOVES for move in range(len(LETTERS))), _MOVES >= 0])
_RESCALED_EVERY = 4
"""Notes. The product of so many weights stays well within the range of a float."""


class Example(NamedTuple):
    outline: Outline
    pitches: Sequence[int]


class Answer(NamedTuple):
    pitches: NDArray[np.int64]
    allowed: NDArray[np.bool_]
    """For each note, the pairs of pitches that the outline allows."""

    @staticmethod
    def of(outline: Outline, pitches: Sequence[int]) -> "Answer":
        allowed = _ALLOWED[[(LETTERS + OPEN).index(letter) for letter in outline.letters]]
        allowed[:, :, : min(pitches)] = allowed[:, :, max(pitches) + 1 :] = False
        allowed[0] &= np.diag(pitches[0] == PITCHES)
        allowed[-1] &= pitches[-1] == PITCHES
        return Answer(np.array(pitches), allowed)

    def errors(self, scores: Floats) -> Floats:
        """The gradient of the log of the chant's probability: what it has, less what the scores expect."""
        notes = np.arange(len(self.pitches))
        errors = -pair_chances(np.exp(scores, dtype=np.float64) * self.allowed)
        errors[notes, self.pitches[np.maximum(notes - 1, 0)], self.pitches] += 1
        return errors


def pair_chances(weights: NDArray[np.float64]) -> Floats:
    """The forward-backward algorithm: from each note's weights for pairs of pitches, their probabilities."""
    before, after = _reached(weights), _reached(weights[::-1].transpose(0, 2, 1))[::-1]
    chances = before[:, :, None] * weights * after[:, None]
    return np.asarray(chances / chances.sum(axis=(1, 2), keepdims=True), np.float32)


def _reached(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each note, in proportion to the weight of all paths to each pitch before it."""
    rows = [np.ones(weights.shape[1])]
    for note, own in enumerate(weights[:-1]):
        row = rows[-1].dot(own)
        rows.append(row if note % _RESCALED_EVERY else row / row.sum())
    return np.array(rows)
