"""Humdrum **kern. music21 loses notes where spines split, and is many times slower."""

import html
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from discant.errors import InputError, blaming
from discant.formats.sheets.sheet import CLEF_NAMES, MODE_NAMES, Head, Sheet, Staff, dotted, metre_of
from discant.formats.sheets.sizes import exact_time, refuse_oversize
from discant.formats.wording import plural
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import COMMON_TIME

if TYPE_CHECKING:
    from discant.formats.kern_harmony import HarmonySpines

_MOST_SIGNS = 60
"""In one note."""
_METRE = re.compile(
    r"\*M\(?(?P<beats>[0-9]{1,3}(?:\+[0-9]{1,3})*)\)?/(?P<unit>[0-9]{1,3})(?:%(?P<times>[0-9]{1,3}))?y*"
)
_NO_PITCH = Pitch(0, 0, 0)
"""Stands in for a rest at which a slur starts or ends."""
_SPINE_CONTENTS = {"**text": "lyrics", "**silbe": "lyrics", "**dynam": "dynamics",
                   "**fing": "fingerings", "**mxhm": "chord symbols"}  # fmt: skip
_HARMONY_SPINES = ("**fb", "**fba", "**Bnum", "**harm")
_SIGN_CONTENTS = {"ornaments": "[TtMmWwS$O@]", "articulations": "['\"`~^:uvzs]", "unpitched notes": "R"}
_INTERPRETATION_CONTENTS = {"tempo marks": r"\*MM[0-9]", "pedal marks": r"\*ped"}


@dataclass
class _Spine:
    staff: Staff | None
    """None for dynamics, lyrics and the like."""
    heading: str = "**kern"
    is_variant: bool = False
    """It holds another reading of the passage in the spine that it split from."""
    layer: int = 0
    busy_until: Fraction = Fraction(0)
    slurs: dict[str, list[Head]] = field(default_factory=dict)
    """The first notes of the open ones, by their sign. The layers of a staff share it."""


class _Written(NamedTuple):
    pitch: Pitch | None
    """None for a rest."""
    length: Fraction
    tied: bool
    fermata: bool
    slurs: list[str]
    """Signs of slurs and phrases. Those that overlap others have & before them."""


def read_kern(text: str) -> list[Sheet]:
    """Several pieces may follow one another, each with its own headings."""
    readers: list[_Reader] = []
    bars = 0
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("!!") or not line.strip():
            continue
        with blaming(f"line {number}"):
            if readers and readers[-1].spines:
                readers[-1].read(line)
            elif not line.startswith("!"):
                bars += readers[-1].bars if readers else 0
                refuse_oversize(bars_in_all_its_pieces=bars)
                readers.append(_Reader(line.split()))
    if readers and readers[-1].spines:
        raise InputError("it breaks off before the *- that ends its spines")
    titles = re.findall(r"^!!!OTL(?:@[^:\n]*)?:(.*)", text, re.MULTILINE) or [""]
    titles = titles if len(titles) == len(readers) else titles[:1] * len(readers)
    records = {"header lines"} if re.search(r"^!!!(?!OTL)\w", text, re.MULTILINE) else set()
    for reader, title in zip(readers, titles, strict=True):
        reader.sheet.title = html.unescape(title)
        reader.sheet.passed_over |= records
    return [reader.sheet for reader in readers]


