"""Scores as music21 streams and MusicXML. Importing this module imports music21, which is slow."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any
from xml.etree import ElementTree

from music21 import (
    bar,
    chord,
    clef,
    exceptions21,
    expressions,
    instrument,
    key,
    layout,
    metadata,
    meter,
    note,
    pitch,
    spanner,
    stream,
    tie,
)
from music21.musicxml.m21ToXml import ScoreExporter

from discant.errors import InputError
from discant.formats.appearance import PLAIN, Appearance, fitting_clef, note_id, printable, vertical_intervals
from discant.formats.stated import stated_fields
from discant.formats.text_writer import voice_label
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import Note, Score, Voice
from discant.readers.sheet import HAND_FIELD, OWN_FIELD, VOICE_FIELD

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
_PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN"
  "http://www.musicxml.org/dtds/partwise.dtd">
"""
_Chord = list[Note]
_Struck = dict[tuple[int, Fraction], list[note.NotRest]]
"""By voice number and onset, the tied noteheads of a note that starts there."""


def to_measured_musicxml(score: Score, appearance: Appearance) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            root = ScoreExporter(to_stream(score, appearance), makeNotation=False).parse()
    except exceptions21.Music21Exception as error:
        raise InputError(f"its rhythm cannot be engraved: {error}") from None
    for parent in (root, *root.iterfind("identification"), *root.iterfind("identification/encoding")):
        parent[:] = [child for child in parent if not _is_filler(child, score)]
    ElementTree.indent(root)
    return f"{_PROLOGUE}{ElementTree.tostring(root, 'unicode')}\n".encode()


def _is_filler(element: ElementTree.Element, score: Score) -> bool:
    """music21 adds the date, which would make two exports differ, a composer and a title."""
    return element.tag in ("encoding-date", "creator") or (
        element.tag == "movement-title" and not score.title
    )


def to_stream(score: Score, appearance: Appearance = PLAIN) -> stream.Score:
    """The score with bars, ties, clefs and a key signature, ready to engrave. Unknown notes are rests."""
    music = stream.Score()
    music.metadata = metadata.Metadata(title=printable(score.title) or None)
    for name, value in stated_fields(score).items():
        music.metadata.addCustom(OWN_FIELD + name, printable(value))
    staves: list[list[int]] = []
    for number, voice in enumerate(score.voices, 1):
        if voice.shares_staff and staves:
            staves[-1].append(number)
        else:
            staves.append([number])
    figures = vertical_intervals(score) if appearance.intervals else {}
    struck: _Struck = {}
    is_piano = len(staves) == 2 and any(map(_is_a_hand, score.voices))
    for index, numbers in enumerate(staves, 1):
        voice = score.voices[numbers[0] - 1]
        if kept := voice_label(replace(voice, name="", clef=None)):
            music.metadata.addCustom(f"{VOICE_FIELD}{index}", kept)
        if is_piano and len(numbers) == 1:
            music.metadata.addCustom(f"{HAND_FIELD}{index}", "one voice")
        music.insert(0, _StaffWriter(score, appearance, figures, struck).part(index, numbers, is_piano))
    _add_fermatas(score, struck)
    parts = {number: part for part, numbers in zip(music.parts, staves, strict=True) for number in numbers}
    # music21 numbers slurs in turn from 1 to 6, so those that overlap must be neighbours.
    for number, first, last in sorted(score.slurs, key=lambda slur: (parts[slur[0]].id, slur[1])):
        if (number, first) in struck and (number, last) in struck:
            parts[number].insert(0, spanner.Slur(struck[number, first][0], struck[number, last][0]))
    if len(staves) > 1:
        group = layout.StaffGroup(list(music.parts), symbol="brace" if is_piano else "bracket")
        group.barTogether = is_piano
        music.insert(0, group)
    return music


def _is_a_hand(voice: Voice) -> bool:
    """No singer holds two notes at once."""
    return voice.shares_staff or any(a.end > b.onset for a, b in pairwise(voice.notes))


def _add_fermatas(score: Score, struck: _Struck) -> None:
    """Over the top voice and under the bottom one. An inner voice gets one only if it alone moves there."""
    for time in score.fermatas:
        onsets = {
            number: max(sounding)
            for number, voice in enumerate(score.voices, 1)
            if (sounding := [n.onset for n in voice.notes if n.pitch and n.onset <= time < n.end])
        }
        if not onsets:
            continue
        top, bottom = min(onsets), max(onsets)
        latest = max((top, bottom, *onsets), key=onsets.__getitem__)
        for number in {top, bottom, latest}:
            sign = expressions.Fermata()
            sign.type = "inverted" if number == bottom != top else "upright"
            struck[number, onsets[number]][-1].expressions = [sign]


