"""The engines, and brute force through `check`, give the same solutions at the same costs."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

import discant
from brute_force import CASES, accepted, candidates, notes_of
from discant.clock import Clock
from discant.engines.choice import engine_for
from discant.engines.constraints import constraints_of
from discant.engines.contraction import contracted_count
from discant.engines.diagram import Diagram
from discant.engines.product import Budget, tally
from discant.setting.options import Options
from discant.solving.task import prepare
from random_rules import RuleWriter
from thoroughness import THOROUGH, sampled

pytestmark = pytest.mark.filterwarnings("ignore::discant.RuleWarning")
ENGINES = ["sweep", "cpsat", "backtrack"]


def listed(result):
    return [(notes_of(solution.score), solution.cost) for solution in result.solutions]


@pytest.mark.parametrize("seed", sampled(range(1, 31), 7))
@pytest.mark.one_in(2)
def test_random_rule_files(seed, rule_file):
    source, options, pitches, rhythms = CASES[seed % len(CASES)]
    options = {**options, "rules": rule_file(RuleWriter(seed).file()), "mode": "D dorian"}
    expected = accepted(candidates(pitches, rhythms), **options)
    orders = []
    for engine in ENGINES:
        result = discant.solve(source, all=True, model=None, engine=engine, **options)
        orders.append([(notes_of(solution.score), solution.cost) for solution in result.stream()])
        assert dict(orders[-1]) == expected
        assert discant.count(source, engine=engine, **options) == len(orders[-1]) == len(expected)
        assert result.status == ("optimal" if expected else "unsatisfiable")
        best = discant.solve(source, top=3, min_distance=0, model=None, engine=engine, **options)
        assert listed(best) == orders[0][:3]
    assert orders[0] == orders[1] == orders[2]
    assert [cost for _, cost in orders[0]] == sorted(expected.values())


SIZES, SIDES = (0, 1, 2), ("up", "down")


@pytest.mark.parametrize("seed", sampled(range(1, 7), 6))
def test_random_rule_files_with_choices(seed):
    """The oracle checks each score under each pair of values, as the only ones on offer."""
    source, options, pitches, rhythms = CASES[seed % len(CASES)]
    rules, options = RuleWriter(seed, choosing=True).file(), {**options, "mode": "D dorian"}
    texts, reports = list(candidates(pitches, rhythms))[:200], {}
    if len(texts) == 200:
        source, options, pitches, rhythms = CASES[0]
        texts, options = list(candidates(pitches, rhythms)), {**options, "mode": "D dorian"}
    for size, side in product(SIZES, SIDES):
        fixed = f"{rules}\nchoice(size, {size}). choice(side, {side})."
        reports |= {(text, side, size): discant.check(text, rules=fixed, **options) for text in texts}
    options["rules"] = f"{rules}\nchoice(size, S) :- between(0, 2, S). choice(side, up). choice(side, down)."
    expected = {(notes_of(r.score), *key[1:]): r.cost for key, r in reports.items() if not r.errors}
    for engine in ENGINES:
        solutions = discant.solve(source, all=True, model=None, engine=engine, **options).solutions
        assert {
            (notes_of(s.score), s.choices["side"], s.choices["size"]): s.cost for s in solutions
        } == expected
        assert discant.count(source, engine=engine, **options) == len(solutions) == len(expected)
    for text in texts[:: len(texts) // 6]:
        report = discant.check(text, **options)
        marks = {key[1:]: (len(r.errors), r.cost) for key, r in reports.items() if key[0] == text}
        assert marks[report.choices["side"], report.choices["size"]] == min(marks.values())
        assert (len(report.errors), report.cost) == min(marks.values())


@pytest.mark.parametrize("seed", sampled(range(100, 110), 5))
@pytest.mark.parametrize(
    "squeezed", ["assembling.WIDEST_OF_PARTS", "unrolling.MOST_AT_ONCE", "assembling.NARROW"]
)
def test_the_ways_of_compiling_agree(seed, squeezed, monkeypatch):
    """With no room for the usual way, a rule is taken apart, worked out as a diagram, or made an automaton."""
    source, options, _, _ = CASES[seed % len(CASES)]
    options = {**options, "rules": RuleWriter(seed).file(), "mode": "D dorian"}
    usual = listed(discant.solve(source, all=True, model=None, **options))
    monkeypatch.setattr(f"discant.grounding.{squeezed}", 0)
    for engine in ENGINES:
        assert listed(discant.solve(source, all=True, model=None, engine=engine, **options)) == usual


@pytest.mark.parametrize("seed", sampled(range(200, 220), 5))
def test_the_ways_of_counting_agree(seed, monkeypatch):
    source, options, _, _ = CASES[seed % len(CASES)]
    options = Options(**options, rules=RuleWriter(seed).file(), mode="D dorian")
    problem = replace(prepare(source, options, None, False, Clock()).bans(Clock()), judge=None)
    expected = engine_for("backtrack", problem, Clock()).count()
    free = Diagram.free(dict(enumerate(map(np.arange, problem.sizes))))
    constraints = constraints_of(problem, [*problem.structure, *problem.rule_parts])
    assert tally([free], constraints, Clock(), Budget()) == expected
    assert contracted_count(problem, Clock()) == expected
    monkeypatch.setattr("discant.engines.contraction.LOCAL", Budget(layer_arcs=0))
    assert contracted_count(problem, Clock()) == expected


# A species, and a line with three free notes.
EXERCISES = [
    (1, "x x x C#5 D5; D4 F4 G4 E4 D4"),
    (2, "r/2 A4/2 x/2 x/2 x/2 C#5/2 D5; D4 F4 E4 D4"),
    (3, "A4/4 x/4 x/4 x/4 G4/4 A4/4 B4/4 C#5/4 D5; D4 E4 D4"),
    (5, "r/2 D5/2~ D5/4 x/8 x/8 x/2 D5; D4 E4 D4"),
]
FREE_BARS = {2: "r/2 A4/2 | ? | ?/2 C#5/2 | D5; D4 F4 E4 D4"}


@pytest.mark.parametrize(
    ("rules", "species", "rhythm"),
    [
        (rules, *exercise)
        for turn, rules in enumerate(["fux", "palestrina"])
        for exercise in (EXERCISES if THOROUGH else EXERCISES[turn::2])
    ],
)
def test_shipped_rules_against_brute_force(rules, species, rhythm):
    pitches = ["G4", "A4", "Bb4", "B4", "C5", "C#5", "D5"][0 if THOROUGH or "G4/4" in rhythm else 1 :]
    options = {
        "rules": rules,
        "species": species,
        "range": f"{pitches[0]}:D5",
        "mode": "D dorian",
        "cantus_voice": 2,
    }
    source = FREE_BARS.get(species, rhythm.replace("x", "?"))
    expected = accepted(candidates(" ".join(pitches), [rhythm]), **options)
    assert expected
    assert dict(listed(discant.solve(source, all=True, model=None, **options))) == expected


@pytest.mark.parametrize("species", [1, 2, 4])
def test_engines_agree_with_the_style_model_and_distance(species):
    options = {"species": species, "top": 3, "min_distance": 2, "range": "F4:E5"}
    results = [listed(discant.solve("D4 F4 G4 E4 D4", engine=engine, **options)) for engine in ENGINES]
    assert results[0]
    assert results[0] == results[1] == results[2]


def test_a_limit_counts_the_findings_of_the_cantus_too():
    options = {"range": "A4:D5", "mode": "D dorian"}
    options["rules"] = "at_most(thirds, 2, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) =:= 2."
    lines = product(range(4), repeat=4)
    expected = sum(sum(abs(a - b) == 2 for a, b in pairwise(line)) <= 1 for line in lines)
    assert discant.count("? ? ? ?; D4 F4 E4 D4", scale="C D E F G A B", **options) == expected
