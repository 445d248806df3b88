"""**kern against the Humdrum reference."""

import pytest

from discant import InputError
from discant.music.score import Metre
from reading import case, pitches, read, read_all, rhythm, survives_damage

RICH = """!!!COM: Nobody
!!!OTL: Bourr&eacute;e
**kern|**dynam|**kern|**text
*I"Bass|*|*I"Top|*
*clefF4|*|*clefG2|*
*k[b-e-]|*|*k[b-e-]|*
*B-:|*|*B-:|*
*M3/4|*|*M3/4|*
*MM90|*|*>[A,A]|*
*>A|*>A|*>A|*>A
=1|=1|=1|=1
(4BB- 4D|p|[2.b-|la
4C'|.|.|.
4Dt)|.|.|.
=2|=2|=2|=2
*|*|*^|*
.|.|8qcc|.|.
2.r;|.|4b-]|2.f|.
.|.|2cc#|.|.
*|*|*v|*v|*
*x|*x|*|*
==|==|==|==
*-|*-|*-|*-
""".replace("|", "\t")


def kern(*rows):
    spines = rows[0].count("|") + 1
    lines = ["|".join(["**kern"] * spines), *rows, "|".join(["*-"] * (rows[-1].count("|") + 1))]
    return read("\n".join(lines).replace("|", "\t"), ".krn")


def test_a_proportion_is_a_metre():
    score = case("proportion.krn")
    assert (score.metre, rhythm(score)) == (Metre(2, 1), "0:8/3 8/3:8/3 16/3:8/3 8:8")
    assert score.remarks == ("the metre 3/3%2 counts as 2/1, which is as long",)


@pytest.mark.parametrize(("sign", "metre"), [("3/0", (6, 1)), ("2/00", (8, 1)), ("3+2/8", (5, 8)), ("2/1%2", (4, 1)), ("3/3", (3, 3))])  # fmt: skip
def test_metres(sign, metre):
    assert kern(f"*M{sign}", "4c").metre == metre


def test_an_empty_field_is_named_but_tabs_may_align():
    with pytest.raises(InputError, match=r"line 5: field 2 \(\*\*fb\) is empty"):
        case("empty_figure.krn")
    assert pitches(read("**kern\t\t**kern\n4C\t\t\t4c \t\n*-\t*-\n", ".krn")) == "C4; C3"


@pytest.mark.parametrize(("sign", "key"), [("e-:", "Eb minor"), ("F#:", "F# major"), ("b-:", "Bb minor"), ("d:dor", "D dorian"), ("?:", None)])  # fmt: skip
def test_keys(sign, key):
    assert kern(f"*{sign}", "4c").key_hint == key


def test_what_is_passed_over_is_named():
    score = read(RICH, ".krn")
    assert (score.title, score.sharps) == ("Bourrée", -2)
    assert score.remarks[0] == "its articulations, dynamics, header lines, lyrics, ornaments and tempo marks were passed over"  # fmt: skip
    assert kern("*M4/4", "1c").remarks == ()


def test_what_does_not_sound():
    assert rhythm(kern("4eR", "4rgg", "4c")) == "2:1"
    assert pitches(kern("4c", "*^", "*S/sic|*S/ossia", "4d|4e", "*v|*v", "4f")) == "C4 D4 F4"


def test_a_grace_note_beside_a_note():
    assert rhythm(kern("2C|8qd", ".|4c", ".|4e")) == "0:1 1:1; 0:2"


def test_each_piece_of_a_file_has_its_title():
    text = "".join(f"!!!OTL: {title}\n**kern\n4c\n*-\n" for title in "AB")
    assert [score.title for score in read_all(text, ".krn")] == ["A", "B"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["4C|2c", "4D|4d"], "line 3: field 2: 4d starts before"),
        (["*M4/4|4c"], "cannot share a line"),
        (["!|4c"], "cannot share a line"),
        (["4cd"], "cannot read '4cd'"),
        (["4c4c"], "cannot read"),
        (["4c#-"], "cannot read"),
        (["c"], "cannot read"),
        (["3%0c"], "cannot read the length"),
        (["*M3", "4c"], "cannot read the metre"),
        (["|".join(["4c"] * 33)], "line 1: more than 32 voices"),
        (["00000c"] * 2000, "line 1564: more than 50,000 bars"),
        ([" ".join(["4c"] * 1000)] * 60, "line 52: more than 50,000 notes"),
    ],
)
def test_mistakes_are_named(rows, cause):
    with pytest.raises(InputError, match=cause):
        kern(*rows)


def test_damage():
    assert survives_damage(".krn", RICH)
