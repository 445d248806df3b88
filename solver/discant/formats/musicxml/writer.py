"""Scores with bars as MusicXML. Unknown notes are rests."""

import json
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise
from math import lcm
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, indent, tostring

from discant.errors import InputError
from discant.formats.chant.writers import to_chant_musicxml
from discant.formats.engraving.appearance import (
    Appearance,
    is_a_hand,
    note_id,
    printable,
    rest_id,
    vertical_intervals,
)
from discant.formats.engraving.elements import add, add_direction, add_fields, add_pitch
from discant.formats.engraving.staves import Staff, signature_of, staves_of
from discant.formats.engraving.symbols import Stroke, Symbol, bar_symbols, tuplet_ratio
from discant.formats.musicxml.values import QUARTERS
from discant.formats.sheets.sheet import BLANK_FIELD, CLEF_NAMES, HAND_FIELD, OWN_FIELD, VOICE_FIELD
from discant.formats.stated import stated_fields
from discant.formats.text.writer import voice_label
from discant.music.keys import Key
from discant.music.score import Note, Score, Voice
from discant.music.short_score import is_short_score

if TYPE_CHECKING:
    from discant.formats.musicxml.harmony_writer import MarkWriter

_PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN"
  "http://www.musicxml.org/dtds/partwise.dtd">
"""
_VALUES = {quarters: name for name, quarters in QUARTERS.items()}
_ACCIDENTALS = dict(
    enumerate(("triple-flat", "flat-flat", "flat", "natural", "sharp", "double-sharp", "triple-sharp"), -3)
)
_CLEF_SIGNS = {name: sign for sign, name in CLEF_NAMES.items()}
_PIANO, _VOICE = 1, 54
"""Programs of General MIDI."""
_CHANNELS = [channel for channel in range(1, 17) if channel != 10]
"""The tenth is for drums."""
_FINEST_BEAT = 8
"""In parts of a quarter. The rests over figures and numerals are parted at the beats."""
_MOST_DIVISIONS = 10**7
"""Of a quarter. Readers count a bar's divisions in 32 bits."""


def to_musicxml(score: Score, appearance: Appearance) -> bytes:
    if score.underlay:
        return to_chant_musicxml(score, appearance)
    root = musicxml_tree(score, appearance)
    indent(root)
    return f"{_PROLOGUE}{tostring(root, 'unicode')}\n".encode()


def musicxml_tree(score: Score, appearance: Appearance) -> Element:
    staves, root = staves_of(score, appearance.slots), Element("score-partwise", version="4.0")
    is_piano = len(staves) == 2 and any(map(is_a_hand, score.voices)) and not is_short_score(score)
    if title := printable(score.title):
        add(add(root, "work"), "work-title", title)
        add(root, "movement-title", title)
    _identification(add(root, "identification"), score, staves, is_piano)
    has_names = not (appearance.for_verovio and is_short_score(score))
    _part_list(add(root, "part-list"), staves, is_piano, has_names)
    writer = _PartWriter(score, appearance, _divisions(score, staves))
    for index, staff in enumerate(staves, 1):
        writer.write(add(root, "part", id=f"P{index}"), staff)
    return root


def _identification(parent: Element, score: Score, staves: list[Staff], is_piano: bool) -> None:
    encoding = add(parent, "encoding")
    add(encoding, "software", "Discant")
    for element in ("accidental", "beam"):
        add(encoding, "supports", element=element, type="yes")
    fields = {OWN_FIELD + name: printable(value) for name, value in stated_fields(score).items()}
    for index, staff in enumerate(staves, 1):
        voice, *others = staff.voices
        if label := voice_label(replace(voice, name="", clef=None)):
            fields[f"{VOICE_FIELD}{index}"] = label
        if not others and (is_piano or is_a_hand(voice)):
            fields[f"{HAND_FIELD}{index}"] = "one voice"
        sides = zip(("upper", "lower"), staff.voices if is_short_score(score) else (), strict=False)
        if blank := [side for side, own in sides if not any(note.pitch for note in own.notes)]:
            fields[f"{BLANK_FIELD}{index}"] = " ".join(blank)
    if fields:
        add(parent, "source", json.dumps(fields, ensure_ascii=False))  # MuseScore keeps this, but no fields
        miscellaneous = add(parent, "miscellaneous")
        for name, value in fields.items():
            add(miscellaneous, "miscellaneous-field", value, name=name)


def _part_list(parent: Element, staves: list[Staff], is_piano: bool, has_names: bool) -> None:
    if len(staves) > 1:
        group = add(parent, "part-group", type="start", number="1")
        add(group, "group-symbol", "brace" if is_piano else "bracket")
        add(group, "group-barline", "yes" if is_piano else "no")
    for index, staff in enumerate(staves, 1):
        voice, part = staff.voices[0], add(parent, "score-part", id=f"P{index}")
        named = staff.voices[:1] if is_piano else staff.voices
        names = dict.fromkeys(printable(each.name) for each in named if each.name and has_names)
        add(part, "part-name", "\n".join(names) or " ")
        instrument = printable(voice.name) if voice.program else "Piano" if is_piano else "Voice"
        add(add(part, "score-instrument", id=f"P{index}-I1"), "instrument-name", instrument)
        midi = add(part, "midi-instrument", id=f"P{index}-I1")
        add(midi, "midi-channel", _CHANNELS[(index - 1) % len(_CHANNELS)])
        add(midi, "midi-program", voice.program or (_PIANO if is_piano else _VOICE))
    if len(staves) > 1:
        add(parent, "part-group", type="stop", number="1")


