"""The chunks and events of a Standard MIDI File 1.0.

mido refuses unknown chunks, loses the time before a meta event that it does not know, and cannot stop
early in a file with too many notes.
"""

import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.keys import Key

_NOTE_OFF, _NOTE_ON, _CONTROL, _PROGRAM, _PRESSURE, _BEND = 0x80, 0x90, 0xB0, 0xC0, 0xD0, 0xE0
_SYSTEM, _ESCAPE, _META = 0xF0, 0xF7, 0xFF
_NAME, _LYRIC, _MARKER, _END, _TEMPO, _METRE, _SIGNATURE, _SEQUENCER = 3, 5, 6, 0x2F, 0x51, 0x58, 0x59, 0x7F
_PEDAL = 64
_USUAL_TEMPO = 500_000
"""Microseconds to a quarter."""
_BREAKS_OFF = "the MIDI file breaks off"


class _Event(NamedTuple):
    tick: int
    status: int
    data: bytes
    """Of a meta event, its type and then its content."""


@dataclass
class Track:
    """Times are in quarters."""

    tick: Fraction
    """The finest difference in time that the file can hold."""
    end: Fraction
    name: str = ""
    keys: list[tuple[Fraction, int, int, bool]] = field(default_factory=list)
    """A time, a channel, a key number, and whether the key goes down."""
    metres: dict[Fraction, tuple[int, int]] = field(default_factory=dict)
    signatures: dict[Fraction, Key] = field(default_factory=dict)
    markers: set[Fraction] = field(default_factory=set)
    programs: dict[int, int] = field(default_factory=dict)
    """By channel, from 1."""
    records: list[tuple[Fraction, bytes]] = field(default_factory=list)
    """The sequencer-specific events."""
    omitted: set[str] = field(default_factory=set)


