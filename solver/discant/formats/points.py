"""MIREX point sets: a row for each note, of ontime, MIDI note, morphetic pitch, duration and staff.

Times are in quarters, and ontime 0 is the first downbeat. Middle C is 60 in both kinds of pitch.
"""

import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.sheets.sizes import refuse_oversize
from discant.formats.wording import NO_METRE as NO_METRE
from discant.formats.wording import passed_over, plural
from discant.music.pitch import Pitch, signature_alterations
from discant.music.score import MOST_BARS, MOST_VOICES, Note, Score, Voice
from discant.music.spelling import spell

_COLUMNS = {
    "ontime": "ontime|onset|start",
    "MIDI note": "midi|mnn",
    "morphetic pitch": "morph|mpn",
    "duration": "dur|length",
    "staff": "staff|stave|voice|channel|part",
}
"""Each with the words that may head it."""
_MIDDLE_C = Pitch(0, 0, 4).place
_DIVISIONS = (1, 2, 4, 3, 8, 6, 16, 12, 5, 32, 24, 10, 7, 9, 64, 48, 20, 14, 18, 28, 11, 13, 15)
_ROUNDING = 0.004
_GRACE = Fraction(1, 8)
_ROW = re.compile(
    r"""^[ \t"'(]*[-\u2212+]?\.?\d[\d./eE+-]*(?:[ \t,;"']+[-\u2212+]?\.?\d[\d./eE+-]*)+""", re.MULTILINE
)


class _Row(NamedTuple):
    line: int
    ontime: float
    midi: int
    place: int
    duration: float
    staff: float


def looks_like_points(text: str) -> bool:
    return bool(_ROW.search(text[:4000])) and "volpiano" not in text[:4000].lower()


def read_points(text: str) -> list[Score]:
    rows, has_other_columns = _rows(text)
    start = _exact(min(0.0, min(row.ontime for row in rows)))
    misspelled = [row for row in rows if abs(Pitch.at(row.place, row.midi).alteration) > 2]
    if len(misspelled) > len(rows) / 2:
        raise InputError(
            f"line {misspelled[0].line}: the morphetic pitch does not fit MIDI note {misspelled[0].midi}; "
            f"the columns are {', '.join(_COLUMNS)}, and middle C is 60 in both kinds of pitch"
        )
    staves: dict[float, dict[tuple[Fraction, int], Note]] = {}
    ontimes = {}
    for row in sorted(rows, key=lambda row: row.duration):
        pitch, onset = Pitch.at(row.place, row.midi), _exact(row.ontime) - start
        if abs(pitch.alteration) > 2 or pitch.octave < 0:
            pitch = spell(row.midi)
        note = Note(pitch, onset, _exact(row.duration) or _GRACE)
        staves.setdefault(row.staff, {})[onset, row.midi] = note
        ontimes[onset, row.midi] = row.ontime
    if len(staves) > MOST_VOICES:
        raise InputError(f"more than {MOST_VOICES} staves; the columns are {', '.join(_COLUMNS)}")
    from_top = sorted(sorted(staves), key=lambda staff: -fmean(midi for _, midi in staves[staff]))
    voices = tuple(Voice(tuple(note for _, note in sorted(staves[staff].items()))) for staff in from_top)
    notes = [note for voice in voices for note in voice.notes]
    remarks = [NO_METRE, *passed_over(["other columns"] if has_other_columns else [])]
    if doubled := len(rows) - len(notes):
        remarks.append(f"points that repeat a note of their staff were left out ({doubled} here)")
    if graces := sum(not _exact(row.duration) for row in rows):
        remarks.append(f"points without a duration last an eighth of a quarter ({graces} here)")
    if misspelled:
        remarks.append(f"notes whose two pitches disagree are respelled, first on line {misspelled[0].line}")
    score = Score(
        voices,
        max(note.end for note in notes),
        sharps=_signature(notes),
        ontimes=tuple((onset, midi, ontime) for (onset, midi), ontime in sorted(ontimes.items())),
        remarks=tuple(remarks),
    )
    return [with_upbeat(score)]


