"""What is printed is what sounds, and what is saved comes back."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
import verovio

import discant
from discant.formats.engraving.appearance import PLAIN
from discant.formats.musicxml.stream_writer import to_stream
from discant.formats.musicxml.writer import to_musicxml
from discant.formats.pictures import engrave
from discant.music.score import Metre, Note, Score, Voice
from sight_reading import printed_in_musicxml, printed_in_svg, sounding
from thoroughness import sampled

RHYTHMS = ["1", "2", "3", "4", "6", "1/2 1/2", "3/2 1/2", "1/4 3/4", "1/3 1/3 1/3", "2/3 4/3", "1/5 4/5", "1/2 5/2", "1/3 5/3"]  # fmt: skip


@pytest.fixture(autouse=True)
def ties_and_graces_are_named(monkeypatch):
    """Has verovio say which heads each tie that it draws joins, and which heads are small."""
    load = verovio.toolkit.loadData

    def loading(toolkit, data):
        toolkit.setOptions({"svgAdditionalAttribute": ["tie@startid", "tie@endid", "note@grace"]})
        return load(toolkit, data)

    monkeypatch.setattr(verovio.toolkit, "loadData", loading)


def random_voice(random, length, octaves, thick):
    """Few letters, so that accidentals meet often. Notes that sound together differ in letter or octave."""

    def pitch():
        return discant.Pitch(
            random.choice([0, 3, 6]), random.choice([-2, -1, -1, 0, 0, 0, 1, 1, 2]), random.choice(octaves)
        )

    notes, graces, time = [], [], Fraction(0)
    while time < length:
        for duration in map(Fraction, random.choice(RHYTHMS).split()):
            if time < length and (not notes or random.random() < 0.85):
                graces += [Note(pitch(), time, Fraction(0))] * (random.random() < 0.1)
                for extra in random.choice([[0], [0], [0, 0], [0, 0, 1]]) if thick else [0]:
                    new = Note(pitch(), time, min(duration + extra, length - time))
                    if not any(
                        n.end > time and (n.pitch.place == new.pitch.place or n.pitch.midi == new.pitch.midi)
                        for n in notes
                    ):
                        notes.append(new)
            time += duration
    notes.sort(key=lambda note: (note.onset, note.duration, note.pitch.height))
    return Voice(tuple(notes), graces=tuple(graces))


def random_score(seed, may_share=True):
    random = Random(seed)
    metre = Metre.parse(random.choice(["4/4", "3/4", "6/8", "3/2"]))
    length, voices = 6 * metre.length, []
    for number in range(random.randint(1, 3)):
        voice = random_voice(
            random, length, random.choice([[4, 5], [4], [2, 3], [2, 5]]), random.random() < 0.4
        )
        shares = may_share and number > 0 and random.random() < 0.4
        clef = random.choice(["treble", "bass", "alto", "treble8"])
        voices.append(replace(voice, name=f"part {number}", clef=clef, shares_staff=shares))
    signatures = random.sample([*range(-7, 8)], 3)
    changes = ((2 * metre.length, signatures[1]), (4 * metre.length, 0 if signatures[1] else signatures[2]))
    return Score(
        tuple(voices), length, metre, sharps=signatures[0], signature_changes=changes[: random.randint(0, 2)]
    )


def assert_prints_what_sounds(score):
    assert printed_in_musicxml(to_musicxml(score, PLAIN)) == sounding(score)
    assert printed_in_svg(engrave(score, PLAIN)) == sounding(score)


def tree(text, **changes):
    return ElementTree.fromstring(to_musicxml(replace(discant.read_score(text), **changes), PLAIN))


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("F4/2 F5/2 | G4", ["natural", "natural", None]),
        ("F4/2 F#5/2 | F#4", ["natural", "sharp", "sharp"]),
        ("C#5/2 C#5/2~ | C#5/2 C#5/2", ["sharp", None, None, "sharp"]),
        ("C#5~ | C#5/2 C5/2", ["sharp", None, "natural"]),
        ("F#4/2 F#5/2", [None, None]),
    ],
)
def test_accidentals_in_g_major(text, signs):
    assert [note.findtext("accidental") for note in tree(text, sharps=1).iter("note")] == signs


@pytest.mark.parametrize("seed", sampled(range(600), 20))
def test_random_scores_print_what_sounds(seed):
    assert_prints_what_sounds(random_score(seed))


def test_results_print_what_sounds(rule_file):
    for solution in discant.solve("F#4 A4 G#4 F#4", species=5, key="F# minor", top=3).solutions:
        assert_prints_what_sounds(solution.score)
    assert_prints_what_sounds(discant.read_score("music21:bach/bwv66.6"))
    (path := rule_file("name: x;\n%%\n(c4) a(hixih) b(iyi) c(ixij) d(i)", "x.gabc"))
    assert_prints_what_sounds(discant.read_score(path))


def test_mazurkas_print_what_sounds(corpora):
    for path in sampled(sorted((corpora / "mazurkas").glob("*.krn")), 49):
        assert_prints_what_sounds(discant.read_score(path))


def read_back(score, folder):
    discant.write_score(score, folder / "x.musicxml")
    return discant.read_score(folder / "x.musicxml")


@pytest.mark.parametrize("seed", sampled(range(300), 20))
def test_musicxml_reads_back_as_the_same_voices(seed, tmp_path):
    score = random_score(seed, may_share=False)
    again = read_back(score, tmp_path)
    assert again.voices == score.voices
    assert (again.metre, again.sharps, again.signature_changes) == (
        score.metre,
        score.sharps,
        score.signature_changes,
    )


def test_mazurkas_read_back_as_the_same_voices(corpora, tmp_path):
    for path in sampled(sorted((corpora / "mazurkas").glob("*.krn")), 49):
        score = discant.read_score(path)
        again = read_back(score, tmp_path)
        assert [(v.notes, v.shares_staff) for v in again.voices] == [
            (v.notes, v.shares_staff) for v in score.voices
        ]
        assert (again.barlines, again.slurs, again.fermatas) == (score.barlines, score.slurs, score.fermatas)


@pytest.mark.parametrize("seed", sampled(range(256, 300), 11))
def test_a_music21_stream_has_the_same_notes(seed):
    score = random_score(seed, may_share=False)
    assert [voice.notes for voice in discant.read_score(to_stream(score)).voices] == [
        voice.notes for voice in score.voices
    ]


def test_a_voice_that_rests_through_an_upbeat_stays_in_time(tmp_path):
    score = discant.read_score("G4/4 C5/1; r/4 C4/1")
    score = replace(score, bar_starts=(Fraction(0), Fraction(1)))
    for again in (read_back(score, tmp_path), discant.read_score(to_stream(score))):
        assert (sounding(again), again.barlines) == (sounding(score), (0, 1, 5))


def test_labels_and_the_setting_read_back(tmp_path):
    score = discant.read_score(
        "title: T; key: D dorian; alto clef=alto range=G3:D5 species=2: r/2 A4/2 D5; cantus clef=treble: D4 D4"
    )
    again = read_back(replace(score, scale="C D A", without_cantus=True), tmp_path)
    assert (again.voices, again.title, again.key, again.scale, again.without_cantus) == (
        score.voices,
        "T",
        "D dorian",
        "C D A",
        True,
    )


@pytest.mark.parametrize(
    ("key", "sharps", "mode"),
    [
        ("G major", 1, "major"),
        ("Bb minor", -5, "minor"),
        ("D minor", 0, None),
        ("D dorian", 0, None),
        ("minor", 0, None),
    ],
)
def test_a_key_that_fits_the_signature_is_named(key, sharps, mode):
    found = tree("D4", key=key, sharps=sharps)
    assert (found.findtext(".//key/fifths"), found.findtext(".//key/mode")) == (str(sharps), mode)


def clefs(root):
    return ["".join(part.text for part in clef) for clef in root.iter("clef")]


def test_singers_get_their_usual_clefs_where_those_fit():
    assert clefs(tree("soprano: C5 D5; alto: A3 B3; tenor (cantus): D4 F4; bass: ? ?")) == [
        "G2",
        "G2",
        "G2-1",
        "F4",
    ]
    assert clefs(tree("tenor: G5 A5; bass: D5 F5")) == ["G2", "G2"]


def test_a_hand_changes_clef_where_it_strays():
    notes = [
        Note(discant.Pitch(letter, 0, octave), Fraction(4 * bar), Fraction(4))
        for bar, octave in enumerate([5, 5, 2, 2, 5, 5])
        for letter in (0, 4)
    ]
    score = Score((Voice(tuple(notes), clef="treble"),), Fraction(24))
    assert clefs(ElementTree.fromstring(to_musicxml(score, PLAIN))) == ["G2", "F4", "G2"]


@pytest.mark.parametrize("seed", sampled(range(300), 10))
def test_written_values_add_up_to_the_durations(seed):
    root = ElementTree.fromstring(to_musicxml(random_score(seed), PLAIN))
    names, divisions = (
        ["breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th"],
        int(root.findtext(".//divisions")),
    )
    for note in root.iterfind(".//note[type][duration]"):
        value = Fraction(8, 2 ** names.index(note.findtext("type"))) * (
            2 - Fraction(1, 2 ** len(note.findall("dot")))
        )
        tuplet = Fraction(int(note.findtext(".//normal-notes", 1)), int(note.findtext(".//actual-notes", 1)))
        assert value * tuplet * divisions == int(note.findtext("duration"))
