"""Standard MIDI files, through mido. Times are snapped to a grid, and pitches are spelled."""

import io
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from dataclasses import replace
from fractions import Fraction
from statistics import median
from typing import NamedTuple

import mido

from discant.errors import InputError
from discant.music.pitch import Pitch, parse_name
from discant.music.score import MOST_NOTES, Voice
from discant.readers.sheet import Head, Sheet, Staff, metre_of

_DRUMS = 9
_GRIDS = (1, 2, 4, 3, 6, 8, 12, 24, 48)
"""Divisions of a quarter, plainest first."""
_SHORTEST_HOLD = Fraction(3, 4)
"""Programs and players release a note early.

One that is held for this share of the time to the next lasts until it.
"""


class _Key(NamedTuple):
    onset: Fraction
    end: Fraction
    midi: int


def read_midi(data: bytes) -> list[Sheet]:
    try:
        file = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except EOFError:
        raise InputError("the MIDI file breaks off") from None
    except Exception as error:  # mido lets several kinds of error through
        raise InputError(f"not a MIDI file that can be read: {error}") from None
    if file.type == 2 or file.ticks_per_beat <= 0:
        raise InputError("its times are not counted in beats from one start (MIDI type 2, or SMPTE time)")
    sheet = Sheet(spelled=False)
    staves = [staff for track in file.tracks for staff in _staves(track, file.ticks_per_beat, sheet)]
    keys = [key for _, own in staves for key in own]
    if len(keys) > MOST_NOTES:
        raise InputError(f"more than {MOST_NOTES:,} notes")
    if not keys:
        raise InputError("no pitched notes found")
    grid, exact = _grid({key.onset for key in keys})
    staves = [(name, _snapped(own, grid)) for name, own in staves]
    starts = sorted({Fraction(0), *sheet.signatures, *sheet.double_bars})
    sections: dict[int, list[_Key]] = {}
    for key in (key for _, own in staves for key in own):
        sections.setdefault(bisect_right(starts, key.onset) - 1, []).append(key)
    flattest = {n: _flattest(own, sheet.signatures.get(starts[n], 0)) for n, own in sections.items()}
    for name, own in staves:
        pitches = (_spelled(key.midi, flattest[bisect_right(starts, key.onset) - 1]) for key in own)
        heads = [Head(pitch, key.onset, key.end - key.onset) for pitch, key in zip(pitches, own, strict=True)]
        sheet.staves.append(Staff(heads, Voice((), name=name)))
    if sum(bool(staff.label.name) for staff in sheet.staves) > len({s.label.name for s in sheet.staves}):
        for staff in sheet.staves:
            staff.label = replace(staff.label, name="")
    sheet.double_bars |= {*sheet.metres, *sheet.signatures}  # where another exercise may start
    sheet.remarks.append("MIDI has no spelling, so sharps and flats were chosen to fit the key")
    if not exact:
        sheet.remarks.append(f"its times were rounded to 1/{4 * grid} notes")
    return [sheet]


def _staves(track: mido.MidiTrack, ticks: int, sheet: Sheet) -> list[tuple[str, list[_Key]]]:
    """The keys of each channel of a track."""
    held: dict[tuple[int, int], deque[Fraction]] = {}
    channels: dict[int, list[_Key]] = {}
    now = 0
    for message in track:
        now += message.time
        time = Fraction(now, ticks)
        if message.type == "time_signature":
            sheet.metres[time] = metre_of(message.numerator, message.denominator)
        elif message.type == "key_signature":
            minor = message.key.endswith("m")
            sheet.signatures[time] = parse_name(message.key.removesuffix("m")).fifths - 3 * minor
            sheet.named_keys[time] = f"{message.key.removesuffix('m')} {'minor' if minor else 'major'}"
        elif message.type == "marker":
            sheet.double_bars.add(time)
        elif message.type == "note_on" and message.velocity:
            held.setdefault((message.channel, message.note), deque()).append(time)
        elif message.type in ("note_on", "note_off") and (
            starts := held.get((message.channel, message.note))
        ):
            # Of two notes at one pitch, one that started with the bar is the likelier to fill it.
            start = (
                starts.pop()
                if not starts[0] % 4 and Fraction(1, 4) < time % 4 < Fraction(7, 2)
                else starts.popleft()
            )
            channels.setdefault(message.channel, []).append(_Key(start, time, message.note))
    for (channel, midi), starts in held.items():
        channels.setdefault(channel, []).extend(_Key(start, Fraction(now, ticks), midi) for start in starts)
    if drums := channels.pop(_DRUMS, None):
        sheet.remarks.append(f"the {len(drums)} notes of the drum channel were left out")
    name = track.name.strip("\0 ") if len(channels) == 1 else ""
    return [(name, sorted(keys)) for _, keys in sorted(channels.items()) if keys]


