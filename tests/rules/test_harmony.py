"""The rule sets `harmony` and `chorale`."""

from random import Random

import pytest

import discant
from part_writing import as_text, chord_errors, correct_settings, errors_of, voicings
from places import ROOT

CASES = ROOT / "tests/cases/harmony"
PROGRESSIONS = ["I IV V7 I", "I ii6 V I", "I vi ii65 V", "I V6 I IV", "I V42 I6 ii"]


def errors(score, **options):
    return {error.rule for error in discant.check(score, **options).errors}


@pytest.mark.parametrize("rules", ["harmony", "chorale"])
def test_the_six_textbook_faults_are_found(rules):
    report = discant.check(CASES / "satb_bad.txt", rules=rules)
    assert {finding.rule for finding in report.findings} >= {
        "augmented_second", "doubled_leading_note", "wide_spacing", "crossing", "unresolved_seventh", "no_third",
    }  # fmt: skip
    assert "The seventh of V43, D5 in the soprano, rises to E5; it should fall by step." in [
        error.message for error in report.errors
    ]


@pytest.mark.parametrize("name", ["satb_good.txt", "half_cadence.txt"])
def test_a_correct_exercise_is_recognised_and_draws_nothing(name):
    report = discant.check(CASES / name)
    assert report.findings == ()
    assert any("harmony" in remark for remark in report.score.remarks)


@pytest.mark.parametrize(
    "name",
    [
        "repeated_cadence.txt",
        "suspended_cadence.musicxml",
        "low_bass.txt",
        "satb_good.txt",
        "half_cadence.txt",
    ],
)
def test_chorale_accepts_what_bach_does(name):
    assert errors(CASES / name, rules="chorale") == set()


def test_four_voices_with_a_cantus_stay_under_fux():
    report = discant.check("A4 A4 G4 A4; F4 F4 E4 F#4; D4 D4 C#4 D4; D3 D3 A2 D3")
    assert report.setting.cantus_voice


@pytest.mark.parametrize("progression", PROGRESSIONS)
@pytest.mark.one_in(3)
def test_the_count_is_the_oracles(progression):
    numerals = progression.split()[:3]
    assert discant.count(
        "key: C major; " + " ".join(f"?/1{{{each}}}" for each in numerals)
    ) == correct_settings(numerals)


@pytest.mark.parametrize("progression", PROGRESSIONS)
def test_random_settings_get_the_oracles_errors(progression):
    numerals, random, seen = progression.split(), Random(progression), set()
    every = [voicings(numeral) for numeral in numerals]
    sound = [
        [chord for chord in own if not chord_errors(n, chord)] for n, own in zip(numerals, every, strict=True)
    ]
    for _ in range(12):
        chords = [random.choice(random.choices(pair, (1, 5))[0]) for pair in zip(every, sound, strict=True)]
        expected = errors_of(numerals, chords)
        assert errors(as_text(chords, numerals)) == expected, chords
        seen |= expected
    assert len(seen) >= 3


@pytest.mark.parametrize(
    ("bass", "rule"),
    [
        ("F3/2{IV}", "wrong_note"),
        ("F3/2{ii}", "wrong_inversion"),
        ("F3/2{ii65}", "missing_note"),
        ("F3/2{53}", "against_figures"),
        ("F3/2{6}{IV}", "wrong_note"),
        ("F3/2{ii6 V ii6}", "wrong_note"),
    ],
)
def test_a_wrong_label_is_an_error(bass, rule):
    exercise = "key: C major; E5/2 D5/2 | D5; G4/2 A4/2 | G4; C4/2 A3/2 | B3; C3/2 {} | G3"
    assert rule in errors(exercise.format(bass))
    assert errors(exercise.format("F3/2{ii6}")) == errors(exercise.format("F3/2{6}")) == set()


