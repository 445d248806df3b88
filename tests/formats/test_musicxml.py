"""MusicXML as its standard has it, and as programs really write it."""

import pytest
from music21 import converter, dynamics, instrument, key, spanner

import discant
from discant.formats.engraving.appearance import Appearance
from discant.formats.musicxml.writer import to_musicxml
from discant.music.score import Metre
from musicxml_samples import NOTES, direction, place, transpose
from notating import FIRST
from reading import CASES, pitches
from xml_snippets import attributes, move, note, partwise, read, shown


def signature(sharps, mode=""):
    return f"<key><fifths>{sharps}</fifths>{mode and f'<mode>{mode}</mode>'}</key>"


def slur(kind):
    return f"<notations><slur type='{kind}'/></notations>"


@pytest.mark.parametrize(
    ("name", "notes", "remark"),
    [
        ("cue", "C4@0+4 D4@8+4", "its cue notes were passed over"),
        ("no_staff", "B4@0+4; G3@0+4; ", "staff 1 holds 2 voices"),
        ("transposing", "C4@0+4", ""),
        ("sibelius_tenor", "A4@0+4 A4@4+4 C#5@8+4 D5@12+4; D4@0+4 F4@4+4 E4@8+4 D4@12+4", "staff 2 is read at the pitch that Sibelius plays"),
    ],
)  # fmt: skip
def test_cases(name, notes, remark):
    (score,) = discant.read_scores(CASES / f"{name}.musicxml", whole=True)
    assert shown(score) == notes
    assert [each.partition(":")[0] for each in score.remarks] == [remark] * bool(remark)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Sibelius 18.4.0", "Finale"), ("Direct export, not from Dolet", "Dolet 6"), ("<clef-octave-change>-1<", "<clef-octave-change>0<")],
)  # fmt: skip
def test_other_octave_transpositions_stand(old, new):
    score = read((CASES / "sibelius_tenor.musicxml").read_text().replace(old, new))
    assert (pitches(score).split("; ")[1], score.remarks) == ("D3 F3 E3 D3", ())


@pytest.mark.parametrize("kind", NOTES)
def test_notes(kind):
    part, expected = NOTES[kind]
    assert shown(read(partwise(part))) == expected


def test_an_upbeat_beside_a_whole_rest():
    score = read(partwise(note("G4", 1) + "|" + note("C5"), note("r") + "|" + note("C4")))
    assert (shown(score), score.first_bar) == ("G4@0+1 C5@1+4; C4@1+4", 0)


@pytest.mark.parametrize("left_out", [False, True])
def test_a_rest_of_several_bars(left_out):
    opening = note("C4") + "|" + attributes("<measure-style><multiple-rest>3</multiple-rest></measure-style>")
    text = partwise(opening + (note("r", 12) + "|" if left_out else (note("r") + "|") * 3) + note("D4"))
    score = read(text.replace('number="3"', 'number="5"') if left_out else text)
    assert (shown(score), score.bars) == ("C4@0+4 D4@16+4", 5)


def test_timewise_files_and_the_order_of_parts():
    bars = [{"B": note("C3"), "A": note("E4")}, {"B": note("D3")}, {"A": note("G4"), "B": note("E3")}]
    body = "".join(
        "<measure>"
        + "".join(f"<part id='{name}'>{music}</part>" for name, music in bar.items())
        + "</measure>"
        for bar in bars
    )
    score = read(
        f"<score-timewise><part-list><score-part id='A'/><score-part id='B'/></part-list>{body}</score-timewise>"
    )
    assert shown(score) == "E4@0+4 G4@8+4; C3@0+4 D3@4+4 E3@8+4"


@pytest.mark.parametrize(
    ("time", "metre"),
    [("<beats>3+2</beats><beat-type>8</beat-type>", Metre(5, 8)),
     ("<beats>3</beats><beat-type>8</beat-type><beats>2</beats><beat-type>4</beat-type>", Metre(7, 8))],
)  # fmt: skip
def test_composite_metres(time, metre):
    assert read(partwise(attributes(f"<time>{time}</time>") + note("C4", 1))).metre == metre


def test_keys_are_the_sounding_ones():
    def keys(*parts):
        score = read(partwise(*parts))
        return score.sharps, score.key_hint, score.key_hint_changes

    clarinet = attributes(signature(0, "minor"), transpose(-2)) + note("A4")
    assert keys(clarinet) == (-2, "G minor", ())
    assert keys(clarinet + "|" + attributes(signature(0, "major")) + note("C5"))[2] == ((4, "Bb major"),)
    horn = attributes(signature(0, "major"), transpose(-9)) + note("C5")
    assert keys(horn, attributes(signature(-4, "minor")) + note("F3")) == (-4, "F minor", ())
    assert keys(attributes(signature(3)) + note("A4")) == (3, None, ())


