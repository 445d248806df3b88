import xml.etree.ElementTree as ET

import pytest
from music21 import converter, midi

import discant

SCORE = discant.read_score("title: <b>&; key: G dorian; r/2 D5/2~ | D5/4 C5/8 Bb4/8 F#4/2 | G4; G3 A3 G3")


def test_musicxml_reads_back_with_its_ties(tmp_path):
    path = tmp_path / "out.musicxml"
    discant.write_score(SCORE, path)
    assert [voice.notes for voice in discant.read_score(path).voices] == [
        voice.notes for voice in SCORE.voices
    ]
    tree = ET.parse(path)
    assert [clef.findtext("sign") for clef in tree.iter("clef")] == ["G", "F"]
    assert tree.findtext("movement-title") == "<b>&"


def test_midi_has_every_note_once(tmp_path):
    discant.write_score(SCORE, tmp_path / "out.MID")
    file = midi.MidiFile()
    file.readstr((tmp_path / "out.MID").read_bytes())
    tracks = [[event.pitch for event in track.events if event.isNoteOn()] for track in file.tracks]
    assert [track for track in tracks if track] == [[74, 72, 70, 66, 67], [55, 57, 55]]


def test_ties_of_a_stream_are_joined():
    stream = converter.parse("tinyNotation: 3/4 c2. d2.~ d4 r2")
    assert [(note.onset, note.duration) for note in discant.read_score(stream).voices[0].notes] == [
        (0, 3),
        (3, 4),
    ]


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(discant.InputError, match="extension must be one of"):
        discant.write_score(SCORE, tmp_path / "out.doc")
    assert list(tmp_path.iterdir()) == []
