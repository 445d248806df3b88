"""Repeats, fermatas and slurs: reading them, playing them out and writing them."""

from dataclasses import replace
from fractions import Fraction

import pytest
from music21 import converter, corpus, expressions, repeat

import discant
from discant.formats.cache import read_cached
from discant.formats.reading import read_notation
from discant.music import playing
from discant.music.exercises import exercises, in_metre, without_empty_staves
from discant.music.playing import played_out
from discant.music.score import Metre


def abc(music, metre="1/4"):
    return read_notation(f"X:1\nM:{metre}\nL:1/4\nK:C\n{music}\n".encode(), ".abc", "x")[0]


def kern(tokens):
    return read_notation("\n".join(["**kern", "*M1/4", *tokens.split(), "*-"]).encode(), ".krn", "x")[0]


def mei(section):
    text = f"<mei><music><score><scoreDef meter.count='2' meter.unit='4'/><section>{section}</section></score></music></mei>"
    return read_notation(text.encode(), ".mei", "x")[0]


def letters(score):
    return "".join(note.pitch.name for note in played_out(score).voices[0].notes)


def sounds(score):
    return sorted((n.onset, n.duration, n.pitch.midi) for voice in score.voices for n in voice.notes)


@pytest.mark.parametrize("work", ["bwv180.7", "bwv347", "bwv269"])
def test_chorales_are_played_as_music21_plays_them(work):
    music = corpus.parse(f"bach/{work}", forceSource=True)
    score = discant.read_scores(music, whole=True)[0]
    played, theirs = played_out(score), music.parts[0].expandRepeats()
    notes = list(theirs.flatten().notes)
    assert played.length > score.length and not played.route and played.remarks != score.remarks
    assert [(n.onset, n.pitch.midi) for n in played.voices[0].notes] == [
        (n.offset, n.pitch.midi) for n in notes if not n.tie or n.tie.type == "start"
    ]
    held = [n for n in notes if any(isinstance(sign, expressions.Fermata) for sign in n.expressions)]
    assert all(n.offset <= t < n.offset + n.quarterLength for n, t in zip(held, played.fermatas, strict=True))
    assert {b - a for a, b in map(played.bar_span, range(1, played.bars + 1))} == {score.metre.length}


@pytest.mark.parametrize(
    ("music", "played"),
    [
        ("C|:D|E:|F", "CDEDEF"),
        ("C:|D:|E::F:|", "CCDDEEFF"),
        ("C::|D", "CCCD"),
        ("C|1D|E:|2F|G", "CDECFG"),
        ("|:C|[1,2D:|[3E|:F|1G:|2A|]", "CDCDCEFGFA"),
        ("C|1D:|2E||F:|", "CDCEFF"),
        ("C|1D:|E", "CDCE"),
        ("C:|!fine!D||E!D.C.!|", "CCDECD"),
        ('C|SD|1E:|2F"Fine"||G"D.S. al Fine"|', "CDECDFGDF"),
        ('C"To Coda"|D"D.C. al Coda"||OE|', "CDCE"),
        ('C|D"D.S."|', "CD"),
        ('C|"D/C"D|', "CD"),
        ("|:C|2D|:E|)F(", "CDEF"),
        (":|C|1D", "CD"),
    ],
)
def test_abc_routes(music, played):
    assert letters(abc(music)) == played


@pytest.mark.parametrize(
    ("order", "played"),
    [
        ("*>[A,B,B1,B,B2,A] *>norep[A,B,B2]", "CDEDFC"),
        ("*>[A,B,B1,B2]", "CDEDF"),
        ("*>[A,X]", "CDEDF"),
        ("", "CDEDF"),
    ],
)
def test_kern_routes(order, played):
    assert letters(kern(f"{order} *>A 4c =!|: *>B 4d = *>B1 4e =:|! *>B2 4f ==")) == played


def test_musicxml_endings_and_directions(tmp_path):
    music = converter.parse("tinynotation: 4/4 c1 d1 e1 f1 g1")
    repeat.insertRepeat(music, 1, 2, inPlace=True)
    for bar, number in (2, 1), (3, 2):
        repeat.insertRepeatEnding(music, bar, bar, number, inPlace=True)
    music.measure(4).append(repeat.Fine())
    music.measure(5).append(repeat.DaCapoAlFine())
    for source in music, music.write("musicxml", tmp_path / "x.musicxml"):
        assert letters(discant.read_scores(source, whole=True)[0]) == "CDCEFGCEF"


