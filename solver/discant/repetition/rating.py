"""How much a pattern stands out, by the formula of SIACT's authors."""

from collections.abc import Sequence
from math import exp, lgamma

import numpy as np

from discant.repetition.points import Ints, Points


def rating(points: Points, occurrences: Sequence[Ints]) -> float:
    """The first occurrence is the pattern itself."""
    return (
        4.278
        + 3.422 * max(map(compactness, occurrences))
        - 0.0385 * expected_occurrences(points, occurrences[0])
        + 0.651 * compression_ratio(occurrences)
    )


def compactness(pattern: Ints) -> float:
    """Its share of the points from its first to its last."""
    return len(pattern) / int(pattern[-1] - pattern[0] + 1)


def compression_ratio(occurrences: Sequence[Ints]) -> float:
    """The points covered, over the points and vectors that it takes to name them."""
    return len(set(np.concatenate(occurrences).tolist())) / (len(occurrences[0]) + len(occurrences) - 1)


def expected_occurrences(points: Points, pattern: Ints) -> float:
    """How often it would come in any transposition, as compactly, were the piece's pitches shuffled."""
    shares = np.bincount(points.heights) / len(points)
    heights, counts = np.unique(points.heights[pattern], return_counts=True)
    moved = heights - heights[0] + np.arange(len(shares) - (heights[-1] - heights[0]))[:, None]
    likelihoods = np.log(np.maximum(shares[moved], 1e-300)) @ counts
    size, region = len(pattern), int(pattern[-1] - pattern[0] + 1)
    choices = lgamma(region) - lgamma(size) - lgamma(region - size + 1)
    chance = exp(min(0.0, float(np.logaddexp.reduce(likelihoods)) + choices))
    return (len(points) - region + 1) * chance
