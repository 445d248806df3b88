"""RomanText, with music21's reader as the oracle."""

import csv
from fractions import Fraction
from itertools import pairwise

import pytest

import discant
from discant.errors import InputError
from discant.formats.numerals import numeral_text
from discant.formats.romantext import numerals_for
from discant.formats.romantext_writer import to_romantext
from discant.formats.text.reader import parse_score
from discant.music.keys import Key
from discant.music.marks import each_with_key
from discant.setting.sources import read_scores
from numeral_meanings import meanings
from reading import read, survives_damage
from thoroughness import sampled

SAMPLE = """\
Composer: Nobody
Title: A phrase
Time Signature: 3/4

m0 b3 g: V
m1 i b2 ii/o6/5 b2.5 V2/iv || b3 iv6 Bb: ii6
m1var1 i b3 V
Note: m2 is held
m3 Cad64 b2.33 V7[no5] :||
Time Signature: 6/8
m4 I b1.66 vii%7/V b2 V
m5 = m4
m6 g: Ger6/5 b2 V
"""


def shown(numerals):
    return ", ".join(f"{each.onset} {numeral_text(each.key, each.text)}" for each in numerals)


def heard_by_music21(text):
    """Onset, tonic, mode, root and note names of each chord that lasts."""
    from music21 import converter

    chords = {}
    for chord in converter.parse(text, format="romanText").flatten().getElementsByClass("RomanNumeral"):
        meant = chord.pivotChord or chord
        names = frozenset(map(fifths, meant.pitches))
        chords[Fraction(chord.offset)] = fifths(meant.key.tonic), meant.key.mode, fifths(meant.root()), names
    return chords


def changes(chords):
    """Timed from the first, and without those that repeat the chord before: music21 adds one to an empty bar."""
    start, pairs = min(chords), pairwise([(0, None), *chords.items()])
    return {time - start: chord for (_, before), (time, chord) in pairs if chord != before}


def fifths(pitch):
    return "FCGDAEB".index(pitch.step) - 1 + 7 * int(pitch.alter)


def heard_by_us(numerals, known):
    chords = {}
    for onset, text, key in each_with_key(numerals):
        (root, notes), tonic = known[key.mode, text], key.tonic.fifths
        chords[onset] = tonic, key.mode, tonic + root, frozenset(tonic + note for note in notes)
    return chords


def test_an_analysis_alone_is_four_voices_to_be_written():
    score = read(SAMPLE, ".rntxt")
    assert shown(score.numerals) == (
        "0 g: V, 1 i, 2 iiø65, 5/2 V42/iv, 3 Bb: ii6, 7 Cad64, 25/3 V7[no5], "
        "10 I, 11 viiø7/V, 23/2 V, 13 I, 14 viiø7/V, 29/2 V, 16 g: Ger65, 35/2 V"
    )
    assert (score.title, score.key, score.pickup, score.bars) == ("A phrase", "G minor", 2, 6)
    assert [voice.name for voice in score.voices] == ["soprano", "alto", "tenor", "bass"]
    assert [(n.pitch, n.onset) for n in score.voices[3].notes] == [(None, n.onset) for n in score.numerals]
    assert read(to_romantext(score), ".rntxt") == score