def test_mei_signs():
    def bar(names, line="", signs=""):
        notes = "".join(f"<note xml:id='{n}' pname='{n}' oct='4' dur='4'/>" for n in names)
        return f"<measure {line}><staff n='1'><layer>{notes}</layer></staff>{signs}</measure>"

    first = bar("ef", "right='rptend'", "<fermata startid='#f'/><slur startid='#e' endid='#gone'/>")
    second = bar("ga", "", "<fermata staff='1' tstamp='1'/><slur startid='#g' endid='#a'/>")
    opening = bar("cd", "", "<slur staff='1' tstamp='2' tstamp2='1m+1'/>")
    score = mei(f"{opening}<ending n='1'>{first}</ending><ending n='2'>{second}</ending>")
    assert (letters(score), score.fermatas, score.slurs) == ("CDEFCDGA", (3, 4), ((1, 1, 2), (1, 4, 5)))


def test_everything_moves_with_the_notes():
    signed = abc("G|:{a}(CD)E-|1E[K:G][M:2/4]|(FHG:|2[K:C][M:3/4]A)Bc||C3|", "3/4")
    written = abc("G|{a}(CD)E-|E[K:G][M:2/4]|FHG|[K:C][M:3/4]{a}(CD)E|ABc||C3|", "3/4")
    assert played_out(signed) == replace(written, slurs=tuple(sorted([*written.slurs, (1, 5, 6)])))
    assert played_out(written) is written


def test_short_bars_around_a_repeat_sign_make_whole_ones():
    assert played_out(abc("G|CDE|Fz:|A|Bcd|ez:|", "3/4")) == abc("G|CDE|FzG|CDE|FzA|Bcd|ezA|Bcd|e", "3/4")


def test_a_tie_over_a_jump():
    assert sounds(played_out(abc("C-|:C|D|C-:|C"))) == sounds(abc("C-|C|D|C-|C|D|C-|C"))
    assert sounds(played_out(abc("C-|:C|D-:|D"))) == sounds(abc("C-|C|D|C|D-|D"))


@pytest.mark.parametrize(("music", "limit"), [("[CEG]", "1,000 notes"), ("Z999|C", "50,000 bars")])
def test_playing_out_is_bounded(music, limit, monkeypatch):
    monkeypatch.setattr(playing, "MOST_NOTES", 1000)
    score = abc(music + ":" * 400 + "|")
    with pytest.raises(discant.InputError, match=f"more than {limit} when"):
        played_out(score)


def test_slurs_and_fermatas_find_their_voices():
    rows = [
        "*M4/4|*M4/4",
        "*|*^",
        "(2C|{4g|(2e",
        ".|(4a|.",
        "[2D;)|4b)|2f)",
        ".|4cc;}|.",
        "=|=|=",
        "1D]|1r;|1e)",
        "*-|*-|*-",
    ]
    data = "\n".join(["**kern|**kern", *rows]).replace("|", "\t").encode()
    (score,) = read_notation(data, ".krn", "x")
    assert (score.slurs, score.fermatas) == (((1, 0, 3), (1, 1, 2), (2, 0, 2), (3, 0, 2)), (3,))
    assert read_cached(data, ".krn", "x") == read_cached(data, ".krn", "x") == [score]


def test_cutting_and_rebarring_keep_the_signs():
    first, second = exercises(abc("D4|F4|E4|D4||(E4|:G4)|F4:|HE4|]", "4/4"))
    assert (first.route, first.slurs, first.fermatas, first.remarks) == ((), (), (), ())
    assert (letters(second), second.slurs, second.fermatas) == ("EGFGFE", ((1, 0, 4),), (12,))
    slower = in_metre(second, Metre(3, 2))
    assert (letters(slower), slower.slurs, slower.fermatas) == ("EGFGFE", ((1, 0, 6),), (18,))
    assert without_empty_staves(abc("V:1\nz|z\nV:2\n(C|D)")).slurs == ((1, 0, 1),)


def hand(text, clef):
    words = (word.split(":") for word in text.split())
    notes = [
        discant.Note(discant.Pitch.parse(p), Fraction(at), Fraction(n))
        for ps, at, n in words
        for p in ps.split(",")
    ]
    return discant.Voice(tuple(notes), clef=clef)


def test_a_piano_score_reads_back(tmp_path):
    right = hand("E5:0:1 G5:1:1/3 A5:4/3:1/3 G5:5/3:1/3 C5,E5:2:2 E5:4:1 C6:4:3 F5:5:2 C5,E5:7:2", "treble")
    left = hand("C2:1:3 E3,G3:2:1 F3,G3:3:1 C3:4:1 C2,C3:5:4", "bass")
    score = discant.Score(
        (right, left),
        Fraction(9),
        Metre(3, 4),
        bar_starts=tuple(map(Fraction, (0, 1, 4, 7))),
        fermatas=(Fraction(7),),
        slurs=((1, Fraction(0), Fraction(2)), (2, Fraction(2), Fraction(3))),
    )
    discant.write_score(score, path := tmp_path / "x.musicxml")
    back = discant.read_scores(path, whole=True)[0]
    assert back == replace(score, sharps=0, notated=True)
    text = path.read_text()
    assert [text.count(each) for each in ("<score-part ", ">brace<", '"upright"', '"inverted"')] == [
        2,
        1,
        1,
        1,
    ]
