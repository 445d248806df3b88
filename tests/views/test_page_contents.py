"""What pages say, for results out of the ordinary."""

from dataclasses import replace
from fractions import Fraction

import pytest

import discant
from discant.checking.report import Finding
from discant.formats.html.page import Page, Panel, render
from discant.music.score import Note
from discant.tasks.check.api import Checked
from discant.tasks.compose.api import State
from discant.tasks.repair.api import Change
from discant.views.pages.check import check_page
from discant.views.pages.compose import compositions_page, join_mark
from thoroughness import THOROUGH


@pytest.fixture(scope="module")
def report():
    return discant.check("A4 C5 C#5 D5; D4 F4 E4 D4")


def test_a_students_page_links_to_the_index(report):
    files = [Checked("anna.txt", report)]
    assert '<a href="the%20index.html">' in render(check_page(files, index="the index.html"))
    assert 'class="index"' not in render(check_page(files))


def test_a_half_finished_exercise_shows_what_was_written(report):
    score = discant.read_score("A4 | ?/2 C5/2~ | ? | ?; D4 F4 E4 D4")
    unanswered = Finding("unanswered", "error", "Three bars are left to write.", (), 0)
    setting = replace(report.setting, cantus_voice=None)
    page = render(
        check_page([Checked("x", replace(report, score=score, setting=setting, findings=(unanswered,)))])
    )
    assert "Three bars are left to write." in page and page.count('class="notehead"') == 2 * 6


def test_findings_are_shown_even_if_the_rhythm_cannot_be_engraved(report):
    score = discant.read_score("C4/53 D4/59 E4/61 F4/47 G4/43")
    page = render(check_page([Checked("x", replace(report, score=score))]))
    assert "divided too finely" in page and "Parallel fifths" in page
    with pytest.raises(discant.InputError, match="bar 1 is divided too finely"):
        render(Page("", [Panel("", score)]))


def test_a_join_may_strike_no_note():
    score = discant.read_score("C5/2 r/2 | D5")
    marks = [join_mark(score, State(time, "", False)) for time in (1.0, 3.0, 8.0)]
    assert [(mark.place, [str(note.pitch) for note in mark.notes]) for mark in marks] == [
        ("bar 1", ["C5"]),
        ("bar 1", []),
        ("bar 2", []),
    ]


@pytest.mark.skipif(not THOROUGH, reason="reading the corpus is slow")
def test_composed_mazurkas_have_a_page(corpora):
    result = discant.compose(corpus=corpora / "mazurkas", sample=6)
    joins = sum(not state.seen for piece in result.solutions for state in piece.states)
    assert render(compositions_page(result)).count('class="mark join"') == joins > 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (("D5", 2), None, "D5 on beat 1 is removed"),
        (None, ("D5", 2), "D5, a half note, is added on beat 1"),
        (("D5", 2), ("C5", 2), "D5 becomes C5 on beat 1"),
        (("D5", 1), ("D5", 3), "D5 on beat 1 is lengthened from a quarter note to a dotted half note"),
        (("D5", 5), ("D5", 4), "D5 on beat 1 is shortened from a note of 5 quarters to a whole note"),
        (("D5", 0.5), ("C5", 2), "D5 on beat 1, an eighth note, becomes C5, a half note"),
    ],
)
def test_changes_are_worded_plainly(old, new, words):
    notes = (
        each and Note(discant.Pitch.parse(each[0]), Fraction(0), Fraction(each[1])) for each in (old, new)
    )
    assert str(Change(1, 1, Fraction(1), *notes)) == words