class _Reader:
    def __init__(self, headings: list[str]) -> None:
        if "**kern" not in headings or not all(heading.startswith("**") for heading in headings):
            raise InputError("expected a line of spine headings, with **kern among them")
        refuse_oversize(voices=headings.count("**kern"), spines=len(headings))
        self.spines = [_Spine(Staff() if heading == "**kern" else None, heading) for heading in headings]
        self.sheet = Sheet([spine.staff for spine in reversed(self.spines) if spine.staff])
        self._omitted = self.sheet.passed_over
        self._time = Fraction(0)
        self._metre = COMMON_TIME
        self._notes = self._rests = 0
        self._sections: set[str] = set()
        self._harmony: HarmonySpines | None = None
        self._watch_for_harmony()

    def _watch_for_harmony(self) -> None:
        if not self._harmony and any(spine.heading in _HARMONY_SPINES for spine in self.spines):
            from discant.formats.kern_harmony import HarmonySpines

            self._harmony = HarmonySpines(self.sheet)

    @property
    def bars(self) -> int:
        """By its bar lines, or without any, by the metre."""
        return len(self.sheet.barlines) - 1 if self.sheet.barlines else self._time // self._metre.length

    def read(self, line: str) -> None:
        tokens = self._fields(line)
        kinds = {token[0] if token[0] in "*=!" else "" for token in tokens if token != "."}
        if len(kinds) > 1:
            raise InputError("notes, bar lines (=), interpretations (*) and comments (!) cannot share a line")
        if "*" in kinds:
            for token, spine in zip(tokens, self.spines, strict=True):
                if spine.staff and token != "*":
                    self._interpret(token, spine, spine.staff)
            self._rearrange(tokens)
            self._watch_for_harmony()
            if self._harmony:
                self._harmony.take_key(tokens, self._time)
        elif "=" in kinds:
            self._barline(next(token for token in tokens if token != "."))
        elif "!" not in kinds:
            self._sound(tokens)
        elif "!LO:TX" in line:
            self._omitted.add("annotations")
        if self._harmony and ("=" in kinds or not self.spines):
            self._harmony.end_bar(self._time)
        refuse_oversize(notes=self._notes, rests=self._rests, bars=self.bars)

    def _fields(self, line: str) -> list[str]:
        """Several tabs may part two fields, so as to align them."""
        fields = [field.strip() for field in line.split("\t")]
        tokens = [field for field in fields if field]
        if len(tokens) == len(self.spines):
            return tokens
        if len(fields) == len(self.spines):
            index = fields.index("")
            heading = self.spines[index].heading
            raise InputError(f"field {index + 1} ({heading:.20}) is empty; write a . where nothing happens")
        counts = f"{plural(len(tokens), 'field')} for {plural(len(self.spines), 'spine')}"
        raise InputError(f"{counts}; fields are parted by tabs")

    def _barline(self, token: str) -> None:
        sheet = self.sheet
        sheet.barlines.add(self._time)
        if re.search(r":[|!]|:[^:]*:", token):
            sheet.repeats.ends[self._time] = 2
        if re.search(r"[|!]:|:[^:]*:", token):
            sheet.repeats.starts.add(self._time)
        if number := re.search(r"\d+", token):
            sheet.numbers[self._time] = number[0]
        if ":" not in token and re.search(r"==|\|\||\|!", token):
            sheet.double_bars.add(self._time)

    def _sound(self, tokens: list[str]) -> None:
        """A line with a grace note takes no time."""
        now, lengths, marks = self._time, [], []
        for number, (token, spine) in enumerate(zip(tokens, self.spines, strict=True), 1):
            if token == ".":
                continue
            if spine.heading in _HARMONY_SPINES:
                marks.append((spine.heading, token))
                continue
            if not spine.staff:
                self._omitted.add(_SPINE_CONTENTS.get(spine.heading, f"{spine.heading:.20} spines"))
                continue
            event = _event(token)
            if length := event[0].length:
                if spine.busy_until > now:
                    raise InputError(
                        f"field {number}: {token[:20]} starts before the note or rest above it has ended"
                    )
                spine.busy_until = now + length
            lengths.append(length)
            if not spine.is_variant:
                self._write(event, spine, spine.staff)
                self._omitted |= _signs_of(token)
        if self._harmony:
            self._harmony.read(marks, now, is_timed=bool(lengths))
        if lengths and all(lengths):
            self._time = min(s.busy_until for s in self.spines if s.staff and s.busy_until > now)
            exact_time(self._time)

    def _write(self, event: list[_Written], spine: _Spine, staff: Staff) -> None:
        now, layer = self._time, spine.layer
        heads = [Head(n.pitch, now, n.length, layer, n.tied, fermata=n.fermata) for n in event if n.pitch]
        staff.heads += heads
        self._notes, self._rests = self._notes + len(heads), self._rests + (not heads)
        if signs := [sign for written in event for sign in written.slurs]:
            _slur(spine, signs, heads[0] if heads else Head(_NO_PITCH, now, event[0].length, layer))

    def _set_metre(self, sign: re.Match[str]) -> None:
        """The beat is written as a note's length is, so it may be a breve (0) or a fraction (3%2)."""
        beats, beat = sum(map(int, sign["beats"].split("+"))), _plain_length(sign["unit"], sign["times"]) / 4
        if beat.numerator == 1 or beat.denominator == 1:
            self._metre = metre_of(beats * beat.numerator, beat.denominator)
        else:
            self._metre = metre_of(*(beats * beat).as_integer_ratio())
            self.sheet.remark_once(f"the metre {sign[0][2:]} counts as {self._metre}, which is as long")
        self.sheet.metres[self._time] = self._metre

    def _interpret(self, token: str, spine: _Spine, staff: Staff) -> None:
        sheet = self.sheet
        self._omitted.update(name for name, sign in _INTERPRETATION_CONTENTS.items() if re.match(sign, token))
        if found := _METRE.fullmatch(token):
            self._set_metre(found)
        elif re.match(r"\*M[0-9]", token):
            raise InputError(f"cannot read the metre {token[:20]}; write one like *M3/4")
        elif token.startswith("*S/") and spine.layer:
            spine.is_variant = True
            self._omitted.add("alternative readings")
        elif token.startswith("*k["):
            sheet.signatures[self._time] = token.count("#") - len(re.findall("[a-g]-", token))
        elif found := re.fullmatch(r"\*>\[(.*)\]", token):
            sheet.repeats.order = [name.strip() for name in found[1].split(",")]
        elif found := re.fullmatch(r"\*>([^\[]+)", token):
            name = sheet.repeats.sections[self._time] = found[1].strip()
            self._sections.add(name)
            if name[-1:].isdigit() and name[:-1] in self._sections:
                sheet.repeats.bracket(self._time, name[-1])
        elif token.startswith("*clef") and not staff.heads:
            staff.label = replace(staff.label, clef=CLEF_NAMES.get(token[5:]))
        elif token.startswith("*clef") and CLEF_NAMES.get(token[5:]) != staff.label.clef:
            self._omitted.add("clef changes")
        elif token.startswith('*I"'):
            staff.label = replace(staff.label, name=html.unescape(token[3:].replace("\\n", " ")).strip())
        elif found := re.fullmatch(r"\*([A-Ga-g][#-]?):(\w*)", token):
            mode = MODE_NAMES.get(found[2]) or ("major" if found[1].isupper() else "minor")
            tonic = found[1].upper().replace("-", "b")
            sheet.named_keys.setdefault(self._time, f"{tonic} {mode}")

    def _rearrange(self, tokens: list[str]) -> None:
        spines: list[_Spine] = []
        exchanged = [spine for token, spine in zip(tokens, self.spines, strict=True) if token == "*x"]
        for index, (token, spine) in enumerate(zip(tokens, self.spines, strict=True)):
            if token == "*^":
                used = {other.layer for other in (*spines, *self.spines) if other.staff is spine.staff}
                spines += [spine, replace(spine, layer=min(set(range(len(used) + 1)) - used))]
            elif token == "*+":
                spines += [spine, _Spine(None, "unnamed")]
            elif token == "**kern":
                spines.append(_Spine(staff := Staff()))
                self.sheet.staves.insert(0, staff)
                refuse_oversize(voices=len(self.sheet.staves))
            elif token.startswith("**"):
                spines.append(_Spine(None, token))
            elif token == "*x":
                spines.append(exchanged.pop())
            elif token == "*v" and index and tokens[index - 1] == "*v":
                spines[-1].is_variant &= spine.is_variant
                spines[-1].layer = min(spines[-1].layer, spine.layer)
                spines[-1].busy_until = max(spines[-1].busy_until, spine.busy_until)
            elif token != "*-":
                spines.append(spine)
        refuse_oversize(spines=len(spines))
        self.spines = spines


