"""Standard MIDI files. What Discant's own records do not say, the times and key numbers must suggest."""

from collections import deque
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from operator import eq
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.midi.events import Track, read_sequences
from discant.formats.midi.records import CHOIR, SavedNote, SavedScore, SavedVoice, Signs, saved_in, track_name
from discant.formats.midi.timing import Stroke, grid_of, quantised
from discant.formats.sheets.sheet import Head, Sheet, Staff, metre_of
from discant.formats.sheets.sizes import refuse_oversize
from discant.formats.wording import plural
from discant.music.keys import Key
from discant.music.score import Voice
from discant.music.spelling import spell

_DRUMS = 9
_MOST_UNISONS = 16
_PITCHED_FIELDS = ("key", "scale")
"""The stated fields that are false once the notes have been transposed."""


class _Line(NamedTuple):
    """The notes of one channel of one track."""

    strokes: list[Stroke]
    label: Voice
    is_one_voice: bool = False


def read_midi(data: bytes) -> list[Sheet]:
    sheets, bars = [], 0
    for tracks in read_sequences(data):
        sheets.append(sheet := _sheet(tracks))
        end = max((head.onset + head.duration for head in sheet.heads), default=0)
        bars += end // min([Fraction(4), *(metre.length for metre in sheet.metres.values())])
        refuse_oversize(bars_in_all_its_pieces=bars)
    if not any(sheet.heads for sheet in sheets):
        raise InputError("no pitched notes found")
    return sheets


def _sheet(tracks: list[Track]) -> Sheet:
    sheet = Sheet(title=tracks[0].name if tracks and not tracks[0].keys else "")
    try:
        saved, own = saved_in(tracks)
    except InputError as error:
        saved, own = None, [([], []) for _ in tracks]
        sheet.remarks.append(f"what Discant saved with it was passed over: {error}")
    sheet.passed_over = {name for track in tracks for name in track.omitted}
    lines = [line for track, each in zip(tracks, own, strict=True) for line in _lines(track, *each, sheet)]
    refuse_oversize(voices=len(lines))
    lines = _timed(lines, sheet)
    signs = Signs(
        {time: metre_of(*sign) for track in tracks for time, sign in track.metres.items()},
        {time: key for track in tracks for time, key in track.signatures.items()},
    )
    sheet.double_bars = {time for track in tracks for time in track.markers}
    if saved:
        lines = _restore(saved, signs, lines, sheet)
        sheet.passed_over -= {"instruments"} if saved.has_tempo else {"instruments", "tempo marks"}
    else:
        _take_signs(signs, sheet)
        if sum(bool(line.label.name) for line in lines) > len({line.label.name for line in lines}):
            lines = [line._replace(label=replace(line.label, name="")) for line in lines]
    _add_staves(lines, sheet)
    return sheet


def _lines(track: Track, voices: list[SavedVoice], notes: list[SavedNote], sheet: Sheet) -> list[_Line]:
    channels = _strokes(track, notes)
    if drums := channels.pop(_DRUMS, None):
        sheet.remarks.append(f"the {len(drums)} notes of the drum channel were left out")
    if len(voices) == 1 and len(channels) <= 1:  # a sequencer may have renamed it, or changed its channel
        channel, label, has_chords = voices[0]
        label = label if track.name == track_name(label.name) else replace(label, name=track.name)
        voices = [SavedVoice(next(iter(channels), channel), label, has_chords)]
    elif sorted(voice.channel for voice in voices) != sorted(channels):
        label = Voice((), name=track.name if len(channels) == 1 else "")
        return [_Line(strokes, label) for _, strokes in sorted(channels.items())]
    programs = {channel: program for channel, program in track.programs.items() if program != CHOIR}
    return [
        _Line(channels.get(channel, []), replace(label, program=programs.get(channel)), has_chords)
        for channel, label, has_chords in voices
    ]


def _strokes(track: Track, notes: list[SavedNote]) -> dict[int, list[Stroke]]:
    """By channel, in the order in which they start. A key that is never released sounds to the end."""
    strokes: list[tuple[int, Stroke]] = []
    held: dict[tuple[int, int], deque[int]] = {}
    records = iter(_records_of_strokes(track, notes))
    for time, channel, midi, is_down in track.keys:
        waiting = held.setdefault((channel, midi), deque())
        if is_down:
            waiting.append(len(strokes))
            strokes.append((channel, Stroke(time, track.end, midi, next(records))))
        elif waiting:
            unisons = [strokes[n][1] for n in islice(waiting, _MOST_UNISONS)]
            index = waiting[_released(unisons, time, track.tick)]
            waiting.remove(index)
            strokes[index] = channel, strokes[index][1]._replace(end=time)
    channels: dict[int, list[Stroke]] = {}
    for channel, stroke in strokes:
        if stroke.saved and stroke.saved.ends_at(stroke.end, track.tick):
            onset = stroke.saved.onset
            stroke = stroke._replace(onset=onset, end=onset + stroke.saved.length, is_exact=True)
        channels.setdefault(channel, []).append(stroke)
    return channels


def _records_of_strokes(track: Track, notes: list[SavedNote]) -> list[SavedNote | None]:
    """For each key that goes down, a record of that moment: of its own pitch, or else one that is left."""
    downs = [(time, midi) for time, _, midi, is_down in track.keys if is_down]
    by_pitch: dict[tuple[Fraction, int], deque[SavedNote]] = {}
    for note in notes:
        by_pitch.setdefault((note.time, note.pitch.midi), deque()).append(note)
    found = [same.popleft() if (same := by_pitch.get(down)) else None for down in downs]
    left: dict[Fraction, deque[SavedNote]] = {}
    for (time, _), unused in by_pitch.items():
        left.setdefault(time, deque()).extend(unused)
    return [
        note or (left[time].popleft() if left.get(time) else None)
        for note, (time, _) in zip(found, downs, strict=True)
    ]


