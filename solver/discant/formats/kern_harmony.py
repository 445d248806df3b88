"""Humdrum's spines of figures (**fb, **fba) and of Roman numerals (**harm)."""

import re
from fractions import Fraction

from discant.formats.numerals import parse_key
from discant.formats.sheets.marking import add_figures, add_numeral
from discant.formats.sheets.sheet import Sheet

_HARM = (
    r"(?P<degree>[-#]*[IViv]+|N|Lt|Fr|Gn)(?P<mark>[o+]?)"
    r"(?:(?P<kind>[mMDA]?)(?P<size>7|9|11|13))?(?P<bass>[a-d]?)"
)
_NAMED = {"N": "bII", "Lt": "It", "Gn": "Ger"}
_TRIADS = {"a": "", "b": "6", "c": "64"}
_SEVENTHS = {"a": "7", "b": "65", "c": "43", "d": "42"}

Tokens = list[tuple[str, str]]
"""Those of one line, each after its spine's heading."""


class HarmonySpines:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._in_minor = False
        self._latest = Fraction(0)
        """The time of the latest line with notes or rests."""
        self._untimed: list[Tokens] = []
        self._line_from: Fraction | None = None

    def take_key(self, tokens: list[str], time: Fraction) -> None:
        if found := next(filter(None, (re.match(r"\*([A-Ga-g][#-]?):", token) for token in tokens)), None):
            key = self._sheet.numeral_keys[time] = parse_key(found[1])
            self._in_minor = key.mode == "minor"

    def read(self, tokens: Tokens, time: Fraction, is_timed: bool) -> None:
        """Lines on which no note starts share the time of the notes before them evenly."""
        if not is_timed:
            self._untimed.append(tokens)
            return
        self._place_untimed(time)
        self._place(tokens, time)
        self._latest = time

    def end_bar(self, time: Fraction) -> None:
        self._place_untimed(time)
        self._end_line()
        self._latest = time

    def _place_untimed(self, end: Fraction) -> None:
        for count, tokens in enumerate(self._untimed, 1):
            self._place(tokens, self._latest + (end - self._latest) * count / (len(self._untimed) + 1))
        self._untimed.clear()

    def _end_line(self) -> None:
        """A line after a figure runs up to the next figure, or to the end of the bar."""
        if self._line_from is not None:
            self._sheet.figure_lines.append((self._line_from, self._latest))
        self._line_from = None

    def _place(self, tokens: Tokens, time: Fraction) -> None:
        for heading, token in reversed(tokens):
            if heading != "**harm":
                self._end_line()
                rows = [re.sub("[.rKxXyi;:]", "", row).replace("-", "b") for row in token.split()]
                add_figures(self._sheet, time, rows)
                self._line_from = time if re.search(r"[^\s.]_", token) else None
            elif (chord := re.sub(r"^[0-9]+\.*|\[.*\]|[~();]", "", token)) not in ("", "r"):
                own, *targets = chord.split("/")
                is_diatonic_major = not (targets or self._in_minor)
                add_numeral(self._sheet, time, "/".join([_respelled(own, is_diatonic_major), *targets]))


def _respelled(chord: str, is_diatonic_major: bool) -> str:
    """As RomanText has it. **harm names inversions by letters, and takes an unmarked seventh from the key."""
    found = re.fullmatch(_HARM, chord)
    if not found:
        return chord
    degree, mark, kind, size, bass = found.groups("")
    if degree in ("Lt", "Fr", "Gn") or chord == "Nb":
        figures = (_TRIADS | {"a": "53"} if degree in ("Lt", "N") else _SEVENTHS).get(bass, "")
        return ("N" if degree == "N" else _NAMED.get(degree, degree)) + figures
    if size and mark == "o":
        is_diminished = kind == "D" or (not kind and degree.endswith("vii") and not is_diatonic_major)
        mark = "o" if is_diminished else "ø"
    elif size == "7" and (kind == "M" or (kind == "m" and degree.isupper() and degree != "V")):
        mark += "maj" if kind == "M" else "d"
    if size not in ("", "7") and bass in ("", "a"):
        figures = "b9" if (kind, size) == ("m", "9") else size
    else:
        figures = (_SEVENTHS if size else _TRIADS).get(bass or "a", bass)
    return _NAMED.get(degree, degree) + mark + figures
