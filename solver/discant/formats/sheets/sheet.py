"""What a notation file says, before ties are joined and voices are told apart."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.sheets.repeats import Repeats
from discant.music.chords import Figures, Numeral
from discant.music.keys import NATURAL_FINALS, Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Voice

CLEF_NAMES = {"G2": "treble", "C1": "soprano", "C2": "mezzo", "C3": "alto", "C4": "tenor", "C5": "baritone",
              "F4": "bass", "Gv2": "treble8"}  # fmt: skip
"""By sign and line; v is an octave down."""
MODE_NAMES = {name[:3]: name for name in NATURAL_FINALS}
OWN_FIELD, VOICE_FIELD = "discant-", "discant-voice-"
"""How the fields of the metadata start that hold a score's setting, and each voice's range and species."""
HAND_FIELD = "discant-hand-"
"""Marks a staff whose chords and layers Discant wrote for one voice."""
BLANK_FIELD = "discant-blank-"
"""Which of the two voices on a staff Discant left blank: `upper`, `lower` or both."""


class Head(NamedTuple):
    """A notehead, at sounding pitch. A grace note has no duration."""

    pitch: Pitch
    onset: Fraction
    duration: Fraction
    layer: int = 0
    tied: bool = False
    """To the next."""
    continues: bool = False
    """The file says that it is tied from the one before."""
    fermata: bool = False


@dataclass
class Staff:
    heads: list[Head] = field(default_factory=list)
    label: Voice = field(default_factory=lambda: Voice(()))
    """Its name, clef, range and species."""
    slurs: list[tuple[Head, Head]] = field(default_factory=list)
    is_one_voice: bool = False
    """Its chords and layers are not to be told apart."""
    blank_voices: str = ""
    """As `BLANK_FIELD` has them."""


@dataclass
class Sheet:
    """Staves from the top down. Times are in quarters."""

    staves: list[Staff] = field(default_factory=list)
    barlines: set[Fraction] = field(default_factory=set)
    """Without any, the metre decides."""
    double_bars: set[Fraction] = field(default_factory=set)
    metres: dict[Fraction, Metre] = field(default_factory=dict)
    signatures: dict[Fraction, int] = field(default_factory=dict)
    numbers: dict[Fraction, str] = field(default_factory=dict)
    """The file's own number for the bar that starts at each time."""
    length: Fraction = Fraction(0)
    """Given only where the score ends with a rest that belongs to it."""
    title: str = ""
    stated: dict[str, str] = field(default_factory=dict)
    """The setting that Discant saved with the score, as `stated_fields` gave it."""
    named_keys: dict[Fraction, str] = field(default_factory=dict)
    """Where the file names a key or a mode, such as `Bb major`, and not just a signature."""
    repeats: Repeats = field(default_factory=Repeats)
    figures: dict[Fraction, Figures] = field(default_factory=dict)
    figure_lines: list[tuple[Fraction, Fraction]] = field(default_factory=list)
    """The time of a figure, and of the last note that its line reaches."""
    numerals: dict[Fraction, Numeral] = field(default_factory=dict)
    numeral_keys: dict[Fraction, Key | None] = field(default_factory=dict)
    """Those that stand by themselves, and hold from the next numeral."""
    odd_marks: list[tuple[Fraction, str]] = field(default_factory=list)
    """Figures and numerals that cannot be read."""
    spelled: bool = True
    remarks: list[str] = field(default_factory=list)
    passed_over: set[str] = field(default_factory=set)
    """Kinds of things that the file holds and a score does not, such as `lyrics`. They make one remark."""

    @property
    def heads(self) -> list[Head]:
        return [head for staff in self.staves for head in staff.heads]

    def remark_once(self, remark: str) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)


def in_time(time: Fraction) -> tuple[float, Fraction]:
    """A key to sort by. The float nearly always decides, and is far quicker to compare."""
    return time.numerator / time.denominator, time


def metre_of(beats: int, unit: int) -> Metre:
    if not (0 < beats < 100 and 0 < unit <= 64):
        raise InputError(f"cannot use the metre {beats}/{unit}")
    return Metre(beats, unit)


def summed_metre(terms: Sequence[tuple[str, str]]) -> Metre:
    """From counts and units as they are written: `3+2` over `8`, or 3/8 and then 2/4."""
    for count, unit in terms:
        if not re.fullmatch(r"[0-9]{1,3}( ?\+ ?[0-9]{1,3})*/[1-9][0-9]?", f"{count}/{unit}"):
            raise InputError(f"cannot use the metre {count:.20}/{unit:.20}")
    common = math.lcm(*(int(unit) for _, unit in terms))
    return metre_of(
        sum(int(n) * common // int(unit) for count, unit in terms for n in count.split("+")), common
    )


def dotted(length: Fraction, dots: int) -> Fraction:
    if not 0 <= dots <= 6:
        raise InputError(f"a note has {dots} dots")
    return length * (2 - Fraction(1, 2**dots)) if dots else length
