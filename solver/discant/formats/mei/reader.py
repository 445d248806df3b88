"""MEI in common notation: each movement's measures, in turn."""

from bisect import bisect_left, insort
from fractions import Fraction
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from discant.errors import InputError, blaming
from discant.formats.mei.layers import Layer, Span, span_of
from discant.formats.mei.markup import ID, choose_readings, within, write_out_copies
from discant.formats.mei.signs import Signs
from discant.formats.mei.staves import Definitions, spell
from discant.formats.sheets.sheet import Sheet
from discant.formats.sheets.sizes import exact_time, refuse_oversize
from discant.formats.sheets.transposition import set_keys
from discant.formats.xml_tree import integer, words_of

_FILLING = ("note", "rest", "mRest", "multiRest", "mRpt", "mRpt2", "multiRpt", "beatRpt", "halfmRpt")


class _Repetition(NamedTuple):
    """What a sign such as % stands for: the notes from `distance` before, in one layer or in all."""

    start: Fraction
    length: Fraction
    distance: Fraction
    staff: str
    layer: int | None


def read_mei(root: Element) -> list[Sheet]:
    write_out_copies(root)
    refuse_oversize(notes_and_rests=sum(each.tag in _FILLING for each in root.iter()))
    sheets: list[Sheet] = []
    bars = notes = 0
    for document in root.iter("mei"):
        heading = document.find("meiHead//title")
        title = "" if heading is None else (heading.text or "").strip() or words_of(heading)
        for score in (score for music in document.findall("music") for score in within(music, "score")):
            sheets.append(sheet := _Movement(score, title).sheet)
            bars, notes = bars + len(sheet.barlines), notes + len(sheet.heads)
            refuse_oversize(bars=bars, notes=notes)
    if not sheets:
        raise InputError("no <score> found; MEI that has only parts cannot be read")
    return sheets


