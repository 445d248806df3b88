"""Figures and numerals in text scores and notation files."""

import json
import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import discant
from discant.errors import InputError
from discant.formats.engraving.appearance import PLAIN
from discant.formats.figures import figures_text, parse_figures
from discant.formats.numerals import numeral_text, parse_numeral, parse_progression
from discant.formats.text.reader import parse_score
from discant.formats.text.writer import score_text
from discant.formats.writing import WRITERS
from discant.music.chords import Figure, Figures, Numeral
from discant.music.keys import Key
from discant.music.marks import keys_where_they_change
from discant.music.playing import played_out
from discant.music.score import Metre
from discant.setting.sources import read_scores
from numeral_meanings import meanings
from reading import read, survives_damage
from xml_snippets import mei, note, partwise


def shown(score):
    figures = [f"{mark.onset} {figures_text(mark)}" for mark in score.figures]
    return ", ".join(
        figures + [f"{mark.onset} {numeral_text(mark.key, mark.text)}" for mark in score.numerals]
    )


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("64", [(6, ""), (4, "")]),
        ("6/4", [(6, ""), (4, "")]),
        ("7#", [(7, ""), (3, "#")]),
        ("6#4", [(6, ""), (4, "#")]),
        ("#/6", [(3, "#"), (6, "")]),
        ("6\\5", [(6, "+"), (5, "")]),
        ("♭7♮", [(7, "b"), (3, "n")]),
        ("108", [(10, ""), (8, "")]),
    ],
)
def test_figures(text, figures):
    assert list(parse_figures(text, Fraction(0)).figures) == figures


def test_numerals_have_one_spelling():
    written = "V6/5/V V2 ii/o6/5 ii%7 viiø vii°7 IM7 V9[b9] -VI N Ger6/5 Fr+6 I53 im7 V7/N"
    usual = "V65/V V42 iiø65 iiø7 viiø7 viio7 Imaj7 Vb9 bVI N6 Ger65 Fr43 I i7 V7/N"
    assert list(map(parse_numeral, written.split())) == usual.split()


def test_every_numeral_that_is_read_has_a_meaning():
    degrees, marks = (
        ["I", "ii", "bVI", "#iv", "vii", "N", "It", "Ger", "Fr", "Cad"],
        ["", "o", "ø", "+", "maj", "+maj", "d"],
    )
    figures = ["", "6", "64", "53", "54", "7", "65", "43", "2", "b7", "9", "b9", "11", "13", "7[no5][add6]"]
    numerals = set()
    for parts in product(degrees, marks, figures, ["", "/V", "/N"]):
        try:
            numerals.add(parse_numeral("".join(parts)))
        except InputError:
            continue
    known = meanings(
        [Numeral(0, text, Key.parse(key)) for text in numerals for key in ("C major", "C minor")]
    )
    assert len(known) > 1000
    assert [asked for asked, meaning in known.items() if not meaning] == []


@pytest.mark.parametrize(
    ("music", "marks"),
    [
        ("D3/2{6} G2/2{64 53} | E3{4-3}", "0 6, 2 64, 3 53, 4 4, 6 3"),
        ("C3/2{I} ?/2{V65/V} | D3 {G: V7}^ | r{g:i}", "0 I, 2 V65/V, 4 G: V7, 8 g: i"),
        ("C3/2.~{5} C3/4{6} | D3{7}{ii%7}~ | D3{_} % a comment", "0 5, 3 6, 4 7, 8 _, 4 iiø7"),
        ("upper: ?{I . . V} ; bass: C3{I}", "0 I, 3 V"),
        ("? ?{V I} ; C3 C3/2", "4 V, 5 I"),
    ],
)
def test_braces(music, marks):
    assert shown(parse_score(music)) == marks