def with_upbeat(score: Score) -> Score:
    """A point set with a bar line at its ontime 0."""
    onset, _, ontime = score.ontimes[0]
    upbeat = (onset - _exact(ontime)) % score.metre.length
    return replace(score, bar_starts=(Fraction(0), upbeat)) if 0 < upbeat < score.length else score


def _rows(text: str) -> tuple[list[_Row], bool]:
    """Lines of words before the first row are titles, and the last of them may name the columns.

    The rows come with whether they have further columns.
    """
    rows: list[_Row] = []
    named: list[int] | None = None
    width = 0
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells(line)
        is_comment = line.lstrip().startswith(("#", "%", "```")) and sum(map(_is_number, cells)) < 3
        if is_comment or not any(cells):
            continue
        if not rows and not any(map(_is_number, cells[:2])):
            named = _order(cells) or named
            continue
        width = width or len(cells)
        if len(cells) != width or width < 4 or (width > 5 and not named):
            expected = f"{width} as above" if len(cells) != width else ", ".join(_COLUMNS)
            raise InputError(f"line {number}: {plural(len(cells), 'value')}, where a point has {expected}")
        order = named or range(len(_COLUMNS))
        rows.append(_row(number, [cells[column] if column < width else "0" for column in order]))
        refuse_oversize(notes=len(rows))
    if not rows:
        raise InputError("no notes found")
    return rows, width > len(_COLUMNS)


def _cells(line: str) -> list[str]:
    """Where semicolons or tabs part the values, a comma is a decimal point."""
    line = line.replace("\N{MINUS SIGN}", "-").strip(" \t()")
    if ";" in line or ("\t" in line and not re.search(r",\s|\s,", line)):
        cells = re.split(r"[;\t]", line.replace(",", "."))
    else:
        cells = line.split("," if "," in line else None)
    cells = [cell.strip().strip("\"'").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _order(headings: list[str]) -> list[int] | None:
    """Where each column is, if the headings name the first four."""
    found = [
        next((n for n, heading in enumerate(headings) if re.search(words, heading.lower())), len(headings))
        for words in _COLUMNS.values()
    ]
    return found if max(found[:4]) < len(headings) and len(set(found)) == len(found) else None


def _is_number(cell: str) -> bool:
    return bool(
        re.fullmatch(r"[-+]?(\d{1,9}/0*[1-9]\d{0,9}|(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?)", cell, re.ASCII)
    )


def _row(line: int, cells: list[str]) -> _Row:
    for name, cell in zip(_COLUMNS, cells, strict=True):
        if not _is_number(cell):
            raise InputError(f"line {line}: the {name}, {cell[:20]!r}, is not a number")
    ontime, midi, morphetic, duration, staff = (float(Fraction(c) if "/" in c else c) for c in cells)
    if not (midi.is_integer() and 12 <= midi <= 127):
        raise InputError(f"line {line}: the MIDI note, {midi:g}, is not a whole number from 12 to 127")
    if not morphetic.is_integer():
        raise InputError(f"line {line}: the morphetic pitch, {morphetic:g}, is not a whole number")
    if duration < 0:
        raise InputError(f"line {line}: the duration, {duration:g}, is negative")
    if abs(ontime) + duration > MOST_BARS:
        raise InputError(f"line {line}: the note lies past {MOST_BARS:,} quarters; times are in quarters")
    return _Row(line, ontime, int(midi), int(morphetic) - 60 + _MIDDLE_C, duration, staff)


@lru_cache(maxsize=4096)
def _exact(time: float) -> Fraction:
    """The simplest fraction that was rounded to this."""
    for tolerance in (_ROUNDING / 50, _ROUNDING):
        for division in _DIVISIONS:
            if math.isclose(time, round(time * division) / division, abs_tol=tolerance):
                return Fraction(round(time * division), division)
    return Fraction(round(time * 64), 64)


def _signature(notes: list[Note]) -> int:
    """The one that leaves the fewest accidentals."""
    names = Counter((note.pitch.letter, note.pitch.alteration) for note in notes if note.pitch)
    return max(
        sorted(range(-7, 8), key=abs), key=lambda s: sum(names[n] for n in signature_alterations(s).items())
    )