def _grid(onsets: set[Fraction]) -> tuple[int, bool]:
    """The plainest grid that every onset lies on, or else near; and whether they lie on it."""
    errors = {grid: max(abs(time - _on(time, grid)) for time in onsets) for grid in _GRIDS}
    if fitting := [grid for grid in _GRIDS if errors[grid] * grid <= Fraction(1, 30)]:
        return fitting[0], True
    return next((grid for grid in _GRIDS if errors[grid] * grid <= Fraction(1, 5)), _GRIDS[-1]), False


def _on(time: Fraction, grid: int) -> Fraction:
    return Fraction(round(time * grid), grid)


def _snapped(keys: list[_Key], grid: int) -> list[_Key]:
    """Where a whole staff is played detached, its notes get their full lengths."""
    onsets = sorted({_on(key.onset, grid) for key in keys})
    places = ((key, bisect_left(onsets, key.end - (key.end - key.onset) / 9)) for key in keys)
    holds = [
        (key.end - key.onset) / (onsets[n] - key.onset)
        for key, n in places
        if n < len(onsets) and onsets[n] > key.onset
    ]
    hold = median(holds) if len(holds) > 4 else Fraction(1)
    stretch = 1 / hold if Fraction(2, 5) < hold < Fraction(9, 10) else 1
    snapped = []
    for key in keys:
        onset = _on(key.onset, grid)
        length = max((key.end - onset) * stretch, Fraction(1, 2 * grid))
        near = bisect_left(onsets, onset + length)
        ends = [time for time in onsets[max(0, near - 1) : near + 1] if time > onset]
        ends = [time for time in ends if _SHORTEST_HOLD < length / (time - onset) < Fraction(9, 8)]
        ends = ends or [onset + _plain_length(length, grid)]
        snapped.append(_Key(onset, min(ends, key=lambda time: abs(time - onset - length)), key.midi))
    return snapped


def _plain_length(length: Fraction, grid: int) -> Fraction:
    """Before a rest or the end: whole bars, halves or quarters if it was released a little early."""
    for unit in (4, 2, 1):
        whole = unit * max(1, round(length / unit))
        if -Fraction(1, 8) <= whole - length <= min(whole, 8) * Fraction(11, 100):
            return Fraction(whole)
    return max(_on(length, grid), Fraction(1, grid))


def _flattest(keys: list[_Key], signature: int) -> int:
    """Twelve neighbouring fifths spell every key: those around the best scale, with the final's
    leading note.
    """
    classes = Counter(key.midi % 12 for key in keys)

    def misfits(sharps: int) -> int:
        return classes.total() - sum(classes[7 * fifths % 12] for fifths in range(sharps - 1, sharps + 6))

    sharps = min(range(-7, 8), key=lambda n: (misfits(n), abs(n - signature)))
    end = max(key.onset for key in keys)
    final = min(key.midi for key in keys if key.end > end or key.onset == end)
    fifths = _spelled(final, sharps - 3).fifths
    return max(sharps - 3, fifths - 6)


def _spelled(midi: int, flattest: int) -> Pitch:
    fifths = flattest + (7 * midi - flattest) % 12
    letter, alteration = 4 * fifths % 7, (fifths + 1) // 7
    return Pitch(letter, alteration, (midi - alteration) // 12 - 1)