@pytest.mark.parametrize(
    ("music", "message"),
    [
        ("C4 C4\nC3 D3{6q}", "score:2: voice 2, bar 2: cannot read the figure '6q'"),
        ("C3 D3{VIII}", "voice 1, bar 2: cannot read the numeral 'VIII'"),
        ("C3{H: I}", "bar 1: cannot read the key 'H:'"),
        ("C3{G:}", "no numeral follows the key 'G:'"),
        ("bass: C3{G: I D3", "bar 1: a { is not closed"),
        ("C3{}", "empty braces"),
        ("C3 | {6} D3", "bar 2: {6} must follow a note or a rest"),
        ("C3{6 V}", "figures and numerals need braces of their own"),
        ("C4{6} ; C3", "voice 1, bar 1: figures belong under the lowest voice"),
        ("C4{I} ; C3{vi}", "voice 2, bar 1: {I} and {vi} stand at the same time"),
    ],
)
def test_mistakes_name_place_and_cause(music, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_score(music)


def test_a_progression():
    assert parse_progression("C: I vi | V6/5 - I | bb: V |") == [
        [(Key.parse("C"), "I"), (None, "vi")],
        [(None, "V65"), (None, "I")],
        [(Key.parse("Bb minor"), "V")],
    ]
    with pytest.raises(InputError, match="bar 2 of the chords: cannot read the numeral 'X'"):
        parse_progression("I | X")


def randomly_marked(seed):
    chance = random.Random(seed)
    bars = [
        "C3",
        "?",
        "r",
        "D3/2 r/2",
        "E3/2.^ F3/4",
        "G2/4 A2/2.~ | A2",
        "C3/3 D3/3 E3/3",
        "[C3 G3]",
        "?/2 D3/2",
    ]
    bass = " | ".join(chance.choices(bars, k=5))
    score = parse_score(f"{'C5 ' * (bass.count('|') + 1)} ; {bass}")

    def times():
        parts = chance.choice([1, 2, 3, 4])
        return [Fraction(n, parts) for n in sorted(chance.sample(range(int(score.length) * parts), 8))]

    def figure():
        return Figure(chance.randint(1, 13), chance.choice(["", "", "", "#", "b", "n", "+", "##", "bb"]))

    rows = [tuple(figure() for _ in range(chance.randint(0, 3))) for _ in range(8)]
    figures = [
        Figures(t, own, not own or chance.random() < 0.2) for t, own in zip(times(), rows, strict=True)
    ]
    keys = [None, None, Key.parse("Bb"), Key.parse("B minor"), Key.parse("F# minor")]
    texts = ["I", "bVI6", "viiø7/V", "Ger65", "V7[no5]", "III+", "N6"]
    numerals = [Numeral(time, chance.choice(texts), chance.choice(keys)) for time in times()]
    return replace(score, figures=tuple(figures), numerals=keys_where_they_change(numerals))


def test_marks_come_back_from_text_and_musicxml():
    for score in map(randomly_marked, range(60)):
        assert parse_score(score_text(score)) == score
        again = read(WRITERS[".musicxml"](score, PLAIN), ".musicxml")
        assert (again.figures, again.numerals) == (score.figures, score.numerals)


def test_marks_follow_repeats_and_exercises():
    score = parse_score("C3{C: I}{5} D3{G: V} G3{I}")
    twice = played_out(replace(score, route=((Fraction(0), Fraction(8)), (Fraction(0), Fraction(12)))))
    assert shown(twice) == "0 5, 8 5, 0 C: I, 4 G: V, 8 C: I, 12 G: V, 16 I"
    assert list(map(shown, read_scores("C3{C: I} D3 C3 || C3{vi6} D3{6} C3"))) == ["0 C: I", "4 6, 0 C: vi6"]
    assert shown(read_scores("C3 D3{6} C3", Metre(3, 4))[0]) == "3 6"


def test_json():
    form = json.loads(discant.to_json(parse_score("C3{a: III} D3{6+}{iv}")))
    assert form["figures"] == [{"onset": 4, "figures": "6+"}]
    assert form["numerals"][1] == {"onset": 4, "key": "A minor", "numeral": "iv"}


KERN = """\
**kern\t**fb\t**harm
*M4/4\t*\t*
*\t*\t*c:
4C\t.\ti
4D\t#6\\ 4 3\tV7c
2G\t6 4\tic
.\t-r7 n\tV7
=\t=\t=
4F\t6_\tiio7b
4E-\t.\tviio7/V
4A-\t#6\tGn
*\t*\t*E-:
4G\t7q\tNb
=\t=\t=
1C\t._\tV7z
*-\t*-\t*-
"""


def test_kern():
    score = read(KERN, ".krn")
    assert shown(score) == (
        "1 6+43, 2 64, 3 b7n, 4 6, 5 _, 6 #6, 8 _, "
        "0 c: i, 1 V43, 2 i64, 3 V7, 4 iiø65, 5 viio7/V, 6 Ger65, 7 Eb: N6"
    )
    assert score.remarks == (
        "bar 2: the figure '7q' cannot be read, and was passed over",
        "bar 3: the numeral 'V7z' cannot be read, and was passed over",
    )
    assert survives_damage(".krn", KERN)


def figured(*rows, duration=""):
    figures = "".join(f"<figure>{row}</figure>" for row in rows)
    return f"<figured-bass>{figures}{duration and f'<duration>{duration}</duration>'}</figured-bass>"


SIX, FIVE = "<figure-number>6</figure-number>", "<figure-number>5</figure-number>"


@pytest.mark.parametrize(
    ("music", "marks"),
    [
        (figured(SIX, duration=3) + figured(FIVE, "<prefix>sharp</prefix>", duration=1) + note("C3"), "0 6, 3 5#"),
        (figured(SIX + "<suffix>slash</suffix>") + figured(FIVE + "<suffix>flat</suffix>") + note("C3"), "0 6+, 2 b5"),
        (figured(SIX + "<extend type='start'/>") + note("C3", 1) * 2 + figured("<extend type='stop'/>") + note("D3", 1) * 2, "0 6, 1 _, 2 _"),
    ],
)  # fmt: skip
def test_musicxml_figures(music, marks):
    assert shown(read(partwise(music), ".xml")) == marks


@pytest.mark.parametrize(
    ("harmony", "marks"),
    [
        ("<function>G: V65/V</function><kind text=''>none</kind><offset>2</offset>", "2 G: V65/V"),
        ("<function>vii07</function><kind>none</kind>", "0 viiø7"),
        ("<function>V</function><kind>dominant</kind><function>V</function><kind>major</kind>", "0 V7/V"),
        ("<root><root-step text=''>C</root-step></root><kind text='ii6'>none</kind>", "0 ii6"),
        ("<numeral><numeral-root text='VI'>6</numeral-root><numeral-alter>-1</numeral-alter></numeral><kind>major</kind>", "0 bVI"),
        ("<numeral><numeral-root>2</numeral-root><numeral-key><numeral-fifths>-1</numeral-fifths><numeral-mode>minor</numeral-mode></numeral-key></numeral><kind>half-diminished</kind><inversion>1</inversion>", "0 d: iiø65"),
        ("<root><root-step>C</root-step></root><kind text='7'>dominant</kind>", ""),
        ("<root><root-step text=''>C</root-step></root><kind text='N.C.'>none</kind>", ""),
        ("<numeral><numeral-root text='5'>5</numeral-root></numeral><kind>major</kind>", ""),
    ],
)  # fmt: skip
def test_musicxml_numerals(harmony, marks):
    score = read(partwise(f"<harmony>{harmony}</harmony>" + note("C3")), ".xml")
    assert shown(score) == marks
    assert score.remarks == (() if marks else ("its chord symbols were passed over",))


def test_mei():
    signs = (
        "<harm tstamp='1'><fb><f extender='true' tstamp2='0m+2'>\uea5d</f><f>♯</f></fb></harm>"
        "<harm tstamp='1'>a: V<rend rend='sup'>7</rend></harm><harm tstamp='3'>Am</harm>"
        "<harm startid='#last'><fb><f>6</f><f>4♮</f></fb></harm>"
    )
    score = read(mei("{e3:4}{d3:4}{c3:2 xml:id='last'} ! " + signs), ".mei")
    assert (shown(score), score.remarks) == (
        "0 7#, 1 _, 2 6n4, 0 a: V7",
        ("its chord symbols were passed over",),
    )


@pytest.mark.parametrize("music", ["C3{Bb: V65/bVII} D3{ii}", "C3{b7 _}{Bb: V65/bVII} D3{ii}"])
def test_pictures_show_them(music):
    picture = WRITERS[".svg"](parse_score(music), PLAIN).decode()
    texts = re.findall(r'<text[^>]*><tspan[^>]*class="(?:f|text)".*?</text>', picture)
    words = [word for text in texts if (word := " ".join(re.sub("<[^>]*>", "", text).split()))]
    assert sorted(words) == sorted(["B♭: V65/♭VII", "ii", *["♭7", "—"] * ("_" in music)])


def test_bachs_figures(corpora):
    folder = corpora / "harmony/figured_bass"
    scores = {path.stem: read(path.read_bytes(), ".krn") for path in folder.glob("*.krn")}
    assert (len(scores), sum(len(score.figures) for score in scores.values())) == (82, 2932)
    assert not any("figure" in remark for score in scores.values() for remark in score.remarks)
    for path in [*folder.glob("*.mei"), *folder.glob("*.musicxml")]:
        assert read(path.read_bytes(), path.suffix).figures == scores[path.stem].figures