class _Movement:
    def __init__(self, score: Element, title: str) -> None:
        self.sheet = sheet = Sheet(title=title)
        choose_readings(score, sheet.passed_over)
        self._definitions = Definitions(sheet)
        self._signs = Signs(sheet, self._definitions.lines)
        self._time = Fraction(0)
        self._starts: list[Fraction] = []
        """Of each bar. A measure that holds a long rest is several."""
        self._repetitions: list[_Repetition] = []
        self._open_spans: dict[tuple[str, int], list[Span]] = {}
        self._unread = {each.get(ID) for each in score.iter()}
        self._endings = {
            measure: ending.get("n") or ending.get("label", "")
            for ending in score.iter("ending")
            for measure in ending.findall(".//measure")[:1]
        }
        elements = list(within(score, "scoreDef", "staffDef", "measure", "staff"))
        measures = [each for each in elements if each.tag == "measure"]
        refuse_oversize(bars=len(measures))
        self._following = dict(pairwise(measures))
        for element in elements:
            if element.tag == "staff":
                raise InputError("its notes stand in no measures; mensural and neume notation cannot be read")
            number = (element.get("n") if element.tag == "measure" else None) or str(len(self._starts) + 1)
            with blaming(f"bar {number:.9}"):
                if element.tag == "measure":
                    self._measure(element)
                else:
                    self._definitions.define(element, self._time)
        self._finish()

    def _measure(self, measure: Element) -> None:
        start, bar = self._time, len(self._signs.bars)
        layers = self._layers(measure, bar)
        metre = self._definitions.metre
        self._signs.bars.append((start, metre.unit))
        closed = max((layer.time for layer in layers if not layer.open_spaces), default=start)
        end = max([closed if closed > start else start + metre.length, *(layer.time for layer in layers)])
        starts = [start]
        if all(layer.time == start for layer in layers):
            bars = max((layer.rested_bars for layer in layers), default=1) or 1
            refuse_oversize(bars=len(self._starts) + bars)
            *starts, end = (start + n * metre.length for n in range(bars + 1))
        for layer in layers:
            if layer.repeated_bars:
                *starts, end = max([*starts, end], self._repeat_bars(layer, layers, measure), key=len)
            self._keep(layer, end)
        self._starts += starts
        refuse_oversize(bars=len(self._starts))
        self._time = exact_time(end)
        self.sheet.numbers[start] = measure.get("n", "1")
        self._barlines(measure, start, layers)
        self._signs.add_those_in(measure, bar)

    def _layers(self, measure: Element, bar: int) -> list[Layer]:
        definitions, layers = self._definitions, []
        refuse_oversize(layers=sum(1 for _ in measure.iter("layer")))
        for definition in measure:
            if definition.tag in ("scoreDef", "staffDef"):
                definitions.define(definition, self._time)
        starting: dict[str | Fraction, list[Span]] = {}
        for sign in measure.iter("tupletSpan"):
            span = span_of(sign, self._time, definitions.metre.unit)
            starting.setdefault(span.first, []).append(span)
        for position, staff in enumerate(within(measure, "staff"), 1):
            name = staff.get("n", str(position))
            definitions.line(name)
            for definition in staff.findall("staffDef"):
                definitions.define(definition, self._time, name)
            for index, element in enumerate(within(staff, "layer"), 1):
                number = integer(element.get("n") or str(index), "a layer's @n", 0, 9999)
                spans = self._open_spans.setdefault((name, number), [])
                layers.append(Layer(self.sheet, definitions, name, number, bar, self._time, starting, spans))
                layers[-1].read(element)
        self._unread -= {each.get(ID) for each in measure.iter()}
        for layer in layers:  # a tuplet goes on only if its last note is still to come
            layer.spans[:] = [span for span in layer.spans if span.last in self._unread]
        return layers

    def _keep(self, layer: Layer, end: Fraction) -> None:
        layer.fill_up(end)
        line = self._definitions.line(layer.staff)
        for event in layer.events:
            line.notes += event.notes
            self._signs.name(event, line)
        self._repetitions += [
            _Repetition(start, length, length, layer.staff, layer.number)
            for start, length in layer.repeated_beats
        ]

    def _repeat_bars(self, layer: Layer, layers: list[Layer], measure: Element) -> list[Fraction]:
        """Returns the bar lines of the measure.

        A sign for several bars runs on into blank measures, or else has one measure for them all.
        """
        if layer.repeated_bars > len(self._starts):
            raise InputError("a sign repeats more bars than stand before it")
        earlier = [*self._starts[-layer.repeated_bars :], self._time]
        distance = self._time - earlier[0]
        following = self._following.get(measure)
        runs_on = following is not None and not any(
            staff.get("n", str(position)) == layer.staff
            and any(each.tag in _FILLING for each in staff.iter())
            for position, staff in enumerate(within(following, "staff"), 1)
        )
        stands_for_all = not runs_on and all(other.time == self._time for other in layers)
        length = distance if runs_on or stands_for_all else earlier[1] - earlier[0]
        is_alone = not any(other.staff == layer.staff and other is not layer for other in layers)
        own = None if is_alone else layer.number
        self._repetitions.append(_Repetition(self._time, length, distance, layer.staff, own))
        return [time + distance for time in (earlier if stands_for_all else earlier[:2])]

    def _barlines(self, measure: Element, start: Fraction, layers: list[Layer]) -> None:
        repeats, end = self.sheet.repeats, self._time
        inner = [barline for layer in layers for barline in layer.barlines]
        for time, form in (start, measure.get("left")), *inner, (end, measure.get("right")):
            if form in ("rptstart", "rptboth"):
                repeats.starts.add(time)
            if form in ("rptend", "rptboth"):
                repeats.ends[time] = 2
            if form in ("dbl", "end"):
                self.sheet.double_bars.add(time)
        repeats.bracket(start, self._endings.get(measure, ""))
        for sign in within(measure, "dir", "repeatMark"):
            if not repeats.direct(sign.get("func") or words_of(sign), start, end):
                self.sheet.passed_over.add("written directions")

    def _finish(self) -> None:
        sheet, lines = self.sheet, self._definitions.lines
        count = sum(len(line.notes) for line in lines.values())
        refuse_oversize(notes=count)
        for line in lines.values():
            line.notes.sort(key=lambda note: (note.head.onset, bool(note.head.duration)))
        self._signs.attach()
        for line in lines.values():
            spell(line)
            line.staff.heads = [note.head for note in line.notes]
        for line, first, last in self._signs.slurs:
            line.staff.slurs.append((first.head, last.head))
        for start, length, distance, staff, layer in sorted(self._repetitions, key=lambda each: each.start):
            heads = lines[staff].staff.heads
            opening = bisect_left(heads, start - distance, key=attrgetter("onset"))
            close = bisect_left(heads, start - distance + length, key=attrgetter("onset"))
            for head in heads[opening:close]:
                if layer in (None, head.layer):
                    insort(heads, head._replace(onset=head.onset + distance), key=attrgetter("onset"))
                    refuse_oversize(notes=(count := count + 1))
        sheet.staves, sheet.barlines = [line.staff for line in lines.values()], set(self._starts)
        set_keys(sheet, list(self._definitions.keys.values()))
