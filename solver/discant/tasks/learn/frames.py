"""The ways in which each example can bind some variables, and which tests hold of each way, as bits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import ceil

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import Bools, Ints
from discant.lazy import cached_property

SAMPLE = 510
Words = NDArray[np.uint64]
"""The first axis runs over the examples, 64 to a word."""


def packed(chosen: Bools) -> Words:
    """Along the last axis."""
    padded = np.zeros((*chosen.shape[:-1], -(-chosen.shape[-1] // 64) * 64), np.bool_)
    padded[..., : chosen.shape[-1]] = chosen
    return np.packbits(padded, axis=-1, bitorder="little").view(np.uint64)


def unpacked(words: Words, count: int) -> Bools:
    return np.unpackbits(words.view(np.uint8), count=count, bitorder="little").astype(np.bool_)


def ones(words: Words) -> int:
    return int(np.bitwise_count(words).sum())


def layered(holds: Sequence[Bools] | Bools, owners: Ints, examples: int) -> tuple[Words, Words]:
    """A frame's rows and its tests, from the rows that pass each. Layer j has each example's j-th row."""
    layers = np.arange(len(owners)) - np.searchsorted(owners, owners)
    spread = np.zeros((1 + len(holds), layers.max(initial=0) + 1, examples), np.bool_)
    spread[:, layers, owners] = [np.ones(len(owners), np.bool_), *holds]
    bits = packed(spread).T
    return bits[:, :, 0].copy(), bits[:, :, 1:].copy()


@dataclass(eq=False)
class Frame:
    rows: Words
    tests: Words
    prices: NDArray[np.float64]
    """Of each test, in literals."""
    needs: Words
    """For each test, a bit for each literal that binds one of its variables."""
    always_needs: int = 0
    price: float = 0
    longest: int = 3
    """The most literals in a body, of tests and of what they need."""
    fits: Callable[[Sequence[int]], bool] = field(default=lambda _: True)
    loose_ends: Callable[[Sequence[int]], int] = field(default=lambda _: 0)
    """How many variables occur only once."""

    @cached_property
    def _by_example(self) -> Words:
        """With one row to an example: a byte for each test, so that adding words counts eight at once."""
        count = self.tests.shape[2]
        table = np.zeros((len(self.tests), 64, -(-count // 8) * 8), np.uint8)
        for bit in range(64):
            table[:, bit, :count] = self.tests[:, 0] >> np.uint64(bit) & np.uint64(1)
        return table.reshape(64 * len(table), -1).view(np.uint64)

    def _estimated(self, alive: Words) -> Ints:
        """Exact for up to SAMPLE examples; of more, an even sample is counted."""
        every = np.flatnonzero(unpacked(alive, 64 * len(alive)))
        some = every[:: ceil(len(every) / SAMPLE) or 1]
        total = np.zeros(8 * self._by_example.shape[1], np.int64)
        for start in range(0, len(some), 255):
            total += self._by_example[some[start : start + 255]].sum(axis=0).view(np.uint8)
        return np.asarray(total[: self.tests.shape[2]] * len(every) // max(1, len(some)))

    def counts(self, state: Words, among: Words) -> tuple[Ints, Ints]:
        """For each test, how many of those examples keep a row of `state` that passes it, and how
        many rows do.
        """
        alive = state & among[:, None]
        if state.shape[1] == 1:
            return (self._estimated(alive[:, 0]),) * 2
        words = np.flatnonzero(alive.any(axis=1))
        both = self.tests[words]
        both &= alive[words, :, None]
        rows = np.bitwise_count(both).sum(axis=(0, 1), dtype=np.int32)
        return np.bitwise_count(np.bitwise_or.reduce(both, axis=1)).sum(axis=0, dtype=np.int32), rows


@dataclass(frozen=True)
class Clause:
    frame: Frame
    tests: tuple[int, ...] = ()

    @cached_property
    def state(self) -> Words:
        return reduce(np.bitwise_and, (self.frame.tests[:, :, test] for test in self.tests), self.frame.rows)

    @cached_property
    def covers(self) -> Words:
        return np.asarray(np.bitwise_or.reduce(self.state, axis=1))

    @cached_property
    def needs(self) -> int:
        return reduce(
            int.__or__, (int(self.frame.needs[test]) for test in self.tests), self.frame.always_needs
        )

    @cached_property
    def size(self) -> float:
        return self.frame.price + self.needs.bit_count() + float(self.frame.prices[list(self.tests)].sum())

    @cached_property
    def loose_ends(self) -> int:
        return self.frame.loose_ends(self.tests)

    def adding(self, test: int) -> "Clause":
        return Clause(self.frame, tuple(sorted((*self.tests, test))))

    def without(self, test: int) -> "Clause":
        return Clause(self.frame, tuple(other for other in self.tests if other != test))
