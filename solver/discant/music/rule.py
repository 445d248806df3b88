"""A rule, and its part in a conflict, as they are shown to users."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Chosen: TypeAlias = "str | int | float | Fraction | list[Chosen]"
"""The value of a choice. A word or a compound term is its text."""


@dataclass(frozen=True)
class Example:
    breaks: bool
    score: str
    options: Mapping[str, str]
    place: str


@dataclass(frozen=True)
class Rule:
    name: str
    effect: str
    """What a finding is, in words: `error`, `costs 3` and so on."""
    description: str
    message: str
    place: str
    source: str
    examples: tuple[Example, ...]
    quiet_up_to: float | None = None
    """Up to this cost, its findings only rank, and are no warnings."""

    def is_quiet_at(self, cost: float) -> bool:
        return self.quiet_up_to is not None and cost <= self.quiet_up_to


@dataclass(frozen=True)
class Conflict:
    """One rule of a conflict, and the bars in which it takes part."""

    rule: str
    bars: tuple[int, ...]
    description: str
