"""The events of an MEI layer, and when each of them happens."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.mei.markup import ID, target, within
from discant.formats.mei.staves import Definitions, WrittenNote, alteration_of, letter_of
from discant.formats.sheets.sheet import Head, Sheet, dotted
from discant.formats.sheets.sizes import exact_time
from discant.formats.xml_tree import decimal, integer
from discant.music.pitch import Pitch
from discant.music.score import MOST_BARS

_NO_TIME, _AS_WRITTEN = Fraction(0), Fraction(1)
_VALUES = ("maxima", "long", "breve", *(str(2**n) for n in range(12)))
_QUARTERS = {name: Fraction(32, 2**halvings) for halvings, name in enumerate(_VALUES)}
_UNPITCHED = {"loc", "pnum", "tab.fret", "tab.string", "tab.course"}


class Event(NamedTuple):
    """A note, chord or rest, to which signs may be attached."""

    name: str | None
    onset: Fraction
    notes: list[WrittenNote]


class Span(NamedTuple):
    """A <tupletSpan>. Its ends are ids, or else times."""

    ratio: Fraction
    first: str | Fraction
    last: str | Fraction | None
    staff: str
    layer: str


@dataclass
class Layer:
    """One layer in one measure."""

    sheet: Sheet
    definitions: Definitions
    staff: str
    number: int
    bar: int
    time: Fraction
    starting: dict[str | Fraction, list[Span]]
    """The tuplets that may start here, by their first end."""
    spans: list[Span]
    """Those that have started."""
    events: list[Event] = field(default_factory=list)
    open_spaces: list[int] = field(default_factory=list)
    """For each <space> without a length, the number of events before it."""
    rested_bars: int = 0
    repeated_bars: int = 0
    repeated_beats: list[tuple[Fraction, Fraction]] = field(default_factory=list)
    """The start and the length of each."""
    barlines: list[tuple[Fraction, str]] = field(default_factory=list)
    _last_value: str | None = None

    def read(self, parent: Element, scale: Fraction = _AS_WRITTEN, is_cue: bool = False) -> None:
        is_cue |= parent.get("cue") == "true"
        for element in parent:
            if element.tag in ("note", "chord", "rest", "space", "tabGrp"):
                self._event(element, scale, is_cue, is_alone=parent.tag == "layer" and len(parent) == 1)
            elif element.tag in ("scoreDef", "staffDef", "meterSig", "meterSigGrp", "keySig", "clef"):
                self.definitions.define(element, self.time, self.staff)
            elif element.tag == "tuplet":
                self.read(element, exact_time(scale * ratio_of(element)), is_cue)
            elif element.tag in ("graceGrp", "fTrem"):
                self.read(element, scale / 2 if element.tag == "fTrem" else _NO_TIME, is_cue)
            elif element.tag == "barLine":
                self.barlines.append((self.time, element.get("form", "")))
            elif element.tag in ("mRest", "multiRest"):
                self.rested_bars = integer(element.get("num", "1"), "a long rest's @num", 1, MOST_BARS)
                self._add(element, [])
            elif element.tag in ("mRpt", "mRpt2", "multiRpt"):
                bars = {"mRpt": "1", "mRpt2": "2"}.get(element.tag) or element.get("num")
                self.repeated_bars = integer(bars, "the @num of a <multiRpt>", 1, 99)
            elif element.tag in ("beatRpt", "halfmRpt"):
                self.repeated_beats.append((self.time, length := self._repeated_length(element)))
                self.time = exact_time(self.time + length)
            else:
                self.read(element, scale, is_cue)

    def fill_up(self, end: Fraction) -> None:
        """Lengthen the open spaces, so that the layer ends there: alike if they can be, or else the first."""
        if not self.open_spaces or (gap := end - self.time) <= 0:
            return
        is_even = gap.numerator % len(self.open_spaces) == 0 or len(self.open_spaces).bit_count() == 1
        spaces = self.open_spaces if is_even else self.open_spaces[:1]
        for index, event in enumerate(self.events):
            if delay := gap / len(spaces) * bisect_right(spaces, index):
                self.sheet.remark_once("spaces that give no length were taken to fill up their bars")
                self.events[index] = event._replace(onset=event.onset + delay)
                for note in event.notes:
                    note.head = note.head._replace(onset=event.onset + delay)

    def _repeated_length(self, sign: Element) -> Fraction:
        metre = self.definitions.metre
        if sign.tag == "halfmRpt":
            return _length(sign.attrib) or metre.length / 2
        is_compound = metre.unit >= 8 and metre.beats > 3 and not metre.beats % 3
        return decimal(sign.get("beatdef", "3" if is_compound else "1"), "@beatdef") * 4 / metre.unit

    def _event(self, element: Element, scale: Fraction, is_cue: bool, is_alone: bool) -> None:
        members = [element] if element.tag == "note" else list(within(element, "note"))
        own = _said(element)
        scale = self._scaled(element, members, scale)
        if "grace" in own or (members and all("grace" in member.attrib for member in members)):
            scale = _NO_TIME
        inners = [own if member is element else _said(member) for member in members]
        length = scale and scale * (_length(own) or max(map(_length, inners), default=_NO_TIME))
        if scale and not length:
            length = self._unstated_length(element, own, scale, is_alone)
        if scale and not length:
            self.open_spaces.append(len(self.events))
            return
        self._last_value = own.get("dur", self._last_value) if scale else self._last_value
        notes = []
        for inner in inners:
            said = own | inner
            if scale and (is_cue or said.get("cue") == "true"):
                self.sheet.passed_over.add("cue notes")
            elif pitch := self._written_pitch(said):
                tie = {*said.get("tie", "").split()}
                held = length if inner is own else scale * (_length(inner) or _length(said)) or length
                ties = bool(tie & {"i", "m"}), bool(tie & {"t", "m"})
                head = Head(pitch, self.time, held, self.number, *ties, "fermata" in said)
                notes.append(WrittenNote(head, said, self.bar))
        self._add(element, notes)
        self.time = exact_time(self.time + length)

    def _unstated_length(
        self, element: Element, said: dict[str, str], scale: Fraction, is_alone: bool
    ) -> Fraction:
        """Of an event without @dur. Zero for a space that is to fill up its bar."""
        defaults = self.definitions.line(self.staff).defaults
        if "dur.ppq" in said and "ppq" in defaults:
            return decimal(said["dur.ppq"], "@dur.ppq") / integer(defaults["ppq"], "@ppq", 1, 10**9)
        if "dur.default" in defaults:
            return scale * _length(said | {"dur": defaults["dur.default"]})
        if element.tag == "space":
            return _NO_TIME
        if not is_alone and not self._last_value:
            raise InputError(f"a <{element.tag}> has no @dur")
        self.sheet.remark_once("notes that give no length got that of the note before, or else a whole bar")
        if self._last_value:
            return scale * _length(said | {"dur": self._last_value})
        return self.definitions.metre.length

    def _add(self, element: Element, notes: list[WrittenNote]) -> None:
        if not notes and "fermata" in element.attrib:
            self.sheet.passed_over.add("fermatas over rests or bar lines")
        self.events.append(Event(element.get(ID), self.time, notes))

    def _scaled(self, element: Element, members: list[Element], scale: Fraction) -> Fraction:
        """With the tuplets that are marked beside the notes, and not around them."""
        names = [name for each in dict.fromkeys([element, *members]) if (name := each.get(ID))]
        starting = [span for name in names for span in self.starting.pop(name, [])]
        if self.starting:
            timed = self.starting.get(self.time, [])
            layers = "", str(self.number)
            own = [span for span in timed if span.staff == self.staff and span.layer in layers]
            timed[:] = [span for span in timed if span not in own]
            starting += own
        self.spans += [span for span in starting if span.ratio != scale]  # else a <tuplet> says the same
        if len(self.spans) > 9:
            raise InputError("more than 9 tuplets lie within each other")
        if "tuplet" in element.attrib and not self.spans and scale == 1:
            self.sheet.remark_once("tuplets that give no number were taken for triplets")
            return Fraction(2, 3)
        for span in list(self.spans):
            scale *= span.ratio
            if span.last in names or (scale and isinstance(span.last, Fraction) and self.time >= span.last):
                self.spans.remove(span)
        return scale

    def _written_pitch(self, said: dict[str, str]) -> Pitch | None:
        line, name = self.definitions.line(self.staff), said.get("pname") or said.get("pname.ges")
        if line.is_percussion or said.get("pname.ges") == "none" or (not name and _UNPITCHED & said.keys()):
            self.sheet.passed_over.add("unpitched notes")
            return None
        if not name:
            raise InputError("a <note> has no @pname")
        # Its pitch is settled later, but a faulty accidental or letter is refused while the bar is known.
        alteration_of(said.get("accid.ges") or said.get("accid") or "n")
        letter_of(said.get("pname.ges") or name)
        if "oct.ges" in said:
            said["oct.ges"] = str(integer(said["oct.ges"], "a note's @oct.ges", 0, 9))
        written = said.get("oct") or said.get("oct.ges") or line.defaults.get("oct.default")
        if not written and line.last_octave is not None:
            self.sheet.remark_once("notes that give no octave were put in that of the note before")
        else:
            line.last_octave = integer(written, "a note's @oct", 0, 9)
        return Pitch(letter_of(name), 0, line.last_octave)


def ratio_of(tuplet: Element) -> Fraction:
    """Without @numbase, 3 stands for 2, 5 to 7 for 4, and a duplet or a quadruplet for 3."""
    count = integer(tuplet.get("num", "3"), "a tuplet's @num", 1, 999)
    below = 1 << (count.bit_length() - 1)
    usual = below if below < count or count == 1 else max(3, 3 * count // 4)
    return Fraction(integer(tuplet.get("numbase", str(usual)), "a tuplet's @numbase", 1, 999), count)


def span_of(sign: Element, start: Fraction, unit: int) -> Span:
    """`start` and `unit` are those of its bar."""
    listed = [name.removeprefix("#") for name in sign.get("plist", "").split()] or [""]
    first, last = (beat_of(sign.get(name, ""), unit) for name in ("tstamp", "tstamp2"))
    return Span(
        ratio_of(sign),
        target(sign, "startid") or listed[0] or (start + first[1] if first else ""),
        target(sign, "endid") or listed[-1] or (start + last[1] if last and not last[0] else None),
        target(sign, "staff") or "1",
        target(sign, "layer"),
    )


def beat_of(stamp: str, unit: int) -> tuple[int, Fraction] | None:
    """From a stamp such as `2.5` or `1m+3`: how many bars later, and how many quarters into that bar."""
    found = re.fullmatch(r"(?:([0-9]{1,5})m\s*\+\s*)?([0-9]{1,3}(?:\.[0-9]{0,20})?)", stamp.strip())
    if not found:
        return None
    return int(found[1] or 0), max(_NO_TIME, Fraction(found[2]).limit_denominator(24) - 1) * 4 / unit


def _said(element: Element) -> dict[str, str]:
    """Its attributes, with those that it gives as elements."""
    said = dict(element.attrib)
    for accidental in element.findall("accid"):
        said |= {name: value for name, value in accidental.items() if name in ("accid", "accid.ges", "func")}
    if dots := len(element.findall("dot")):
        said.setdefault("dots", str(dots))
    return said


def _length(said: dict[str, str]) -> Fraction:
    """As it is performed, where that differs from how it is written. Zero when none is given."""
    value = said["dur.ges"] if said.get("dur.ges") in _QUARTERS else said.get("dur", "").strip()
    if not value:
        return _NO_TIME
    if value not in _QUARTERS:
        raise InputError(f"@dur is {value[:20]!r}, but must be long, breve, 1, 2, 4, 8 and so on")
    return dotted(_QUARTERS[value], integer(said.get("dots.ges") or said.get("dots") or "0", "@dots", 0, 6))