def read_sequences(data: bytes) -> list[list[Track]]:
    """The tracks that sound together: all of them, or in a file of type 2, each alone."""
    if data.startswith(b"RIFF") and data[8:16] == b"RMIDdata":
        data = data[20:]
    if not data.startswith(b"MThd"):
        raise InputError("not a MIDI file, which starts with MThd")
    chunks = _chunks(data)
    if len(header := next(chunks)[1]) < 6:
        raise InputError(_BREAKS_OFF)
    kind, count, division = struct.unpack_from(">HHh", header)
    if kind > 2:
        raise InputError(f"it is of MIDI type {kind}, and only 0, 1 and 2 are known")
    if not (division if division >= 0 else division & 0xFF):
        raise InputError("its header gives no unit of time")
    bodies = (body for name, body in chunks if name == b"MTrk")
    tracks, notes = list[list[_Event]](), 0
    for number in range(1, count + 1):
        tracks.append([])
        try:
            for event in _events(next(bodies)):
                tracks[-1].append(event)
                if event.status & 0xF0 == _NOTE_ON and event.data[1]:
                    refuse_oversize(notes=(notes := notes + 1))
        except IndexError:
            raise InputError(f"track {number} breaks off in the middle of an event") from None
    groups = [[track] for track in tracks] if kind == 2 else [tracks]
    clocks = [_clock(division, group) for group in groups]
    return [[_track(events, clock) for events in group] for group, clock in zip(groups, clocks, strict=True)]


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Asking for one more than there are is an error."""
    position = 0
    while position + 8 <= len(data):
        name, size = struct.unpack_from(">4sL", data, position)
        position += 8 + size
        if position > len(data):
            break
        yield name, data[position - size : position]
    raise InputError(_BREAKS_OFF)


def _quantity(data: bytes, position: int) -> tuple[int, int]:
    """A number of seven bits to a byte, and the position after it."""
    value = 0
    for index in range(position, position + 4):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise InputError("a track is damaged: a time or a length takes more than four bytes")


def _events(data: bytes) -> Iterator[_Event]:
    """An event without a status byte has that of the latest channel event."""
    position = tick = running = 0
    while position < len(data):
        delay, position = _quantity(data, position)
        tick, status, opening = tick + delay, running, b""
        if data[position] >= 0x80:
            status, position = data[position], position + 1
        if status == _META:
            opening, position = bytes([data[position]]), position + 1
        if status in (_META, _SYSTEM, _ESCAPE):
            size, position = _quantity(data, position)
        elif _NOTE_OFF <= status < _SYSTEM:
            running, size = status, 1 if status & 0xF0 in (_PROGRAM, _PRESSURE) else 2
        else:
            raise InputError(
                f"a track is damaged: no event starts with the byte {data[position - bool(status)]}"
            )
        position += size
        if position > len(data):
            raise IndexError
        yield _Event(tick, status, opening + data[position - size : position])
        if opening == bytes([_END]):
            return


def _clock(division: int, tracks: list[list[_Event]]) -> Callable[[int], Fraction]:
    """From ticks to quarters. Where they count frames of film, the tempo decides."""
    if division > 0:
        return lambda tick: Fraction(tick, division)
    frames = Fraction(30_000, 1001) if division >> 8 == -29 else Fraction(-(division >> 8))
    microseconds = 10**6 / frames / (division & 0xFF)
    tempos = {0: _USUAL_TEMPO} | {
        tick: int.from_bytes(data[1:4]) or _USUAL_TEMPO
        for track in tracks
        for tick, status, data in track
        if status == _META and data[0] == _TEMPO
    }
    ticks, starts = sorted(tempos), [0.0]
    for start, end in pairwise(ticks):
        starts.append(starts[-1] + (end - start) * microseconds / tempos[start])

    def quarters(tick: int) -> Fraction:
        index = bisect_right(ticks, tick) - 1
        time = starts[index] + (tick - ticks[index]) * microseconds / tempos[ticks[index]]
        return Fraction(round(time * 960), 960)

    return quarters


def _track(events: list[_Event], clock: Callable[[int], Fraction]) -> Track:
    track = Track(clock(1), clock(events[-1].tick if events else 0))
    velocities = set()
    for tick, status, data in events:
        kind, channel = status & 0xF0, status & 0x0F
        if status == _META:
            _take_meta(data[0], data[1:], clock(tick), track)
        elif kind in (_NOTE_ON, _NOTE_OFF):
            is_down = kind == _NOTE_ON and data[1] > 0
            track.keys.append((clock(tick), channel, data[0], is_down))
            velocities |= {data[1]} if is_down else set()
        elif kind == _PROGRAM:
            track.programs.setdefault(channel, (data[0] & 0x7F) + 1)
            track.omitted |= {"instruments"} if data[0] else set()
        elif kind == _BEND and data != b"\x00\x40":
            track.omitted.add("pitch bends")
        elif kind == _CONTROL and data[0] == _PEDAL and data[1] >= 64:
            track.omitted.add("pedal marks")
    if len(velocities) > 1:
        track.omitted.add("dynamics")
    return track


def _take_meta(kind: int, content: bytes, time: Fraction, track: Track) -> None:
    if kind == _NAME:
        track.name = track.name or content.decode("latin-1").strip("\0 ")
    elif kind == _METRE and len(content) >= 2:
        track.metres[time] = content[0], 2 ** min(content[1], 16)
    elif kind == _SIGNATURE and len(content) >= 2:
        sharps, is_minor = struct.unpack_from("bB", content)
        if abs(sharps) <= 7 and is_minor <= 1:
            track.signatures[time] = Key.of_signature(sharps, "minor" if is_minor else "major")
        else:
            track.omitted.add("faulty key signatures")
    elif kind == _MARKER:
        track.markers.add(time)
    elif kind == _SEQUENCER:
        track.records.append((time, content))
    elif kind in (_LYRIC, _TEMPO):
        track.omitted.add("lyrics" if kind == _LYRIC else "tempo marks")