def _divisions(score: Score, staves: list[Staff]) -> int:
    """The parts of a quarter in which every length is a whole number."""
    marks = [mark.onset for mark in score.figures] + [mark.onset for mark in score.numerals]
    divisions = lcm(*(line.denominator for line in score.barlines), _FINEST_BEAT if marks else 1)
    for time in marks:
        if (divisions := lcm(divisions, time.denominator)) > _MOST_DIVISIONS:
            raise _too_fine(score.bar_at(time))
    for bar in score.bar_numbers:
        for symbol in (symbol for staff in staves for symbol in staff.symbols(bar)):
            divisions = lcm(divisions, symbol.length.denominator)
            if symbol.value not in _VALUES or divisions > _MOST_DIVISIONS:
                raise _too_fine(bar)
    return divisions


def _too_fine(bar: int) -> InputError:
    return InputError(f"the rhythm of bar {bar} is divided too finely to be engraved")


class _PartWriter:
    def __init__(self, score: Score, appearance: Appearance, divisions: int) -> None:
        self._score, self._appearance, self._divisions = score, appearance, divisions
        self._figures = vertical_intervals(score) if appearance.intervals else {}
        self._double_bars, self._heads = set(score.double_bars), count(1)
        self._is_short_score = is_short_score(score)

    def write(self, part: Element, staff: Staff) -> None:
        score, blank_bars = self._score, self._blank_bars(staff)
        marks = self._marks_under(staff)
        for bar, layers in staff.bars.items():
            start, end = score.engraved_span(bar)
            measure = add(part, "measure", number=str(bar), implicit="no" if bar else "yes")
            self._attributes(measure, staff, bar)
            if not (start or self._appearance.slots) and (task := _task(staff.voices[0], score)):
                add(add_direction(measure), "words", task)
            if not start and score.tempo and staff.numbers[0] == 1:
                add(measure, "sound", tempo=str(score.tempo))
            if 1 not in layers:
                self._silent_bar(measure, bar, bool(layers) or bar in blank_bars, None if layers else marks)
            for rank, symbols in layers.items():
                if rank > 1:
                    self._duration(add(measure, "backup"), end - start)
                for symbol in symbols:
                    if marks and rank == max(layers) and symbol.length:
                        marks.write(measure, symbol.start, symbol.end)
                    is_filling = rank > min(layers) and not (self._is_short_score or self._appearance.slots)
                    self._symbol(measure, symbol, rank, is_filling or bar in blank_bars)
            if bar == score.bars or end in self._double_bars:
                style = "light-heavy" if bar == score.bars else "light-light"
                add(add(measure, "barline", location="right"), "bar-style", style)

    def _marks_under(self, staff: Staff) -> "MarkWriter | None":
        score = self._score
        if not (score.figures or score.numerals) or staff.numbers[-1] < len(score.voices):
            return None
        from discant.formats.musicxml.harmony_writer import MarkWriter

        return MarkWriter(score, self._divisions, self._appearance.for_verovio)

    def _blank_bars(self, staff: Staff) -> set[int]:
        times = [free.onset for voice in staff.voices for free in voice.free_bars]
        times += [note.onset for voice in staff.voices for note in voice.notes if not note.pitch]
        return set(map(self._score.bar_at, times)) if self._appearance.blanks else set()

    def _attributes(self, measure: Element, staff: Staff, bar: int) -> None:
        score, attributes = self._score, Element("attributes")
        start, sharps = score.bar_span(bar)[0], signature_of(score, bar)
        metre = score.metre_at(start)
        if not start:
            add(attributes, "divisions", self._divisions)
        if not start or sharps != signature_of(score, bar - 1):
            cancel = signature_of(score, bar - 1) if start and not sharps else None
            add_fields(add(attributes, "key"), cancel=cancel, fifths=sharps, mode=_mode(score, start, sharps))
        if not start or metre != score.metre_at(score.bar_span(bar - 1)[0]):
            add_fields(add(attributes, "time"), beats=metre.beats, beat_type=metre.unit)
        if bar in staff.clefs:
            sign, clef = _CLEF_SIGNS[staff.clefs[bar]], add(attributes, "clef")
            add_fields(clef, sign=sign[0], line=sign[-1], clef_octave_change=-1 if "v" in sign else None)
        if len(attributes):
            measure.append(attributes)

    def _duration(self, parent: Element, length: Fraction) -> None:
        add(parent, "duration", length * self._divisions)

    def _silent_bar(self, measure: Element, bar: int, is_hidden: bool, marks: "MarkWriter | None") -> None:
        """Readers give a bar's rest the length of the metre, so an upbeat gets rests of its own length.

        So does each figure and numeral, to stand under.
        """
        start, end = self._score.engraved_span(bar)
        times = marks.times_within(start, end) if marks else []
        if not times and end - start == self._score.metre_at(start).length:
            add(self._rest(measure, end - start, is_hidden, measure="yes"), "voice", 1)
            return
        for symbol in bar_symbols(self._score, bar, 1, [Stroke(*span) for span in pairwise([*times, end])]):
            if symbol.value not in _VALUES:
                raise _too_fine(bar)
            if marks:
                marks.write(measure, symbol.start, symbol.end)
            self._symbol(measure, symbol, 1, is_hidden)

    def _rest(self, parent: Element, length: Fraction, is_hidden: bool, **kind: str) -> Element:
        rest = add(parent, "note", print_object="no") if is_hidden else add(parent, "note")
        add(rest, "rest", **kind)
        self._duration(rest, length)
        return rest

    def _symbol(self, measure: Element, symbol: Symbol, layer: int, hides_rests: bool) -> None:
        if not symbol.notes:
            rest = self._rest(measure, symbol.length, hides_rests)
            if self._appearance.slots:
                rest.set("id", rest_id(symbol.voice, symbol.start))
            _value(rest, symbol, layer, accidental=None)
            _notations(rest, symbol, ties=[], is_first=True)
            return
        if symbol.length and any(note.onset == symbol.start for note in symbol.notes):
            for label, colour in self._appearance.labels.get((symbol.voice, symbol.start), ()):
                style = {"color": colour.upper(), "font_weight": "bold", "font_style": "normal"}
                add(add_direction(measure), "words", printable(label), **style)
        for index, note in enumerate(symbol.notes):
            self._head(measure, symbol, note, layer, is_first=not index)

    def _head(self, measure: Element, symbol: Symbol, note: Note, layer: int, is_first: bool) -> None:
        pitch = note.pitch
        assert pitch
        head = add(measure, "note", id=f"{note_id(symbol.voice, note.onset, pitch)}_{next(self._heads)}")
        if colour := self._appearance.colours.get((symbol.voice, note.onset, pitch)):
            head.set("color", colour.upper())
        if not symbol.length:
            add(head, "grace", slash="yes")
        if not is_first:
            add(head, "chord")
        add_pitch(head, pitch)
        if symbol.length:
            self._duration(head, symbol.length)
        ties = ["stop"] * (note.onset < symbol.start) + ["start"] * (note.end > symbol.end)
        for side in ties:
            add(head, "tie", type=side)
        has_sign = pitch in symbol.accidentals and note.onset == symbol.start
        _value(head, symbol, layer, _ACCIDENTALS[pitch.alteration] if has_sign else None)
        for number, kind in enumerate(symbol.beams if is_first else (), 1):
            add(head, "beam", kind, number=str(number))
        _notations(head, symbol, ties, is_first)
        if is_first and symbol.length and (figure := self._figures.get((symbol.voice, symbol.start))):
            side = "above" if symbol.voice == len(self._score.voices) else "below"
            add(add(head, "lyric", number="1", placement=side), "text", figure)


