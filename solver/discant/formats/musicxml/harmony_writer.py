"""Figures and numerals as MusicXML, under the lowest staff."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from xml.etree.ElementTree import Element

from discant.formats.engraving.elements import add, add_fields
from discant.formats.figures import LINE, STROKE, figure_text
from discant.formats.musicxml.harmony import SIGNS
from discant.formats.numerals import numeral_text
from discant.music.score import Score

_SIGN_NAMES = {sign: name for name, sign in SIGNS.items()} | {STROKE: "back-slash"}
_BLANK = "\N{NO-BREAK SPACE}"


class MarkWriter:
    def __init__(self, score: Score, divisions: int, for_verovio: bool) -> None:
        self._divisions, self._for_verovio = divisions, for_verovio
        self._figures = {mark.onset: mark for mark in score.figures}
        self._numerals = {mark.onset: numeral_text(mark.key, mark.text) for mark in score.numerals}
        self._times = sorted({*self._figures, *self._numerals})
        self._rows = max((len(mark.figures) + mark.holds for mark in score.figures), default=0)

    def times_within(self, start: Fraction, end: Fraction) -> list[Fraction]:
        return self._times[bisect_left(self._times, start) : bisect_left(self._times, end)]

    def write(self, measure: Element, start: Fraction, end: Fraction) -> None:
        """Those of the note or rest that is written next."""
        times = self.times_within(start, end)
        if self._for_verovio and self._figures:
            self._columns(measure, times, start, end, self._plain_column)
            return
        for time in times:
            if time in self._numerals:
                self._harmony(measure, self._numerals[time], time - start)
        self._columns(measure, [time for time in times if time in self._figures], start, end, self._column)

    def _harmony(self, measure: Element, text: str, offset: Fraction) -> None:
        """Every version of MuseScore reads a <function>, but verovio draws none."""
        harmony = add(measure, "harmony", placement="below", print_frame="no")
        if self._for_verovio:
            add(add(harmony, "root"), "root-step", "C", text=text)
        else:
            add(harmony, "function", text)
        add(harmony, "kind", "none", text="")
        add_fields(harmony, offset=offset * self._divisions or None)

    def _columns(self, measure: Element, times: list[Fraction], start: Fraction, end: Fraction,
                 fill: Callable[[Element, Fraction], None]) -> None:  # fmt: skip
        """Figures have no offsets, so an empty column takes up the time before a late one."""
        spans = list(pairwise(sorted({start, *times, end}))) if times else []
        for time, following in spans:
            fill(column := add(measure, "figured-bass"), time)
            add_fields(column, duration=(following - time) * self._divisions if spans[1:] else None)

    def _column(self, column: Element, time: Fraction) -> None:
        mark = self._figures.get(time)
        for number, sign in mark.figures if mark else ():
            is_bare = number == 3 and sign not in ("", STROKE)
            prefix, suffix = (None, _SIGN_NAMES[sign]) if sign == STROKE else (_SIGN_NAMES.get(sign), None)
            add_fields(
                add(column, "figure"), prefix=prefix, figure_number=None if is_bare else number, suffix=suffix
            )
        if mark and mark.holds:
            add(add(column, "figure"), "extend")
        if not len(column):
            add(column, "figure")

    def _plain_column(self, column: Element, time: Fraction) -> None:
        """A numeral is its last row, since verovio would draw a <harmony> across the figures."""
        mark = self._figures.get(time)
        rows = [*map(figure_text, mark.figures), *LINE * mark.holds] if mark else []
        if time in self._numerals:
            rows += [*_BLANK * (self._rows - len(rows)), self._numerals[time]]
        for row in rows or [_BLANK]:
            add(add(column, "figure"), "figure-number", row)
