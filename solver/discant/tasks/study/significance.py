"""The three tests of Collins and Laney. One that its data leaves undefined gives None.

The distributions are SciPy's. They are imported late, since every command's views load this module.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, pvariance
from typing import NamedTuple

LEVEL = 0.05


class Concordance(NamedTuple):
    w: float
    chi_square: float
    df: int
    p: float


class TTest(NamedTuple):
    t: float
    df: int
    p: float
    """One-sided: that the first group is the higher."""

    @property
    def p_two_sided(self) -> float:
        return 2 * min(self.p, 1 - self.p)


def chance_of(right: int, guesses: int) -> float:
    """That tossing a coin gets so many right, or more."""
    from scipy.special import bdtrc

    return float(bdtrc(right - 1, guesses, 0.5))


def least_above_chance(guesses: int) -> int | None:
    return next((right for right in range(guesses + 1) if chance_of(right, guesses) < LEVEL), None)


def concordance(ratings: Sequence[Sequence[float]]) -> Concordance | None:
    """Kendall's W, corrected for ties. A row is one listener's ratings of all the pieces.

    It is the variance of the pieces' mean ranks, as a share of the variance of all ranks.
    """
    ranks = [_ranks(row) for row in ratings]
    if len(ranks) < 2 or not (spread := pvariance(rank for row in ranks for rank in row)):
        return None
    w = pvariance(fmean(column) for column in zip(*ranks, strict=True)) / spread
    return concordance_test(w, len(ranks), len(ranks[0]))


def concordance_test(w: float, listeners: int, pieces: int) -> Concordance:
    from scipy.special import chdtrc

    chi_square = listeners * (pieces - 1) * w
    return Concordance(w, chi_square, pieces - 1, float(chdtrc(pieces - 1, chi_square)))


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their places."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value) + 1) / 2 for value in values]


def two_sample_t(first: Sequence[float], second: Sequence[float]) -> TTest | None:
    """Student's test, with the variance pooled."""
    if not (first and second):
        return None
    if not (squares := sum(len(group) * pvariance(group) for group in (first, second))):
        return None
    df = len(first) + len(second) - 2
    error = sqrt(squares / df * (1 / len(first) + 1 / len(second)))
    return t_test((fmean(first) - fmean(second)) / error, df)


def t_test(t: float, df: int) -> TTest:
    from scipy.special import stdtr

    return TTest(t, df, float(stdtr(df, -t)))
