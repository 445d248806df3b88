"""The JSON forms of notes and settings."""

from collections.abc import Mapping
from fractions import Fraction

from discant.music.chords import Chord
from discant.music.marks import each_with_key
from discant.music.rule import Chosen
from discant.music.score import Note, PlacedNote, Score
from discant.music.setting import Setting

Json = dict[str, object]


def voices_json(score: Score) -> list[list[Json]]:
    return [
        [
            note_json(note)
            for note in sorted((*voice.graces, *voice.notes), key=lambda n: n.onset)
            if note.pitch
        ]
        for voice in score.voices
    ]


def marks_json(score: Score) -> Json:
    """Its figures and its numerals, if it has any."""
    if not (score.figures or score.numerals):
        return {}
    from discant.formats.figures import figures_text

    figures = [{"onset": float(mark.onset), "figures": figures_text(mark)} for mark in score.figures]
    numerals = [
        {"onset": float(mark.onset), "key": mark.key and str(mark.key), "numeral": mark.text}
        for mark in each_with_key(score.numerals)
    ]
    return {name: marks for name, marks in (("figures", figures), ("numerals", numerals)) if marks}


def note_json(note: Note) -> Json:
    assert note.pitch
    form: Json = {"pitch": str(note.pitch), "midi": note.pitch.midi}
    form |= {"onset": float(note.onset), "duration": float(note.duration)}
    return form if note.duration else form | {"grace": True}


def setting_json(setting: Setting) -> Json:
    return {"key": setting.key, "species": setting.species, "cantus_voice": setting.cantus_voice}


def placed_json(note: PlacedNote) -> Json:
    return {"voice": note.voice, "bar": note.bar, "onset": float(note.onset), "pitch": str(note.pitch)}


def chord_json(chord: Chord) -> Json:
    onset, duration, key, numeral, root = chord
    return {
        "onset": float(onset),
        "duration": float(duration),
        "key": str(key),
        "numeral": numeral,
        "root": root.name,
    }


def choices_json(choices: Mapping[str, Chosen]) -> Json:
    def plain(value: Chosen) -> object:
        if isinstance(value, list):
            return list(map(plain, value))
        return float(value) if isinstance(value, Fraction) else value

    return {key: plain(value) for key, value in choices.items()}
