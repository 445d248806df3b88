"""Figures and numerals, from the text that a notation file prints to the marks of its score."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from discant.errors import InputError
from discant.formats.figures import HIGHEST, STROKE
from discant.formats.numerals import keyed_words, parse_numeral
from discant.formats.sheets.sheet import Sheet
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.chords import Figure, Figures, Numeral
from discant.music.keys import Key
from discant.music.marks import keys_where_they_change
from discant.music.score import Score

_MOST_REMARKS = 5
_GLYPHS_FROM = {
    0xE260: "b n # ## bb",
    0xEA50: "0 1 2 2+ 3 4 4+ 5 5+ 5+ b5 6 6+ 7 7+ 7+ 8 9 9+ bb b n # ## ( ( ) ) + + b 6+",
    0xECC0: "b7",
}
"""The accidentals and figures of SMuFL."""
_MUSIC_FONT = {
    code: sign for first, row in _GLYPHS_FROM.items() for code, sign in enumerate(row.split(), first)
}
_USUAL_SIGNS = _MUSIC_FONT | str.maketrans({"♯": "#", "♭": "b", "♮": "n", "𝄪": "##", "𝄫": "bb"})
_STROKES = "+\\/|\u20e5\u0338"
_LINES = "_-\u2013\u2014"


def add_figures(sheet: Sheet, time: Fraction, rows: Sequence[str]) -> None:
    """Each row is one figure, with its sign before or after it, or else a line."""
    figures, holds = [], False
    for row in rows:
        plain = re.sub(r"[\s()\[\]]", "", row.translate(_USUAL_SIGNS)).replace("x", "##")
        number = re.search("[0-9]{1,3}", plain)
        signs = plain.replace(number[0], "", 1).rstrip(_LINES) if number else plain.rstrip(_LINES)
        sign = signs.strip(_STROKES)
        if sign not in ("", "#", "b", "n", "##", "bb") or (number and not 1 <= int(number[0]) <= HIGHEST):
            sheet.odd_marks.append((time, f"the figure {' '.join(rows)[:20]!r}"))
            return
        if number or signs:
            figures.append(
                Figure(int(number[0]) if number else 3, STROKE if signs != sign and sign in "#" else sign)
            )
        else:
            holds |= bool(plain)
    if figures or holds:
        sheet.figures[time] = Figures(time, tuple(figures), holds)


def add_numeral(sheet: Sheet, time: Fraction, text: str, key: Key | None = None) -> None:
    """Text that does not start like a numeral is a chord symbol. A pivot chord is taken in its new key."""
    plain = unicodedata.normalize("NFKC", text).translate(_USUAL_SIGNS).replace("^", "maj")
    plain = re.sub(r"(?<=[iv])0", "ø", re.sub(r"\s+(?=[0-9oø°+/])", "", plain)).strip()
    earlier = sheet.numerals.get(time)
    try:
        if plain.endswith(":"):
            sheet.numeral_keys[time] = keyed_words(plain + "I")[-1][0]
            return
        words = [(own, parse_numeral(word)) for own, word in keyed_words(plain)]
    except InputError:
        words = []
    if len(words) == 1 or (words and words[-1][0]):
        if words[-1][0] or key or not (earlier and earlier.key):
            sheet.numerals[time] = Numeral(time, words[-1][1], words[-1][0] or key)
    elif re.match(r"\S{1,3}:|[#b-]*[IViv]", plain):
        sheet.odd_marks.append((time, f"the numeral {text[:20]!r}"))
    else:
        sheet.passed_over.add("chord symbols")


def with_marks(score: Score, sheet: Sheet) -> Score:
    refuse_oversize(notes=max(len(sheet.figures), len(sheet.numerals)))
    figures = {time: Figures(time, (), holds=True) for time in _held(score, sheet)} | sheet.figures
    keys = sorted((time, key) for time, key in sheet.numeral_keys.items() if key)
    numerals, taken = [], 0
    for time, numeral in sorted(sheet.numerals.items()):
        before, taken = taken, bisect_right(keys, time, key=lambda change: change[0])
        numerals.append(
            numeral._replace(key=numeral.key or keys[taken - 1][1]) if taken > before else numeral
        )
    odd = [
        f"bar {score.bar_at(time)}: {what} cannot be read, and was passed over"
        for time, what in sorted(set(sheet.odd_marks))
        if 0 <= time < score.length
    ]
    if len(odd) > _MOST_REMARKS:
        odd[_MOST_REMARKS:] = [f"so were {len(odd) - _MOST_REMARKS:,} more figures or numerals"]
    if any(not 0 <= time < score.length for time in (*figures, *sheet.numerals)):
        odd.append("figures or numerals beyond its notes were passed over")
    return replace(
        score,
        figures=tuple(mark for time, mark in sorted(figures.items()) if 0 <= time < score.length),
        numerals=keys_where_they_change(mark for mark in numerals if 0 <= mark.onset < score.length),
    ).remarking(*odd)


def _held(score: Score, sheet: Sheet) -> list[Fraction]:
    """The onsets of the bass notes under which a line runs."""
    onsets = sorted({note.onset for note in score.voices[-1].notes}) if sheet.figure_lines else []
    held: list[Fraction] = []
    reached = 0
    for start, end in sorted(sheet.figure_lines):
        first = max(reached, bisect_right(onsets, start))
        reached = max(reached, bisect_right(onsets, end))
        held += onsets[first:reached]
    return held
