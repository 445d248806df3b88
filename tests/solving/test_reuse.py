"""An exercise that was compiled before gives what it would if compiled anew, whatever notes are given."""

import random
import re

import pytest

import discant
from discant.solving import reuse
from thoroughness import sampled

CANTUS = "D4 F4 G4 E4 D4"


def answers(score, **options):
    result = discant.solve(score, top=3, min_distance=0, **options)
    candidates = discant.why_not(score, 3, **options)
    return (
        discant.count(score, **options),
        [(str(each), each.cost, each.costs) for each in result.solutions],
        (result.status, result.conflict, result.summary),
        [(each.onset, each.pitch, each.completions, each.jointly or each.excluded_by) for each in candidates],
    )


def partly_written(line, chance):
    """Some bars are freed, some pitches opened, and now and then one is changed."""
    bars = [bar if chance.random() < 0.6 else "?" for bar in line.split("|")]
    bars[2] = "?" if chance.random() < 0.7 else bars[2]
    text = re.sub(
        r"(?<!~ \| )\b[A-G][#b]?\d(?=/\d+ )", lambda m: chance.choice([m[0], m[0], "?", "B4"]), "|".join(bars)
    )
    return f"{text}; {CANTUS}"


@pytest.mark.parametrize("species", sampled([5, 2, 4, 1, 3], 2))
@pytest.mark.thorough
def test_given_notes_only_narrow_what_was_compiled(species, monkeypatch):
    chance, options = random.Random(species), {"species": species, "mode": "D dorian", "range": "D4:E5"}
    monkeypatch.setattr(reuse, "_exercises", [])
    drawn = discant.solve(CANTUS, sample=4, **options).solutions
    lines = [re.search(r"^counterpoint[^:]*:(.*)", str(each), re.MULTILINE)[1] for each in drawn]
    scores = [partly_written(" ".join(line.split()), chance) for line in lines]
    reused = [answers(score, **options) for score in scores]
    assert any(each.bans and each.priced for each in reuse._exercises)
    monkeypatch.setattr(reuse, "MOST_BARS", 0)
    assert reused == [answers(score, **options) for score in scores]


def test_a_rhythm_or_pitch_that_the_species_lacks_is_compiled_by_itself(monkeypatch):
    scores = [f"? | {bar} | ? | ? | ?; {CANTUS}" for bar in ("?", "?", "?/4 ?/2 ?/4", "A6/2 ?/2", "r/2 ?/2")]
    rules = ":- species_counterpoint.\nforbid(same, [A, B]) :- next(A, B), steps(A, B, 0)."
    reused = [discant.count(score, species=2, rules=rules, range="C4:E4") for score in scores]
    monkeypatch.setattr(reuse, "MOST_BARS", 0)
    assert reused == [discant.count(score, species=2, rules=rules, range="C4:E4") for score in scores]


def test_a_changed_rule_file_or_model_is_compiled_again(rule_file):
    path, options = rule_file(":- extends(fux)."), {"species": 1, "top": 1}
    before = [discant.solve(CANTUS, rules=path, **options).solutions[0] for _ in range(3)][-1]
    assert any(name.startswith("style:") for name in before.costs)
    plain = discant.solve(CANTUS, rules=path, model=None, **options).solutions[0]
    assert not any(name.startswith("style:") for name in plain.costs)
    path.write_text(":- extends(fux).\nforbid(all, [N]) :- counterpoint(N).", encoding="utf-8")
    assert discant.solve(CANTUS, rules=path, **options).status == "unsatisfiable"
