"""The answers to a query as text, a table and JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from discant.formats.json_forms import Json, placed_json
from discant.formats.tables import Row, aligned
from discant.music.score import PlacedNote
from discant.prolog.requests.scores import Answer, Value
from discant.tasks.query.api import Answered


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
    return ", ".join(f"{variable} = {_text(value)}" for variable, value in answer.items()) or "true"


def _text(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, PlacedNote):
        return f"{value.pitch} (voice {value.voice}, bar {value.bar})"
    return f"{value.numerator}r{value.denominator}" if isinstance(value, Fraction) else str(value)


def answer_table(files: Sequence[Answered]) -> list[Row]:
    """A row for each answer, with its file and the bar of its first note."""
    variables = next((list(answer) for each in files for answer in each.answers), [])
    rows: list[Row] = [["file", "bar", *variables]]
    for each in files:
        for answer in each.answers:
            bar = next((note.bar for value in answer.values() for note in _notes(value)), "")
            rows.append([_label(each), bar, *(_cell(value) for value in answer.values())])
    return rows if any(each.file for each in files) else [row[2:] for row in rows]


def _label(each: Answered) -> str:
    return f"{each.file}#{each.exercise}" if each.exercise else each.file


def _cell(value: Value) -> object:
    return _json(value) if isinstance(value, int | float | Fraction) else _text(value)


def _notes(value: Value) -> Iterator[PlacedNote]:
    if isinstance(value, PlacedNote):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _notes(item)
