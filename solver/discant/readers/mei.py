"""MEI in common notation. music21 misses metres and key signatures that are written as elements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.music.pitch import LETTERS, Pitch, signature_alterations, usual_steps
from discant.music.score import COMMON_TIME
from discant.readers.sheet import CLEF_NAMES, Head, Sheet, Staff, dotted, metre_of

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_SIGNS = {"n": 0, "s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2, "ns": 1, "nf": -1}
_LONG = {"breve": 8, "long": 16, "maxima": 32}
_SHORTHANDS = ("mRpt", "mRpt2", "beatRpt", "halfmRpt", "multiRpt")


@dataclass
class _Line:
    staff: Staff = field(default_factory=Staff)
    sharps: int = 0
    shift: tuple[int, int] = (0, 0)
    ties: dict[tuple[Fraction, int], int] = field(default_factory=dict)
    """The alterations of tied notes, by their end and place."""
    struck: dict[Fraction, Head] = field(default_factory=dict)
    """The first note at each onset."""


class _End(NamedTuple):
    """Where a sign is attached: to a named note, or to a beat that is counted from the sign's bar."""

    name: str
    staff: str
    bar: int
    beat: str


def read_mei(root: Element) -> list[Sheet]:
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    title = root.findtext("meiHead//title") or ""
    scores = root.findall("music//score")
    if not scores:
        raise InputError("no <score> found; MEI that has only parts cannot be read")
    return [replace(_Reader(score).sheet, title=title) for score in scores]


def _children(element: Element) -> Iterator[Element]:
    """Of an editor's alternatives, only the preferred one."""
    if element.tag in ("app", "choice", "subst"):
        preferred = [child for child in element if child.tag in ("lem", "corr", "reg", "add")]
        return iter((preferred or list(element))[:1])
    return iter(element)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    for child in _children(element):
        yield from [child] if child.tag in tags else _within(child, *tags)


def _said(element: Element, attribute: str, child: str, its_attribute: str) -> str | None:
    """What a definition says, as its own attribute or in a child element."""
    found = element.find(child)
    return element.get(attribute) or (None if found is None else found.get(its_attribute))


