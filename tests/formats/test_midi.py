"""MIDI files of other programs, our own, and our own after a sequencer has edited them."""

import io
import random
import struct
from dataclasses import replace
from fractions import Fraction

import mido
import pytest

import discant
from discant import InputError, Note, Pitch, Score, Voice
from discant.formats.midi.events import read_sequences
from discant.formats.midi.reader import read_midi
from discant.formats.midi.writer import to_midi
from discant.formats.text.reader import parse_score
from discant.music.score import CLEFS, Metre
from reading import CASES, case, pitches, read, read_all, rhythm, survives_damage
from thoroughness import sampled

OWN = replace(
    parse_score("key: D minor\nАльт range=C4:D5: Ab4/8 r/8 G#4/4 r/4 F4/4 | C#5/2 D5/2; cantus: D4 | D4"),  # noqa: RUF001
    sharps=-1,
)
ONE_NOTE = b"\0\x90\x3c\x40\x83\x60\x3c\0"


def smf(*tracks, kind=1, division=480):
    chunks = (b"MTrk" + struct.pack(">L", len(track)) + track for track in tracks)
    return b"MThd" + struct.pack(">LHHh", 6, kind, len(tracks), division) + b"".join(chunks)


def saved(tracks, ticks=480):
    """From lists of (tick, message)."""
    file, data = mido.MidiFile(ticks_per_beat=ticks), io.BytesIO()
    for events in tracks:
        track, now = file.add_track(), 0
        for tick, message in sorted(events, key=lambda event: event[0]):
            track.append(message.copy(time=tick - now))
            now = tick
    file.save(file=data)
    return data.getvalue()


def played(notes, *others):
    """From (key, first tick, last tick). At one tick, keys go down before others come up."""
    downs = [(start, mido.Message("note_on", note=key)) for key, start, _ in notes]
    ups = [(end, mido.Message("note_off", note=key)) for key, _, end in notes]
    return read(saved([[*others, *downs, *ups]]), ".mid")


def edited(score, change, ticks=1680):
    """`change` takes and gives a tick and a message, and leaves our records where they are."""
    tracks = []
    for track in mido.MidiFile(file=io.BytesIO(to_midi(score))).tracks:
        tracks.append([])
        now = 0
        for message in track:
            now += message.time
            tracks[-1] += change(round(now * ticks / 1680), message)
    return read(saved(tracks, ticks), ".mid")


def is_note(message, key=None):
    return message.type in ("note_on", "note_off") and key in (None, message.note)


def test_the_cases():
    assert (pitches(case("legato.mid")), rhythm(case("legato.mid"))) == ("C4 C4 G4 G4 A4 A4 G4", "0:1 1:1 2:1 3:1 4:1 5:1 6:1")  # fmt: skip
    assert rhythm(case("rests.mid")) == "0:1/2 1:1/2 2:1 4:3 8:4"
    assert pitches(case("zero_length.mid")) == "A4 A4 C#5 D5; D4 F4 E4 D4"
    assert "1 note without length was left out" in case("zero_length.mid").remarks
    assert discant.check(CASES / "zero_length.mid").errors == []
    data = (CASES / "unknown_chunk.mid").read_bytes()
    assert case("unknown_chunk.mid") == read(data.replace(b"XFIH\0\0\0\4abcd", b""), ".mid")


@pytest.mark.parametrize(("step", "overlap"), [(480, 0), (480, 1), (480, 120), (120, 30), (1920, 200)])
def test_legato_is_one_line(step, overlap):
    keys = [60, 60, 62, 62, 62, 64, 65, 65]
    score = played([(key, n * step, (n + 1) * step + overlap * (n < 7)) for n, key in enumerate(keys)])
    length = Fraction(step, 480)
    assert [(n.pitch.midi, n.onset, n.duration) for n in score.voices[0].notes] == [
        (key, n * length, length) for n, key in enumerate(keys)
    ]


@pytest.mark.parametrize("early", [0, 1, 13])
def test_rests_among_other_notes_stay(early):
    spans = [(0, 240), (480, 720), (960, 1440), (1440, 1920), (1920, 2160), (2400, 2640), (2880, 3840)]
    score = played([(60 + n, start, end - early) for n, (start, end) in enumerate(spans)])
    assert rhythm(score) == "0:1/2 1:1/2 2:1 3:1 4:1/2 5:1/2 6:2"


