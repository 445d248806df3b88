"""Ties, slurs, figures and other signs, which MEI attaches to notes by their ids or by their beats."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.mei.layers import Event, beat_of
from discant.formats.mei.markup import ID, target, within
from discant.formats.mei.staves import Line, WrittenNote
from discant.formats.sheets.sheet import Sheet
from discant.formats.xml_tree import words_of

_OCTAVES = {"8": 1, "15": 2, "22": 3}


class _End(NamedTuple):
    line: Line
    time: Fraction
    notes: list[WrittenNote]


class Signs:
    def __init__(self, sheet: Sheet, lines: dict[str, Line]) -> None:
        self.bars: list[tuple[Fraction, int]] = []
        """The start of each measure, and the unit of its beats."""
        self.slurs: list[tuple[Line, WrittenNote, WrittenNote]] = []
        self._sheet, self._lines = sheet, lines
        self._named: dict[str, _End] = {}
        self._signs: list[tuple[Element, int]] = []
        self._octave_changes: dict[tuple[str, str], Counter[int]] = {}
        """By staff and layer, at the index of a note."""

    def add_those_in(self, measure: Element, bar: int) -> None:
        self._signs += [
            (sign, bar) for sign in within(measure, "tie", "slur", "phrase", "fermata", "octave", "harm")
        ]

    def name(self, event: Event, line: Line) -> None:
        if event.name:
            self._named[event.name] = _End(line, event.onset, event.notes)
        for note in event.notes:
            if (own := note.attributes.get(ID)) and own != event.name:
                self._named[own] = _End(line, event.onset, [note])

    def attach(self) -> None:
        """Once all notes are known. A sign whose notes cannot be found is reported."""
        for sign, bar in self._signs:
            first = self._end(sign, bar, "startid", "tstamp")
            last = self._end(sign, bar, "endid", "tstamp2")
            if sign.tag == "harm":
                self._harmony(sign, bar, first)
            elif sign.tag == "octave" and first:
                self._octave_line(sign, bar, first, last)
            elif sign.tag == "fermata" and not (first and first.notes):
                self._sheet.passed_over.add("fermatas over rests or bar lines")
            elif first and first.notes and sign.tag == "tie":
                for note in first.notes:
                    note.head = note.head._replace(tied=True)
            elif first and sign.tag == "fermata":
                for note in first.notes:
                    note.head = note.head._replace(fermata=True)
            elif first and first.notes and last and last.notes:
                self.slurs.append((first.line, first.notes[0], last.notes[0]))
            else:
                self._sheet.passed_over.add("signs that lead to no note")
        for (staff, layer), changes in self._octave_changes.items():
            notes = self._lines[staff].notes
            for note, octaves in zip(notes, accumulate(changes[n] for n in range(len(notes))), strict=True):
                note.octaves += octaves if layer in ("", str(note.head.layer)) else 0
        for line in self._lines.values():
            self._slurs_on_notes(line)

    def _end(self, sign: Element, bar: int, by_id: str, by_beat: str) -> _End | None:
        if named := self._named.get(target(sign, by_id)):
            return named
        line, stamp = self._lines.get(target(sign, "staff") or "1"), sign.get(by_beat, "")
        if not line or not (beat := beat_of(stamp, 4)) or bar + beat[0] >= len(self.bars):
            return None
        start, unit = self.bars[bar + beat[0]]
        time = start + beat[1] * 4 / unit
        struck = line.notes[slice(*_between(line, time, time))]
        layer = target(sign, "layer")
        return _End(line, time, [note for note in struck if layer in ("", str(note.head.layer))])

    def _harmony(self, sign: Element, bar: int, first: _End | None) -> None:
        from discant.formats.sheets.marking import add_figures, add_numeral

        rows = sign.findall(".//fb/f")
        if not first:
            self._sheet.passed_over.add("figures" if sign.find("fb") is not None else "chord symbols")
        elif sign.find("fb") is None:
            add_numeral(self._sheet, first.time, words_of(sign))
        else:
            texts = [words_of(row) or "_" * (row.get("extender") == "true") for row in rows]
            add_figures(self._sheet, first.time, texts)
            for row in (row for row in rows if "true" in (row.get("extender"), sign.get("extender"))):
                if last := self._end(Element("f", sign.attrib | row.attrib), bar, "endid", "tstamp2"):
                    self._sheet.figure_lines.append((first.time, last.time))

    def _octave_line(self, sign: Element, bar: int, first: _End, last: _End | None) -> None:
        if "coll" in sign.attrib:
            return
        if not last or sign.get("dis") not in _OCTAVES or sign.get("dis.place") not in ("above", "below"):
            raise InputError(
                f"bar {bar + 1}: an <octave> line needs an end, @dis (8, 15 or 22) and @dis.place"
            )
        octaves = _OCTAVES[sign.attrib["dis"]] * (1 if sign.get("dis.place") == "above" else -1)
        for staff, line in self._lines.items():
            if line is first.line or staff in sign.get("staff", "").split():
                start, stop = _between(line, first.time, max(first.time, last.time))
                for layer in {*sign.get("layer", "").split()} & {*map(str, range(100))} or {""}:
                    changes = self._octave_changes.setdefault((staff, layer), Counter())
                    changes[start] += octaves
                    changes[stop] -= octaves

    def _slurs_on_notes(self, line: Line) -> None:
        """Those written as `slur="i1"` and `slur="t1"`."""
        started: dict[tuple[int, str], WrittenNote] = {}
        for note in line.notes:
            for mark in sorted(note.attributes.get("slur", "").split(), reverse=True):
                if mark[0] == "i":
                    started[note.head.layer, mark[1:]] = note
                elif mark[0] == "t" and (first := started.pop((note.head.layer, mark[1:]), None)):
                    self.slurs.append((line, first, note))


def _between(line: Line, first: Fraction, last: Fraction) -> tuple[int, int]:
    """The indices that bound the notes which start from `first` to `last`."""
    return (
        bisect_left(line.notes, first, key=lambda note: note.head.onset),
        bisect_right(line.notes, last, key=lambda note: note.head.onset),
    )
