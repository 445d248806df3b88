"""MEI as its guidelines have it."""

import pytest

import discant
from discant.formats.reading import read_notation
from discant.music.score import Metre
from xml_snippets import CASES, mei, mei_measures, pitches, read, shown

UP = "<octave staff='1' dis='8' dis.place='above' {}/>"
SPAN = "<tupletSpan staff='1' num='3' numbase='2' {}/>"
TRIPLET = "C4@0+2/3 D4@2/3+2/3 E4@4/3+2/3 F4@2+2"


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("supplied", "C#5@0+2 D5@2+2"),
        ("octave_line", "E6@0+2 G6@2+2"),
        ("sameas", "E4@0+4; E4@0+4"),
        ("metre_in_layer", "F4@0+4 G4@7+3"),
    ],
)
def test_cases(name, notes):
    assert shown(discant.read_scores(CASES / f"{name}.mei", whole=True)[0]) == notes


PITCHES = {
    "an accidental lasts for its bar and octave": ("{f4:4 accid='s'}{f4:4}{f5:2} | {f4:1}", "F#4 F#4 F5 F4"),
    "an accidental holds in other layers": ("{a4:2}{f4:2} & {f4:2 accid='s'}{d4:2}", "A4 F#4; F#4 D4"),
    "an editor's accidental is for one note": ("<note pname='f' oct='4' dur='2'><accid accid='s' func='edit'/></note>{f4:2}", "F#4 F4"),
    "a cautionary and a performed accidental": ("<note pname='f' oct='4' dur='1'><accid accid='n'/><accid accid.ges='s'/></note>", "F#4"),
    "a key among the notes": ("{f4:2}<keySig sig='1s'/>{f4:2} | {f4:1}", "F4 F#4 F#4"),
    "a key of its own kind": ("<keySig sig='mixed'><keyAccid pname='e' accid='f'/></keySig>{e4:2}{b4:2}", "Eb4 B4"),
    "only a performed pitch": ("<note pname.ges='d' oct.ges='5' accid.ges='f' dur='1'/>", "Db5"),
    "another performed pitch": ("{c4:1 accid='s' pname.ges='e'}", "E4"),
    "an octave line by beats": ("{c5:2}{d5:2} !" + UP.format("tstamp='3' tstamp2='1m+1.5'") + "| {e5:2}{f5:2}", "C5 D6 E6 F5"),
    "an octave line that is also performed": ("{c5:1 oct.ges='6' xml:id='a'} !" + UP.format("startid='#a' endid='#a'"), "C6"),
    "an octave line in one layer": ("{e5:1} & {c5:1} !" + UP.format("layer='1' tstamp='0' tstamp2='5'"), "E6; C5"),
    "two octaves down": ("{c4:1} ; {c3:1} ! <octave staff='2' dis='15' dis.place='below' tstamp='1' tstamp2='0m+4'/>", "C4; C1"),
    "the editor's reading": ("<app><rdg>{c4:2}</rdg><lem>{d4:2}</lem></app><choice><sic>{e4:2}</sic><corr>{f4:2}</corr></choice>", "D4 F4"),
    "grouped readings": ("<app><rdg>{c4:1}</rdg><rdgGrp><rdg>{d4:1}</rdg><lem>{e4:1}</lem></rdgGrp></app>", "E4"),
    "deletions": ("<del>{c4:2}</del><subst><del>{d4:2}</del><add>{e4:2}</add></subst><restore><del>{f4:2}</del></restore>", "E4 F4"),
    "a choice of accidentals": ("<note pname='b' oct='4' dur='1'><choice><orig><accid accid='s'/></orig><reg><accid accid='f'/></reg></choice></note>", "Bb4"),
    "an ossia": ("<measure><ossia><oStaff><layer>{c4:1}</layer></oStaff><staff n='1'><layer>{d4:1}</layer></staff></ossia></measure>", "D4"),
    "a missing octave": ("{c5:2}{d:2}", "C5 D5"),
}  # fmt: skip
NOTES = {
    "a tie as attributes": ("{f4:1 accid='s' tie='i'} | {f4:2 tie='t'}{f4:2}", "F#4@0+6 F4@6+2"),
    "a tie by ids": ("{f4:1 accid='s' xml:id='a'} ! <tie startid='#a' endid='#b'/> | {f4:1 xml:id='b'}", "F#4@0+8"),
    "a tie by beats": ("{e4:2}{f4:2} ! <tie staff='1' tstamp='3' tstamp2='1m+1'/> | {f4:1}", "E4@0+2 F4@2+6"),
    "a tie on one note of a chord": ("<chord dur='1'>{c4 xml:id='a'}{e4}</chord> ! <tie startid='#a'/> | <chord dur='1'>{c4}{e4}</chord>", "E4@0+4 E4@4+4; C4@0+8"),
    "a tuplet": ("<tuplet num='3'>{c4:4}{d4:4}{e4:4}</tuplet>{f4:2}", TRIPLET),
    "a quintuplet": ("<tuplet num='5'>{c4:1}{d4:4}</tuplet>", "C4@0+16/5 D4@16/5+4/5"),
    "a span by ids": ("{c4:4 xml:id='a'}{d4:4}{e4:4 xml:id='b'}{f4:2} !" + SPAN.format("startid='#a' endid='#b'"), TRIPLET),
    "a span by a list": ("{c4:4 xml:id='a'}{d4:4}{e4:4 xml:id='b'}{f4:2} !" + SPAN.format("plist='#a #b'"), TRIPLET),
    "a span by beats": ("{c4:4}{d4:4}{e4:4}{f4:2} !" + SPAN.format("tstamp='1' tstamp2='0m+2.333'"), TRIPLET),
    "a span beside a tuplet": ("<tuplet num='3' numbase='2'>{c4:4 xml:id='a'}{d4:4}{e4:4 xml:id='b'}</tuplet>{f4:2} !" + SPAN.format("startid='#a' endid='#b'"), TRIPLET),
    "a tuplet as attributes": ("{c4:4 tuplet='i1'}{d4:4 tuplet='m1'}{e4:4 tuplet='t1'}{f4:2}", TRIPLET),
    "grace notes": ("{d4:8 grace='acc'}<graceGrp>{e4:8}</graceGrp><chord grace='unacc'>{e4}{g4}</chord>{c4:1}", "C4@0+4"),
    "cue notes": ("{c4:2 cue='true'}{d4:2}", "D4@2+2"),
    "a dot as an element": ("<note pname='c' oct='4' dur='2'><dot/></note>{d4:4}", "C4@0+3 D4@3+1"),
    "a tremolo of two notes": ("<fTrem>{c4:1}{e4:1}</fTrem>", "C4@0+2 E4@2+2"),
    "spaces without a length": ("{c5:1} & <space/>{c4:4}<space/>{d4:4}", "C5@0+4; C4@1+1 D4@3+1"),
    "a repeated bar": ("{f4:2 accid='s'}{f4:2} | <mRpt/> | <mRpt/>", "F#4@0+2 F#4@2+2 F#4@4+2 F#4@6+2 F#4@8+2 F#4@10+2"),
    "two bars repeated in one measure": ("{c4:1} | {d4:1} | <mRpt2/> | {e4:1}", "C4@0+4 D4@4+4 C4@8+4 D4@12+4 E4@16+4"),
    "two bars repeated in two": ("{c4:1} | {d4:1} | <multiRpt num='2'/> | <mSpace/> | {e4:1}", "C4@0+4 D4@4+4 C4@8+4 D4@12+4 E4@16+4"),
    "repeated beats": ("{c4:4}<beatRpt/><halfmRpt/>", "C4@0+1 C4@1+1 C4@2+1 C4@3+1"),
    "a copy of a later copy": ("<beam copyof='#b'/><beam xml:id='b' copyof='#a'/><beam xml:id='a'>{c4:4}</beam>", "C4@0+1 C4@1+1 C4@2+1"),
    "a copy that differs": ("{c4:2 xml:id='a'}<note copyof='#a' oct='5'/>", "C4@0+2 C5@2+2"),
    "a copied measure keeps its tie": (
        "<measure xml:id='m'><staff><layer>{c4:2 xml:id='a'}{c4:2}</layer></staff><tie startid='#a'/></measure><measure copyof='#m'/>",
        "C4@0+4 C4@4+4",
    ),
    "notes that name each other": ("{c4:1 xml:id='a' sameas='#b'} & {c4:1 xml:id='b' sameas='#a'}", "C4@0+4; C4@0+4"),
    "a metre in a lower staff": ("{c5:1} ; {c4:1} | <mRest/> ; <meterSig sym='cut' count='3' unit='2'/><mRest/> | {d5:1}", "C5@0+4 D5@10+4; C4@0+4"),
}  # fmt: skip