@pytest.mark.parametrize(
    "data",
    [
        smf(b"\x81\x70\xff\x08\x01a\x81\x70\xff\x60\0" + ONE_NOTE),
        smf(b"\x83\x60\xf0\x02\x7e\xf7\0\xf7\x01\xf8" + ONE_NOTE + b"\0\xff\x2f\0\0\0") + b"\x1a\x1a",
        b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + smf(b"\x83\x60\xc0\0" + ONE_NOTE),
        smf(b"\0\xff\x51\x03\x07\x53\x00\x83\x60\xd0\0" + ONE_NOTE, division=-25 * 256 + 40),
        smf(b"\x83\x60\xff\x59\x02\x20\x05" + ONE_NOTE),
    ],
    ids=["unknown meta events", "system events and padding", "RIFF", "frames", "a faulty signature"],
)
def test_rarer_forms(data):
    assert rhythm(read(data, ".mid")) == "1:1"


def test_the_tracks_of_type_2_are_pieces():
    assert len(read_all(smf(ONE_NOTE, ONE_NOTE, kind=2), ".mid")) == 2


def test_a_short_first_metre_is_an_upbeat():
    metres = [(tick, mido.MetaMessage("time_signature", numerator=n)) for tick, n in ((0, 1), (480, 3))]
    score = played([(60, 0, 480), (62, 480, 1920), (64, 1920, 3360)], *metres)
    assert (score.metre, score.metre_changes, score.barlines) == ((3, 4), (), (0, 1, 4, 7))


def test_a_key_is_named_only_by_a_signature():
    notes = [(60, 0, 480)]
    assert played(notes, (0, mido.MetaMessage("key_signature", key="Ebm"))).key_hint == "Eb minor"
    for data in smf(ONE_NOTE), to_midi(parse_score("C4")):
        assert [(sheet.signatures, sheet.named_keys) for sheet in read_midi(data)] == [({}, {})]
    assert [m.key for m in mido.MidiFile(file=io.BytesIO(to_midi(OWN))) if m.type == "key_signature"] == [
        "Dm"
    ]
    assert read(to_midi(replace(OWN, key="D dorian", sharps=0)), ".mid").key_hint is None


def test_what_is_passed_over_is_named():
    others = mido.MetaMessage("lyrics", text="la"), mido.Message("pitchwheel", pitch=99)
    score = played([(60, 0, 480)], *((0, message) for message in others))
    assert "its lyrics and pitch bends were passed over" in score.remarks and not score.spelled


def random_score(chance):
    metre = chance.choice([Metre(4, 4), Metre(3, 4), Metre(6, 8), Metre(3, 2), Metre(3, 3)])
    lengths = [Fraction(n) for n in ("4", "2", "1", "1", "1/2", "3/4", "1/3", "2/5", "1/11", "1/64")]

    def pitch():
        return Pitch(chance.randrange(7), chance.choice((0, 0, 0, 1, -1, 2, -2)), chance.randint(3, 4))

    def voice():
        notes, graces, time, thickness = [], [], Fraction(0), chance.choice((1, 1, 3))
        for _ in range(chance.randint(1, 8)):
            time += chance.choice((0, 0, *lengths[:5]))
            length = chance.choice(lengths)
            graces += [Note(pitch(), time, Fraction(0))] * (chance.random() < 0.15)
            notes += [Note(pitch(), time, length / chance.randint(1, 2)) for _ in range(chance.randint(1, thickness))]  # fmt: skip
            time += length
        return Voice(
            tuple(sorted(notes, key=lambda note: (note.onset, note.duration, note.pitch.height))),
            name=chance.choice(["", "alto", "alto", "Ténor 2", "女高音", "a: 50% b=c"]),
            clef=chance.choice((None, *CLEFS)),
            range=chance.choice((None, (Pitch.parse("Bb2"), Pitch.parse("F#5")))),
            species=chance.choice((None, 1, 5)),
            graces=tuple(graces),
            program=chance.choice((None, 1, 74)),
        )

    voices = [voice() for _ in range(chance.choice((1, 2, 4, 17)))]
    onset = chance.choice(voices[0].notes).onset
    length = max(note.end for voice in voices for note in voice.notes)
    voices.insert(chance.randint(0, 1), Voice((), name="empty")) if chance.random() < 0.2 else None
    score = Score(
        tuple(voices),
        length + chance.choice((0, 0, 1, 6)),
        metre,
        title=chance.choice(("", "Песня 5%")),
        key=chance.choice((None, "D dorian", "F# minor")),
        scale=chance.choice((None, "C D Eb")),
        without_cantus=chance.random() < 0.3,
        sharps=chance.choice((0, 3, -6)),
        key_hint=chance.choice((None, "G mixolydian", "Eb minor")),
        bar_starts=(Fraction(0), Fraction(1, 2)) if length > 1 and chance.random() < 0.4 else (),
        fermatas=(onset,) * chance.randint(0, 1),
        notated=True,
    )
    for line in score.barlines[2:-1][:1] * chance.randint(0, 1):
        score = replace(score, metre_changes=((line, Metre(5, 4)),), signature_changes=((line, 1),), double_bars=(line,))  # fmt: skip
    return score


