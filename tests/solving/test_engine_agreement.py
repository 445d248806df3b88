"""The engines, and brute force through `check`, give the same solutions at the same costs."""

import pytest

import discant
from brute_force import CASES, accepted, candidates, notes_of
from random_rules import RuleWriter
from thoroughness import THOROUGH, sampled

ENGINES = ["sweep", "cpsat", "backtrack"]


def listed(result):
    return [(notes_of(solution.score), solution.cost) for solution in result.solutions]


@pytest.mark.parametrize("seed", sampled(range(1, 46), 2))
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