class _Reader:
    def __init__(self, score: Element) -> None:
        self.sheet = Sheet()
        self._lines: dict[str, _Line] = {}
        self._time, self._metre, self._sharps = Fraction(0), COMMON_TIME, 0
        self._tied = {tie.get("startid", "").lstrip("#") for tie in score.iter("tie")}
        self._spans = {span.get("startid", "").lstrip("#"): span for span in score.iter("tupletSpan")}
        self._span: Element | None = None
        self._held = {sign.get("startid", "").lstrip("#") for sign in score.iter("fermata")}
        self._endings = {
            measure: ending.get("n") or ending.get("label", "")
            for ending in score.iter("ending")
            for measure in ending.findall(".//measure")[:1]
        }
        self._named: dict[str, tuple[Staff, Head]] = {}
        self._slurs: list[tuple[_End, _End]] = []
        self._chords: dict[Element, Element] = {}
        self._bars: list[tuple[Fraction, int]] = []
        """The start of each, and the unit of its beats."""
        for element in _within(score, "scoreDef", "staffDef", "measure"):
            try:
                self._measure(element) if element.tag == "measure" else self._define(element)
            except (InputError, ValueError, KeyError, ZeroDivisionError) as error:
                cause = (
                    error if isinstance(error, InputError) else f"an attribute is missing or wrong: {error}"
                )
                raise InputError(f"bar {len(self.sheet.barlines) + 1}: {cause}") from None
        self._place_slurs()
        self.sheet.staves = [line.staff for line in self._lines.values()]
        if not self.sheet.barlines and score.find(".//note") is not None:
            raise InputError("its notes stand in no measures; mensural and neume notation cannot be read")

    def _line(self, element: Element, position: int = 1) -> _Line:
        return self._lines.setdefault(element.get("n", str(position)), _Line(sharps=self._sharps))

    def _define(self, element: Element) -> None:
        count, unit = (_said(element, f"meter.{part}", "meterSig", part) for part in ("count", "unit"))
        symbol = {"common": ("4", "4"), "cut": ("2", "2")}.get(
            _said(element, "meter.sym", "meterSig", "sym") or ""
        )
        if metre := (count, unit) if count and unit else symbol:
            self._metre = metre_of(sum(map(int, metre[0].split("+"))), int(metre[1]))
            self.sheet.metres[self._time] = self._metre
        written = element.get("key.sig") or _said(element, "keysig", "keySig", "sig")
        found = re.fullmatch(r"(\d)([sf]?)", written or "")
        sharps = int(found[1]) * (-1 if found[2] == "f" else 1) if found else None
        tonic, mode = (_said(element, f"key.{part}", "keySig", part) for part in ("pname", "mode"))
        if tonic and mode:
            sign = {"s": "#", "f": "b"}.get(_said(element, "key.accid", "keySig", "accid") or "", "")
            self.sheet.named_keys.setdefault(self._time, f"{tonic}{sign} {mode}")
        if element.tag == "scoreDef":
            if sharps is not None:
                self._sharps = self.sheet.signatures[self._time] = sharps
                for line in self._lines.values():
                    line.sharps = sharps
            for definition in _within(element, "staffDef"):
                self._define(definition)
            return
        line = self._line(element, len(self._lines) + 1)
        if semitones := int(element.get("trans.semi", 0)):
            usual = usual_steps(semitones)  # verovio 6 writes the semitones as trans.diat too
            steps = int(element.get("trans.diat", usual))
            line.shift = steps if abs(7 * semitones - 12 * steps) <= 6 else usual, semitones
        if sharps is not None:
            line.sharps = sharps
            if not line.shift[1] % 12:
                self.sheet.signatures[self._time] = sharps
        if not self._time:
            shape, number, down = (
                _said(element, f"clef.{p}", "clef", p) for p in ("shape", "line", "dis.place")
            )
            name = element.get("label") or "".join(t for e in element.findall("label") for t in e.itertext())
            clef = CLEF_NAMES.get(f"{shape}{'v' * (down == 'below')}{number}")
            line.staff.label = replace(line.staff.label, name=" ".join(name.split()), clef=clef)

    def _measure(self, measure: Element) -> None:
        sheet, ends = self.sheet, []
        for position, staff in enumerate(_within(measure, "staff"), 1):
            line, notes = self._line(staff, position), list[tuple[Element, Head]]()
            for number, layer in enumerate(_within(staff, "layer"), 1):
                start = Head(Pitch(0, 0, 0), self._time, Fraction(1), int(layer.get("n", number)))
                ends.append(self._events(layer, start, notes))
            self._spell(line, notes)
        sheet.barlines.add(self._time)
        sheet.numbers[self._time] = measure.get("n", "1")
        if max(ends, default=self._time) == self._time:
            ends = [self._time + self._metre.length]
        opening, self._time = self._time, max(ends)
        self._repeats(measure, opening)
        self._phrasing(measure, opening)
        if measure.get("right") in ("dbl", "end"):
            sheet.double_bars.add(self._time)

    def _repeats(self, measure: Element, start: Fraction) -> None:
        repeats = self.sheet.repeats
        for side, time in ("left", start), ("right", self._time):
            if measure.get(side) in ("rptstart", "rptboth"):
                repeats.starts.add(time)
            if measure.get(side) in ("rptend", "rptboth"):
                repeats.ends[time] = 2
        repeats.bracket(start, self._endings.get(measure, ""))
        for sign in _within(measure, "dir", "repeatMark"):
            repeats.direct(sign.get("func") or "".join(sign.itertext()), start, self._time)

    def _phrasing(self, measure: Element, start: Fraction) -> None:
        """Slurs, and those fermatas that are placed by their beat."""
        bar = len(self._bars)
        self._bars.append((start, self._metre.unit))
        for sign in _within(measure, "slur", "phrase", "fermata"):
            staff = (sign.get("staff") or "1").split(" ")[0]
            first = _End(sign.get("startid", "").lstrip("#"), staff, bar, sign.get("tstamp", ""))
            if sign.tag != "fermata":
                last = _End(sign.get("endid", "").lstrip("#"), staff, bar, sign.get("tstamp2", ""))
                self._slurs.append((first, last))
            elif not first.name and (found := self._find(first)):
                heads = found[0].heads
                heads[heads.index(found[1])] = found[1]._replace(fermata=True)

    def _place_slurs(self) -> None:
        for opening, closing in self._slurs:
            if (first := self._find(opening)) and (last := self._find(closing)):
                first[0].slurs.append((first[1], last[1]))

    def _find(self, end: _End) -> tuple[Staff, Head] | None:
        """The note that is named, or else the one that starts on the beat."""
        found = re.fullmatch(r"(?:(\d{1,5})m\s*\+\s*)?(\d{1,3}(?:\.\d{1,9})?)", end.beat)
        if end.name or not found or (bar := end.bar + int(found[1] or 0)) >= len(self._bars):
            return self._named.get(end.name)
        start, unit = self._bars[bar]
        time = start + (Fraction(found[2]).limit_denominator(48) - 1) * 4 / unit
        line = self._lines.get(end.staff)
        return (line.staff, line.struck[time]) if line and time in line.struck else None

    def _events(self, parent: Element, start: Head, notes: list[tuple[Element, Head]]) -> Fraction:
        """Collect the notes and return the time after them. `start.duration` scales their lengths."""
        time = start.onset
        for element in _children(parent):
            if element.tag in _SHORTHANDS or ("copyof" in element.attrib and not len(element)):
                raise InputError(f"<{element.tag}> stands for other notes; write them out")
            if element.tag == "multiRest":
                time += int(element.get("num", 1)) * self._metre.length
            elif element.tag in ("note", "chord", "rest", "space"):
                time += self._event(element, start._replace(onset=time), notes)
            else:
                scale = {"graceGrp": Fraction(0), "fTrem": Fraction(1, 2)}.get(element.tag, Fraction(1))
                scale = _ratio(element) if element.tag == "tuplet" else scale
                time = self._events(
                    element, start._replace(onset=time, duration=start.duration * scale), notes
                )
        return time

    def _event(self, element: Element, start: Head, notes: list[tuple[Element, Head]]) -> Fraction:
        members = [element] if element.tag == "note" else list(_within(element, "note"))
        names = {each.get(_ID) for each in (element, *members)}
        self._span = next((self._spans[n] for n in names if n in self._spans), self._span)
        scale = start.duration * (1 if self._span is None else _ratio(self._span))
        if self._span is not None and self._span.get("endid", "").lstrip("#") in names:
            self._span = None
        lengths = []
        for member in members:
            said = element.attrib | member.attrib
            lengths.append(scale and scale * (_length(member, said) or _length(element, said)))
            tied = {"i", "m"} & {*said.get("tie", "").split()} or {
                element.get(_ID),
                said.get(_ID),
            } & self._tied
            natural = Pitch(LETTERS.index(said["pname"].upper()), 0, int(said.get("oct.ges") or said["oct"]))
            held = "fermata" in said or bool(names & self._held)
            head = Head(natural, start.onset, lengths[-1], start.layer, bool(tied), fermata=held)
            notes.append((member, head))
            self._chords[member] = element
            if scale and not lengths[-1] and "grace" not in said:
                raise InputError("a note has no @dur")
        return scale * _length(element, element.attrib) or max(lengths, default=Fraction(0))

    def _spell(self, line: _Line, notes: list[tuple[Element, Head]]) -> None:
        """Without an accidental, a note takes its tie's, its bar's or the key signature's."""
        signature, in_bar = signature_alterations(line.sharps), dict[int, int]()
        for note, head in sorted(notes, key=lambda pair: pair[1].onset):
            place = head.pitch.place
            written, heard = (_said(note, name, "accid", name) for name in ("accid", "accid.ges"))
            if (sign := heard or written) and sign not in _SIGNS:
                raise InputError(f"cannot use the accidental {sign!r}")
            unmarked = line.ties.pop((head.onset, place), in_bar.get(place, signature[head.pitch.letter]))
            alteration = _SIGNS[sign] if sign else unmarked
            if written:
                in_bar[place] = alteration
            if head.tied:
                line.ties[head.onset + head.duration, place] = alteration
            pitch = replace(head.pitch, alteration=alteration).moved(*line.shift)
            line.staff.heads.append(head := head._replace(pitch=pitch))
            line.struck.setdefault(head.onset, head)
            for each in note, self._chords[note]:
                if name := each.get(_ID):
                    self._named[name] = line.staff, head


def _ratio(tuplet: Element) -> Fraction:
    return Fraction(int(tuplet.get("numbase", 2)), int(tuplet.get("num", 3)))


def _length(element: Element, said: dict[str, str]) -> Fraction:
    """As it is performed, where that differs from how it is written."""
    value = element.get("dur.ges") or element.get("dur")
    if "grace" in said or not value:
        return Fraction(0)
    dots = element.get("dots.ges") or element.get("dots") or len(element.findall("dot"))
    return dotted(Fraction(_LONG[value]) if value in _LONG else Fraction(4, int(value)), int(dots))
