"""What `learn` gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from discant.tasks.learn.covering import Coverage


@dataclass(frozen=True)
class LearnedRule:
    name: str
    text: str
    coverage: Coverage | None
    """None for a rule with a weight, and for a revision of a rule that was there."""


class Rejected(NamedTuple):
    """Of some good scores: how many have an error, before the rules are revised and after."""

    of: int
    before: int
    after: int


@dataclass(frozen=True)
class Lesson:
    """One part of a rule file that is learned from scores. Its figures are those of `Learned`."""

    heading: Sequence[str] = ()
    rules: Sequence[LearnedRule] = ()
    why_nothing: str = ""
    coverage: Coverage | None = None
    held_out: Coverage | None = None
    ranked_higher: float | None = None
    rejected: Rejected | None = None
    rejected_held_out: Rejected | None = None


@dataclass(frozen=True)
class Learned:
    """Of scores, the positives are the rejected ones."""

    text: str
    """The program or the rule file; empty if nothing was learned, and then the first remark says why."""
    rules: Sequence[LearnedRule]
    coverage: Coverage | None
    """As found by running the text."""
    held_out: Coverage | None
    """Of a fifth of the examples, by what the rest teach."""
    remarks: Sequence[str]
    ranked_higher: float | None = None
    """From good scores alone: the share of sampled alternatives that cost more than a held-out score."""
    skipped: Sequence[str] = ()
    """What was wrong with each score that could not be read."""
    rejected: Rejected | None = None
    """None if the rules that were extended reject no good score."""
    rejected_held_out: Rejected | None = None
    """The same, with each fifth of the scores judged by what the rest teach."""