class _StaffWriter:
    def __init__(
        self,
        score: Score,
        appearance: Appearance,
        figures: Mapping[tuple[int, Fraction], int],
        struck: _Struck,
    ) -> None:
        self._score, self._appearance, self._figures, self._struck = score, appearance, figures, struck
        self._pieces = 0

    def part(self, index: int, numbers: list[int], is_piano: bool) -> stream.Part:
        score, voices = self._score, [self._score.voices[number - 1] for number in numbers]
        part = stream.Part(id=f"P{index}")
        player: instrument.Instrument = instrument.Piano() if is_piano else instrument.Vocalist()
        if program := voices[0].program:
            player = instrument.Instrument(printable(voices[0].name))
            player.midiProgram = program - 1
        player.partId, player.instrumentId, player.instrumentAbbreviation = f"P{index}", f"P{index}-I1", None
        part.partName = player.partName = printable(voices[0].name) or " "
        part.insert(0, player)
        measures = {number: self._measure(number) for number in score.bar_numbers}
        first = measures[score.first_bar]
        first.clef = _CLEFS[voices[0].clef or fitting_clef(voices)]()
        if task := _task(voices[0], score):
            words = expressions.TextExpression(task)
            words.placement = "above"
            first.insert(0, words)
        lanes = [
            (number, lane) for number, voice in zip(numbers, voices, strict=True) for lane in _lanes(voice)
        ]
        filled: dict[int, list[tuple[int, list[note.GeneralNote]]]] = {number: [] for number in measures}
        for rank, (number, lane) in enumerate(lanes, 1):
            for bar_number, events in self._events(number, lane, is_main=rank == 1).items():
                filled[bar_number].append((rank, events))
        for number, measure in measures.items():
            lines = [lane for lane in filled[number] if not all(e.isRest for e in lane[1])] or filled[number][
                :1
            ]
            if len(lines) > 1:
                _turn_stems([events for _, events in lines])
            for rank, events in lines:
                line = stream.Voice(id=str(rank)) if len(lines) > 1 else measure
                line.append(events)  # type: ignore[no-untyped-call]
                if line is not measure:
                    measure.insert(0, line)
            part.insert(score.bar_span(number)[0], measure)
        stream.makeNotation.makeAccidentalsInMeasureStream(part, cautionaryNotImmediateRepeat=False)
        for measure in measures.values():
            for line in measure.voices or [measure]:
                stream.makeNotation.makeTupletBrackets(line, inPlace=True)
        if any(n.duration < 1 for voice in voices for n in voice.notes):
            part.makeBeams(inPlace=True, setStemDirections=False, failOnNoTimeSignature=False)
        return part

    def _measure(self, number: int) -> stream.Measure:
        score, measure = self._score, stream.Measure(number=number)
        start, end = score.bar_span(number)
        if not start or start in dict(score.metre_changes):
            measure.timeSignature = meter.TimeSignature(str(score.metre_at(start)))
        signatures = [sharps for time, sharps in score.signature_changes if start <= time < end]
        if not start or signatures:
            measure.keySignature = key.KeySignature(signatures[-1] if start else score.sharps or 0)
        if not number:
            measure.paddingLeft, measure.showNumber = score.pickup, stream.enums.ShowNumber.NEVER
        if number == score.bars or end in score.double_bars:
            measure.rightBarline = bar.Barline("final" if number == score.bars else "double")
        return measure

    def _events(self, number: int, lane: list[_Chord], is_main: bool) -> dict[int, list[note.GeneralNote]]:
        """A lane's notes and rests, bar by bar. Only the main lane of a staff has rests that show."""
        score, voice, time = self._score, self._score.voices[number - 1], Fraction(0)
        bars: dict[int, list[note.GeneralNote]] = {}
        open_times = [free.onset for free in voice.free_bars] + [n.onset for n in voice.notes if not n.pitch]
        unknown = set(map(score.bar_at, open_times))
        for notes in [*lane, []]:
            onset = notes[0].onset if notes else score.barlines[-1]
            for bar_number, _, length in self._cut(time, onset):
                rest = note.Rest(quarterLength=length)
                if not is_main or (self._appearance.blanks and bar_number in unknown):
                    rest.style.hideObjectOnPrint = True
                bars.setdefault(bar_number, []).append(rest)
            if notes:
                time = notes[0].end
                pieces = list(self._cut(onset, time)) or [
                    (min(score.bar_at(onset), score.bars), onset, Fraction(0))
                ]
                events = [self._event(number, notes, start, length) for _, start, length in pieces]
                if notes[0].duration:
                    self._struck.setdefault((number, onset), events)
                for index, ((bar_number, _, _), event) in enumerate(zip(pieces, events, strict=True)):
                    if len(pieces) > 1:
                        event.tie = tie.Tie(
                            "continue" if 0 < index < len(pieces) - 1 else "stop" if index else "start"
                        )
                    bars.setdefault(bar_number, []).append(event)
        return bars

    def _cut(self, start: Fraction, end: Fraction) -> Iterator[tuple[int, Fraction, Fraction]]:
        """Stretches that one notehead can stand for, each with its bar and onset."""
        score = self._score
        for number in range(score.bar_at(start), score.bar_before(end) + 1) if start < end else ():
            first, last = score.bar_span(number)
            time = max(start, first)
            for length in _written_lengths(min(end, last) - time):
                yield number, time, length
                time += length

    def _event(self, number: int, notes: _Chord, start: Fraction, length: Fraction) -> note.NotRest:
        heads = []
        for each in notes:
            assert each.pitch
            heads.append(head := note.Note(_to_pitch(each.pitch), quarterLength=length or 0.5))
            self._pieces += 1
            head.id = f"{note_id(number, each.onset, each.pitch)}_{self._pieces}"
            if colour := self._appearance.colours.get((number, each.onset, each.pitch)):
                head.style.color = colour
        event: Any = heads[0] if len(heads) == 1 else chord.Chord(heads, quarterLength=length or 0.5)
        if not length:
            event.duration = event.duration.getGraceDuration()
        elif figure := self._figures.get((number, start)):
            event.addLyric(str(figure))
            event.lyrics[0].style.placement = "above" if number == len(self._score.voices) else "below"
        sounding: note.NotRest = event
        return sounding


