"""Reading <figured-bass>, and the Roman numerals among the <harmony> elements."""

import re
from contextlib import suppress
from fractions import Fraction
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.figures import LINE, STROKE
from discant.formats.sheets.marking import add_figures, add_numeral
from discant.formats.sheets.sheet import Sheet
from discant.formats.xml_tree import decimal, words_of
from discant.music.keys import Key

SIGNS = {
    "sharp": "#",
    "flat": "b",
    "natural": "n",
    "double-sharp": "##",
    "flat-flat": "bb",
    "backslash": STROKE,
}
_OTHER_SIGNS = {"sharp-sharp": "##"} | dict.fromkeys(
    ("back-slash", "slash", "cross", "plus", "vertical"), STROKE
)
_DEGREES = dict(zip("1234567", ("I", "II", "III", "IV", "V", "VI", "VII"), strict=True))
_TRIAD, _SEVENTH = ("", "6", "64"), ("7", "65", "43", "42")
_KINDS = {
    "major": (str.upper, "", _TRIAD),
    "minor": (str.lower, "", _TRIAD),
    "diminished": (str.lower, "o", _TRIAD),
    "augmented": (str.upper, "+", _TRIAD),
    "dominant": (str.upper, "d", _SEVENTH),
    "major-seventh": (str.upper, "maj", _SEVENTH),
    "minor-seventh": (str.lower, "", _SEVENTH),
    "major-minor": (str.lower, "maj", _SEVENTH),
    "diminished-seventh": (str.lower, "o", _SEVENTH),
    "half-diminished": (str.lower, "ø", _SEVENTH),
    "augmented-seventh": (str.upper, "+", _SEVENTH),
    "dominant-ninth": (str.upper, "", ("9",)),
}
"""The case of the numeral, its mark, and the figures of each inversion."""
_NAMED_KINDS = {"Neapolitan": "N6", "Italian": "It6", "French": "Fr43", "German": "Ger65"}


class HarmonyReader:
    """For one part. `division` is always the length of one of the file's, in quarters."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._line_from: Fraction | None = None

    def read_figures(
        self, groups: list[Element], onset: Fraction, length: Fraction, division: Fraction
    ) -> None:
        """Those that stand before one note. Without durations, they share its time evenly."""
        for group in groups:
            figures = group.findall("figure")
            add_figures(self._sheet, onset, [_row(figure) for figure in figures])
            ends = {line.get("type") for figure in figures for line in figure.findall("extend")}
            if self._line_from is not None and ends & {"stop", "continue"}:
                self._sheet.figure_lines.append((self._line_from, onset))
            if ends:
                self._line_from = onset if ends & {"start", "continue"} else None
            onset += max(Fraction(0), _number(group, "duration") * division) or length / len(groups)

    def read_harmony(self, harmony: Element, time: Fraction, division: Fraction) -> None:
        """MuseScore 3 writes a numeral as a <function>, and 4 as a <numeral> or as a chord without a root."""
        kind, step = harmony.find("kind"), harmony.find("root/root-step")
        time += _number(harmony, "offset") * division
        if chords := harmony.findall("numeral") or harmony.findall("function"):
            kinds = [*harmony.findall("kind"), *[Element("kind")] * len(chords)]
            inversions = [int(_number(harmony, "inversion")), *[0] * len(chords)]
            add_numeral(
                self._sheet, time, "/".join(map(_spelled, chords, kinds, inversions)), _key_of(chords[0])
            )
        elif kind is not None and (step is None or step.get("text") == ""):
            add_numeral(self._sheet, time, kind.get("text", ""))
        else:
            self._sheet.passed_over.add("chord symbols")


def _number(parent: Element, tag: str) -> Fraction:
    """Zero for one that is missing or damaged."""
    with suppress(InputError):
        return decimal(parent.findtext(tag), tag, signed=True)
    return Fraction(0)


def _row(figure: Element) -> str:
    words = (words_of(figure.find(tag)) for tag in ("prefix", "figure-number", "suffix"))
    row = "".join(SIGNS.get(word) or _OTHER_SIGNS.get(word, word) for word in words)
    return row or LINE * (figure.find("extend") is not None)


def _spelled(numeral: Element, kind: Element, inversion: int) -> str:
    """Of a <numeral> or a <function>. Text that has more than the degree is taken as it stands."""
    root = numeral.find("numeral-root")
    text = words_of(numeral) if root is None else root.get("text") or _DEGREES.get(words_of(root), "")
    if not re.fullmatch("[#b]?[IViv]+", text):
        return text
    alteration = max(-2, min(2, int(_number(numeral, "numeral-alter"))))
    return _NAMED_KINDS.get(words_of(kind)) or "#" * alteration + "b" * -alteration + _with_kind(
        text, kind, inversion
    )


def _with_kind(degree: str, kind: Element, inversion: int) -> str:
    name = words_of(kind)
    if name not in _KINDS:
        return _NAMED_KINDS.get(name) or degree + kind.get("text", "")
    case, mark, figures = _KINDS[name]
    degree = re.sub("[IViv]+", lambda letters: case(letters[0]), degree)
    return (
        degree
        + ("" if (degree, mark) == ("V", "d") else mark)
        + figures[max(0, min(inversion, len(figures) - 1))]
    )


def _key_of(numeral: Element) -> Key | None:
    sharps, mode = (
        _number(numeral, "numeral-key/numeral-fifths"),
        numeral.findtext("numeral-key/numeral-mode"),
    )
    if not mode or abs(sharps) > 7:
        return None
    return Key.of_signature(int(sharps), "minor" if "minor" in mode else "major")
