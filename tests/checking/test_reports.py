"""What users of other checkers have reported, each as a case to get right."""

import pytest

import discant
from notating import lines_of, musicxml, on_own_staves

MOTION = {"parallel_fifths", "parallel_octaves", "direct_fifths", "direct_octaves", "contrary_fifths"}


def found(score, **options):
    return {finding.rule for finding in discant.check(score, **options).findings}


@pytest.mark.parametrize(
    "score",
    ["C5 B4; D4 E4", "B4 C5; D4 C4", "F4 F5; D4 D4", "F4 G5; D4 E4", "D4/2 D5/2; D4", "A4 A4; D4 D4"],
    ids=["fifth by contrary step", "octave by contrary step", "third to tenth", "third to tenth, both moving",
         "octave leap against a held note", "repeated fifth"],
)  # fmt: skip
def test_these_are_not_parallels(score):
    assert found(score) & MOTION == set()


def test_a_diminished_fifth_to_a_perfect_one_is_a_finding():
    assert "direct_fifths" in found("F4 G4; B3 C4")
    assert "direct_fifths" in found("F4 G4; B3 C4; cantus: D3 C3")


def test_a_consonant_tied_note_needs_no_resolution():
    assert "unresolved_suspension" not in found("r/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4")
    assert "unresolved_suspension" in found("r/2 A4/2~ | A4/2 D5/2 | C5; D4 G4 E4")


@pytest.mark.parametrize(
    "layout", [lambda a, b: on_own_staves(a, b), lambda a, b: musicxml([[[a, b]]])], ids=["two staves", "one"]
)
def test_voices_are_not_swapped_when_the_counterpoint_is_below_and_crosses(layout, tmp_path):
    lines = lines_of("D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 D4; D3 D3 A3 F4 E4 D4 C4 E4 D4 C#4 D4")
    (tmp_path / "x.musicxml").write_text(layout(*lines))
    report = discant.check(tmp_path / "x.musicxml")
    assert (lines_of(report.score), report.setting.cantus_voice) == (lines, 1)
    assert [finding.bars for finding in report.findings if finding.rule == "voice_crossing"] == [[4]]


@pytest.mark.parametrize(
    ("score", "rule"),
    [("A4 Ab4 C#5 D5; D4 F4 E4 D4", "foreign_note"), ("r/4 A4/2.~ | A4/2 D5/2~ | D5/2 C#5/2 | D5; D4 F4 E4 D4", "opening_rest")],
)  # fmt: skip
def test_a_wrong_accidental_or_opening_rest_loads_and_is_a_finding(score, rule, tmp_path):
    discant.convert(score, tmp_path / "x.musicxml")
    assert rule in found(tmp_path / "x.musicxml", species=4 if "~" in score else 1)


def test_minor_keys_need_raised_sixth_and_seventh_degrees():
    assert discant.check("A4 F#4 G#4 A4; A3 D4 B3 A3", key="A minor").errors == []
    assert "wrong_cadence" in found("A4 F4 G4 A4; A3 D4 B3 A3", key="A minor")
    assert "dissonant_leap" in found("A4 F4 G#4 A4; A3 D4 B3 A3", key="A minor")


def test_a_minor_key_is_heard_without_being_named():
    assert discant.check("C5 B4 C5 Eb5 D5 C5 B4 C5; C4 D4 Eb4 C4 F4 Eb4 D4 C4").setting.key == "C minor"


def test_teachers_have_their_own_leap_rules(rule_file):
    score = "F4 D5; D4 F4"
    assert "large_leap" in found(score)
    assert "large_leap" not in found(score, rules=rule_file(":- extends(fux). :- drop(large_leap)."))
    assert found(
        "A4 D5; D4 F4", rules=rule_file("forbid(mine, [A, B]) :- counterpoint(A), next(A, B), leap(A, B).")
    ) == {"mine"}


def test_a_cantus_is_checked_by_itself():
    assert discant.check("fux_dorian").errors == []
    assert {"dissonant_leap", "cantus_ending"} <= found("D4 F4 B4 A4 F4 D4")


def test_no_solution_comes_with_a_reason():
    result = discant.solve("? G4 ? ?; D4 F4 E4 D4")
    assert (result.status, [(part.rule, part.bars) for part in result.conflict]) == (
        "unsatisfiable",
        [("struck_dissonance", (2,))],
    )
