"""Volpiano, alone or as a column of a Cantus CSV.

Hyphens part neumes (one), syllables (two) and words (three). `6------6` is a lacuna.
"""

import csv
import io
import re

from discant.errors import InputError
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.chant import chant_score, numbered_mode
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, NONE, WORD, Original, Underlay

LETTERS = "89abcdefghjklmnopqrs"
"""From F3 upward."""
LOWEST = Pitch(3, 0, 3).place
FLATS = {"y": "b", "w": "e", "i": "j", "x": "m", "z": "q"}
"""The letter that each lowers; its capital is the natural."""
_LIQUESCENT = "()ABCDEFGHJKLMNOPQRS"
LACUNA = "6------6"
_BASS_CLEF = 12
_COLUMNS = {"volpiano", "incipit", "mode"}
_SIGN = re.compile(r"(?P<lacuna>6-[-7]*6)|-[-7]*|.", re.DOTALL)
_MARKS = {
    "liquescents": f"[{_LIQUESCENT}]",
    "inner bars": f"[345][^345]*[{LETTERS}]",
    "line and page breaks": "7",
    "editorial brackets": r"[][{}]",
}


def read_volpiano(text: str) -> list[Score]:
    """A chant on each line. A line of words before it is its title."""
    chants, mistakes = [], []
    title, title_line = "", 0
    unused = InputError("it is neither Volpiano nor the title above a chant")
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if re.match(r"[12]-+[^\s-]", line) or "--" in line:
            try:
                chants.append(_chant(line, title))
            except InputError as error:
                mistakes.append((number, error))
            title = ""
        elif line:
            mistakes += [(title_line, unused)] * bool(title)
            title, title_line = line, number
    mistakes += [(title_line, unused)] * bool(title)
    mistakes = mistakes if chants else [mistake for mistake in mistakes if mistake[1] is not unused]
    return _remarking(chants, mistakes, "no Volpiano found; it looks like 1---g--hk---h")


def _remarking(chants: list[Score], mistakes: list[tuple[int, InputError]], if_none: str) -> list[Score]:
    """A line that cannot be read is remarked on, and left out."""
    if not chants:
        raise InputError("line {}: {}".format(*mistakes[0]) if mistakes else if_none)
    return [chants[0].remarking(*(f"line {n} was left out: {error}" for n, error in mistakes)), *chants[1:]]


def read_cantus_csv(text: str) -> list[Score]:
    """The rows that have a melody."""
    heading = re.search(r'(?im)^(?:.*([,;\t]))?[ "]*+volpiano[ "]*(?:([,;\t]).*)?$', text)
    if not heading:
        raise InputError("no column is headed volpiano")
    chants, mistakes, lines_above = [], [], text.count("\n", 0, heading.start())
    rows = csv.DictReader(io.StringIO(text[heading.start() :]), delimiter=heading[1] or heading[2] or ",")
    try:
        for row in rows:
            cells = {name.strip().lower(): value.strip() for name, value in row.items() if name and value}
            if re.search(r"[89a-s]", cells.get("volpiano", "")):
                try:
                    mode, has_more = numbered_mode(cells.get("mode", "")), bool(cells.keys() - _COLUMNS)
                    chants.append(_chant(cells["volpiano"], cells.get("incipit", ""), mode, has_more))
                except InputError as error:
                    mistakes.append((lines_above + rows.line_num, error))
    except csv.Error as error:
        raise InputError(f"not CSV: {error}") from None
    return _remarking(chants, mistakes, "no row has a melody")


def _chant(volpiano: str, title: str, mode: str | None = None, has_other_columns: bool = False) -> Score:
    """A flat lasts until its natural or the end of the word."""
    refuse_oversize(notes=sum(map(volpiano.count, LETTERS + _LIQUESCENT)))
    pitches, breaks, flats, lacunae = list[Pitch](), [], set[str](), set[int]()
    pending, lowest = WORD, LOWEST
    for found in _SIGN.finditer(volpiano):
        sign = found[0]
        if found["lacuna"]:
            pending, flats = WORD, set()
            lacunae.add(len(pitches))
        elif sign[0] == "-":
            pending = max(pending, min(WORD, sign.count("-")))
            flats = set() if sign.count("-") >= WORD else flats
        elif sign in LETTERS or sign in _LIQUESCENT:
            index = LETTERS.index(sign) if sign in LETTERS else _LIQUESCENT.index(sign)
            octave, letter = divmod(lowest + index, 7)
            pitches.append(Pitch(letter, -(LETTERS[index] in flats), octave))
            breaks.append(pending)
            pending = NONE
        elif sign.isascii() and sign.lower() in FLATS:
            flats = flats | {FLATS[sign]} if sign.islower() else flats - {FLATS[sign.lower()]}
        elif sign in "12":
            lowest = LOWEST - _BASS_CLEF * (sign == "2")
        elif sign in "3456.,":
            pending = max(pending, NEUME)
        elif sign not in "7{}[] \t":
            raise InputError(f"{sign!r}, character {found.start() + 1}, is not Volpiano")
    marks = {name for name, signs in _MARKS.items() if re.search(signs, volpiano)}
    original = Original(".volpiano", f"{volpiano}\n", frozenset(marks))
    if has_other_columns:
        original = Original(".csv", "", original.marks | {"other columns"})
    gaps = tuple(sorted(lacunae - {0, len(pitches)}))
    score = chant_score(pitches, Underlay(tuple(breaks), gaps=gaps, original=original), title, mode)
    return score.remarking(*(_lacuna_remark(index, len(pitches)) for index in sorted(lacunae)))


def _lacuna_remark(index: int, notes: int) -> str:
    if 0 < index < notes:
        return f"notes are missing (a lacuna) after note {index}, so the melody breaks off there"
    return f"notes are missing (a lacuna) at its {'end' if index else 'start'}"
