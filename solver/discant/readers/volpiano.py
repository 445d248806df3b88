"""Volpiano, alone or as a column of a Cantus CSV.

Hyphens part neumes (one), syllables (two) and words (three).
"""

import csv
import io
import re

from discant.errors import InputError
from discant.music.chant import chant_score
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, NONE, WORD, Underlay

LETTERS = "89abcdefghjklmnopqrs"
"""From F3 upward."""
LOWEST = Pitch(3, 0, 3).place
FLATS = {"y": "b", "w": "e", "i": "j", "x": "m", "z": "q"}
"""The letter that each lowers; its capital is the natural."""
_LIQUESCENT = "()ABCDEFGHJKLMNOPQRS"
_BASS_CLEF = 12


def looks_like_volpiano(text: str) -> bool:
    return bool(re.match(r"\s*[12]-+[^\s-]", text))


def read_volpiano(text: str) -> list[Score]:
    """A chant on each line. A line of words before it is its title."""
    chants, mistakes, title = [], [], ""
    for number, line in enumerate(text.split("\n"), 1):
        if looks_like_volpiano(line) or "--" in line:
            try:
                chants.append(_chant(line.strip(), title))
            except InputError as error:
                mistakes.append((number, error))
        title = "" if "--" in line else line.strip() or title
    return _remarking(chants, mistakes, "no Volpiano found; it looks like 1---g--hk---h")


def _remarking(chants: list[Score], mistakes: list[tuple[int, InputError]], if_none: str) -> list[Score]:
    """A line that cannot be read is remarked on, and left out."""
    if not chants:
        raise InputError("line {}: {}".format(*mistakes[0]) if mistakes else if_none)
    return [chants[0].remarking(*(f"line {n} was left out: {error}" for n, error in mistakes)), *chants[1:]]


def read_cantus_csv(text: str) -> list[Score]:
    """The rows that have a melody."""
    heading = re.search(r'(?im)^(?:.*([,;\t]))?[ "]*volpiano[ "]*(?:([,;\t]).*)?$', text)
    if not heading:
        raise InputError("no column is headed volpiano")
    chants, mistakes = [], []
    rows = csv.DictReader(io.StringIO(text[heading.start() :]), delimiter=heading[1] or heading[2] or ",")
    try:
        for row in rows:
            cells = {name.strip().lower(): value.strip() for name, value in row.items() if name and value}
            if re.search(r"[89a-s]", cells.get("volpiano", "")):
                try:
                    chants.append(_chant(cells["volpiano"], cells.get("incipit", "")))
                except InputError as error:
                    mistakes.append((text.count("\n", 0, heading.start()) + rows.line_num, error))
    except csv.Error as error:
        raise InputError(f"not CSV: {error}") from None
    return _remarking(chants, mistakes, "no row has a melody")


def _chant(volpiano: str, title: str) -> Score:
    """A flat lasts until its natural or the end of the word."""
    pitches, breaks, flats = [], [], set[str]()
    pending, lowest = WORD, LOWEST
    for found in re.finditer(r"-[-7]*|.", volpiano, re.DOTALL):
        sign = found[0]
        if sign[0] == "-":
            pending = max(pending, min(WORD, sign.count("-")))
            flats = set() if sign.count("-") >= WORD else flats
        elif sign in LETTERS or sign in _LIQUESCENT:
            index = LETTERS.index(sign) if sign in LETTERS else _LIQUESCENT.index(sign)
            octave, letter = divmod(lowest + index, 7)
            pitches.append(Pitch(letter, -(LETTERS[index] in flats), octave))
            breaks.append(pending)
            pending = NONE
        elif sign.lower() in FLATS:
            flats = flats | {FLATS[sign]} if sign.islower() else flats - {FLATS[sign.lower()]}
        elif sign in "12":
            lowest = LOWEST - _BASS_CLEF * (sign == "2")
        elif sign in "3456.,":
            pending = max(pending, NEUME)
        elif sign not in "7{}[] \t":
            raise InputError(f"{sign!r}, character {found.start() + 1}, is not Volpiano")
    return chant_score(pitches, Underlay(tuple(breaks)), title)
