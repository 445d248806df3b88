"""Three voices and more."""

import math
from collections import Counter
from itertools import product

import pytest

import discant
from brute_force import accepted, candidates, notes_of
from discant.clock import Clock
from discant.engines import planning, sweep
from discant.grounding import assembling
from melodies import FUX
from thoroughness import THOROUGH, sampled

SHORT = "D4 F4 E4 D4"


def rule_costs(solution):
    return pytest.approx(sum(cost for name, cost in solution.costs.items() if ":" not in name))


@pytest.mark.parametrize(
    ("cantus", "voices", "place", "species", "rules"),
    [(FUX[1], 3, 1, 1, "fux"), (FUX[2], 3, 3, 2, "palestrina"), ("C4 D4 F4 E4 G4 F4 D4 C4", 3, 2, 3, "fux"), (FUX[4], 3, 2, "1,4", "fux"),
     ("E4 D4 G4 A4 F4 E4", 3, 2, 5, "palestrina"), (FUX[5], 4, 2, 1, "palestrina"), ("D3 F3 G3 F3 E3 D3", 4, 4, "2,3,4", "fux"),
     ("D4 F4 G4 E4 D4", 5, 3, 1, "fux")],
)  # fmt: skip
@pytest.mark.one_in(2)
def test_results_pass_check_at_their_cost(cantus, voices, place, species, rules):
    result = discant.solve(cantus, voices=voices, cantus_voice=place, species=species, rules=rules, top=3)
    assert (result.status, len(result.solutions)) == ("optimal", 3)
    for solution in result.solutions:
        report = discant.check(solution.score, rules=rules)
        assert (report.errors, report.cost) == ([], rule_costs(solution))
        assert min(len({note.pitch for note in voice.notes}) for voice in solution.score.voices) >= (
            3 if voices < 5 else 2
        )


def test_one_species_is_for_one_voice():
    assert discant.solve(SHORT, voices=4, species=3, top=1).setting.species == (3, 1, 1, 1)
    assert discant.check("A4 G4; D4/2 F4/2 C4/2 E4/2; D3 E3", species=2).setting.species == (1, 2, 1)


@pytest.mark.parametrize(
    ("rules", "upper"), [("fux", "D5 x x D5; A4 A4 G4 A4"), ("palestrina", "D5 D5 x D5; A4 A4 x A4")]
)
def test_the_shipped_rules_against_brute_force(rules, upper):
    options = {"rules": rules, "mode": "D dorian", "cantus_voice": 3, "species": "1,1", "range": "G4:D5"}
    rhythm = f"{'D5 x x D5; A4 A4 x A4' if THOROUGH else upper}; {SHORT}"
    expected = accepted(candidates("G4 A4 Bb4 B4 C5 C#5 D5", [rhythm]), **options)
    result = discant.solve(rhythm.replace("x", "?"), all=True, model=None, **options)
    assert {notes_of(each.score): each.cost for each in result.solutions} == expected != {}


def best(**options):
    return discant.solve(SHORT, voices=3, cantus_voice=2, species=2, top=20, min_distance=0, **options)


@pytest.fixture(scope="module")
def usual():
    return best()


@pytest.mark.parametrize(("module", "name", "value"), [(planning, "JOINT_ARCS", 0), (planning, "BALANCING_EFFORT", 0), (sweep, "FIRST_BEAM", 2), (assembling, "LISTED_IN_FREE_RHYTHM", 0)])  # fmt: skip
def test_how_the_work_is_divided_does_not_change_the_best(module, name, value, usual, monkeypatch):
    monkeypatch.setattr(module, name, value)
    assert (best(prove=True).solutions, usual.status) == (usual.solutions, "optimal")


def test_cpsat_agrees():
    options = {"voices": 3, "species": 2, "top": 2, "min_distance": 0}
    score = "range=A4:F5: ? ? ?; range=D4:B4: ? ? ?; D4 E4 D4"
    expected = discant.solve(score, **options).solutions
    assert len(expected) == 2
    assert discant.solve(score, engine="cpsat", **options).solutions == expected
    assert discant.count("D4 E4 D4", voices=3, engine="backtrack") == discant.count("D4 E4 D4", voices=3) > 0