def test_named_keys_agree_with_music21():
    for sharps in range(-7, 8):
        for mode in "major", "minor", "dorian", "phrygian", "lydian", "mixolydian", "locrian":
            final = key.KeySignature(sharps).asKey(mode).tonic.name.replace("-", "b")
            assert (
                read(partwise(attributes(signature(sharps, mode)) + note("C4"))).key_hint == f"{final} {mode}"
            )


def test_a_slur_whose_end_is_written_first():
    upper = note("r", 2, place(1)) + note("E5", 2, place(1) + slur("stop"))
    lower = note("C4", 2, place(2) + slur("start")) + note("D4", 2, place(2))
    assert [each[1:] for each in read(partwise(upper + move(-4) + lower)).slurs] == [(0, 2)]


def test_jumps_that_only_sound_gives():
    last = note("D4") + direction("<words>von vorn</words>", "<sound dacapo='yes'/>")
    assert read(partwise(note("C4") + "<sound fine='yes'/>|" + last)).route == ((0, 8), (0, 4))


@pytest.mark.parametrize(
    ("music", "kinds"),
    [
        (note("C4", 4, "<lyric><text>la</text></lyric>") + direction("<dynamics><p/></dynamics>"), "dynamics and lyrics"),
        ("<harmony/><figured-bass/>" + note("C4", 4, "<notations><ornaments><turn/></ornaments></notations>"), "chord symbols and ornaments"),
        (note("C4", 2) + "<note><unpitched/><duration>2</duration></note>", "unpitched notes"),
        (direction("<words>dolce</words>") + note("C4"), "written directions"),
        (attributes(transpose(0, "<double/>")) + note("C4"), "octave doublings"),
        (note("C4", 2) + note("r", 2, "<notations><fermata/></notations>"), "fermatas over rests or bar lines"),
    ],
)  # fmt: skip
def test_what_is_passed_over_makes_one_remark(music, kinds):
    assert read(partwise(music)).remarks == (f"its {kinds} were passed over",)


def test_discants_own_marks_draw_no_remark():
    figured = to_musicxml(discant.read_score(FIRST), Appearance(intervals=True)).decode()
    task = discant.read_score("key: D dorian\nupper range=C4:C5 species=2: ? ? ?\ncantus: D4 E4 D4")
    assignment = to_musicxml(task, Appearance()).decode()
    assert "<lyric" in figured and "<words" in assignment
    for text in figured, assignment:
        for score in read(text), *discant.read_scores(converter.parse(text, format="musicxml"), whole=True):
            assert score.remarks == ()
    back = read(assignment)
    assert (back.key, back.voices[0].range, back.voices[0].species) == ("D dorian", task.voices[0].range, 2)


def test_a_stream_is_read_at_sounding_pitch_and_says_what_it_passes_over():
    part = converter.parse("tinynotation: 4/4 c'1 d'1_la")
    part.insert(0, instrument.Clarinet())
    part.measure(1).insert(0, key.Key("C"))
    part.measure(1).insert(0, dynamics.Dynamic("p"))
    part.insert(0, spanner.Ottava(part.recurse().notes[1]))
    part.atSoundingPitch = False
    (score,) = discant.read_scores(part, whole=True)
    assert (pitches(score), score.key_hint) == ("Bb4 C6", "Bb major")
    assert score.remarks == ("its dynamics and lyrics were passed over",)


@pytest.mark.parametrize(
    ("music", "cause"),
    [
        (note("H4"), "<step> is 'H'"),
        (note("C4", "four"), "<duration> is 'four'"),
        (note("C4", -4), "below zero"),
        (note("C4", None), "<duration> is missing"),
        (note("C#4").replace("<alter>1", "<alter>0.5"), "microtone on C4"),
        (note("C4", 4, place(1, 99)), "<staff> is 99"),
        (attributes("<divisions>0</divisions>"), "<divisions> is 0"),
        ("<note><duration>4</duration></note>", "neither a <pitch> nor a <rest>"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(music, cause):
    with pytest.raises(discant.InputError, match=f"x: part 2, bar 2: .*{cause}"):
        read(partwise(note("C5"), note("C4") + "|" + music))