@pytest.mark.parametrize(
    ("key", "bass", "names"),
    [
        ("C major", "E3{6}", "e g c"), ("A minor", "E3{#}", "e gs b"), ("A minor", "B2{6+}", "b d gs"),
        ("C minor", "G2{7n}", "g b d f"), ("C minor", "G2{#}", "g b d"), ("C major", "F3{2}", "f g b d"),
        ("C major", "G2{4}", "g c d"), ("A minor", "D#3{6}", "ds fs b"), ("E minor", "F#3{#}", "fs as cs"),
        ("G minor; signature: 1 flat", "G2{6}", "g bb e"), ("G minor", "G2{6}", "g bb eb"),
    ],
)  # fmt: skip
def test_figures_follow_the_signature(key, bass, names):
    (answer,) = discant.query("figures_allow(0, Names)", f"key: {key}; {bass}")
    assert sorted(answer["Names"]) == sorted(names.split())


def test_an_assignment_gives_its_figures_and_keeps_its_bass():
    task, answer = (
        "key: C major; C3/2 F3/2{6} | G3",
        "E5/2 C5/2 | D5; G4/2 A4/2 | G4; C4/2 C4/2 | B3; C3/2 F3/2 | G3",
    )
    assert "against_figures" in errors(answer, against=task)
    repaired = discant.repair(answer, against=task).solutions[0].score
    assert repaired.voices[3].notes == discant.read_score(task).voices[0].notes
    assert errors(repaired, against=task) == set()


def test_repair_leaves_no_error():
    repair = discant.repair(CASES / "satb_bad.txt")
    assert errors(repair.solutions[0].score) == set()
    assert len(repair.changes(repair.solutions[0])) <= 4


def test_why_not_names_the_rule():
    candidates = discant.why_not(CASES / "satb_good.txt", 2, voice=2, beat=3)
    reasons = {str(candidate.pitch): candidate.excluded_by for candidate in candidates}
    assert (reasons["B3"], reasons["F4"]) == (("doubled_leading_note",), ())


def test_an_unfinished_answer_is_not_charged_with_its_gaps():
    task = "key: C major; E5/2 D5/2 | C5/2 B4/2 | C5"
    answer = "E5/2 D5/2 | C5/2 B4/2 | C5; G4/2 F4/2 | r | r; C4/2 A3/2 | r | r; C3/2 F3/2 | G3/2 G2/2 | C3"
    assert errors(answer, against=task, rules="harmony") == {"unanswered"}


SATB = "C5/2 B4/2 | C5/2 C5/2 | E5/2 D5/2 | C5; G4/2 G4/2 | G4/2 A4/2 | G4/2 F4/2 | E4; E4/2 D4/2 | E4/2 F4/2 | C4/2 B3/2 | C4; C3/2 G3/2 | C3/2 F3/2 | G3/2 G3/2 | C3"


@pytest.mark.parametrize(
    "score",
    [
        SATB,
        "rules: harmony; C5 B4 C5; G4 G4 G4; E4 D4 E4; C3 G3 C3",
        "key: C minor; C5/2 C5/2 B4; G4/2 F#4/2 G4; Eb4/2 C4/2 D4; C3/2 Ab2/2 G2",
        "key: C major; [G4 C5]/2 [A4 C5]/2 | [G4 B4]/2 [G4 C5]/2; [C3 E4]/2{I} [F3 F4]/2{IV} | [G3 D4]/2{V} [C3 E4]/2{I}",
    ],
)
def test_correct_exercises_are_marked_as_harmony(score):
    report = discant.check(score)
    assert (report.errors, "no_third" in report.rules) == ([], True)


@pytest.mark.parametrize("voice", [0, 3])
def test_a_lone_outer_voice_is_an_assignment(voice):
    assert errors(SATB, against=SATB.split(";")[voice]) == set()


def test_a_score_may_only_name_a_shipped_set():
    with pytest.raises(discant.InputError, match="it may name canon, chorale"):
        discant.check("rules: mine.pl; C5; C4")


def test_repair_keeps_the_given_notes_of_a_partly_given_voice():
    task = (
        "key: C major; E5/2 A4/2 | B4/2 C5/2; ?/2 F4/2 | ?/2 ?/2; ?/2 C4/2 | ?/2 ?/2; C3/2 F3/2 | G3/2 C3/2"
    )
    answer = "E5/2 A4/2 | B4/2 C5/2; G4/2 F4/2 | G4/2 G4/2; C4/2 C4/2 | D4/2 E4/2; C3/2 F3/2 | G3/2 C3/2"
    assert "parallel_fifths" in errors(answer, against=task)
    assert errors(discant.repair(answer, against=task).solutions[0].score, against=task) == set()
