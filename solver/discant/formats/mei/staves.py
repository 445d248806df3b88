"""What MEI's definitions say of each staff, and the pitches that its notes then have."""

import re
from bisect import bisect_right, insort
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.mei.markup import within
from discant.formats.sheets.sheet import CLEF_NAMES, Head, Sheet, Staff, summed_metre
from discant.formats.sheets.sizes import refuse_oversize
from discant.formats.sheets.transposition import Transposition, WrittenKey
from discant.formats.xml_tree import integer, words_of
from discant.music.pitch import LETTERS, Pitch, signature_alterations
from discant.music.score import COMMON_TIME, Metre

_SIGNS = {"n": 0, "s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2, "ns": 1, "nf": -1}
_SYMBOLS = {"common": ("4", "4"), "cut": ("2", "2")}
_PREFIXES = {"meterSig": "meter.", "keySig": "key.", "clef": "clef."}


class Setting(NamedTuple):
    """How a staff's notes are read, from some time on."""

    time: Fraction
    signature: dict[int, int]
    transposition: Transposition


@dataclass(eq=False)
class WrittenNote:
    head: Head
    """Its pitch is the bare written letter and octave, until the staff is spelled."""
    attributes: dict[str, str]
    """With those of its chord and its <accid>."""
    bar: int
    octaves: int = 0
    """What an octave line adds."""


@dataclass
class Line:
    """A staff while it is being read."""

    settings: list[Setting]
    defaults: dict[str, str]
    """Lengths and octaves for notes that give none."""
    staff: Staff = field(default_factory=Staff)
    notes: list[WrittenNote] = field(default_factory=list)
    """In the order of their onsets."""
    is_percussion: bool = False
    last_octave: int | None = None

    def setting_at(self, time: Fraction) -> Setting:
        return self.settings[bisect_right(self.settings, time, key=lambda setting: setting.time) - 1]

    def change(self, time: Fraction, **changes: Any) -> None:
        setting = self.setting_at(time)._replace(time=time, **changes)
        insort(self.settings, setting, key=lambda each: each.time)


class Definitions:
    def __init__(self, sheet: Sheet) -> None:
        self.lines: dict[str, Line] = {}
        self.metre = COMMON_TIME
        self._sheet = sheet
        self.keys: dict[tuple[Fraction, str], WrittenKey] = {}
        """By time and staff, the last that was given. Those of the whole score have no staff."""
        self._signature, self._defaults = signature_alterations(0), dict[str, str]()

    def line(self, number: str) -> Line:
        if number not in self.lines:
            refuse_oversize(voices=len(self.lines) + 1)
            setting = Setting(Fraction(0), self._signature, Transposition())
            self.lines[number] = Line([setting], dict(self._defaults))
        return self.lines[number]

    def define(self, element: Element, time: Fraction, number: str = "") -> None:
        """A <scoreDef>, a <staffDef>, or a metre, key or clef among the notes of the staff `number`."""
        said = _attributes(element)
        if metre := _metre(element, said):
            self.metre = self._sheet.metres[time] = metre
        if element.tag == "scoreDef":
            number, lines = "", list(self.lines.values())
        else:
            if element.tag == "staffDef":
                number = element.get("n") or number or str(len(self.lines) + 1)
            lines = [self.line(number)]
            self._staff(element, said, lines[0], time)
        defaults = {name: said[name] for name in ("dur.default", "oct.default", "ppq") if said.get(name)}
        signature = self._key(element, said, time, number)
        for line in lines:
            line.defaults |= defaults
            if signature:
                line.change(time, signature=signature)
        if element.tag == "scoreDef":
            self._signature, self._defaults = signature or self._signature, self._defaults | defaults
            for position, definition in enumerate(within(element, "staffDef"), 1):
                self.define(definition, time, str(position))

    def _staff(self, element: Element, said: dict[str, str], line: Line, time: Fraction) -> None:
        if "trans.semi" in said:
            semitones = integer(said["trans.semi"], "@trans.semi", -60, 60)
            steps = integer(said["trans.diat"], "@trans.diat", -60, 60) if "trans.diat" in said else None
            # verovio 6 writes the semitones as trans.diat too
            moved = Transposition.of(semitones, None if steps == semitones else steps)
            line.change(time, transposition=moved)
        label = line.staff.label
        if shape := said.get("clef.shape"):
            line.is_percussion = shape == "perc"
            is_lower = said.get("clef.dis.place") == "below" or shape == "GG"
            clef = CLEF_NAMES.get(f"{shape[0]}{'v' * is_lower}{said.get('clef.line')}")
            label = label if time else replace(label, clef=clef)
            if clef != label.clef:
                self._sheet.passed_over.add("clef changes")
        if element.tag == "staffDef" and not label.name:
            name = " ".join(said.get("label", "").split()) or words_of(element.find("label"))
            label = replace(label, name=name)
        line.staff.label = label

    def _key(
        self, element: Element, said: dict[str, str], time: Fraction, number: str
    ) -> dict[int, int] | None:
        """Notes the key, and returns how its signature alters each letter."""
        written = said.get("key.sig") or said.get("keysig", "")
        sharps = final = None
        if found := re.fullmatch(r"0[sf]?|(1[0-2]|[1-9])([sf])", written):
            sharps = int(found[1] or 0) * (-1 if found[2] == "f" else 1)
        elif written not in ("", "mixed"):
            raise InputError(f"cannot use the key signature {written[:20]!r}; MEI writes one like 2s or 3f")
        if "key.pname" in said:
            final = Pitch(letter_of(said["key.pname"]), alteration_of(said.get("key.accid", "n")), 4)
        if sharps is not None or final:
            moved = self.lines[number].setting_at(time).transposition if number else Transposition()
            mode = said.get("key.mode", "")
            is_top = number == next(iter(self.lines), None)
            if is_top and not moved.fifths and (general := self.keys.get((time, ""))):
                self.keys[time, ""] = general._replace(sharps=general.sharps if sharps is None else sharps)
            self.keys[time, number] = WrittenKey(time, sharps, mode, final, moved)
        if sharps is not None:
            return signature_alterations(sharps)
        if signs := element.findall("keyAccid") or element.findall("keySig/keyAccid"):
            self._sheet.passed_over.add("unusual key signatures")
            own = {letter_of(sign.get("pname", "")): alteration_of(sign.get("accid", "n")) for sign in signs}
            return signature_alterations(0) | own
        return None


def _attributes(element: Element) -> dict[str, str]:
    """A definition may give its metre, key and clef as attributes, or as elements with shorter ones."""
    said = dict(element.attrib)
    for each in (element, *element):
        if prefix := _PREFIXES.get(each.tag):
            said |= {prefix + name: value for name, value in each.items()}
    return said


def _metre(element: Element, said: dict[str, str]) -> Metre | None:
    group = element if element.tag == "meterSigGrp" else element.find("meterSigGrp")
    signs = [said] if group is None else [_attributes(sign) for sign in group.iter("meterSig")]
    terms = [term for sign in signs if (term := _metre_term(sign))]
    is_sum = group is not None and group.get("func") == "mixed"
    return summed_metre(terms if is_sum else terms[:1]) if terms else None


def _metre_term(said: dict[str, str]) -> tuple[str, str] | None:
    count, unit = said.get("meter.count"), said.get("meter.unit")
    return (count, unit) if count and unit else _SYMBOLS.get(said.get("meter.sym", ""))


def letter_of(name: str) -> int:
    if len(name) != 1 or name.upper() not in tuple(LETTERS):
        raise InputError(f"@pname is {name[:20]!r}, but must be a letter from a to g")
    return LETTERS.index(name.upper())


def alteration_of(sign: str) -> int:
    if sign not in _SIGNS:
        raise InputError(f"cannot use the accidental {sign[:20]!r}")
    return _SIGNS[sign]


def spell(line: Line) -> None:
    """Without an accidental, a note takes its tie's, its bar's or the key signature's.

    An editor's accidental over the staff holds for its own note alone.
    """
    ties: dict[tuple[Fraction, int], int] = {}
    in_bar: dict[tuple[int, Fraction, str | None, int], int] = {}
    for note in line.notes:
        head, said, setting = note.head, note.attributes, line.setting_at(note.head.onset)
        place = head.pitch.place
        spot = note.bar, setting.time, said.get("staff"), place
        alteration = in_bar.get(spot, setting.signature[head.pitch.letter])
        if head.duration:
            alteration = ties.pop((head.onset, place), alteration)
        if sign := said.get("accid.ges") or said.get("accid"):
            alteration = alteration_of(sign)
        if said.get("accid") and said.get("func") != "edit":
            in_bar[spot] = _SIGNS.get(said["accid"], alteration)
        if head.tied:
            ties[head.onset + head.duration, place] = alteration
        pitch = _performed(note, replace(head.pitch, alteration=alteration), setting.transposition)
        note.head = head._replace(pitch=pitch)


def _performed(note: WrittenNote, written: Pitch, transposition: Transposition) -> Pitch:
    """@pname.ges and @oct.ges say what sounds, so what they hold already is not added again."""
    said = note.attributes
    octave = int(said.get("oct.ges", written.octave + note.octaves))
    if (letter := letter_of(said.get("pname.ges") or said["pname"])) != written.letter:
        return Pitch(letter, alteration_of(said.get("accid.ges", "n")), octave)
    pitch = replace(written, octave=octave)
    is_moved = transposition == Transposition().with_octaves(octave - written.octave - note.octaves)
    return pitch if is_moved else transposition.sounding(pitch)
