"""The cardinality score, against counting every vector."""

import json
import random

import pytest

import composed
import discant

TUNE = "C4/4 E4/4 G4/2 | A4/8 G4/8 F4/4 E4/4 D4/4 | B3/2 D4/4 F#4/4 | G4/4 C5/4 C4/2"
BARS = ["x", "x/2 x/2", "x/4 x/4 r/4 x/4", "x/4. x/8 x/2", "x/6 x/6 x/6 x/2", "r", "x/8 x/8 x/4 x/2"]


def random_text(chance, bars):
    def line(octave):
        rhythm = " | ".join(["x", *chance.choices(BARS, k=bars - 1)])
        return "".join(f"{chance.choice('CDEG')}{octave}" if sign == "x" else sign for sign in rhythm)

    return "\n".join(line(chance.choice("34")) for _ in range(chance.randint(1, 3)))


def corpus_of(folder, *texts):
    (folder := folder / "corpus").mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text)
    return folder


@pytest.mark.parametrize("seed", range(8))
def test_every_window_has_the_score_of_brute_force(seed, tmp_path):
    chance = random.Random(seed)
    score, *others = (
        discant.read_score(text) for text in [random_text(chance, chance.randint(3, 7)) for _ in range(4)]
    )
    (folder := tmp_path / "corpus").mkdir()
    for number, other in enumerate(others):
        discant.write_score(other, folder / f"{number}.txt")
    for length, windows in discant.originality(score, corpus=folder, windows=[1, 2, 3]).windows.items():
        expected = [
            composed.cardinality(score, bar, length, others) for bar in range(score.bars - length + 1)
        ]
        assert [each.score for each in windows] == pytest.approx(expected, abs=0.001)


def test_a_copy_is_found_half_a_bar_later_and_four_octaves_away(command, tmp_path):
    copy = "r/2 D7/4 F#7/4 | A7/2 B7/8 A7/8 G7/4 | F#7/4 E7/4 C#7/2 | E7/4 G#7/4 A7/4 D8/4 | D7/2 r/2"
    status, output, _ = command("originality", copy, "--corpus", corpus_of(tmp_path, "C4 C4", TUNE), "--json")
    found = json.loads(output)
    assert (status, found["windows"]) == (0, {"1": [1] * 5, "2": [1] * 4, "4": [1] * 2})
    assert found["sources"]["2"][2] == {"file": "1.txt", "bar": 2}


def test_the_fuller_window_divides(tmp_path):
    corpus = corpus_of(tmp_path, "[C4 E4 G4]/2 [C4 F4 A4]/2")
    assert discant.originality("[D4 A4]/2 [D4 G4]/2", corpus=corpus).windows[1][0].score == round(4 / 6, 3)


def test_the_score_itself_is_named_and_can_be_left_out(tmp_path):
    corpus = corpus_of(tmp_path, TUNE, "C4 C4")
    itself, others = (
        discant.originality(corpus / "0.txt", corpus=corpus, others=each) for each in (False, True)
    )
    assert (itself.windows[4][0].score, others.windows[4][0].source) == (1, "1.txt")
    assert itself.remarks == ["0.txt has the same notes; --others leaves it out"]


def test_the_page_plots_each_length(command, tmp_path):
    command(
        "originality",
        TUNE,
        "--corpus",
        corpus_of(tmp_path, "C4 D4"),
        "--windows",
        1,
        3,
        "-o",
        tmp_path / "a.html",
    )
    page = (tmp_path / "a.html").read_text()
    assert (page.count("<polyline points") >= 2, "3 bars" in page) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([TUNE, "--windows", 5], "a window has from 1 to 4"),
        ([TUNE, "--windows", 0], "a window has from 1 to 4"),
        (["C4 ? C4"], "bar 2 has a ?"),
        ([TUNE, "--corpus", "nowhere"], "nowhere: no such folder"),
    ],
)
def test_bad_input_names_its_cause(command, arguments, cause):
    status, _, complaint = command("originality", *arguments)
    assert (status, cause in complaint) == (2, True)


@pytest.mark.thorough
def test_the_default_corpus_has_chorales_beyond_the_371():
    assert discant.originality("music21:bach/bwv66.6", windows=8).nearest(8)[1].score == 1


def test_the_metre_sets_the_windows():
    notes = "C4/4 D4/4 E4/4 F4/4 G4/4 A4/4 " * 2
    found = [discant.originality(notes, corpus="music21:bach/bwv66.6", meter=m) for m in ("3/4", None)]
    assert [len(own.windows[1]) for own in found] == [4, 3]


def test_a_second_output_is_refused(command, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        command("originality", "C4 D4", "-o", tmp_path / "a.html", "-o", tmp_path / "a.json")
    assert "-o is given twice" in capsys.readouterr().err
