"""MEI as its guidelines have it."""

import pytest

import discant
from discant.formats.reading import read_notation
from discant.music.score import Metre
from mei_samples import NOTES, PITCHES, UP
from reading import CASES, pitches
from xml_snippets import mei, mei_measures, read, shown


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
