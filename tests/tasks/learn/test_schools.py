"""`learn --good --rules` on made-up exercises: what it excuses, and what it must go on rejecting."""

import json
import random

import pytest

import discant
import schools
from discant.tasks.learn import lightening, rhythm, school, weights
from thoroughness import THOROUGH, sampled

PARALLELS = "A4 C5 C#5 D5; D4 F4 E4 D4"
CORRECT = ["A4 A4 C#5 D5; D4 F4 E4 D4", "D5 D5 C#5 D5; D4 F4 E4 D4"]


def in_c(line, cantus):
    return f"key: C major; {line}; cantus: {cantus}"


def errors(score, rules):
    return {error.rule for error in discant.check(score, rules=rules).errors}


@pytest.fixture
def revised(tmp_path, monkeypatch):
    """With a bad score that is rejected anyway, `learn` takes no time over a style. Nor is any held out."""
    monkeypatch.setattr(school, "FOLDS", 99)
    monkeypatch.setattr(lightening, "IMITATIONS", 24)

    def learn(good, bad=(PARALLELS,), rules="fux"):
        learned = discant.learn(good=list(good), bad=list(bad), rules=rules, output=tmp_path / "school.pl")
        return learned, tmp_path / "school.pl" if learned.rules else rules

    return learn


LICENCES = {
    "major sixth": (
        in_c("G4 E5 B4 C5", "C4 C4 D4 C4"),
        "key: G major; D5 B4 D4 B4 F#4 G4; cantus: G3 G3 B3 G3 A3 G3",
        in_c("G4 F5 B4 C5", "C4 A3 D4 C4"),
    ),
    "upper neighbour": (
        in_c("r/4 G4/4 A4/4 B4/4 | C5/4 D5/4 C5/4 G4/4 | F4/4 G4/4 A4/4 B4/4 | C5", "C4 E4 D4 C4"),
        "key: F major; C5/4 Bb4/4 A4/4 C5/4 | F5/4 G5/4 F5/4 C5/4 | Bb4/4 C5/4 D5/4 E5/4 | F5; cantus: F4 A4 G4 F4",
        in_c("G4/2 A4/2 | C5/2 D5/2 | C5/2 D5/2 | A4/2 B4/2 | C5", "C4 E4 F4 D4 C4"),
    ),
    "lower neighbour in halves": (
        in_c("r/2 G4/2 | A4/2 G4/2 | A4/2 B4/2 | C5", "C4 F4 D4 C4"),
        "key: G major; r/2 D4/2 | E4/2 D4/2 | E4/2 F#4/2 | G4; cantus: G3 C4 A3 G3",
        in_c("r/2 G4/2 | A4/2 B4/2 | A4/2 B4/2 | C5", "C4 F4 D4 C4"),
    ),
    "close from the dominant": (
        "key: C major; cantus: C5 E5 D5 C5; C4 G3 G3 C4",
        "key: D minor; cantus: D5 F5 E5 D5; D4 A3 A3 D4",
        "key: C major; cantus: C5 E5 D5 C5; C4 G3 F3 C4",
    ),
    "opening on the third": (
        in_c("E4 G4 B4 C5", "C4 E4 D4 C4"),
        "key: A minor; C5 A4 G#4 A4; cantus: A3 C4 B3 A3",
        in_c("A4 G4 B4 C5", "C4 E4 D4 C4"),
    ),
    "raised seventh": (
        "mode: A aeolian; A4 G#4 A4 B4 G#4 A4; cantus: A3 B3 C4 D4 B3 A3",
        "mode: D aeolian; D5 C#5 D5 E5 C#5 D5; cantus: D4 E4 F4 G4 E4 D4",
        "mode: A aeolian; A4 D#5 E5 B4 G#4 A4; cantus: A3 B3 C4 D4 B3 A3",
    ),
    "tie in first species": (
        in_c("C5 B4 A4~ A4 C5 B4 C5", "C4 D4 F4 D4 E4 D4 C4"),
        "key: G major; metre: 3/4; G4/2. F#4/2. E4/2.~ E4/2. G4/2. F#4/2. G4/2.; "
        "cantus: G3/2. A3/2. C4/2. A3/2. B3/2. A3/2. G3/2.",
        in_c("C5 B4 A4~ A4~ A4 B4 C5", "C4 D4 F4 D4 F4 D4 C4"),
    ),
    "horn fifths": (
        in_c("C5 A4 G4 B4 C5", "C4 F4 C4 D4 C4"),
        "key: G major; G4 E4 D4 F#4 G4; cantus: G3 C4 G3 A3 G3",
        in_c("G4 A4 G4 B4 C5", "C4 D4 C4 D4 C4"),
    ),
}