def _released(held: list[Stroke], time: Fraction, tick: Fraction) -> int:
    """Which of the notes that hold one key ends: the earliest, unless two voices seem to be in unison."""
    if len(held) == 1:
        return 0
    for index, stroke in enumerate(held):
        if stroke.saved and stroke.saved.ends_at(time, tick):
            return index
    fills_its_bar = not held[0].onset % 4 and Fraction(1, 4) < time % 4 < Fraction(7, 2)
    return len(held) - 1 if fills_its_bar and time - held[-1].onset >= Fraction(1, 2) else 0


def _timed(lines: list[_Line], sheet: Sheet) -> list[_Line]:
    loose = [stroke for line in lines for stroke in line.strokes if not stroke.is_exact]
    if silent := sum(stroke.end == stroke.onset for stroke in loose):
        verb = "was" if silent == 1 else "were"
        sheet.remarks.append(f"{plural(silent, 'note')} without length {verb} left out")
    grid, is_on_grid = grid_of({stroke.onset for stroke in loose if stroke.end > stroke.onset})
    if not is_on_grid:
        sheet.remarks.append(f"its times were rounded to 1/{4 * grid} notes")
    timed = []
    for number, line in enumerate(lines, 1):
        strokes, was_detached = quantised([s for s in line.strokes if s.is_exact or s.end > s.onset], grid)
        if strokes or not line.strokes:
            timed.append(line._replace(strokes=strokes))
        if was_detached:
            sheet.remarks.append(f"staff {number} is played detached, so its notes were lengthened")
    return timed


def _take_signs(signs: Signs, sheet: Sheet) -> None:
    """Notation programs write an upbeat as a short bar with a metre of its own."""
    sheet.metres = dict(signs.metres)
    match sorted(signs.metres.items())[:2]:
        case [(0, first), (upbeat, second)] if upbeat == first.length < second.length and first.length <= 2:
            sheet.metres[Fraction(0)], sheet.barlines = sheet.metres.pop(upbeat), {upbeat}
    _take_keys(signs.keys, sheet)
    sheet.double_bars |= {*sheet.metres, *sheet.signatures}  # where another exercise may start


def _take_keys(keys: dict[Fraction, Key], sheet: Sheet) -> None:
    sheet.signatures = {time: key.sharps for time, key in keys.items()}
    sheet.named_keys = {time: str(key) for time, key in keys.items()}


def _restore(saved: SavedScore, signs: Signs, lines: list[_Line], sheet: Sheet) -> list[_Line]:
    """Take from the records what still agrees with the rest of the file."""
    recorded, strokes = saved.sheet, [stroke for line in lines for stroke in line.strokes]
    keeps_metres, keeps_keys = map(eq, signs.summary(), saved.signs)
    if sheet.title in ("", track_name(recorded.title), lines[0].label.name if lines else ""):
        sheet.title = recorded.title
    keeps_pitches = 2 * sum(stroke.spelling is not None for stroke in strokes) > len(strokes)
    sheet.stated = {
        name: value
        for name, value in recorded.stated.items()
        if name not in _PITCHED_FIELDS or (keeps_pitches and keeps_keys)
    }
    if sheet.stated != recorded.stated:
        sheet.remarks.append("its notes or signature have been changed, so its saved key was passed over")
    keeps_bars = keeps_metres and all(stroke.onset >= saved.silence for stroke in strokes)
    shift = saved.silence if keeps_bars else Fraction(0)

    def shifted(time: Fraction) -> Fraction:
        return max(Fraction(0), time - shift)

    sheet.metres = recorded.metres if keeps_bars else dict(signs.metres)
    sheet.barlines = recorded.barlines if keeps_bars else set()
    sheet.double_bars = {shifted(time.limit_denominator(96)) for time in sheet.double_bars}
    if not keeps_keys:
        _take_keys({shifted(time): key for time, key in signs.keys.items()}, sheet)
    elif keeps_pitches:
        sheet.signatures, sheet.named_keys = recorded.signatures, recorded.named_keys
    last_end = max((stroke.end for stroke in strokes), default=0) - shift
    if last_end == saved.last_end < recorded.length:
        sheet.length = recorded.length
    restored = []
    for own, label, is_one_voice in lines:
        unmoved = sum(stroke.saved is not None and stroke.saved.pitch.midi == stroke.midi for stroke in own)
        moved = [s._replace(onset=s.onset - shift, end=s.end - shift) for s in own] if shift else own
        label = label if 2 * unmoved >= len(own) else replace(label, range=None)
        restored.append(_Line(moved, label, is_one_voice))
    return restored


def _add_staves(lines: list[_Line], sheet: Sheet) -> None:
    """Unless each note has its saved spelling, the names are provisional: each exercise is spelled later."""
    for own, label, is_one_voice in lines:
        sheet.staves.append(Staff([_head(stroke) for stroke in own], label, is_one_voice=is_one_voice))
    sheet.spelled = all(key.spelling for line in lines for key in line.strokes)
    if not sheet.spelled:
        sheet.remarks.append("MIDI has no spelling, so sharps and flats were chosen to fit the key")


def _head(stroke: Stroke) -> Head:
    pitch, fermata = stroke.spelling or spell(stroke.midi), bool(stroke.saved and stroke.saved.fermata)
    return Head(pitch, stroke.onset, stroke.end - stroke.onset, fermata=fermata)
