"""The examples, each judged by plain arithmetic on what the solver returns."""

from itertools import pairwise, product

import pytest

import discant
from places import ROOT
from thoroughness import THOROUGH

EXAMPLES = ROOT / "examples"


def solved(folder, rules, **options):
    return discant.solve(EXAMPLES / folder / "score.txt", rules=EXAMPLES / folder / rules, **options)


def is_for_learning_or_the_gallery(path):
    return path.with_name("bk.pl").exists() or path.with_name("rules.pl").exists()


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(EXAMPLES.glob("*/*.pl")) if not is_for_learning_or_the_gallery(path)],
    ids=lambda path: path.name,
)
def test_their_own_examples_hold(path):
    trials = discant.try_examples(path)
    assert trials
    assert all(trial.passed for trial in trials)


def test_canon():
    score = solved("canon", "canon.pl").solutions[0].score
    leader, follower = score.voices
    echo = [(note.onset + 3, note.duration, note.pitch.midi - 12) for note in leader.notes if note.onset < 18]
    assert [(note.onset, note.duration, note.pitch.midi) for note in follower.notes[:-1]] == echo
    assert (score.metre, {note.pitch.name for note in leader.notes}) == ((3, 4), set("GABDE"))


@pytest.mark.parametrize("engine", ["sweep", "cpsat"] if THOROUGH else ["sweep"])
def test_twelve_tone_row(engine):
    row = [
        note.pitch.midi
        for note in solved("twelve_tone", "row.pl", engine=engine, top=1).solutions[0].score.voices[0].notes
    ]
    assert sorted(row) == list(range(60, 72))
    assert sorted((b - a) % 12 for a, b in pairwise(row)) == list(range(1, 12))


def test_contour_with_a_repeat():
    signs = [{"h": 1, "l": -1, "e": 0}[letter] for letter in "hhlellhhlell"]
    lines = ((1, a, b, c, c, d, e, a, b, c, c, f, 1) for a, b, c, d, e, f in product(range(8), repeat=6))
    expected = {
        line
        for line in lines
        if all((b > a) - (b < a) == s for (a, b), s in zip(pairwise(line), signs, strict=True))
    }
    found = solved("contour", "contour.pl", all=True).solutions
    assert {tuple(note.pitch.place - 28 for note in each.score.voices[0].notes) for each in found} == expected


def test_house_rules():
    report = discant.check(EXAMPLES / "house_rules/exercise.txt", rules=EXAMPLES / "house_rules/house.pl")
    assert [(error.rule, error.bars) for error in report.errors] == [
        ("wide_leap", [8, 9]),
        ("struck_dissonance", [9]),
    ]
