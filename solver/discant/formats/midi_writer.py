"""Scores as standard MIDI files: a track for each voice."""

import io
from fractions import Fraction

import mido

from discant.music.score import Score

_TICKS = 1680
"""A quarter divides by 16, 3, 5 and 7."""
_CHOIR = 53
_CHANNELS = [channel for channel in range(16) if channel != 9]
_MAJOR_KEYS = "Cb Gb Db Ab Eb Bb F C G D A E B F# C#"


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
    start = Fraction(0)
    conductor = [(start, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(quarters_a_minute(score))))]
    for time, (beats, unit) in ((start, score.metre), *score.metre_changes):
        if unit.bit_count() == 1:
            sign = mido.MetaMessage("time_signature", numerator=beats, denominator=unit)
            conductor.append((time and time + score.pickup, sign))
    for time, sharps in ((start, score.sharps or 0), *score.signature_changes):
        if abs(sharps) <= 7:
            sign = mido.MetaMessage("key_signature", key=_MAJOR_KEYS.split()[sharps + 7])
            conductor.append((time and time + score.pickup, sign))
    conductor += [(time + score.pickup, mido.MetaMessage("marker", text="||")) for time in score.double_bars]
    tracks = [conductor]
    for index, voice in enumerate(score.voices):
        channel = _CHANNELS[index % len(_CHANNELS)]
        events = [
            (
                start,
                mido.MetaMessage(
                    "track_name", name=voice.name.encode("latin-1", "replace").decode("latin-1")
                ),
            ),
            (start, mido.Message("program_change", channel=channel, program=(voice.program or _CHOIR) - 1)),
        ]
        for note in (*voice.graces, *voice.notes):
            if note.pitch:
                onset, end = note.onset + score.pickup, note.end + score.pickup
                onset = onset if note.duration else max(start, end - Fraction(1, 8))
                for time, kind in ((onset, "note_on"), (max(end, onset + Fraction(1, 48)), "note_off")):
                    events.append(
                        (time, mido.Message(kind, channel=channel, note=note.pitch.midi, velocity=80))
                    )
        tracks.append(events)

    file, data = mido.MidiFile(ticks_per_beat=_TICKS), io.BytesIO()
    for events in tracks:
        track, now = file.add_track(), 0
        for time, message in sorted(events, key=lambda event: (event[0], event[1].type == "note_on")):
            track.append(message.copy(time=round(time * _TICKS) - now))
            now = round(time * _TICKS)
    file.save(file=data)
    return data.getvalue()