def _turn_stems(lines: list[list[note.GeneralNote]]) -> None:
    """Up in the highest of the lines that share a bar, and down in the others."""
    highest = max(lines, key=lambda events: fmean(p.diatonicNoteNum for e in events for p in e.pitches))
    for events in lines:
        for event in events:
            if isinstance(event, note.NotRest) and event.quarterLength:
                event.stemDirection = "up" if events is highest else "down"


def _task(voice: Voice, score: Score) -> str:
    """What to write on a staff that has bars to fill."""
    if not voice.unknowns:
        return ""
    parts = [
        score.key,
        voice.species and f"species {voice.species}",
        voice.range and "{} to {}".format(*voice.range),
    ]
    return ", ".join(part for part in parts if part)


def _lanes(voice: Voice) -> list[list[_Chord]]:
    """The voice's chords, in as few lines as hold them without overlap.

    Grace notes go in the first that can.
    """
    known = sorted((n for n in voice.notes if n.pitch), key=lambda n: (n.onset, n.duration))
    chords = [[grace] for grace in voice.graces] + [
        list(c) for _, c in groupby(known, lambda n: (n.onset, n.duration))
    ]
    lanes: list[list[_Chord]] = [[]]
    for notes in sorted(chords, key=lambda notes: notes[0].onset):
        free = next((lane for lane in lanes if not lane or lane[-1][0].end <= notes[0].onset), None)
        if free is None:
            lanes.append(free := [])
        free.append(notes)
    return lanes


def _written_lengths(length: Fraction) -> list[Fraction]:
    """Plain and dotted lengths, within one kind of tuplet, that add up to it."""
    odd = length.denominator // (length.denominator & -length.denominator)
    unit = Fraction(1 << (odd.bit_length() - 1), odd)
    whole = [Fraction(int(length))] if odd > 1 and length > 1 and (length / unit).numerator > 3 else []
    if whole:
        return _written_lengths(whole[0]) + _written_lengths(length - whole[0])
    lengths, left = [], length / unit
    while left:
        plain = min(
            Fraction(16), Fraction(2) ** (left.numerator.bit_length() - left.denominator.bit_length())
        )
        lengths.append(plain * Fraction(3, 2) if left >= plain * Fraction(3, 2) and odd == 1 else plain)
        left -= lengths[-1]
    return [each * unit for each in lengths]


def _to_pitch(spelled: Pitch) -> pitch.Pitch:
    signs = "#" * spelled.alteration or "-" * -spelled.alteration
    return pitch.Pitch(f"{LETTERS[spelled.letter]}{signs}{spelled.octave}")
