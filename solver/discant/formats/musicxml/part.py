"""One <part> of a MusicXML file: its staves, and the notes on them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.musicxml.values import lengths_of, metre_in, pitch_of, ties_of, transposition_in
from discant.formats.sheets.sheet import CLEF_NAMES, Head, Sheet, Staff
from discant.formats.sheets.sizes import exact_time, refuse_oversize
from discant.formats.sheets.transposition import Transposition, WrittenKey
from discant.formats.xml_tree import decimal, integer, words_of
from discant.lazy import cached_property
from discant.music.score import MOST_VOICES, Voice

if TYPE_CHECKING:
    from discant.formats.musicxml.harmony import HarmonyReader

_START = Fraction(0)
_SIDE_STAVES = {"ossia": "other readings", "editorial": "other readings", "cue": "cue notes",
                "alternate": "staves that restate another"}  # fmt: skip


@dataclass
class Bar:
    """What a part's measure says about the bar. Times are counted from its start."""

    written: Fraction = _START
    """Where its notes and rests end."""
    skipped: Fraction = _START
    """The furthest that <forward> went."""
    has_notes: bool = False
    is_one_rest: bool = False
    signs: list[tuple[Fraction, Element]] = field(default_factory=list)
    """Bar lines and directions."""


@dataclass
class _StaffState:
    clef: str | None = None
    """The first."""
    clef_octaves: int = 0
    transposition: Transposition = field(default_factory=Transposition)
    repeats_bars: int = 0
    """How many bars back a repeat sign reaches, while one is in force."""
    is_aside: bool = False
    """An ossia or the like."""
    ignores_transposition: bool = False


@dataclass
class _Run:
    """Notes that follow each other in one voice and one bar."""

    voice: str
    heads: list[Head] = field(default_factory=list)
    staves: list[int] = field(default_factory=list)
    """Of each note or rest."""
    slurs: list[tuple[Element, int]] = field(default_factory=list)
    """The ends of slurs, each with the index of its head."""


class _Cursor:
    """The place in a bar. <backup> and <forward> count in the file's own lengths, which may be rounded."""

    def __init__(self) -> None:
        self.time = self._counted = _START
        self._exact: dict[Fraction, Fraction] = {}

    def advance(self, counted: Fraction, exact: Fraction) -> None:
        if counted is exact and self._counted is self.time:
            self._counted = self.time = exact_time(self.time + exact)
            return
        self._counted, self.time = exact_time(self._counted + counted), exact_time(self.time + exact)
        if self._counted != self.time:
            self._exact[self._counted] = self.time

    def jump(self, distance: Fraction) -> None:
        self._counted = exact_time(max(_START, self._counted + distance))
        self.time = self._exact.get(self._counted, self._counted)


