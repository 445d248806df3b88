import json
from dataclasses import replace
from itertools import combinations

import pytest

import discant
from four_part_measures import habits, parallels, sounding
from part_writing import errors_of

TUNE = "upbeat: 1; G4/4 | G4/4 F#4/4 E4/4 D4/4 | G4/4 A4/4 B4/4^ B4/4 | C5/4 B4/4 A4/8 B4/8 C5/4 | B4/4 A4/4 G4/4^"
FIGURED = "key: A minor; A2/4 B2/4{6+} C3/4{6} D3/8{65} C3/8 | B2/4{7} E3/4{#} F3/4 D3/4{6} | E3{4 #} | A2"
INPUTS = {
    "a tune": (TUNE, {}),
    "a tune in 6/8": (
        "metre: 6/8; D4/4 F#4/8 A4/4 B4/8 | A4/8 G4/8 F#4/8 E4/4. | F#4/4 G4/8 A4/4 E4/8 | D4/2.",
        {},
    ),
    "a figured bass": (FIGURED, {}),
    "an unfigured bass": ("F3/2 Bb2/2 | C3/2 D3/2 | Bb2/2 C3/2 | F2", {"given": "bass"}),
    "two voices": ("E5/2 D5/2 | C5/2 B4/2 | C5; C3/2 F3/2 | G3/2 G2/2 | C3", {}),
    "a partly written score": ("E5/2 D5/2 | ?/2 ?/2 | C5; ? | E4/2 ?/2 | ?; ? | ? | ?; C3/2 ?/2 | ? | ?", {}),
}


def pitches(voice):
    return [(note.onset, note.pitch) for note in voice.notes if note.pitch]


@pytest.mark.parametrize("rules", ["harmony", "chorale"])
@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.one_in(3)
def test_a_setting_keeps_what_is_given_and_has_no_error(name, rules):
    text, options = INPUTS[name]
    (solution,) = discant.harmonise(text, rules=rules, top=1, **options).solutions
    written = {note for voice in solution.score.voices for note in pitches(voice)}
    assert len(solution.score.voices) == 4
    assert all(set(pitches(voice)) <= written for voice in discant.read_score(text).voices)
    assert parallels(solution.score)[0] == []
    for score in (str(solution), replace(solution.score, numerals=())):
        assert discant.check(score, rules=rules).errors == []


def test_a_progression_is_proved_best_and_keeps_the_oracles_rules():
    numerals = ["I", "vi", "ii65", "V", "V42", "I6", "IV", "V7", "I"]
    result = discant.harmonise(chords="C: " + " ".join(numerals))
    assert result.status == "optimal"
    for solution in result.solutions:
        chords = list(
            zip(*([note.pitch for note in voice.notes] for voice in solution.score.voices), strict=True)
        )
        assert errors_of(numerals, chords) == set()
        assert [chord.numeral for chord in solution.chords] == numerals
        assert discant.check(solution.score).cost == pytest.approx(solution.cost)


def test_the_figures_sound():
    score = discant.harmonise(FIGURED, top=1).solutions[0].score
    wanted = {1: {"G#"}, 2: {"A"}, 3: {"A", "B"}, 4: {"A"}, 5: {"G#"}, 7: {"B"}, 8: {"A"}, 10: {"G#"}}
    for time, names in wanted.items():
        assert names <= {sounding(voice, time).pitch.name for voice in score.voices}


def test_the_best_few_differ_and_samples_follow_the_seed():
    scores = [solution.score for solution in discant.harmonise(TUNE).solutions]
    assert len(scores) == 3
    for one, other in combinations(scores, 2):
        assert len({one.bar_at(note.onset) for _, note in set(one.in_order()) ^ set(other.in_order())}) >= 2
    first, again, other = (
        [str(s) for s in discant.harmonise(TUNE, sample=3, seed=n).solutions] for n in (1, 1, 2)
    )
    assert first == again != other


def test_only_chorale_adds_ornaments():
    plain, ornate = (
        discant.harmonise(TUNE, rules=rules, top=1).solutions[0] for rules in ("harmony", "chorale")
    )
    assert habits(plain.score)["lower notes off the beat"][0] == 0
    assert habits(ornate.score)["lower notes off the beat"][0] >= 4
    assert ornate.cost - ornate.costs.get("style:chords", 0) == pytest.approx(
        discant.check(ornate.score, rules="chorale").cost
    )


