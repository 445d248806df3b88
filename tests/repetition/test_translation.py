"""SIA, SIATEC, the trawler and the rating, against their definitions."""

import random
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from discant.repetition import translation
from discant.repetition.points import Points, parts
from discant.repetition.rating import expected_occurrences, rating


def scattered(seed):
    chance = random.Random(seed)
    plain = sorted({(chance.randrange(16), chance.randrange(60, 62 + seed % 5)) for _ in range(2 + seed * 2)})
    return plain, Points.of(*zip(*plain, strict=True))


def maximal(plain):
    patterns = defaultdict(list)
    for index, (time, height) in enumerate(plain):
        for later, other in plain[index + 1 :]:
            patterns[later - time, other - height].append((time, height))
    return patterns


def trawl(plain, pattern, compactness):
    stretches = [[]]
    for point in pattern:
        longer = [*stretches[-1], point]
        if Fraction(len(longer), sum(longer[0] <= each <= point for each in plain)) >= compactness:
            stretches[-1] = longer
        else:
            stretches.append([point])
    return stretches


def listed(plain, found):
    return sorted((parts(vector), [plain[index] for index in pattern]) for vector, pattern in found)


@pytest.mark.parametrize("seed", range(20))
def test_the_algorithms_agree_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(translation, "_BATCH", 40)
    plain, points = scattered(seed)
    patterns = maximal(plain)
    assert listed(plain, translation.maximal_patterns(points)) == sorted(patterns.items())

    for compactness, least in ((Fraction(2, 3), 3), (Fraction(1), 2), (Fraction(1, 3), 5)):
        stretches = [(v, s) for v, own in patterns.items() for s in trawl(plain, own, compactness)]
        expected = sorted((vector, stretch) for vector, stretch in stretches if len(stretch) >= least)
        assert listed(plain, translation.trawled(points, float(compactness), least)) == expected

    moves = [(time, rise) for time in range(-16, 17) for rise in range(-6, 7)]
    for _, pattern in list(translation.maximal_patterns(points))[::7]:
        hits = {
            (t, r): len({(plain[n][0] + t, plain[n][1] + r) for n in pattern} & {*plain}) for t, r in moves
        }
        exact = [move for move in moves if hits[move] == len(pattern)]
        assert list(map(parts, translation.translators(points, pattern))) == exact
        vectors, counts = translation.overlaps(points, pattern, 2)
        assert dict(zip(map(parts, vectors), counts, strict=True)) == {
            m: n for m, n in hits.items() if n >= 2
        }


def test_the_rating_follows_the_formula():
    points = Points.of(range(6), [60, 62, 60, 62, 60, 62])
    pairs = [np.array([n, n + 1]) for n in (0, 2, 4)]
    assert expected_occurrences(points, pairs[0]) == pytest.approx(5 * 0.5 * 0.5)
    assert rating(points, pairs) == pytest.approx(4.278 + 3.422 - 0.0385 * 1.25 + 0.651 * 6 / 4)