@pytest.mark.parametrize(
    ("music", "analysis", "expected"),
    [
        ("upbeat: 1; C4/4 C4 C4", "m0 b4 C: V\nm1 I b3 IV\nm2 I", "0 C: V, 1 I, 3 IV, 5 I"),
        ("upbeat: 1; C4/4 C4 C4", "m1 b4 C: V\nm2 I b3 IV\nm3 I", "0 C: V, 1 I, 3 IV, 5 I"),
        ("r/2. C4/4 C4 C4", "m0 b4 C: V\nm1 I\nm2 I", "3 C: V, 4 I, 8 I"),
        ("C4 C4 C4 C4", "m1 C: I\nm2 V\nm3-4 = m1-2", "0 C: I, 4 V, 8 I, 12 V"),
        ("C4 C4 C4 C4", "m1 C: I\nm2a V\nm2b IV\nm3 I", "0 C: I, 4 V, 8 IV, 12 I"),
        ("metre: 6/8; C4/2.", "Time Signature: slow 6/8\nm1 C: I b4 V", "0 C: I, 3/2 V"),
        ("C4", "Time Signature: 12/8\nm1 C: I b3 V", "0 C: I, 2 V"),
    ],
)
def test_an_analysis_is_laid_on_its_score(music, analysis, expected):
    assert shown(numerals_for(analysis, parse_score(music), "x")) == expected


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        ("m1 C: I\nm2 Q7", "x:2: bar 2: cannot read the numeral 'Q7'"),
        ("m1 H: I", "x:1: bar 1: cannot read the key 'H:'"),
        ("m1 C: I b5 V", "x:1: bar 1: a bar of 4/4 has no beat 5"),
        ("m1 C: I IV V I", "x:1: bar 1: I and IV stand on one beat"),
        ("m1 C: I\nm3 V", "x:2: bar 3: the score has no such bar; its bars are 1 to 2"),
        ("m2 C: I\nm1 V", "x:2: bar 1 is out of order"),
        ("m1 C: I\nm2-3 = m1", "x:2: bar 2: it must repeat as many earlier bars"),
        ("Title: nothing", "x: no numerals found"),
    ],
)
def test_mistakes_name_line_bar_and_cause(analysis, message):
    with pytest.raises(InputError, match=message):
        numerals_for(analysis, parse_score("C4 C4"), "x")


def test_music21_reads_what_we_write(tmp_path):
    music = "upbeat: 1; key: C major; C3/4{V} C3{I IVb7 Vb9} C3{c: N6 Vb9 It6 iiø42}; metre: 6/8; C3/2.{V7/iv iv V}"
    score = discant.convert(music, tmp_path / "x.rntxt")
    numerals = [score.numerals[0]._replace(key=Key.parse("C")), *score.numerals[1:]]
    theirs = heard_by_music21((tmp_path / "x.rntxt").read_text(encoding="utf-8"))
    assert theirs == heard_by_us(numerals, meanings(numerals))


def test_writing_needs_numerals_and_a_key():
    for music, message in ("C3", "has no Roman numerals"), ("C3{I}", "needs the key"):
        with pytest.raises(InputError, match=message):
            to_romantext(parse_score(music))


def test_damage_gets_a_message():
    assert survives_damage(".rntxt", SAMPLE)


@pytest.mark.thorough
def test_real_analyses_mean_what_music21_says(corpora):
    texts = {
        path.name: path.read_text(encoding="utf-8") for path in sorted(corpora.glob("harmony/*/*.rntxt"))
    }
    scores = {name: read(text, ".rntxt") for name, text in texts.items()}
    known = meanings([numeral for score in scores.values() for numeral in score.numerals])
    assert len(texts) == 321
    assert all(known.values())
    differing = set()
    for name, score in sampled(scores.items(), 16):
        ours, theirs = changes(heard_by_us(score.numerals, known)), changes(heard_by_music21(texts[name]))
        differing |= {each.text for each in score.numerals if ours.get(each.onset) != theirs.get(each.onset)}
        assert theirs.keys() <= {each.onset for each in score.numerals}, name
    assert differing <= {"Vb9"}  # in a minor key, music21 flattens the minor ninth once more


def test_real_analyses_fit_their_scores(corpora):
    with (corpora / "harmony/analyses/index.csv").open() as index:
        pairs = [
            (corpora / "harmony/analyses" / row["analysis"], row["score"]) for row in csv.DictReader(index)
        ]
    pairs += [(path, path.with_suffix(".mxl")) for path in corpora.glob("harmony/textbooks/*.rntxt")]
    struck = []
    for path, source in sampled(pairs, 4):
        (score,) = read_scores(source, whole=True)
        onsets = {note.onset for voice in score.voices for note in voice.notes}
        struck += [
            each.onset in onsets for each in numerals_for(path.read_text(encoding="utf-8"), score, path.name)
        ]
    assert sum(struck) > 0.998 * len(struck)