def test_a_rule_about_chords_steers_the_choice():
    usual = discant.harmonise(TUNE, top=1).solutions[0]
    rules = ["harmony", "forbid(inverted, [N]) :- inversion(Chord, K), K > 0, chord_factor(N, Chord, root)."]
    plain = discant.harmonise(TUNE, rules=rules, top=1).solutions[0]
    assert discant.check(usual.score, rules=rules).errors
    assert discant.check(plain.score, rules=rules).errors == []


@pytest.mark.parametrize(
    ("score", "reason"),
    [
        ("key: C major; C5/2 D5/2 | E6", "out_of_range, bar 2: E6 is far outside the range of the soprano."),
        (
            "key: C major; E5/2{I} D5/2 | C5{V}",
            "wrong_note, bar 2: The soprano's C5 is no note of V in C major.",
        ),
    ],
)
def test_no_setting_gives_the_bar_and_the_cause(command, score, reason):
    status, output, _ = command("harmonise", score)
    assert status == 1
    assert reason in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["C3 | D3{6q}"], "bar 2"),
        (["--chords", "C: I Q"], "'Q'"),
        ([], "give a score"),
        (["C5; G4; E4"], "3 voices"),
        (["C5; G4; E4; C3"], "--given"),
        (["C5", "--given", "alto"], "soprano or bass"),
    ],
)
def test_bad_input_is_named(command, arguments, cause):
    status, _, complaint = command("harmonize", *arguments)
    assert status == 2
    assert cause in complaint


def test_a_leap_of_the_tune_itself_is_forgiven():
    result = discant.harmonise("key: F major; C4/4 Bb4/4 A4/4 G4/4 | F4/4 E4/4 F4/2", top=1)
    assert result.solutions
    assert "the given voice itself breaks seventh_leap, in bar 1" in result.remarks


def test_json_has_the_chords(command):
    _, output, _ = command("harmonise", "--chords", "G: I | V65 V7 | I", "--json")
    chords = json.loads(output)["solutions"][0]["chords"]
    assert chords[1] == {"onset": 4.0, "duration": 2.0, "key": "G major", "numeral": "V65", "root": "D"}


@pytest.mark.parametrize("extension", [".txt", ".musicxml"])
def test_a_realisation_in_an_old_signature_is_saved_whole(tmp_path, extension):
    solution = discant.harmonise(
        "key: G minor; signature: 1 flat; G2/2 G2/2{6} | D3{#} | G2", top=1
    ).solutions[0]
    discant.write_score(solution.score, path := tmp_path / f"saved{extension}")
    assert "E" in {note.pitch.name for voice in solution.score.voices for note in voice.notes}
    assert discant.check(path).errors == discant.check(str(solution)).errors == []


def test_an_anticipation_gets_no_chord_of_its_own():
    result = discant.harmonise("E5/4 F5/4 G5/4 E5/4 | D5/4. C5/8 C5/2", top=1)
    assert (result.setting.key, [chord.root.name for chord in result.solutions[0].chords[-2:]]) == (
        "C major",
        ["G", "C"],
    )


def test_figured_suspensions_are_prepared_and_fall():
    score = discant.harmonise("key: F major; F3/2 E3/2{6} | F3{9 8} | C3{4 3} | F2", top=1).solutions[0].score
    for time, name in [(4, "G"), (8, "F")]:
        (voice,) = (voice for voice in score.voices[:3] if sounding(voice, time).pitch.name == name)
        before, held, after = (sounding(voice, at).pitch.place for at in (time - 1, time, time + 2))
        assert before == held == after + 1


def test_an_inner_voice_may_be_the_given_one():
    solution = discant.harmonise(
        "key: C major; ? | ? | ?; G4/2 A4/2 | G4/2 F4/2 | E4; ? | ? | ?; ? | ? | ?"
    ).solutions[0]
    assert [chord.onset for chord in solution.chords] == [0, 2, 4, 6, 8]
    assert discant.check(solution.score).errors == []


def test_only_chorale_ends_a_minor_tune_in_major():
    tune = "A4/4 B4/4 C5/4 D5/4 | C5/4 B4/4 A4/2"
    last = [
        discant.harmonise(tune, rules=rules).solutions[0].chords[-1].numeral
        for rules in ("harmony", "chorale")
    ]
    assert last == ["i", "I"]


def test_a_rule_of_the_whole_piece_gets_every_chord_on_offer():
    rules = ":- extends(harmony). at_least(surprise, 1, []) :- cadence_at(_, deceptive)."
    assert discant.harmonise("key: C major; E5/2 F5/2 | D5/2 C5/2", rules=rules, top=1).solutions
