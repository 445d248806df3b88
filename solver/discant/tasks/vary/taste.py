"""Guessing the rating of a melody from all ratings so far.

A cluster's rating alone cannot tell its members apart, which the paper blames for its sameness.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, pstdev

import numpy as np

from discant.tasks.vary.melody import Melody
from discant.tasks.vary.similarity import resemblance

NEUTRAL = 3
_CAUTION = 4.0
"""The ridge: about so many ratings must agree before a trait counts by half."""


def traits(melody: Melody, tune: Melody) -> list[float]:
    steps, lengths = melody.steps, melody.lengths
    moves = [b - a for a, b in pairwise(steps)] or [0]
    half = len(steps) // 2
    return [
        fmean(move > 0 for move in moves),
        fmean(move < 0 for move in moves),
        fmean(abs(move) > 1 for move in moves),
        fmean(steps[half:]) - fmean(steps[: half or 1]),
        steps[-1] - steps[0],
        fmean(steps),
        max(steps) - min(steps),
        len(steps),
        pstdev(lengths) / fmean(lengths),
        fmean(a == 3 * b for a, b in pairwise([*lengths, 0])),
        len(melody.events) - len(steps),
        melody.scale,
        resemblance(melody, tune),
    ]


def expected(melodies: Sequence[Melody], rated: Sequence[tuple[Melody, int]], tune: Melody) -> list[float]:
    """By ridge regression on the traits. The mean is NEUTRAL."""
    if len({rating for _, rating in rated}) < 2:
        return [NEUTRAL] * len(melodies)
    known = np.array([traits(melody, tune) for melody, _ in rated])
    asked = np.array([traits(melody, tune) for melody in melodies])
    spread = np.vstack([known, asked]).std(axis=0) + 1e-9
    known, asked = (known - known.mean(axis=0)) / spread, (asked - asked.mean(axis=0)) / spread
    ratings = np.array([rating for _, rating in rated], dtype=float)
    slopes = np.linalg.solve(known.T @ known + _CAUTION * np.eye(len(spread)), known.T @ ratings)
    # Rounded, so that ties fall alike on every machine.
    return [round(NEUTRAL + float(guess), 4) for guess in asked @ slopes]