@pytest.mark.parametrize("ticks", [1680, 960])
def test_our_own_files_read_back_exactly(ticks):
    for seed in sampled(range(1500), 30):
        score = random_score(random.Random(seed))
        again = edited(score, lambda tick, message: [(tick, message)], ticks)
        assert again == score, seed
        assert not [remark for remark in again.remarks if "grace" not in remark], seed


def test_we_find_the_events_that_mido_finds():
    for data in (to_midi(random_score(random.Random(seed))) for seed in range(5)):
        (tracks,) = read_sequences(data)
        for ours, theirs in zip(tracks, mido.MidiFile(file=io.BytesIO(data)).tracks, strict=True):
            assert [key[1:] for key in ours.keys] == [(m.channel, m.note, m.type == "note_on") for m in theirs if is_note(m)]  # fmt: skip
            assert ours.end * 1680 == sum(message.time for message in theirs)


def test_a_changed_note_is_spelled_anew_and_the_others_are_not():
    score = edited(OWN, lambda tick, m: [(tick, m.copy(note=70) if is_note(m, 65) else m)])
    assert (pitches(score), rhythm(score)) == ("Ab4 G#4 Bb4 C#5 D5; D4 D4", rhythm(OWN))
    assert (score.spelled, score.key, score.voices[0].name) == (False, "D minor", OWN.voices[0].name)


def test_moved_lengthened_and_added_notes():
    def change(tick, message):
        if is_note(message, 65):
            return [(tick - 1680, message.copy(note=64)), (tick, message.copy(note=69))]
        return [(tick + 1680 * 4 * (is_note(message, 74) and message.type == "note_off"), message)]

    score = edited(OWN, change)
    assert pitches(score) == "Ab4 G#4 E4 A4 C#5 D5; D4 D4"
    assert rhythm(score) == "0:1/2 1:1 2:1 3:1 4:2 6:6; 0:4 4:4"


def test_a_transposed_file_loses_its_saved_key_and_ranges():
    def transposed(semitones):
        return edited(OWN, lambda tick, m: [(tick, m.copy(note=m.note + semitones) if is_note(m) else m)])

    higher, octave = transposed(2), transposed(12)
    assert [n.pitch.midi for n in higher.voices[0].notes] == [n.pitch.midi + 2 for n in OWN.voices[0].notes]
    assert (higher.key, higher.sharps, higher.voices[0].range, higher.spelled) == (None, 0, None, False)
    assert any("saved key was passed over" in remark for remark in higher.remarks)
    assert (pitches(octave), octave.key, octave.voices[0].range) == ("Ab5 G#5 F5 C#6 D6; D5 D5", "D minor", None)  # fmt: skip


def test_changed_signs_and_names_overrule_the_records():
    changes = {"time_signature": {"numerator": 2}, "key_signature": {"key": "F"}, "track_name": {"name": "Oboe"}}  # fmt: skip
    score = edited(OWN, lambda tick, m: [(tick, m.copy(**changes.get(m.type, {})))])
    assert (score.metre, score.key, score.key_hint, score.voices[0].name) == ((2, 4), None, "F major", "Oboe")


def test_tracks_merged_into_one_keep_their_labels():
    file, data = mido.MidiFile(file=io.BytesIO(to_midi(OWN))), io.BytesIO()
    mido.MidiFile(type=0, ticks_per_beat=1680, tracks=[mido.merge_tracks(file.tracks)]).save(file=data)
    assert read(data.getvalue(), ".mid") == replace(OWN, notated=True)


@pytest.mark.parametrize(("old", "new", "cause"), [(b"Discant 1", b"Discant 2", "another version"), (b"G#4", b"G#x", "damaged")])  # fmt: skip
def test_records_that_cannot_be_read_are_passed_over(old, new, cause):
    score = read(to_midi(OWN).replace(old, new), ".mid")
    assert (rhythm(score), score.spelled) == (rhythm(OWN), False) and cause in score.remarks[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (smf(ONE_NOTE * 50_001 + b"\xff"), "50,000 notes"),
        (smf(*[ONE_NOTE] * 33), "32 voices"),
        (smf(b"\xff\xff\xff\x7f\xc0\0" + ONE_NOTE), "50,000 bars"),
        (smf(ONE_NOTE[:-1]), "track 1 breaks off"),
        (smf(ONE_NOTE, ONE_NOTE)[:-10], "breaks off"),
        (smf(ONE_NOTE, division=0), "no unit of time"),
    ],
    ids=range(6),
)
def test_mistakes_are_named(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data, ".mid")


def test_damage():
    assert survives_damage(".mid", to_midi(OWN), to_midi(random_score(random.Random(1))), smf(ONE_NOTE, kind=2, division=-6360))  # fmt: skip