@pytest.mark.parametrize("licence", sampled(LICENCES, 2))
def test_one_example_teaches_a_known_licence_and_nothing_beside_it(revised, licence):
    example, transposed, other_fault = LICENCES[licence]
    assert errors(example, "fux") and errors(transposed, "fux")
    learned, rules = revised([example, *CORRECT])
    assert learned.rejected == (3, 1, 0) and "Needed by 1 of 3 good scores" in learned.text
    assert not errors(transposed, rules)
    assert errors(other_fault, rules) == errors(other_fault, "fux") != set()


def test_slips_excuse_nothing_even_where_a_licence_is_taken(revised):
    slips = [
        in_c("G4 A4 G4 B4 C5", "C4 D4 E4 D4 C4"),
        in_c("C5 B4 C5 D5 C5", "C4 D4 E4 D4 C4"),
        in_c("C5 C5 B4 A4 G4", "C4 F4 G4 D4 C4"),
        in_c("G4/2 B4/2 | G4/2 C5/2 | A4/2 B4/2 | C5", "C4 E4 D4 C4"),
    ]
    _, rules = revised([*slips, *CORRECT * 3])
    faults = [{"parallel_fifths"}, {"parallel_octaves"}, {"parallel_fifths"}, {"loose_dissonance"}]
    assert all(own <= errors(slip, rules) for slip, own in zip(slips, faults, strict=True))


def test_an_error_that_most_exercises_have_becomes_a_warning(revised):
    organum = [in_c(f"G4 A4 {note} B4 C5", "C4 D4 E4 D4 C4") for note in ("G4", "C5", "B4", "G4")]
    learned, rules = revised([*organum, *CORRECT], bad=["A4 G4 C#5 D5; D4 F4 E4 D4"])
    assert ":- weight(parallel_fifths, " in learned.text
    assert "parallel_fifths" in {warning.rule for warning in discant.check(PARALLELS, rules=rules).warnings}
    _, rules = revised([*organum, *CORRECT * 3], bad=["A4 G4 C#5 D5; D4 F4 E4 D4"])
    assert "parallel_fifths" in errors(PARALLELS, rules)


def test_what_only_tells_the_bad_scores_apart_is_not_excused(revised):
    rising, falling = in_c("G4 E5 B4 C5", "C4 C4 D4 C4"), in_c("C5 E5 G4 B4 C5", "C4 C4 E4 D4 C4")
    assert errors(rising, "fux") == errors(falling, "fux") == {"large_leap"}
    _, rules = revised([rising, *CORRECT], bad=[falling])
    assert (errors(rising, rules), errors(falling, rules)) == (set(), {"large_leap"})
    learned, _ = revised([rising, *CORRECT], bad=[in_c("G4 E5 D5 C5", "C4 C4 B3 C4")])
    assert not learned.rules and "what the bad scores do" in learned.remarks[0]


def test_any_rules_are_revised_and_the_solver_takes_the_licence(revised, rule_file):
    base = rule_file("forbid(skip, [A, B]) :- counterpoint(A), next(A, B), leap(A, B).")
    good = ["A4 C5 B4 A4; D4 F4 G4 F4", "A4 G4 Bb4 A4; D4 E4 G4 F4"]
    _, rules = revised(good, bad=["A4 D5 C5 B4; D4 F4 E4 G4"], rules=base)
    solutions = discant.solve("A4 ?; cantus: D4 F4", rules=rules, all=True, mode="D dorian").solutions
    moves = {abs(each.score.voices[0].notes[1].pitch.midi - 69) for each in solutions}
    assert moves == {0, 1, 2, 3}


