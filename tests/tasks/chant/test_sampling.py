"""The sampler against brute force, under a PPM written out again here."""

import json
import math
from collections import Counter
from functools import cache
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest

import discant
from contours import NAMES, Plan, indices, random_plan
from discant.engines import elimination
from discant.style.chant_model import SHIPPED

COUNTS = {
    tuple(gram.lower().split()): count for gram, count in json.loads(SHIPPED.read_text())["counts"].items()
}
DRAWS = 20_000


@cache
def chances(context):
    shorter = chances(context[1:]) if context else [1 / 15] * 15
    counts = [COUNTS.get((*context, name), 0) for name in NAMES]
    kinds = sum(map(bool, counts))
    return (
        [(count + kinds * rest) / (sum(counts) + kinds) for count, rest in zip(counts, shorter, strict=True)]
        if kinds
        else shorter
    )


def weight(plan, melody, every_repeat):
    same = list(range(len(melody)))
    for name, start, end in plan.stretches:
        first = next(own for other, own, _ in plan.stretches if other == name)
        same[start:end] = same[first : first + end - start]
    windows = {}
    for note in range(len(melody)):
        before = range(max(0, note - 2), note)
        context = (
            *(NAMES[melody[n]] for n in before),
            "start" if plan.joints[note] or not note else "within",
        )
        windows.setdefault(
            note if every_repeat else tuple(same[n] for n in (*before, note)), chances(context)[melody[note]]
        )
    return math.prod(windows.values())


def strayed(path, weights, **options):
    """The distance between the samples' frequencies and the weights, in units of what chance would give."""
    result = discant.chant(path, sample=DRAWS, **options)
    drawn = Counter(tuple(solution.indices.tolist()) for solution in result.solutions)
    assert set(drawn) <= set(weights)
    expected = np.array(list(weights.values())) * DRAWS / sum(weights.values())
    seen, common = np.array([drawn[melody] for melody in weights]), expected >= 5
    assert common.sum() > 2
    return result.method, (((seen - expected) ** 2 / expected)[common].sum() - common.sum()) / math.sqrt(
        2 * common.sum()
    )


def fitting(plan):
    return [m for m in product(range(plan.low, plan.high + 1), repeat=len(plan.letters)) if plan.fits(m)]


TINY = Plan(list("ohobohop"), ["", "", ".", "", " ", "", "-", ""], {}, [("r", 0, 3), ("r", 4, 7)], 3, 6)


@pytest.mark.parametrize("seed", range(6))
def test_frequencies_match_brute_force(rule_file, seed):
    random = Random(seed)
    plans = iter(
        lambda: random_plan(random, 8, patterns=1 + seed % 2, fixed=seed % 2, low=3, high=6, times=(2,)), None
    )
    plan, melodies = next((plan, own) for plan in plans if len(own := fitting(plan)) > 12)
    weights = {melody: weight(plan, melody, False) for melody in melodies}
    method, distance = strayed(rule_file(plan.text), weights, seed=seed)
    assert method == "exact" and distance < 4


def test_a_repeat_counts_once_unless_asked(rule_file):
    once, twice = (
        {melody: weight(TINY, melody, every) for melody in fitting(TINY)} for every in (False, True)
    )
    path = rule_file(TINY.text)
    assert strayed(path, once)[1] < 4 and strayed(path, twice, every_repeat=True)[1] < 4
    assert strayed(path, twice)[1] > 20


def test_the_walk_is_biased_where_exact_samples_are_not(rule_file):
    weights = {melody: weight(TINY, melody, False) for melody in fitting(TINY)}
    assert strayed(rule_file(TINY.text), weights, method="walk", top=DRAWS)[1] > 20


def test_blocks_come_close_and_say_that_they_are_approximate(rule_file, monkeypatch):
    monkeypatch.setattr(elimination, "MOST_CELLS", 4)
    monkeypatch.setattr(elimination, "EASY_CELLS", 4)
    method, distance = strayed(
        rule_file(TINY.text), {melody: weight(TINY, melody, False) for melody in fitting(TINY)}
    )
    assert method == "approximate" and distance < 8


def test_bans_costs_and_counts_weigh_in(rule_file):
    rules = """
        forbid(wide, [A, B]) :- next(A, B), steps(A, B, S), abs(S) > 2.
        avoid(again, 1, [A, B]) :- next(A, B), steps(A, B, 0).
        at_most(few_thirds, 2, [A, B]) :- next(A, B), steps(A, B, S), abs(S) =:= 2.
    """
    weights = {}
    for melody in fitting(TINY):
        steps = [abs(b - a) for a, b in pairwise(melody)]
        if max(steps) <= 2 and steps.count(2) <= 2:
            weights[melody] = weight(TINY, melody, False) / 2 ** steps.count(0)
    assert strayed(rule_file(TINY.text + rules), weights)[1] < 4


@pytest.mark.parametrize("patterns", [1, 2, 4, 7, 10])
@pytest.mark.parametrize("method", ["exact", "walk"])
def test_every_result_fits_at_the_scale_of_the_paper(command, rule_file, patterns, method):
    plan = random_plan(Random(patterns), patterns=patterns)
    status, output, _ = command(
        "chant", rule_file(plan.text), "--sample", 20, "--top", 20, "--method", method, "--json"
    )
    solutions = json.loads(output)["solutions"]
    assert status == 0 and [plan.fits(indices(solution)) for solution in solutions] == [True] * 20
    assert len({tuple(indices(solution)) for solution in solutions}) == 20
    assert [s["cost"] for s in solutions] == sorted(s["cost"] for s in solutions)


def test_bits_are_those_of_the_model(rule_file):
    for solution in discant.chant(rule_file(TINY.text)).solutions:
        bits = -math.log2(weight(TINY, solution.indices.tolist(), True))
        assert solution.bits_per_note == pytest.approx(bits / 8, abs=0.001)


def test_melodies_do_not_drift_to_the_top(rule_file):
    path = rule_file(f'range(a3, a4). contour("{" o-hhl-hl" * 20}").')
    level, drifting = (
        np.mean([s.indices for s in discant.chant(path, sample=50, drift=drift).solutions])
        for drift in (False, True)
    )
    assert 0.45 < level / 7 < 0.6 and drifting / 7 > 0.7


def test_wide_leaps_come_only_where_the_template_needs_them(rule_file):
    solutions = discant.chant(rule_file(f'contour("o(a3)-o(a4){" o-oh" * 100}").'), sample=1000).solutions
    leaps = abs(np.diff([solution.indices for solution in solutions])) > 4
    assert leaps[:, 0].all() and not leaps[:, 1:].any()


def test_the_seed_decides():
    first, again, other = (
        [s.indices.tolist() for s in discant.chant("antiphon", seed=seed).solutions] for seed in (1, 1, 2)
    )
    assert first == again != other
