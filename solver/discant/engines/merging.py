"""Finding equal rows and columns, quickly and exactly.

Hashes only propose a merge. Items that turn out to differ stay apart, so no result rests on luck.
"""

from collections.abc import Sequence
from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import Ints

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FEW = 24
"""Rows, for which a dictionary is quicker."""


def _hashes(rows: Sequence[Ints] | Ints) -> NDArray[np.uint64]:
    total: NDArray[np.uint64] = rows[0].view(np.uint64) * _MULTIPLIER
    for row in rows[1:]:
        total ^= total >> 29
        total += row.view(np.uint64)
        total *= _MULTIPLIER
    total ^= total >> 32
    return total


def _runs(items: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Where each run of equal items starts, and its length."""
    changes = np.empty(len(items) + 1, np.bool_)
    changes[0] = changes[-1] = True
    np.not_equal(items[1:], items[:-1], out=changes[1:-1])
    (bounds,) = changes.nonzero()
    return bounds[:-1], bounds[1:] - bounds[:-1]


def _twins(hashes: NDArray[np.uint64]) -> Ints:
    """For each item, the first one whose hash starts alike. One plain sort is faster than an argsort."""
    index_bits = len(hashes).bit_length()
    tagged = np.sort(hashes >> index_bits << index_bits | np.arange(len(hashes), dtype=np.uint64))
    order = (tagged & ((1 << index_bits) - 1)).view(np.int64)
    tagged >>= index_bits
    firsts, lengths = _runs(tagged)
    twins = np.empty(len(hashes), np.int64)
    twins[order] = order[firsts].repeat(lengths)
    return twins


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Which columns stand for the others, and each column's number among those."""
    twins = _twins(_hashes(keys))
    own = np.arange(len(twins))
    unequal = (keys != keys.take(twins, axis=1)).any(axis=0)
    twins[unequal] = own[unequal]
    stands = twins == own
    return stands.nonzero()[0], (stands.cumsum() - 1).take(twins)


def distinct_rows(table: Ints) -> tuple[Ints, Ints]:
    """As `distinct`, for the rows of a table."""
    if len(table) <= _FEW:
        seen: dict[bytes, int] = {}
        twins = np.array([seen.setdefault(row.tobytes(), index) for index, row in enumerate(table)])
    else:
        mixed = (table.view(np.uint64) + np.uint64(1)) * _MULTIPLIER
        mixed ^= mixed >> 31
        twins = _twins(_hashes([(mixed @ _factors(table.shape[1])).view(np.int64)]))
        unequal = (table != table.take(twins, axis=0)).any(axis=1)
        twins[unequal] = np.flatnonzero(unequal)
    stands = twins == np.arange(len(twins))
    return stands.nonzero()[0], (stands.cumsum() - 1).take(twins)


@cache
def _factors(count: int) -> NDArray[np.uint64]:
    return _hashes([np.arange(1, count + 1), np.arange(count)]) | np.uint64(1)


def numbered(parts: Sequence[Ints], shape: tuple[int, int]) -> tuple[Ints, list[Ints]]:
    """A number for each cell of some tables of small numbers, taken together; and each number's parts."""
    sizes = [int(part.max()) + 1 for part in parts]
    keys = np.zeros(shape, np.int64)
    for part, size in zip(parts, sizes, strict=True):
        keys = keys * size + part
    if prod(sizes) <= 8 * keys.size + 4096:
        present = np.zeros(prod(sizes), np.bool_)
        present[keys] = True
        found, numbers = present.nonzero()[0], (present.cumsum() - 1)[keys]
    else:
        found, numbers = np.unique(keys, return_inverse=True)
    return numbers.reshape(shape), list(np.unravel_index(found, sizes))
