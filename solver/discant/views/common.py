"""What the views of several commands have in common."""

from collections.abc import Iterable, Mapping

from discant.formats.json_forms import Json
from discant.formats.wording import bar_list
from discant.music.choices import value_text
from discant.music.rule import Chosen, Conflict


def heading(summary: str, remarks: Iterable[str]) -> list[str]:
    """As comments of a text score."""
    return [f"% {summary}", *(f"% note: {remark}" for remark in remarks)]


def conflict_lines(conflict: Iterable[Conflict], indent: str = "") -> list[str]:
    return [f"{indent}{part.rule}, {bar_list(part.bars)}: {part.description}" for part in conflict]


def conflict_json(conflict: Iterable[Conflict]) -> list[Json]:
    return [{"rule": part.rule, "bars": part.bars} for part in conflict]


def choices_text(choices: Mapping[str, Chosen]) -> list[str]:
    """One sentence, or none if nothing was chosen."""
    listed = ", ".join(f"{value_text(key)} = {value_text(value)}" for key, value in choices.items())
    return [f"chosen: {listed}"] if choices else []
