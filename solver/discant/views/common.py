"""What the views of several commands have in common."""

from collections.abc import Iterable

from discant.formats.json_forms import Json
from discant.formats.wording import bar_list
from discant.music.rule import Conflict


def heading(summary: str, remarks: Iterable[str]) -> list[str]:
    """As comments of a text score."""
    return [f"% {summary}", *(f"% note: {remark}" for remark in remarks)]


def conflict_lines(conflict: Iterable[Conflict], indent: str = "") -> list[str]:
    return [f"{indent}{part.rule}, {bar_list(part.bars)}: {part.description}" for part in conflict]


def conflict_json(conflict: Iterable[Conflict]) -> list[Json]:
    return [{"rule": part.rule, "bars": part.bars} for part in conflict]
