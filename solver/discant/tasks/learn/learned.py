"""What `learn` gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from discant.tasks.learn.covering import Coverage


@dataclass(frozen=True)
class LearnedRule:
    name: str
    text: str
    coverage: Coverage | None
    """None for a rule with a weight."""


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
