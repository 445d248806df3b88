import pytest

import discant
from places import ROOT

CASES = ROOT / "tests/cases/reading"


@pytest.mark.parametrize(
    ("score", "options", "key"),
    [
        ("D4 F4 E4 D4", {}, "D dorian"),
        ("D4 Bb4 A4 F4 E4 D4", {}, "D aeolian"),
        ("G3 Bb3 A3 G3", {}, "G dorian"),
        ("E4 G4 F#4 E4 A4 G4 B4 A4 G4 F#4 E4", {}, "E dorian"),
        ("B4 C#5 D5 C#5 D#5 E5; E4 E4 G4 A4 F#4 E4", {}, "E dorian"),
        ("G4 Bb4 A4 G4 B4 C5; C4 G4 F4 E4 D4 C4", {}, "C ionian"),
        ("D4 F4 E4 D4", {"mode": "Minor"}, "D minor"),
        ("D4 F4 E4 D4", {"key": "b-flat major"}, "Bb major"),
        ("key: C minor; C4 D4 C4", {}, "C minor"),
        ("key: C minor; C4 D4 G4", {"mode": "dorian"}, "C dorian"),
    ],
)
def test_the_mode_is_read_from_the_notes_unless_given(score, options, key):
    assert discant.check(score, **options).setting.key == key


@pytest.mark.parametrize(
    ("score", "cantus", "species"),
    [
        ("A4 C5; D4 E4", 2, (1, 1)),
        ("D4 E4; D3/2 F3/2 C4", 1, (1, 2)),
        ("C.F.: D4 E4; D3 C4", 1, (1, 1)),
        ("D4 E4 G4 F4 A4 E4 D4; D3 C3 E3 A3 F3 C#4 D4", 1, (1, 1)),
        ("r/2 A4/2~ A4/2 D5/2~ D5/2 C5/2 D5; D4 F4 E4 D4", 2, (4, 1)),
        ("A4/4 B4/4 C5/4 D5/4 E5; D4 E4", 2, (3, 1)),
        ("A4/4 B4/4 C5/2 E5; D4 E4", 2, (5, 1)),
        ("species=5: A4/2 B4/2 C5; D4 E4", 2, (5, 1)),
    ],
)
def test_cantus_and_species_are_read_from_the_notes(score, cantus, species):
    setting = discant.check(score).setting
    assert (setting.cantus_voice, setting.species) == (cantus, species)


def test_a_cantus_in_whole_notes_takes_one_to_a_bar_of_another_metre():
    (solution,) = discant.solve("D4 F4 E4 D4", meter="3/4", top=1).solutions
    assert [note.duration for note in solution.score.voices[0].notes] == [3] * 4


def test_the_plainer_voice_is_the_cantus():
    assert discant.check(CASES / "held_note.txt").setting.cantus_voice == 1


def test_a_part_without_a_cantus_does_not_hide_the_other_exercises():
    assert [score.bars for score in discant.read_scores(CASES / "unsplit.txt")] == [8, 8, 3]


def test_a_florid_voice_that_rests_is_no_cantus():
    figure = "r/16 C4/16 D4/16 E4/16 F4/16 D4/16 E4/16 C4/16"
    score = f"{figure} G4/8 C5/8 B4/8 C5/8 | {figure} D5/2; r/2 {figure} | G3/8 G2/8 r/4 {figure}"
    assert discant.check(score).setting.cantus_voice is None
