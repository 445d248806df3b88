"""Scores to and from music21 streams. Importing this module imports music21, which is slow."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from statistics import mean

from music21 import bar, chord, clef, instrument, key, metadata, meter, note, pitch, stream, tempo

from discant.errors import InputError
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import COMMON_TIME, MOST_NOTES, Metre, Note, Score, Voice

_CLEFS: dict[str, type[clef.Clef]] = {
    "treble": clef.TrebleClef,
    "treble8": clef.Treble8vbClef,
    "soprano": clef.SopranoClef,
    "mezzo": clef.MezzoSopranoClef,
    "alto": clef.AltoClef,
    "tenor": clef.TenorClef,
    "baritone": clef.CBaritoneClef,
    "bass": clef.BassClef,
}


def from_stream(music: stream.Stream[note.GeneralNote], name: str = "the stream") -> Score:
    """One voice for each part, at sounding pitch. A pickup bar is filled up with a rest."""
    parts = [part.toSoundingPitch() if part.atSoundingPitch is False else part for part in music[stream.Part]]
    lines = [part for part in parts or [music] if part.recurse().notes]
    if not lines:
        raise InputError(f"{name}: no notes found")
    opening = lines[0][stream.Measure].first()
    shift = Fraction(opening.paddingLeft) if opening is not None else Fraction(0)
    voices = tuple(
        Voice(_notes(line, shift, name), name=getattr(line, "partName", "") or "") for line in lines
    )
    if sum(len(voice.notes) for voice in voices) > MOST_NOTES:
        raise InputError(f"{name}: more than {MOST_NOTES:,} notes")
    metres = {
        Fraction(sign.offset) + shift: Metre(sign.numerator, sign.denominator)
        for sign in lines[0].flatten().getElementsByClass(meter.TimeSignature)
    }
    changes = [next(same) for _, same in groupby(sorted(metres.items()), lambda change: change[1])]
    return Score(
        voices,
        length=max(each.end for voice in voices for each in voice.notes),
        metre=changes[0][1] if changes else COMMON_TIME,
        metre_changes=tuple(changes[1:]),
        title=(music.metadata and music.metadata.title) or "",
    )


def _notes(line: stream.Stream[note.GeneralNote], shift: Fraction, name: str) -> tuple[Note, ...]:
    notes: list[Note] = []
    tied: dict[tuple[Pitch, Fraction], int] = {}
    for event in line.flatten().notes:
        onset, duration = Fraction(event.offset) + shift, Fraction(event.quarterLength)
        for member in event.notes if isinstance(event, chord.Chord) else [event]:
            if not duration or not isinstance(member, note.Note):
                continue
            spelled = _from_pitch(member.pitch, name)
            index = tied.pop((spelled, onset), len(notes))
            if index == len(notes):
                notes.append(Note(spelled, onset, duration))
            else:
                notes[index] = replace(notes[index], duration=notes[index].duration + duration)
            if member.tie is not None and member.tie.type in ("start", "continue"):
                tied[spelled, onset + duration] = index
    return tuple(notes)


def _from_pitch(sound: pitch.Pitch, name: str) -> Pitch:
    if sound.alter not in range(-2, 3) or not 12 <= sound.ps <= 127:
        raise InputError(f"{name}: cannot use the pitch {sound.nameWithOctave}")
    return Pitch(LETTERS.index(sound.step), int(sound.alter), sound.implicitOctave)


def to_stream(score: Score) -> stream.Score:
    """The score with bars, ties, clefs and a key signature, ready to engrave."""
    music = stream.Score()
    music.metadata = metadata.Metadata(title=score.title or "Counterpoint", composer="")
    for number, voice in enumerate(score.voices, 1):
        part = stream.Part(id=f"voice{number}")
        part.partName = voice.name or f"Voice {number}"
        part.insert(0, instrument.Vocalist())
        part.insert(0, _CLEFS[voice.clef or _fitting_clef(voice)]())
        part.insert(0, key.KeySignature(score.sharps or 0))
        for time, metre in [(Fraction(0), score.metre), *score.metre_changes]:
            part.insert(time, meter.TimeSignature(str(metre)))
        if number == 1:
            part.insert(0, tempo.MetronomeMark(number=80, referent=2.0))
        for (onset, duration), group in groupby(voice.notes, lambda each: (each.onset, each.duration)):
            pitches = [_to_pitch(each.pitch) for each in group if each.pitch]
            if pitches:
                event = note.Note(pitches[0]) if len(pitches) == 1 else chord.Chord(pitches)
                event.quarterLength = duration
                part.insert(onset, event)
        part.makeRests(refStreamOrTimeRange=[0.0, float(score.barlines[-1])], fillGaps=True, inPlace=True)
        part.makeNotation(inPlace=True)
        part.getElementsByClass(stream.Measure)[-1].rightBarline = bar.Barline("final")
        music.insert(0, part)
    return music


def _to_pitch(spelled: Pitch) -> pitch.Pitch:
    signs = "#" * spelled.alteration or "-" * -spelled.alteration
    return pitch.Pitch(f"{LETTERS[spelled.letter]}{signs}{spelled.octave}")


def _fitting_clef(voice: Voice) -> str:
    heights = [each.pitch.midi for each in voice.notes if each.pitch] or [p.midi for p in voice.range or ()]
    return "bass" if heights and mean(heights) < 60 else "treble"