class Part:
    def __init__(self, name: str, sheet: Sheet, by_sibelius: bool) -> None:
        self.keys: list[WrittenKey] = []
        self._name, self._sheet, self._by_sibelius = name, sheet, by_sibelius
        self._states = [_StaffState()]
        self._division = Fraction(1)
        self._bars: list[tuple[Fraction, list[_Run]]] = []
        self._repeated_notes = 0
        self._first_staff: dict[str, int] = {}
        """Of each voice, for its notes that name none."""

    @cached_property
    def _harmony(self) -> "HarmonyReader":
        from discant.formats.musicxml.harmony import HarmonyReader

        return HarmonyReader(self._sheet)

    def read(self, measure: Element, start: Fraction) -> Bar:
        if measure.get("non-controlling") == "yes":
            raise InputError("its bar lines do not agree with those of the other parts")
        bar, cursor, runs = Bar(), _Cursor(), list[_Run]()
        onset, reached, keys = _START, _START, list[tuple[Fraction, Element]]()
        figures: list[Element] = []
        for element in measure:
            if element.tag == "note":
                in_chord = bool(runs) and element.find("chord") is not None
                voice = element.findtext("voice", "").strip()
                if not in_chord and not (runs and cursor.time >= reached and voice in ("", runs[-1].voice)):
                    runs.append(_Run(voice))
                is_grace = element.find("grace") is not None
                counted, length = (_START, _START) if is_grace else lengths_of(element, self._division)
                if not in_chord:
                    onset = cursor.time
                    cursor.advance(counted, length)
                    reached, bar.written = cursor.time, max(bar.written, cursor.time)
                self._note(element, start + onset, length, runs[-1], in_chord)
                if figures and not is_grace:
                    self._harmony.read_figures(figures, start + onset, length, self._division)
                    figures = []
            elif element.tag == "figured-bass":
                figures.append(element)
            elif element.tag == "harmony":
                self._harmony.read_harmony(element, start + cursor.time, self._division)
            elif element.tag in ("backup", "forward"):
                what = f"the <duration> of a <{element.tag}>"
                distance = decimal(element.findtext("duration"), what, signed=True) * self._division
                cursor.jump(distance if element.tag == "forward" else -distance)
                bar.skipped = max(bar.skipped, cursor.time)
            elif element.tag == "attributes":
                self._attributes(element, start + cursor.time)
                keys += [(start + cursor.time, key) for key in element.findall("key")]
            elif element.tag in ("barline", "direction", "sound"):
                bar.signs.append((cursor.time, element))
        if figures:
            self._sheet.odd_marks.append((start, "a figure with no note after it"))
        for time, key in keys:  # the transposition that goes with a key is written after it
            self._key(key, time)
        bar.has_notes = any(head.duration for run in runs for head in run.heads)
        bar.is_one_rest = not bar.has_notes and all(len(run.staves) == 1 for run in runs)
        self._bars.append((start, runs + self._repeated(runs, start)))
        return bar

    def _staff_number(self, text: str | None, what: str = "a staff's number") -> int:
        number = integer(text or "1", what, 1, MOST_VOICES)
        self._states += [replace(self._states[0], clef=None) for _ in range(number - len(self._states))]
        return number

    def _addressed(self, element: Element) -> list[_StaffState]:
        number = element.get("number")
        return [self._states[self._staff_number(number) - 1]] if number else self._states

    def _attributes(self, attributes: Element, time: Fraction) -> None:
        self._staff_number(attributes.findtext("staves"), "<staves>")
        for element in attributes:
            if element.tag == "divisions":
                if not (divisions := decimal(element.text, "<divisions>")):
                    raise InputError("<divisions> is 0, so its notes have no lengths")
                self._division = 1 / divisions
            elif element.tag == "time" and (metre := metre_in(element)):
                if self._sheet.metres.setdefault(time, metre).length != metre.length:
                    self._sheet.passed_over.add("differing metres of lower staves")
            elif element.tag == "clef":
                self._clef(element, self._addressed(element)[0])
            elif element.tag == "transpose":
                for state in self._addressed(element):
                    state.transposition, state.ignores_transposition = transposition_in(element), False
            elif element.tag == "staff-details" and (kind := words_of(element.find("staff-type"))):
                self._addressed(element)[0].is_aside = kind in _SIDE_STAVES
                self._sheet.passed_over |= {_SIDE_STAVES[kind]} if kind in _SIDE_STAVES else set()
            elif element.tag == "measure-style" and (sign := element.find("measure-repeat")) is not None:
                bars = integer(words_of(sign) or "1", "<measure-repeat>", 0, 99)
                for state in self._addressed(element):
                    state.repeats_bars = bars if sign.get("type") == "start" else 0
        for state in self._states if self._by_sibelius else ():
            if state.clef_octaves and state.transposition == Transposition().with_octaves(state.clef_octaves):
                state.transposition, state.ignores_transposition = Transposition(), True

    def _clef(self, clef: Element, state: _StaffState) -> None:
        sign = words_of(clef.find("sign"))
        line = words_of(clef.find("line")) or {"G": "2", "F": "4", "C": "3"}.get(sign, "")
        octaves = clef.findtext("clef-octave-change") or "0"
        state.clef_octaves = integer(octaves, "<clef-octave-change>", -9, 9)
        name = f"{sign}{'v' * (state.clef_octaves == -1)}{line}"
        state.clef = state.clef or name
        if name != state.clef:
            self._sheet.passed_over.add("clef changes")

    def _key(self, key: Element, time: Fraction) -> None:
        if key.find("fifths") is not None:
            sharps = integer(key.findtext("fifths"), "a key's <fifths>", -14, 14)
            mode = words_of(key.find("mode")).lower()
            self.keys.append(WrittenKey(time, sharps, mode, None, self._addressed(key)[0].transposition))
        elif key.find("key-step") is not None:
            self._sheet.passed_over.add("unusual key signatures")

    def _note(self, note: Element, onset: Fraction, length: Fraction, run: _Run, in_chord: bool) -> None:
        if named := note.findtext("staff"):
            staff = self._staff_number(named, "a note's <staff>")
        else:
            staff = run.staves[-1] if in_chord else self._first_staff.get(run.voice, 1)
        self._first_staff.setdefault(run.voice, staff)
        state, passed_over = self._states[staff - 1], self._sheet.passed_over
        run.staves.append(staff)
        signs = [sign for notations in note.findall("notations") for sign in notations]
        held = any(sign.tag == "fermata" for sign in signs)
        if note.find("rest") is not None:
            passed_over |= {"fermatas over rests or bar lines"} if held else set()
        elif note.find("cue") is not None:
            passed_over.add("cue notes")
        elif note.find("unpitched") is not None:
            passed_over.add("unpitched notes")
        elif (pitch := note.find("pitch")) is None:
            raise InputError("a <note> has neither a <pitch> nor a <rest>")
        elif not state.is_aside:
            run.slurs += [(sign, len(run.heads)) for sign in signs if sign.tag == "slur"]
            sounding = state.transposition.sounding(pitch_of(note, pitch))
            run.heads.append(Head(sounding, onset, length, 0, *ties_of(note), held))

    def _repeated(self, runs: list[_Run], start: Fraction) -> list[_Run]:
        """The notes under a sign that repeats bars should be written out. Where they are not, copy them."""
        copies = []
        for staff, state in enumerate(self._states, 1):
            written = (run for run in runs if run.heads and staff in run.staves)
            if 0 < state.repeats_bars <= len(self._bars) and not any(written):
                then, earlier = self._bars[-state.repeats_bars]
                for run in earlier:
                    if run.heads and run.staves[0] == staff:
                        heads = [head._replace(onset=head.onset + start - then) for head in run.heads]
                        copies.append(replace(run, heads=heads))
                        self._repeated_notes += len(heads)
        refuse_oversize(notes=self._repeated_notes)
        return copies

    def staves(self, above: int) -> list[Staff]:
        """Once all is read. A voice that crosses to another staff within a bar stays on its own."""
        clefs = [CLEF_NAMES.get(state.clef or "") for state in self._states]
        staves = [Staff(label=Voice((), name=self._name, clef=clef)) for clef in clefs]
        usual: dict[str, Counter[int]] = defaultdict(Counter)
        for _, runs in self._bars:
            for run in runs:
                usual[run.voice].update(run.staves)
        layers: list[dict[str, int]] = [{} for _ in staves]
        slurs = _Slurs()
        for _, runs in self._bars:
            unnamed = Counter[int]()
            slurs.early_ends.clear()
            for run in runs:
                home = max(run.staves, key=usual[run.voice].__getitem__) - 1
                names = layers[home]
                layer = names.setdefault(run.voice, len(names)) if run.voice else unnamed[home]
                unnamed[home] += 1
                heads = [head._replace(layer=layer) for head in run.heads] if layer else run.heads
                staves[home].heads += heads
                for sign, index in sorted(run.slurs, key=lambda end: (end[1], end[0].get("type") != "stop")):
                    slurs.add(sign, staves[home], heads[index])
        pairs = zip(staves, self._states, strict=True)
        kept = [(staff, state) for staff, state in pairs if staff.heads or not state.is_aside]
        self._sheet.remarks += [
            f"staff {number} is read at the pitch that Sibelius plays: "
            "its export gives the octave twice, in the clef and as a transposition"
            for number, (_, state) in enumerate(kept, above + 1)
            if state.ignores_transposition
        ]
        return [staff for staff, _ in kept]


class _Slurs:
    """Pairs the ends of slurs by number. Within a bar, the end may be written before the start."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[Staff, Head]] = {}
        self.early_ends: dict[str, Head] = {}

    def add(self, sign: Element, staff: Staff, head: Head) -> None:
        number = sign.get("number", "1")
        if sign.get("type") == "start":
            end = self.early_ends.pop(number, None)
            if end and end.onset > head.onset:
                staff.slurs.append((head, end))
            else:
                self._open[number] = staff, head
        elif sign.get("type") == "stop" and number in self._open:
            staff, first = self._open.pop(number)
            staff.slurs.append((first, head))
        elif sign.get("type") == "stop":
            self.early_ends[number] = head