def test_held_out_scores_are_judged_by_what_the_others_teach(command):
    twice, once = LICENCES["major sixth"][:2], LICENCES["opening on the third"][0]
    status, output, _ = command(
        "learn", "--good", *twice, once, *CORRECT, "--bad", PARALLELS, "--rules", "fux", "--json"
    )
    found = json.loads(output)
    assert (status, found["rejected"]) == (0, {"of": 5, "before": 3, "after": 0})
    assert found["rejected_held_out"] == {"of": 5, "before": 3, "after": 1}
    assert "3 of 5 rejected before, and 1 after" in " ".join(found["program"].replace("%", "").split())


def test_it_ends_well_when_the_solver_cannot_imitate_the_good_scores(rule_file):
    learned = discant.learn(good=CORRECT, rules=rule_file("forbid(never, []) :- note(_)."))
    assert not learned.rules and learned.rejected == (2, 2, 2)


def test_a_warning_that_the_school_ignores_gets_lighter(revised, rule_file):
    rules = """
        avoid(skip, 6, [A, B]) :- counterpoint(A), next(A, B), leap(A, B).
        avoid(repeat, 3, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, 0).
        avoid(plunge, 6, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, -2).
        forbid(plunge, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, S), S < -4."""
    good = [
        f"{line}; cantus: D4 F4 E4 G4 F4"
        for line in ("A4 C5 A4 D5 B4", "D5 B4 G4 B4 G4", "F4 A4 F4 C5 A4", "C5 A4 C5 A4 D5")
    ]
    learned, path = revised(good, bad=["D5 D4 E4 F4 G4; cantus: D4 F4 E4 G4 F4"], rules=rule_file(rules))
    assert [rule.name for rule in learned.rules] == ["skip"]
    assert 0 < discant.check("A4 C5; cantus: D4 F4", rules=path).cost < 4


@pytest.mark.parametrize("name", sampled(["dotted halves", "no ties or eighths", "ties and eighths"], 3))
@pytest.mark.thorough
def test_solutions_take_on_the_rhythms_of_the_school(name, tmp_path, monkeypatch):
    if not THOROUGH:
        monkeypatch.setattr(weights, "ON_TOP_OF_RULES", weights.Effort(1, 1, 8))
        monkeypatch.setattr(lightening, "FEWEST_EXERCISES", 99)
        monkeypatch.setattr(rhythm, "BLANKS", 1)
        monkeypatch.setattr(rhythm, "CORRECTIONS", 1)
    good = schools.exercises(schools.RHYTHM_SCHOOLS[name], 8, 1, species=[5], metres=["4/4"], each=8)
    discant.learn(good=good, rules="fux", output=tmp_path / "school.pl")
    ways = (
        {"rules": "fux"},
        {"rules": tmp_path / "school.pl"},
        {"rules": schools.RHYTHM_SCHOOLS[name], "model": "none"},
    )
    drawn = (discant.solve("fux_dorian", species=5, sample=30, **way).solutions for way in ways)
    before, after, chance = (schools.rhythm_distance(good, [each.score for each in own]) for own in drawn)
    assert after - chance < (before - chance) / 2
    assert discant.solve("D4 F4 E4 D4", rules=tmp_path / "school.pl", species=2, top=1).solutions


@pytest.mark.skipif(not THOROUGH, reason="it takes minutes; set DISCANT_THOROUGH")
@pytest.mark.parametrize("name", schools.SCHOOLS)
def test_half_of_a_class_teaches_the_other_half(name, tmp_path):
    scores, chance, rules = schools.a_class(name, 77, 5), random.Random(5), tmp_path / "school.pl"
    discant.learn(good=list(map(schools.as_handed_in, scores[::2])), rules="fux", output=rules)
    unseen = scores[1::2]
    before, after = (
        sum(bool(errors(schools.as_handed_in(s), each)) for s in unseen) for each in ("fux", rules)
    )
    assert after <= 0.6 * before
    for planted in filter(None, (schools.with_parallels(score, chance) for score in unseen)):
        assert errors(planted, rules) & {"parallel_fifths", "parallel_octaves"}
