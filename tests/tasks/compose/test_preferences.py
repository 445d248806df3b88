"""What a rule file can change in a composed piece, without a rule."""

from pathlib import Path

import pytest

import discant

MIDDLE_VERSE = Path(__file__).parents[3] / "examples/preferences/middle_verse.pl"
FORM = "bars(4). upbeat(1). key(g, major). phrase_end(4:3, 1)."


def chord_at(score, time):
    """Each voice's semitones above the bass."""
    notes = [n.pitch.midi for voice in score.voices for n in voice.notes if n.onset <= time < n.end]
    return [midi - notes[-1] for midi in notes]


def onsets(score):
    return sorted({note.onset for voice in score.voices for note in voice.notes})


def pieces(corpus, rule_file, rules):
    form = rule_file(FORM, "form.pl")
    return discant.compose(corpus=corpus, template=form, rules=rules, sample=6).solutions


def test_a_rule_file_changes_the_opening_and_the_ending(corpus, rule_file):
    usual, changed = (pieces(corpus, rule_file, rules) for rules in ("hymn", MIDDLE_VERSE))
    assert {piece.score.voices[3].notes[-1].pitch.name for piece in usual} == {"G"}
    assert {piece.score.voices[3].notes[-1].pitch.name for piece in changed} - {"G"}

    def opens_its_source(piece):
        (source,) = discant.read_scores(corpus / piece.states[0].source, whole=True, cached=True)
        return chord_at(piece.score, 0) == chord_at(source, onsets(source)[0])

    assert all(map(opens_its_source, pieces(corpus, rule_file, rule_file("opening_weight(piece, 1)."))))
    assert not all(map(opens_its_source, changed))


def test_a_form_redefines_a_weight_as_a_rule_file_does(corpus, rule_file):
    def composed(words, rules):
        form = rule_file(f"{FORM} {words}", "form.pl")
        return discant.compose(corpus=corpus, template=form, rules=rules).solutions[0].score.voices

    words = "opening_weight(neither, 1). opening_harmony(phrase, 0)."
    assert composed(words, "none") == composed("", rule_file(words)) != composed("", "none")
    with pytest.raises(discant.InputError, match="nothing uses usual_form"):
        composed("usual_form(_, _, aaba).", "none")


def test_a_rule_file_changes_the_usual_form(corpus, rule_file):
    result = discant.compose(corpus=corpus, rules=rule_file("usual_form(choral, _, aaba)."))
    assert result.form.spans == discant.compose(corpus=corpus, template="aaba", rules="none").form.spans


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "opening_weight(peace, 1).",
            ":1: argument 1 of opening_weight must be one of [piece,phrase,neither], not peace",
        ),
        ("ending_weight(piece, 0).", ":1: ending_weight leaves no chord"),
        (
            "density_factor(high).",
            ":1: argument 1 of density_factor must be a number from 0.1 to 10, not high",
        ),
        ("texture_strength(_).", ":1: argument 1 of texture_strength must be a number from 0 to 10, not _"),
        ("misplaced_close_weight(slurs, 1).", ":1: misplaced_close_weight(fermatas, _) has no answer"),
        ("rare_harmony(0.1).", ":1: write this like rare_harmony(0.01, 0.001)"),
        ("unseen_join_cost(Bits) :- Bits is 1 / 0.", ":1: in unseen_join_cost: "),
        ("usual_form(_, _, rondo).", ": usual_form gives rondo, and not one of aaba, bar_form, mazurka"),
    ],
)
def test_a_wrong_definition_is_named(corpus, rule_file, text, message):
    with pytest.raises(discant.RuleError) as error:
        discant.compose(corpus=corpus, rules=(path := rule_file(text)))
    assert str(error.value).startswith(f"{path}{message}")
