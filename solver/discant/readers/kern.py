"""Humdrum **kern. music21 loses notes where spines split, and is many times slower."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from discant.errors import InputError
from discant.music.pitch import LETTERS, Pitch
from discant.readers.sheet import CLEF_NAMES, MODE_NAMES, Head, Sheet, Staff, dotted, metre_of

_MOST_SPINES = 500
_NO_PITCH = Pitch(0, 0, 0)
"""Stands in for a rest at which a slur starts or ends."""


@dataclass
class _Spine:
    staff: Staff | None
    """None for dynamics, lyrics and the like."""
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
    sheets: list[Sheet] = []
    reader, title = None, ""
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(r"!!!OTL[^:]*:(.*)", line):
            title = title or found[1]
        if line.startswith("!") or not line.strip():
            continue
        tokens = re.split("\t+", line.strip())
        try:
            if reader is None:
                reader = _Reader(tokens)
                sheets.append(reader.sheet)
            else:
                reader.read(tokens)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        reader = reader if reader.spines else None
    if reader:
        raise InputError("it breaks off before the *- that ends its spines")
    return [replace(sheet, title=title) for sheet in sheets]


class _Reader:
    def __init__(self, headings: list[str]) -> None:
        if "**kern" not in headings:
            raise InputError("expected a line of spine headings, with **kern among them")
        self.spines = [_Spine(Staff() if heading == "**kern" else None) for heading in headings]
        self.sheet = Sheet([spine.staff for spine in reversed(self.spines) if spine.staff])
        self._time = Fraction(0)

    def read(self, tokens: list[str]) -> None:
        if len(tokens) != len(self.spines):
            raise InputError(f"{len(tokens)} fields for {len(self.spines)} spines; fields are parted by tabs")
        if tokens[0].startswith("*"):
            for token, spine in zip(tokens, self.spines, strict=True):
                if spine.staff:
                    self._interpret(token, spine.staff)
            self._rearrange(tokens)
        elif tokens[0].startswith("="):
            self._barline(tokens[0])
        else:
            self._sound(tokens)

    def _barline(self, token: str) -> None:
        sheet = self.sheet
        sheet.barlines.add(self._time)
        if re.search(r":[|!]|:.*:", token):
            sheet.repeats.ends[self._time] = 2
        if re.search(r"[|!]:|:.*:", token):
            sheet.repeats.starts.add(self._time)
        if number := re.search(r"\d+", token):
            sheet.numbers[self._time] = number[0]
        if ":" not in token and re.search(r"==|\|\||\|!", token):
            sheet.double_bars.add(self._time)

    def _sound(self, tokens: list[str]) -> None:
        now, passes = self._time, True
        events = [
            (s, _event(token))
            for token, s in zip(tokens, self.spines, strict=True)
            if s.staff and token != "."
        ]
        for spine, event in events:
            assert spine.staff
            heads = [
                Head(n.pitch, now, n.length, spine.layer, n.tied, False, n.fermata) for n in event if n.pitch
            ]
            spine.staff.heads += heads
            if signs := [sign for written in event for sign in written.slurs]:
                _slur(spine, signs, heads[0] if heads else Head(_NO_PITCH, now, event[0].length, spine.layer))
            spine.busy_until = now + event[0].length
            passes = passes and bool(event[0].length)
        if events and passes:
            self._time = min(s.busy_until for s in self.spines if s.staff and s.busy_until > now)
        elif any(event[0].length for _, event in events):
            raise InputError("a grace note stands on one line with a note that has a length")

    def _interpret(self, token: str, staff: Staff) -> None:
        sheet = self.sheet
        if found := re.fullmatch(r"\*M(\d{1,3})/(\d{1,2})", token):
            beats, unit = int(found[1]), int(found[2])
            sheet.metres[self._time] = metre_of(beats, unit) if unit else metre_of(2 * beats, 1)
        elif token.startswith("*k["):
            sheet.signatures[self._time] = token.count("#") - len(re.findall("[a-g]-", token))
        elif found := re.fullmatch(r"\*>\[(.*)\]", token):
            sheet.repeats.order = [name.strip() for name in found[1].split(",")]
        elif found := re.fullmatch(r"\*>([^\[]+)", token):
            name = sheet.repeats.sections[self._time] = found[1].strip()
            if name[-1:].isdigit() and name[:-1] in sheet.repeats.sections.values():
                sheet.repeats.bracket(self._time, name[-1])
        elif token.startswith("*clef") and not staff.heads:
            staff.label = replace(staff.label, clef=CLEF_NAMES.get(token[5:]))
        elif token.startswith('*I"'):
            staff.label = replace(staff.label, name=token[3:].strip())
        elif found := re.fullmatch(r"\*([A-Ga-g][#-]?):(\w*)", token):
            mode = MODE_NAMES.get(found[2]) or ("major" if found[1].isupper() else "minor")
            sheet.named_keys.setdefault(self._time, f"{found[1]} {mode}")

    def _rearrange(self, tokens: list[str]) -> None:
        spines: list[_Spine] = []
        exchanged = [spine for token, spine in zip(tokens, self.spines, strict=True) if token == "*x"]
        for index, (token, spine) in enumerate(zip(tokens, self.spines, strict=True)):
            if token == "*^":
                used = {other.layer for other in (*spines, *self.spines) if other.staff is spine.staff}
                spines += [spine, replace(spine, layer=min(set(range(len(used) + 1)) - used))]
            elif token == "*+":
                spines += [spine, _Spine(None)]
            elif token == "**kern":
                spines.append(_Spine(staff := Staff()))
                self.sheet.staves.insert(0, staff)
            elif token == "*x":
                spines.append(exchanged.pop())
            elif token == "*v" and index and tokens[index - 1] == "*v":
                spines[-1].layer = min(spines[-1].layer, spine.layer)
                spines[-1].busy_until = max(spines[-1].busy_until, spine.busy_until)
            elif token != "*-":
                spines.append(spine)
        if len(spines) > _MOST_SPINES:
            raise InputError(f"more than {_MOST_SPINES} spines")
        self.spines = spines


def _slur(spine: _Spine, signs: list[str], head: Head) -> None:
    """A sign closes the latest open slur of its own layer, or failing that, of its staff."""
    assert spine.staff
    opening = [sign for sign in signs if sign[-1] in "({"]
    for sign in (sign.replace(")", "(").replace("}", "{") for sign in signs if sign[-1] in ")}"):
        if waiting := spine.slurs.get(sign):
            first = max(reversed(waiting[-_MOST_SPINES:]), key=lambda first: first.layer == head.layer)
            waiting.remove(first)
            spine.staff.slurs.append((first, head))
        elif sign in opening:
            opening.remove(sign)
    for sign in opening:
        spine.slurs.setdefault(sign, []).append(head)


@cache
def _event(token: str) -> list[_Written]:
    """The notes of a chord."""
    notes: list[_Written] = []
    for word in token.split():
        value = re.search(r"(\d{1,5})(?:%(\d{1,5}))?", word)
        letters = re.search("[A-Ga-g]", word)
        is_grace = "q" in word.lower()
        if not (letters or "r" in word or not re.search("[A-IM-Za-xz]", word)) or not (
            value or is_grace or notes
        ):
            raise InputError(f"cannot read {word[:20]!r} as a note or a rest")
        if is_grace or not value:
            length = Fraction(0) if is_grace else notes[0].length
        else:
            count = int(value[1])
            plain = Fraction(4 * int(value[2] or 1), count) if count else Fraction(4 * 2 ** len(value[1]))
            length = dotted(plain, word.count("."))
        pitch = None
        if letters and "r" not in word:
            letter = letters[0]
            octave = 3 + word.count(letter) if letter.islower() else 4 - word.count(letter)
            pitch = Pitch(LETTERS.index(letter.upper()), word.count("#") - word.count("-"), octave)
        slurs = re.findall("&*[(){}]", word)
        notes.append(_Written(pitch, length, "[" in word or "_" in word, ";" in word, slurs))
    if not notes:
        raise InputError("an empty field")
    return notes
