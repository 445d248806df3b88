"""Scores as standard MIDI files: a track for each voice, and records of what MIDI itself cannot say."""

import io
from contextlib import suppress
from fractions import Fraction

import mido

from discant.errors import InputError
from discant.formats.midi.records import (
    CHOIR,
    Signs,
    note_record,
    played_span,
    score_records,
    track_name,
    voice_record,
)
from discant.formats.sheets.sheet import in_time
from discant.music.keys import Key
from discant.music.score import Note, Score, Voice

_TICKS = 1680
"""A quarter divides by 16, 3, 5 and 7."""
_CHANNELS = [channel for channel in range(16) if channel != 9]
_START = Fraction(0)
_Timed = tuple[Fraction, mido.Message | mido.MetaMessage]


def quarters_a_minute(score: Score) -> int:
    """Of the scores that name no tempo, one that is written in long notes goes faster."""
    if score.tempo:
        return score.tempo
    if score.underlay:
        return 144
    onsets = {note.onset for voice in score.voices for note in voice.notes}
    long = any(v.notes and sum(n.duration for n in v.notes) >= 2 * len(v.notes) for v in score.voices)
    return 200 if 3 * len(onsets) <= score.length else 152 if long else 100


def to_midi(score: Score) -> bytes:
    held = _fermata_notes(score)
    tracks = [_conductor(score)]
    for index, voice in enumerate(score.voices):
        tracks.append(_voice_events(voice, _CHANNELS[index % len(_CHANNELS)], score.pickup, held))
    file, data = mido.MidiFile(ticks_per_beat=_TICKS), io.BytesIO()
    for events in tracks:
        track, now = file.add_track(), 0
        events.append((score.length + score.pickup, mido.MetaMessage("end_of_track")))
        for time, message in sorted(events, key=lambda e: (in_time(e[0]), e[1].type != "note_off")):
            message.time = round(time * _TICKS) - now
            track.append(message)
            now += message.time
    file.save(file=data)
    return data.getvalue()


def _record(content: bytes) -> mido.MetaMessage:
    return mido.MetaMessage("sequencer_specific", data=content)


def _conductor(score: Score) -> list[_Timed]:
    signs = _signs(score)
    events = [(_START, mido.MetaMessage("track_name", name=track_name(score.title)))] if score.title else []
    events.append((_START, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(quarters_a_minute(score)))))
    for time, (beats, unit) in signs.metres.items():
        events.append((time, mido.MetaMessage("time_signature", numerator=beats, denominator=unit)))
    for time, key in signs.keys.items():
        name = key.tonic.name + ("m" if key.mode == "minor" else "")
        events.append((time, mido.MetaMessage("key_signature", key=name)))
    events += [(time + score.pickup, mido.MetaMessage("marker", text="||")) for time in score.double_bars]
    return events + [(_START, _record(content)) for content in score_records(score, signs)]


def _signs(score: Score) -> Signs:
    """Those that MIDI can hold. A signature is a minor key's if the score names that key."""

    def played(time: Fraction) -> Fraction:
        return Fraction(round((time + score.pickup) * _TICKS), _TICKS) if time else _START

    metres = {_START: score.metre} | dict(score.metre_changes)
    names = {_START: score.key or score.key_hint or ""} | dict(score.key_hint_changes)
    keys, named = {}, None
    sharps = score.sharps
    changes = dict(score.signature_changes)
    for time in sorted({*names, *changes}):
        named = _key_named(names[time]) if time in names else named
        sharps = changes.get(time, sharps)
        if named and sharps in (None, named.sharps):
            keys[played(time)] = named
        elif sharps is not None and abs(sharps) <= 7:
            keys[played(time)] = Key.of_signature(sharps, "major")
    return Signs({played(time): metre for time, metre in metres.items() if metre.unit.bit_count() == 1}, keys)


def _key_named(name: str) -> Key | None:
    """None for a church mode."""
    with suppress(InputError):
        return Key.parse(name)
    return None


def _fermata_notes(score: Score) -> set[Note]:
    """For each fermata the shortest note that starts there, which cannot reach to the next."""
    times = set(score.fermatas)
    notes = [note for voice in score.voices for note in voice.notes if note.pitch and note.onset in times]
    return set({note.onset: note for note in sorted(notes, key=lambda note: -note.duration)}.values())


def _voice_events(voice: Voice, channel: int, silence: Fraction, held: set[Note]) -> list[_Timed]:
    events = [
        (_START, mido.MetaMessage("track_name", name=track_name(voice.name))),
        (_START, _record(voice_record(voice, channel))),
        (_START, mido.Message("program_change", channel=channel, program=(voice.program or CHOIR) - 1)),
    ]
    for note in (*voice.graces, *voice.notes):
        if note.pitch:
            start, end = played_span(note.onset + silence, note.duration)
            events.append(
                (start, _record(note_record(note, note.onset + silence, bool(held) and note in held)))
            )
            for time, kind in ((start, "note_on"), (end, "note_off")):
                events.append((time, mido.Message(kind, channel=channel, note=note.pitch.midi, velocity=80)))
    return events