@pytest.mark.parametrize("kind", PITCHES)
def test_pitches(kind):
    assert pitches(read(mei(PITCHES[kind][0]))) == PITCHES[kind][1]


@pytest.mark.parametrize("kind", NOTES)
def test_notes(kind):
    assert shown(read(mei(NOTES[kind][0]))) == NOTES[kind][1]


def test_defaults():
    staves = "<staffDef n='1'/><staffDef n='2' dur.default='1' oct.default='3'/>"
    assert shown(read(mei("{c}{d:4}{e:4} ; {c}", "dur.default='2' oct.default='5'", staves))) == (
        "C5@0+2 D5@2+1 E5@3+1; C3@0+4"
    )


def test_a_long_rest_is_several_bars():
    score = read(mei("{c4:1} | <multiRest num='3'/> | {d4:1}"))
    assert (shown(score), score.bars) == ("C4@0+4 D4@16+4", 5)


def test_a_mixed_metre():
    group = "<meterSigGrp func='mixed'><meterSig count='2' unit='4'/><meterSig count='1+2' unit='8'/></meterSigGrp>"
    assert read(mei("{c4:2}", staves=f"<staffDef n='1'>{group}</staffDef>", metre="")).metre == Metre(7, 8)


def test_transposing_staves_and_their_keys():
    clarinet = "<staffDef n='1' keysig='0' key.mode='major' trans.semi='-2' trans.diat='-1'/>"
    score = read(mei("{c5:1}", staves=clarinet))
    assert (pitches(score), score.sharps, score.key_hint) == ("Bb4", -2, "Bb major")
    changed = mei_measures("{c5:1}") + "<staffDef n='1' trans.semi='0'/>" + mei_measures("{c5:1}")
    assert pitches(read(mei(changed, staves=clarinet))) == "Bb4 C5"
    bass = "<staffDef n='1' trans.semi='-12' trans.diat='-7'/>"
    assert pitches(read(mei("{c3:2}{c3:2 oct.ges='2'}", staves=bass))) == "C2 C2"


