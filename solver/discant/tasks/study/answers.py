"""The answers file: one row for each listener and piece, as Discant or a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from discant.errors import InputError, blaming
from discant.formats.files import read_text
from discant.formats.tables import to_csv
from discant.formats.wording import listed

FORMAT, VERSION = "discant-study", 1
HUMAN, COMPUTER = SOURCES = ("human", "computer")
LOWEST, HIGHEST = 1, 7
MOST_YEARS = 100
MOST_BYTES = 50_000_000
REQUIRED = ("listener", "stimulus", "source", "guess", "success", "pleasure")
COLUMNS = ("time", *REQUIRED, "recognised", "faulty_bars", "success_comment", "comment", "training",
           "playing", "concerts", "position", "format")  # fmt: skip
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 50
_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0", "")


@dataclass(frozen=True)
class Answer:
    listener: str
    stimulus: str
    source: str
    guess: str
    success: float
    pleasure: float
    recognised: bool = False
    faulty_bars: tuple[int, ...] = ()
    success_comment: str = ""
    comment: str = ""
    training: float | None = None
    """The listener's years of formal training in music."""
    playing: str = ""
    concerts: str = ""

    @property
    def is_right(self) -> bool:
        return self.guess == self.source


class Layout(NamedTuple):
    delimiter: str = ","
    columns: Sequence[str] = COLUMNS

    def line(self, cells: Mapping[str, object]) -> str:
        """Some spreadsheets part any row at semicolons, so what follows one is made inert too."""
        row = [cells.get(name, "") for name in self.columns]
        row = [re.sub(r';(?=[\s"]*[=+\-@])', ";'", cell) if isinstance(cell, str) else cell for cell in row]
        return to_csv([row], self.delimiter)


def read_answers(path: Path) -> tuple[list[Answer], Layout]:
    """With the layout of the last rows. Names that differ only in letter case are one name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give a file of answers, or two folders to serve a test")
    lines = list(io.StringIO(read_text(path, MOST_BYTES)))
    start, layout = _header(lines, path)
    answers: list[Answer] = []
    earlier = _Earlier()
    for number, cells in _rows(lines, start, layout.delimiter, path):
        with blaming(f"{path}:{number}"):
            if set(REQUIRED) <= set(names := _column_names(cells)):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise InputError(f"two columns are called {twice[0]}; remove or rename one")
                layout = Layout(layout.delimiter, names)
            elif any(cells[len(layout.columns) :]):
                raise InputError(
                    f"this row has more cells than the heading; put quotes around text with "
                    f"{layout.delimiter!r} in it"
                )
            else:
                row = dict.fromkeys(COLUMNS, "") | dict(zip(layout.columns, cells, strict=False))
                answers.append(earlier.admit(_answer(row, earlier), number))
    return answers, layout


def _column_names(cells: Sequence[str]) -> list[str]:
    names = (re.sub(r"[\s-]+", "_", cell.strip(" \t\ufeff").lower()) for cell in cells)
    return ["recognised" if name == "recognized" else name for name in names]


def _header(lines: Sequence[str], path: Path) -> tuple[int, Layout]:
    """The first line that names the most of the required columns."""
    candidates = [
        (index, Layout(delimiter, _column_names(line.replace('"', "").strip().split(delimiter))))
        for index, line in enumerate(lines[:_MOST_TITLE_LINES])
        for delimiter in _DELIMITERS
    ]
    index, layout = max(
        candidates, key=lambda each: len({*REQUIRED} & {*each[1].columns}), default=(0, Layout(",", ()))
    )
    if missing := [name for name in REQUIRED if name not in layout.columns]:
        raise InputError(
            f"{path}:{index + 1}: the heading lacks {listed(missing)}; "
            f"a file of answers has the columns {listed(REQUIRED)}"
        )
    return index, layout


def _rows(lines: Sequence[str], start: int, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, each with the number of its first line."""
    trimmed = (line.rstrip(" \n") + "\n" for line in lines[start:])
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for row in reader:
            if any(cells := [re.sub(r"(^|;)'(?=[\s\"]*[=+\-@])", r"\1", cell).strip() for cell in row]):
                yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{number}: this row cannot be read; check its quotes ({error})") from None


class _Earlier:
    """What the rows so far have said, which later ones must agree with."""

    def __init__(self) -> None:
        self._spellings: dict[tuple[str, str], str] = {}
        self._lines: dict[tuple[str, str], int] = {}
        self._sources: dict[str, tuple[str, int]] = {}

    def name(self, row: Mapping[str, str], column: str) -> str:
        if not row[column]:
            raise InputError(f"{column} is empty")
        return self._spellings.setdefault((column, " ".join(row[column].casefold().split())), row[column])

    def admit(self, answer: Answer, number: int) -> Answer:
        source, line = self._sources.setdefault(answer.stimulus, (answer.source, number))
        if source != answer.source:
            raise InputError(
                f"the source of {answer.stimulus} is {answer.source} here, but {source} in line {line}; "
                "two pieces need two names"
            )
        if (line := self._lines.setdefault((answer.listener, answer.stimulus), number)) != number:
            raise InputError(
                f"{answer.listener} has already answered on {answer.stimulus} in line {line}; remove one row"
            )
        return answer


def _answer(row: Mapping[str, str], earlier: _Earlier) -> Answer:
    stated = row["format"].lower()
    if stated.startswith(FORMAT) and stated != f"{FORMAT} {VERSION}":
        raise InputError(f"this row is of the format {stated}; a later Discant may read it")
    return Answer(
        earlier.name(row, "listener"),
        earlier.name(row, "stimulus"),
        _word(row, "source", SOURCES, "human or computer"),
        _word(row, "guess", SOURCES, "human or computer"),
        _number(row, "success", LOWEST, HIGHEST),
        _number(row, "pleasure", LOWEST, HIGHEST),
        _word(row, "recognised", _YES + _NO, "yes or no") in _YES,
        _bars(row["faulty_bars"]),
        row["success_comment"],
        row["comment"],
        _number(row, "training", 0, MOST_YEARS, "a number of years") if row["training"] else None,
        row["playing"].lower(),
        row["concerts"].lower(),
    )


def _refusal(column: str, text: str, wanted: str) -> InputError:
    return InputError(f"{column} is {repr(text[:40]) if text else 'empty'}, but must be {wanted}")


def _word(row: Mapping[str, str], column: str, words: Sequence[str], wanted: str) -> str:
    if row[column].lower() not in words:
        raise _refusal(column, row[column], wanted)
    return row[column].lower()


def _number(row: Mapping[str, str], column: str, least: int, most: int, kind: str = "a number") -> float:
    with suppress(ValueError):
        if least <= (number := float(row[column].replace(",", "."))) <= most:
            return number
    raise _refusal(column, row[column], f"{kind} from {least} to {most}")


def _bars(text: str) -> tuple[int, ...]:
    """A spreadsheet may have given a lone number decimals."""
    words = re.sub(r"[.,]0+$", "", text).replace(",", " ").replace(";", " ").split()
    if not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise _refusal("faulty_bars", text, "bar numbers, such as 3 7")
    return tuple(sorted(set(map(int, words))))
