"""What a rule file can change in variations, without a rule."""

from pathlib import Path

import pytest

import discant

MODAL = Path(__file__).parents[3] / "examples/preferences/modal.pl"
SCALE = "C4/4 D4/4 E4/4 F4/4 | G4/4 A4/4 B4/4 C5/4 | B4/4 A4/4 G4/4 E4/4 | D4/2 C4/2"


def population(tune=SCALE, **options):
    return discant.vary_stepwise(tune, population=40, **options).population


def names(scores):
    return {note.pitch.name for score in scores for note in score.voices[0].notes}


def test_a_rule_file_changes_the_parallel_mode():
    assert {score.key for score in population(key="C major", rules="none")} == {"C major", "C minor"}
    scores = population(key="C major", rules=MODAL)
    assert {score.key for score in scores} == {"C major", "C dorian"}
    assert names(score for score in scores if score.key == "C dorian") == {
        "C",
        "D",
        "Eb",
        "F",
        "G",
        "A",
        "Bb",
    }


def test_a_rule_file_changes_the_minor_scale():
    harmonic, natural = (names(population(key="C minor", rules=rules)) for rules in ("melody", MODAL))
    assert (harmonic - natural, natural - harmonic) == ({"B"}, {"Bb"})


def test_a_rule_file_says_what_contradicts_a_mode(rule_file):
    assert "E" not in names(population(key="C minor"))
    assert "E" in names(population(key="C minor", rules=rule_file("contradicts_mode(_, _, _) :- fail.")))


def test_a_rule_file_chooses_the_devices_and_the_accents(rule_file):
    def beats(text):
        rules = rule_file("variation_device(division, 1, 1). shortest_new_note(_, 1).\n" + text)
        scores = population("metre: 6/4\nC4/1. | E4/1. | G4/1. | C4/1.", rules=rules)
        return [[note.onset % 6 for note in score.voices[0].notes] for score in scores]

    in_two, in_three = beats(""), beats("bar_division(6/4, [3, 2]).")
    assert all(3 in own for own in in_two if 2 in own)
    assert any(2 in own and 3 not in own for own in in_three)
    assert {beat.denominator for own in in_two for beat in own} == {1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parallel_mode(major, blues).", ":1: argument 2 of parallel_mode must be one of ["),
        (
            "scale_alteration(_, 8, 1).",
            ":1: argument 2 of scale_alteration must be a whole number from 1 to 7, not 8",
        ),
        ("bar_division(_, [3]).", ": bar_division gives [3], and not a list that divides 4/4 into its beats"),
        ("bar_division(3/4, [3]).", ":1: bar_division(4/4, _) has no answer"),
        ("variation_device(canon, 1, 0).", ":1: argument 1 of variation_device must be one of [neighbour,"),
        ("variation_device(rest, 0, 0).", ": variation_device gives no weight"),
    ],
)
def test_a_wrong_definition_is_named(rule_file, text, message):
    with pytest.raises(discant.RuleError) as error:
        discant.vary(SCALE, rules=(path := rule_file(text)))
    assert str(error.value).startswith(f"{path}{message}")
