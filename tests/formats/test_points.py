"""MIREX point sets, as people save them."""

from fractions import Fraction

import pytest

import discant
from discant import InputError
from reading import survives_damage

FIGURE = [(-1, 60, 60, 1), (0, 63, 62, 0.33333), (0.33333, 66, 63, 0.33333), (0.66667, 67, 64, 0.33333),
          (1, 72, 67, 1)]  # fmt: skip
ROWS = [(round(time + shift, 5), *rest, 0) for shift in (0, 3) for time, *rest in FIGURE]
PLAIN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
HEADING = "ontime,MIDI note,morphetic pitch,duration,staff\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "piece.csv").write_bytes(text.encode())
        return path

    return save


def test_pitches_are_spelled_and_triplets_exact(saved):
    score = discant.read_score(saved(PLAIN))
    notes = score.voices[0].notes
    assert [str(note.pitch) for note in notes[:5]] == ["C4", "Eb4", "F#4", "G4", "C5"]
    assert (score.barlines[1], notes[2].onset, notes[2].duration) == (1, Fraction(4, 3), Fraction(1, 3))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + HEADING + PLAIN.replace("\n", "\r\n\r\n"),
        "A minuet\n\n" + PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "  "),
        PLAIN.replace(",", ".00000, ").replace(".33333.00000", ".33333").replace("667.00000", "667"),
        PLAIN + PLAIN,
        (HEADING + PLAIN).replace("\n", ",remark\n"),
        "".join(reversed(PLAIN.splitlines(keepends=True))),
        "staff,duration,midi,morphetic,onset\n" + "".join(f"{s},{d},{m},{p},{t}\n" for t, m, p, d, s in ROWS),
    ],
)
def test_occurrences_keep_the_ontimes_of_the_file(saved, text):
    found = discant.patterns(saved(text))
    (pattern,) = found.patterns
    assert [point for each in pattern.occurrences for point in found.points(each)] == [r[:2] for r in ROWS]


def test_a_metre_counts_bars_from_ontime_zero(saved):
    assert not discant.patterns(saved(PLAIN)).has_bars
    found = discant.patterns(saved(PLAIN), meter="3/4")
    assert found.has_bars
    assert [each.bars for each in found.patterns[0].occurrences] == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN + "9,60\n", "line 11: 2 values"),
        ("0,60\n1,62\n", "line 1: 2 values, where a point has ontime, MIDI note"),
        ("#VALUE!,60,60,1,0\n" + PLAIN, "line 1: the ontime, '#VALUE!', is not a number"),
        (PLAIN + "9,160,60,1,0\n", "line 11: the MIDI note"),
        (PLAIN + "9,60,60,-1,0\n", "line 11: the duration"),
        (PLAIN + "1e999,60,60,1,0\n", "line 11: the note lies past"),
        ("0,60,1,60,0\n", "middle C is 60"),
        ("name,age\nAda,36\n", "no row is a point"),
    ],
)
def test_mistakes_are_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        discant.read_score(saved(text))


def test_doubled_points_and_those_without_length_are_reported(saved):
    assert discant.read_score(saved(PLAIN + PLAIN + "9,60,60,0,0\n")).remarks[1:] == (
        "points that repeat a note of their staff were left out (10 here)",
        "points without a duration last an eighth of a quarter (1 here)",
    )


def test_damage():
    assert survives_damage(".csv", PLAIN, HEADING + PLAIN.replace(",", ";").replace(".", ","))