def _slur(spine: _Spine, signs: list[str], head: Head) -> None:
    """A sign closes the latest open slur of its own layer, or failing that, of its staff."""
    assert spine.staff
    opening = [sign for sign in signs if sign[-1] in "({"]
    for sign in (sign.replace(")", "(").replace("}", "{") for sign in signs if sign[-1] in ")}"):
        if waiting := spine.slurs.get(sign):
            latest = range(len(waiting))[::-1][:_MOST_SIGNS]
            index = next((n for n in latest if waiting[n].layer == head.layer), -1)
            spine.staff.slurs.append((waiting.pop(index), head))
        elif sign in opening:
            opening.remove(sign)
    for sign in opening:
        spine.slurs.setdefault(sign, []).append(head)


@lru_cache(maxsize=4096)
def _signs_of(token: str) -> frozenset[str]:
    return frozenset(name for name, signs in _SIGN_CONTENTS.items() if re.search(signs, token))


def _plain_length(reciprocal: str, times: str | None) -> Fraction:
    """4 is a quarter, 0 a breve, 00 a long, and 3%2 two thirds of a whole note."""
    if times and not (int(reciprocal) and int(times)):
        raise InputError(f"cannot read the length {reciprocal}%{times}")
    count = int(reciprocal)
    return Fraction(4 * int(times or 1), count) if count else Fraction(4 * 2 ** len(reciprocal))


@lru_cache(maxsize=4096)
def _event(token: str) -> list[_Written]:
    """The notes of a chord. One without a length takes that of the first."""
    words = token.split()
    refuse_oversize(notes=len(words))
    first = _note(words[0], None)
    return [first, *(_note(word, first.length) for word in words[1:])]


def _note(word: str, usual_length: Fraction | None) -> _Written:
    value = re.search("([0-9]{1,5})(?:%([0-9]{1,5}))?", word)
    letters = "" if "r" in word or "R" in word else "".join(re.findall("[A-Ga-g]", word))
    is_silent = re.search("[rR]", word) or not re.search("[A-IM-Za-xz]", word)
    length = usual_length
    if "q" in word.lower():
        length = Fraction(0)
    elif value:
        length = dotted(_plain_length(value[1], value[2]), word.count("."))
    is_ambiguous = (
        len(set(letters)) > 1
        or re.search("[A-Ga-g][#n-]*[0-9].*[A-Ga-g]", word[:_MOST_SIGNS])
        or ("#" in word and "-" in word)
    )
    if length is None or is_ambiguous or not (letters or is_silent) or len(word) > _MOST_SIGNS:
        raise InputError(f"cannot read {word[:20]!r} as a note or a rest; write one like 4c# or 2r")
    pitch = None
    if letters:
        octave = 3 + len(letters) if letters.islower() else 4 - len(letters)
        pitch = Pitch(LETTERS.index(letters[0].upper()), word.count("#") - word.count("-"), octave)
    return _Written(pitch, length, "[" in word or "_" in word, ";" in word, re.findall("&*[(){}]", word))
