import math
from collections import Counter

import numpy as np
import pytest

import discant
from brute_force import notes_of
from discant.engines import merging, planning, sweep
from discant.engines.conflicts import minimal_conflict
from discant.engines.product import Budget

SHORT = "D4 F4 G4 F4 E4 D4"


def test_count_is_exact_past_64_bits():
    assert discant.count("? " * 40, rules="none", scale="C D E F G", range="C4:G4") == 5**40


def test_count_follows_a_known_recurrence(rule_file):
    rules = rule_file("forbid(two_ds, [A, B]) :- next(A, B), pitch(A, d4), pitch(B, d4).")
    fibonacci = [1, 2]
    while len(fibonacci) <= 120:
        fibonacci.append(sum(fibonacci[-2:]))
    assert discant.count("? " * 120, rules=rules, scale="C D", range="C4:D4") == fibonacci[120] > 2**64


@pytest.mark.parametrize("uniform", [False, True])
@pytest.mark.parametrize("engine", ["sweep", "backtrack"])
def test_samples_follow_the_costs(uniform, engine, rule_file):
    options = {"rules": rule_file(":- extends(fux). :- weight(repeated_climax, 3)."), "range": "F4:E5"}
    every = discant.solve(SHORT, all=True, **options).solutions
    weights = {notes_of(each.score): 1 if uniform else 2**-each.cost for each in every}
    draws = 4000
    drawn = discant.solve(SHORT, sample=draws, uniform=uniform, seed=5, engine=engine, **options).solutions
    assert {(notes_of(s.score), s.cost) for s in drawn} <= {(notes_of(s.score), s.cost) for s in every}
    seen = Counter(notes_of(each.score) for each in drawn)
    for notes, weight in weights.items():
        expected = draws * weight / sum(weights.values())
        assert abs(seen[notes] - expected) <= 4.5 * math.sqrt(expected) + 2


def test_a_seed_fixes_the_sample():
    first, again, other = (
        [str(s) for s in discant.solve(SHORT, species=3, sample=4, seed=n).solutions] for n in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("budget", [Budget(layer_arcs=400), Budget(layer_arcs=120)])
def test_deferring_rules_does_not_change_the_best(budget, monkeypatch):
    options = {"species": 2, "top": 30, "min_distance": 0, "engine": "sweep"}
    whole = discant.solve(SHORT, **options)
    monkeypatch.setattr(planning, "BASE", budget)
    monkeypatch.setattr(sweep, "FIRST_BEAM", 3)
    deferred = discant.solve(SHORT, **options)
    assert deferred.status == "optimal"
    assert deferred.solutions == whole.solutions


def test_an_unproved_answer_is_feasible_and_a_count_is_refused(monkeypatch, rule_file):
    monkeypatch.setattr(planning, "BASE", Budget(layer_arcs=300))
    monkeypatch.setattr(sweep, "WHOLE", Budget(layer_arcs=300))
    monkeypatch.setattr(sweep, "FIRST_BEAM", 10)
    result = discant.solve("fux_dorian", species=2, top=1)
    assert result.status == "feasible"
    assert not discant.check(result.solutions[0].score).errors
    for budget in ("QUICK_COUNT", "LONG_COUNT"):
        monkeypatch.setattr(sweep, budget, Budget(moves=300))
    monkeypatch.setattr(sweep, "CONTRACTION_TRIAL", 0)
    monkeypatch.setattr("discant.engines.choice.MOST_FOR_CPSAT", 0)
    rules = rule_file("forbid(twice, [A, B]) :- note(A), note(B), A @< B, steps(A, B, 0).")
    with pytest.raises(discant.LimitReached, match="twice"):
        discant.count("? ? ? ? ? ? ? ?", rules=rules)


def test_cpsat_takes_over_when_the_beam_finds_nothing(monkeypatch, rule_file):
    monkeypatch.setattr(planning, "BASE", Budget(layer_arcs=20))
    monkeypatch.setattr(sweep, "WHOLE", Budget(layer_arcs=20))
    options = {
        "rules": rule_file("forbid(twice, [A, B]) :- note(A), note(B), A @< B, steps(A, B, 0)."),
        "top": 1,
        "range": "D4:B4",
    }
    assert discant.solve("? ? ? ?", engine="sweep", **options).status == "unknown"
    assert discant.solve("? ? ? ?", **options).status == "optimal"


def test_colliding_hashes_never_merge_different_states(monkeypatch):
    expected = discant.count(SHORT, range="F4:E5")
    monkeypatch.setattr(merging, "_MULTIPLIER", np.uint64(0))
    assert discant.count(SHORT, range="F4:E5") == expected > 0


@pytest.mark.parametrize("seed", range(20))
def test_conflicts_are_minimal(seed):
    random = np.random.default_rng(seed)
    cores = [set(random.choice(12, random.integers(1, 5), replace=False).tolist()) for _ in range(3)]

    def solvable(items):
        return not any(core <= set(items) for core in cores)

    found = minimal_conflict(range(12), solvable)
    assert not solvable(found)
    assert all(solvable(set(found) - {item}) for item in found)