@pytest.mark.parametrize(
    ("definition", "named"),
    [("keysig='3s' key.mode='minor'", "F# minor"), ("key.sig='1f' key.pname='g' key.mode='minor'", "G minor"), ("keysig='3s'", None)],
)  # fmt: skip
def test_named_keys(definition, named):
    assert read(mei("{c4:1}", definition)).key_hint == named


def test_each_movement_is_a_score():
    first, second = mei("{c4:1}"), mei("{f4:1}", "keysig='1s'")
    both = first.replace(
        "</body>", f"<mdiv>{second[second.index('<mdiv>') : second.index('</body>')]}</mdiv></body>"
    )
    for text in both, f"<meiCorpus>{first}{second}</meiCorpus>":
        assert [pitches(score) for score in read_notation(text.encode(), ".mei", "x")] == ["C4", "F#4"]


def test_slurs_as_attributes_and_repeat_signs_among_the_notes():
    score = read(mei("{c4:4 slur='i1'}{d4:4 slur='t1 i1'}{e4:4 slur='t1'}<barLine form='rptend'/>{f4:4}"))
    assert (score.slurs, score.route) == (((1, 0, 1), (1, 1, 2)), ((0, 3), (0, 4)))


@pytest.mark.parametrize(
    ("music", "kinds"),
    [
        ("{c4:1 syl='la'} ! <dynam>p</dynam>", "dynamics and lyrics"),
        ("{c4:1} ! <harm>C</harm><harm><fb/></harm><trill/>", "chord symbols, figures and ornaments"),
        ("<app><lem>{c4:1}</lem><rdg><bTrem>{d4:1}</bTrem></rdg></app>", "other readings"),
        ("{c4:2}<note loc='4' dur='4'/>{c4:4 cue='true'}", "cue notes and unpitched notes"),
        ("{c4:1} ! <dir>dolce</dir>", "written directions"),
    ],
)
def test_what_is_passed_over_makes_one_remark(music, kinds):
    assert read(mei(music)).remarks == (f"its {kinds} were passed over",)


@pytest.mark.parametrize(
    ("music", "cause"),
    [
        ("{c4:1} | {c4:3}", "bar 2: @dur is '3'"),
        ("{c4:1} | {c4}{d4}", "bar 2: a <note> has no @dur"),
        ("{c:1}", "bar 1: a note's @oct is missing"),
        ("{c4:1 accid='su'}", "bar 1: cannot use the accidental 'su'"),
        ("<mRpt/>", "bar 1: a sign repeats more bars than stand before it"),
        ("{c4:1} | {c4:1} !" + UP.format("tstamp='1'"), "bar 2: an <octave> line needs an end"),
        ("<note copyof='#gone'/>", "a <note> is a copy of #gone, which is not in the file"),
        ("<beam xml:id='a'><beam copyof='#a'/></beam>", "a <beam> is a copy of #a, which leads back to it"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(music, cause):
    with pytest.raises(discant.InputError, match=f"x: {cause}"):
        read(mei(music))
