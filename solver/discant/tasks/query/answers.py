"""The answers to a query, and their form as a table of plain values."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from discant.music.score import PlacedNote
from discant.prolog.requests.scores import Answer, Value

Plain = str | int | float
PlainRow = dict[str, Plain]
_LARGEST = 2**63
"""A data frame has no column for larger numbers."""


class _Table:
    def rows(self) -> list[PlainRow]:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """The `rows` as a `pandas.DataFrame`."""
        try:
            import pandas
        except ImportError:
            raise ImportError("to_pandas() needs pandas: pip install pandas. rows() does not") from None
        return pandas.DataFrame(self.rows())


class Answers(list[Answer], _Table):
    """A list with a dict for each answer, from its variables to their values."""

    def rows(self) -> list[PlainRow]:
        """A dict for each answer. All have the same keys, and only text and numbers as values."""
        return plain_rows([Answered("", self)])


@dataclass(frozen=True)
class Answered(_Table):
    """The answers for one score of many, or why it could not be read."""

    file: str
    answers: list[Answer]
    exercise: int | None = None
    """Its number, when the file holds several."""
    error: str = ""

    @property
    def label(self) -> str:
        return f"{self.file}#{self.exercise}" if self.exercise else self.file

    def rows(self) -> list[PlainRow]:
        return plain_rows([self])


class CorpusAnswers(Iterator[Answered], _Table):
    """Gives an `Answered` for each score, as the work goes on."""

    def __init__(self, files: Iterator[Answered]) -> None:
        self._files = files

    def __next__(self) -> Answered:
        return next(self._files)

    def rows(self) -> list[PlainRow]:
        """Of the scores that have not been taken yet. One that cannot be read draws a warning."""
        files = list(self._files)
        self._files = iter(files)
        for each in files:
            if each.error:
                warnings.warn(f"the table leaves out {each.error}", stacklevel=2)
        return plain_rows(files)


def plain_rows(files: Sequence[Answered]) -> list[PlainRow]:
    """A column holds one kind of value. Where an answer has none, it has empty text or NaN."""
    rows = [
        ({"file": each.label} if each.file else {}) | _flattened(answer)
        for each in files
        for answer in each.answers
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: _of_one_kind([row.get(name) for row in rows]) for name in names}
    return [{name: column[index] for name, column in columns.items()} for index in range(len(rows))]


def _flattened(answer: Answer) -> PlainRow:
    """A list is text. If it holds notes, it also gets the columns of the first."""
    row: PlainRow = {}
    for variable, value in answer.items():
        if not isinstance(value, PlacedNote):
            row[variable] = _plain(value)
        if note := first_note([value]):
            for part, plain in _note_parts(note).items():
                name = f"{variable}_{part}"
                while name in answer:
                    name += "_"
                row[name] = plain
    return row


def _note_parts(note: PlacedNote) -> PlainRow:
    place: PlainRow = {"voice": note.voice, "bar": note.bar, "onset": float(note.onset)}
    return {**place, "pitch": str(note.pitch), "midi": note.pitch.midi}


def _plain(value: Value) -> Plain:
    if isinstance(value, float):
        return value
    if isinstance(value, int | Fraction) and -_LARGEST < value < _LARGEST:
        return value if isinstance(value, int) else float(value)
    return value_text(value)


def _of_one_kind(cells: list[Plain | None]) -> Sequence[Plain]:
    if any(isinstance(cell, str) for cell in cells):
        return ["" if cell is None else str(cell) for cell in cells]
    whole = [cell for cell in cells if isinstance(cell, int)]
    return whole if len(whole) == len(cells) else [float("nan" if cell is None else cell) for cell in cells]


def first_note(values: Iterable[Value]) -> PlacedNote | None:
    for value in values:
        note = first_note(value) if isinstance(value, list) else value
        if isinstance(note, PlacedNote):
            return note
    return None


def value_text(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, PlacedNote):
        return f"{value.pitch} (voice {value.voice}, bar {value.bar})"
    return f"{value.numerator}r{value.denominator}" if isinstance(value, Fraction) else str(value)
