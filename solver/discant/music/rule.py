"""A rule as it is shown to users."""

from collections.abc import Mapping
from dataclasses import dataclass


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
