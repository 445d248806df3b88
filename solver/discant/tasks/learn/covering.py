"""A set of clauses for some examples: covering, and pruning by description length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import inf, lgamma, log
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Bools
from discant.lazy import cached_property
from discant.tasks.learn.frames import Clause, Frame, Words, ones, packed
from discant.tasks.learn.search import Search

MOST_CLAUSES = 100
BITS_A_LITERAL = 4.0
FEWEST_TO_DOUBT = 300
"""Among fewer examples, literals are cheaper in proportion: a small task is meant to be fitted exactly."""
DOUBT = 150
"""Divided by the number of examples: the extra literals that a negation or a loose variable costs."""
FEWEST_TO_HOLD_OUT = 10
"""Of each kind."""
_FRUITLESS = 3
_NO_NOISE = 0.001
"""Errors for each positive example."""


class Coverage(NamedTuple):
    """How many of the positive and of the negative examples are covered."""

    positives: int
    of_positives: int
    negatives: int
    of_negatives: int

    @staticmethod
    def of(covered: Bools, labels: Bools) -> "Coverage":
        return Coverage(*(int(each.sum()) for each in (covered & labels, labels, covered & ~labels, ~labels)))

    @property
    def errors(self) -> int:
        return self.of_positives - self.positives + self.negatives

    @property
    def accuracy(self) -> float:
        return 1 - self.errors / (self.of_positives + self.of_negatives)


def _choosing(count: int, chosen: int) -> float:
    return (lgamma(count + 2) - lgamma(chosen + 1) - lgamma(count - chosen + 1)) / log(2)


@dataclass(frozen=True)
class Examples:
    positives: Words
    negatives: Words
    most_clauses: int = MOST_CLAUSES

    @staticmethod
    def of(labels: Bools, among: Bools | None = None, most_clauses: int = MOST_CLAUSES) -> "Examples":
        chosen = np.ones_like(labels) if among is None else among
        return Examples(packed(labels & chosen), packed(~labels & chosen), most_clauses)

    @cached_property
    def literal_bits(self) -> float:
        counts = ones(self.positives), ones(self.negatives)
        return BITS_A_LITERAL * min(1, sum(counts) / FEWEST_TO_DOUBT, 6 * min(counts) / FEWEST_TO_DOUBT)

    def covered(self, clauses: Sequence[Clause]) -> Words:
        return reduce(np.bitwise_or, (clause.covers for clause in clauses), np.zeros_like(self.positives))

    def coverage(self, clauses: Sequence[Clause]) -> Coverage:
        covered = self.covered(clauses)
        return Coverage(
            *map(ones, (covered & self.positives, self.positives, covered & self.negatives, self.negatives))
        )

    def bits(self, clauses: Sequence[Clause]) -> float:
        """To write the clauses, and then which examples they get wrong."""
        right, positives, wrong, negatives = self.coverage(clauses)
        if clauses and right * negatives <= wrong * positives:
            return inf
        exceptions = _choosing(right + wrong, wrong) + _choosing(
            positives + negatives - right - wrong, positives - right
        )
        return (
            self.literal_bits
            * sum(c.size + 1 + c.loose_ends * DOUBT / (positives + negatives) for c in clauses)
            + exceptions
        )


def held_out_trial(
    labels: Bools, random: np.random.Generator, learn: Callable[[Bools], Sequence[Clause]]
) -> Coverage | None:
    """What is learned without a fifth of each kind covers this much of that fifth. None if there are too few.

    `learn` is told which examples it may use.
    """
    held = np.zeros_like(labels)
    for kind in (labels, ~labels):
        if kind.sum() < FEWEST_TO_HOLD_OUT:
            return None
        held[random.permutation(np.flatnonzero(kind))[::5]] = True
    return Examples.of(labels, held).coverage(learn(~held))


def theory(
    frames: Sequence[Frame],
    examples: Examples,
    random: np.random.Generator,
    clock: Clock,
    plain: bool = False,
) -> list[Clause]:
    """First with clauses that cover no negative.

    If those leave errors, also with clauses that allow for noise.
    """
    positives, negatives = ones(examples.positives), ones(examples.negatives)
    best: list[Clause] = []
    for strictness in dict.fromkeys((positives, max(1, positives / negatives) * 3, positives / negatives)):
        search = Search(examples.negatives, strictness, examples.literal_bits / 16, random, clock, plain)
        clauses = _revised(_covering([], frames, examples, search), frames, examples, search)
        best = min(best, clauses, key=examples.bits)
        if examples.coverage(best).errors <= positives * _NO_NOISE:
            break
    return sorted(best, key=lambda clause: -ones(clause.covers & examples.positives))


def _covering(
    given: list[Clause],
    frames: Sequence[Frame],
    examples: Examples,
    search: Search,
    patience: int = _FRUITLESS,
) -> list[Clause]:
    """Add clauses while they shorten the description. What a frame last offered bounds what it can offer."""
    clauses, offers, fruitless = list(given), dict.fromkeys(frames, inf), 0
    while len(clauses) < examples.most_clauses:
        if not (left := examples.positives & ~examples.covered(clauses)).any():
            break
        found: dict[Frame, Clause] = {}
        while (frame := max(offers, key=offers.__getitem__)) not in found:
            found[frame] = search.best(frame, left)
            offers[frame] = search.value(found[frame], left)
        shortens = examples.bits([*clauses, found[frame]]) < examples.bits(clauses)
        fruitless = 0 if shortens else fruitless + 1
        if offers[frame] <= 0 or fruitless >= patience:
            break
        clauses.append(found[frame])
    return _pruned(clauses, examples)


def _pruned(clauses: list[Clause], examples: Examples) -> list[Clause]:
    while clauses:
        fewer = min((clauses[:n] + clauses[n + 1 :] for n in range(len(clauses))), key=examples.bits)
        if examples.bits(fewer) > examples.bits(clauses):
            break
        clauses = fewer
    return clauses


def _revised(
    clauses: list[Clause], frames: Sequence[Frame], examples: Examples, search: Search
) -> list[Clause]:
    """A greedy clause is often a compromise. Take out each in turn, and cover again what only it covered."""
    for clause in list(clauses):
        if clause in clauses:
            used = [
                frame
                for frame in frames
                if len(frames) < 12 or any(frame is other.frame for other in clauses)
            ]
            again = _covering([other for other in clauses if other != clause], used, examples, search, 1)
            clauses = min(clauses, again, key=examples.bits)
    return clauses