def _value(note: Element, symbol: Symbol, layer: int, accidental: str | None) -> None:
    add(note, "voice", layer)
    add(note, "type", _VALUES[symbol.value])
    for _ in range(symbol.dots):
        add(note, "dot")
    if accidental:
        add(note, "accidental", accidental)
    if (ratio := tuplet_ratio(symbol.length)) != 1:
        modification = add(note, "time-modification")
        add_fields(modification, actual_notes=ratio.denominator, normal_notes=ratio.numerator)
    if symbol.stem:
        add(note, "stem", symbol.stem)


def _notations(note: Element, symbol: Symbol, ties: list[str], is_first: bool) -> None:
    """Of a chord, the first note bears the signs that belong to all."""
    notations = Element("notations")
    for side in ties:
        add(notations, "tied", type=side)
    if is_first:
        for side in symbol.tuplet:
            add(notations, "tuplet", type=side)
        for side, number in symbol.slurs:
            add(notations, "slur", type=side, number=str(number))
        if symbol.fermata:
            add(notations, "fermata", type=symbol.fermata)
    if len(notations):
        note.append(notations)


def _mode(score: Score, time: Fraction, sharps: int) -> str | None:
    """Major or minor, if the score names such a key there and this is its signature."""
    changes = bisect_right(score.key_hint_changes, time, key=lambda change: change[0])
    name = score.key_hint_changes[changes - 1][1] if changes else score.key or score.key_hint or ""
    with suppress(InputError):  # a mode without its final
        if name.lower().endswith(("major", "minor")) and (key := Key.parse(name)).sharps == sharps:
            return key.mode
    return None


def _task(voice: Voice, score: Score) -> str:
    """What to write on a staff that has bars to fill."""
    if not voice.unknowns:
        return ""
    parts = [
        score.key,
        voice.species and f"species {voice.species}",
        voice.range and "{} to {}".format(*voice.range),
    ]
    return printable(", ".join(part for part in parts if part))
