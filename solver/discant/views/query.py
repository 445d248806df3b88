"""The answers to a query as text, a table and JSON."""

import math
from collections.abc import Sequence
from fractions import Fraction

from discant.formats.json_forms import Json, placed_json
from discant.formats.tables import Row, aligned
from discant.music.score import PlacedNote
from discant.prolog.requests.scores import Answer, Value
from discant.tasks.query.answers import Answered, Plain, first_note, plain_rows, value_text


def lines(files: Sequence[Answered]) -> list[str]:
    if len(files) > 1 and any(each.answers for each in files):
        return aligned(answer_table(files))
    return [_bindings(answer) for each in files for answer in each.answers] or ["false"]


def json_form(files: Sequence[Answered]) -> Json:
    answers = [
        {name: _json(value) for name, value in answer.items()}
        | ({"file": each.file} if each.file else {})
        | ({"exercise": each.exercise} if each.exercise else {})
        for each in files
        for answer in each.answers
    ]
    return {"answers": answers}


def _json(value: Value) -> object:
    if isinstance(value, list):
        return [_json(item) for item in value]
    if isinstance(value, PlacedNote):
        return placed_json(value)
    return float(value) if isinstance(value, Fraction) else value


def _bindings(answer: Answer) -> str:
    return ", ".join(f"{variable} = {value_text(value)}" for variable, value in answer.items()) or "true"


def answer_table(files: Sequence[Answered]) -> list[Row]:
    """A row for each answer, with its file and the bar of its first note."""
    variables = next((list(answer) for each in files for answer in each.answers), [])
    rows: list[Row] = [["file", "bar", *variables]]
    for each in files:
        for answer in each.answers:
            bar = note.bar if (note := first_note(answer.values())) else ""
            rows.append([each.label, bar, *(_cell(value) for value in answer.values())])
    return rows if any(each.file for each in files) else [row[2:] for row in rows]


def csv_table(files: Sequence[Answered]) -> list[Row]:
    """The table, and then those columns of a data frame that it lacks."""
    heading, *shown = answer_table(files)
    plain = plain_rows(files)
    added = [name for name in (plain[0] if plain else ()) if name not in heading]
    cells = (["" if _is_missing(row[name]) else row[name] for name in added] for row in plain)
    return [[*heading, *added], *([*row, *more] for row, more in zip(shown, cells, strict=True))]


def _is_missing(cell: Plain) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def _cell(value: Value) -> object:
    return _json(value) if isinstance(value, int | float | Fraction) else value_text(value)