def test_without_a_proof_there_is_a_true_bound(monkeypatch):
    least = discant.solve(SHORT, voices=4, top=1).solutions[0].cost
    for module, name, value in (
        (planning, "JOINT_ARCS", 0),
        (sweep, "FIRST_BEAM", 20),
        (sweep, "EFFORT", 1),
    ):
        monkeypatch.setattr(module, name, value)
    result = discant.solve(SHORT, voices=4, top=1)
    assert result.status == "feasible"
    assert result.bound <= least <= result.solutions[0].cost
    assert discant.solve(SHORT, voices=4, top=1, prove=True).solutions[0].cost == least


def test_in_a_hurry_costs_are_still_true(monkeypatch):
    monkeypatch.setattr(Clock, "hurried", True)
    result = discant.solve(SHORT, voices=3, species=2, top=2)
    assert (result.status, result.bound, len(result.solutions)) == ("feasible", None, 2)
    for solution in result.solutions:
        report = discant.check(solution.score)
        assert (report.errors, report.cost) == ([], rule_costs(solution))


def test_samples_follow_the_costs_or_say_that_they_may_not(monkeypatch):
    options = {"voices": 3, "cantus_voice": 2}
    weights = {
        notes_of(each.score): 2**-each.cost
        for each in discant.solve("D4 E4 D4", all=True, **options).solutions
    }
    drawn = discant.solve("D4 E4 D4", sample=3000, **options)
    seen = Counter(notes_of(each.score) for each in drawn.solutions)
    assert not drawn.approximate
    for notes, weight in weights.items():
        expected = 3000 * weight / sum(weights.values())
        assert abs(seen[notes] - expected) <= 4.5 * math.sqrt(expected) + 2
    monkeypatch.setattr(sweep, "SAMPLING_BEAM", 5)
    assert discant.solve(SHORT, sample=2, **options).approximate


def test_repair_and_why_not():
    score = f"A4 C5 C#5 D5; {SHORT}; D3 D3 A3 D3"
    result = discant.repair(score)
    assert (len(result.changes(result.solutions[0])), discant.check(result.solutions[0].score).errors) == (
        1,
        [],
    )
    counts = [each.completions for each in discant.why_not(SHORT, 2, voices=3, voice=3)]
    assert sum(counts) == discant.count(SHORT, voices=3)


SINGERS = {"soprano": ("C4", "A5"), "alto": ("F3", "D5"), "tenor": ("C3", "A4"), "bass": ("F2", "D4")}


def test_the_cantus_goes_where_its_range_fits():
    (solution,) = discant.solve(SHORT, voices=4, top=1).solutions
    assert [voice.name for voice in solution.score.voices] == ["soprano", "alto (cantus)", "tenor", "bass"]
    assert discant.solve(SHORT, voices=4, below=True, top=1).setting.cantus_voice == 1


@pytest.mark.parametrize(
    ("final", "voices"),
    sampled(product(["G2", "Bb2", "D3", "F3", "A3", "C4", "E4", "G4", "B4", "D5"], [3, 4, 5]), 4),
)
def test_a_choir_can_sing_the_default(final, voices):
    home = discant.Pitch.parse(final)
    cantus = " ".join(str(home.moved(*by)) for by in [(0, 0), (2, 4), (1, 2), (0, 0)])
    result = discant.solve(cantus, voices=voices, top=1)
    for number, voice in enumerate(result.solutions[0].score.voices, 1):
        lowest, highest = (discant.Pitch.parse(name).midi for name in SINGERS[voice.name.split()[0]])
        possible = result.ranges.get(number) or [note.pitch for note in voice.notes]
        assert all(lowest <= pitch.midi <= highest for pitch in possible), voice.name


def test_the_names_that_a_user_gives_tell_the_ranges():
    result = discant.solve("soprano: D5 F5 E5 D5; tenor: ? ? ? ?; bass: ? ? ? ?", top=1)
    assert [str(result.ranges[voice][1]) for voice in (2, 3)] == ["A4", "D4"]
    (solution,) = discant.solve("tenor: D3 F3 E3 D3", voices=4, top=1).solutions
    assert [voice.name for voice in solution.score.voices] == ["soprano", "alto", "tenor (cantus)", "bass"]
