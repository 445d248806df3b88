"""`query`: asking the knowledge base, a rule set's helpers and a score."""

from fractions import Fraction
from typing import Any, TypeAlias, Unpack

from discant.errors import InputError
from discant.jobs.checking import placed_notes, require_finished
from discant.jobs.settings import Options, SettingOptions, settle, settle_alone
from discant.jobs.sources import ScoreSource, name_of
from discant.music.score import PlacedNote
from discant.prolog.rule_files import load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import PATIENCE, prolog

Value: TypeAlias = "str | int | float | Fraction | PlacedNote | list[Value]"
Answer = dict[str, Value]


def query(goal: str, score: "ScoreSource | None" = None, **options: Unpack[SettingOptions]) -> list[Answer]:
    """Each distinct answer to a Prolog goal, as its variables' values. A true goal with none gives `[{}]`."""
    given = Options(**options)
    with prolog() as worker:
        rules = load_rules(worker, given.rules)
        if score is None:
            settle_alone(worker, given)
            notes, patience = [], PATIENCE
        else:
            music = given.read(score, rules)
            try:
                require_finished(music)
                settle(worker, music, given, rules)
            except InputError as error:
                raise InputError(f"{name_of(score)}: {error}") from None
            notes, patience = placed_notes(music), patience_for(music)
        rows = worker.ask("query", patience=patience, goal=goal)
    return [{name: _value(shown, notes) for name, shown in row} for row in rows]


def _value(shown: list[Any], notes: list[PlacedNote]) -> Value:
    kind, content = shown
    if kind == "note":
        return notes[int(content)]
    if kind == "list":
        return [_value(item, notes) for item in content]
    plain: Value = Fraction(content) if kind == "number" and isinstance(content, str) else content
    return plain
