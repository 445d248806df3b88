"""Prediction by partial matching: n-gram counts with escape method C, interpolated or backing off."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discant.lazy import cached_property

Context = tuple[str, ...]
Counts = Counter[Context]
"""How often each n-gram was seen: a context followed by a symbol."""


def count_grams(sequences: Iterable[Sequence[str]], order: int) -> Counts:
    counts = Counts()
    for gram, count in Counter(chain.from_iterable(grams(each, order) for each in sequences)).items():
        for start in range(len(gram)):
            counts[gram[start:]] += count
    return counts


def grams(sequence: Sequence[str], order: int) -> Iterator[Context]:
    """Each symbol, after as many of the `order` symbols before it as there are."""
    return (tuple(sequence[max(0, end - order - 1) : end]) for end in range(1, len(sequence) + 1))


class Ppm:
    def __init__(self, counts: Mapping[Context, int], order: int, interpolated: bool = True) -> None:
        """Without interpolation, a shorter context only speaks for what a longer one has never seen."""
        self.counts, self.order, self.interpolated = counts, order, interpolated

    @property
    def contexts(self) -> Iterable[Context]:
        return self._seen

    @cached_property
    def _seen(self) -> dict[Context, tuple[int, int]]:
        """For each context, how many symbols followed it, and how many different ones."""
        seen: dict[Context, tuple[int, int]] = {}
        for gram, count in self.counts.items():
            total, kinds = seen.get(gram[:-1], (0, 0))
            seen[gram[:-1]] = total + count, kinds + 1
        return seen

    def probability(self, context: Context, symbol: str) -> float:
        chance = self._least_chance
        for start in range(len(context), -1, -1):
            if context[start:] not in self._seen:
                break
            chance = self._blended(context[start:], self.counts.get((*context[start:], symbol), 0), chance)
        return chance

    @cached_property
    def _least_chance(self) -> float:
        """Below order 0, the known symbols and "any other" are equally likely."""
        return 1 / (self._seen.get((), (0, 0))[1] + 1)

    def _blended(self, context: Context, count: Any, shorter: Any) -> Any:
        """A symbol's chance, from its count and its chance after a `shorter` context. Arrays do too."""
        total, kinds = self._seen[context]
        return (count + kinds * shorter * (self.interpolated or count == 0)) / (total + kinds)

    def all_bits(self, contexts: Sequence[Context], symbols: Sequence[str]) -> NDArray[np.float64]:
        """`bits`, with a row for each context and a column for each symbol."""

        @cache
        def chances(context: Context) -> tuple[NDArray[np.float64], bool]:
            """With whether the model has seen the context and all its ends."""
            shorter, is_seen = chances(context[1:]) if context else (unseen, True)
            if not (is_seen and context in self._seen):
                return shorter, False
            counts = np.array([self.counts.get((*context, symbol), 0) for symbol in symbols])
            return self._blended(context, counts, shorter), True

        unseen = np.full(len(symbols), self._least_chance)
        return np.asarray(-np.log2([chances(context)[0] for context in contexts]))

    def distribution(self, context: Context, alphabet: Sequence[str]) -> list[float]:
        """The probabilities of all the symbols that there are, adding up to 1."""
        chances = [self.probability(context, symbol) for symbol in alphabet]
        total = sum(chances)
        return [chance / total for chance in chances]

    def bits(self, context: Context, symbol: str) -> float:
        return -math.log2(self.probability(context, symbol))

    def remembered(self, context: Context) -> Context:
        """What can still matter of it, once another symbol has followed."""
        return context[max(0, len(context) + 1 - self.order) :]

    def after(self, context: Context, symbol: str) -> Context:
        """The longest context that the model can tell apart, once `symbol` has followed `context`."""
        longer = (*context, symbol)[max(0, len(context) + 1 - self.order) :]
        while longer and longer not in self._seen:
            longer = longer[1:]
        return longer
