"""Finding equal states and equal nodes, quickly and exactly.

Hashes only propose a merge. Items that turn out to differ stay apart, so no result rests on luck.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from discant.problem import Ints

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _hashes(rows: Sequence[Ints] | Ints) -> NDArray[np.uint64]:
    total = np.zeros(len(rows[0]), np.uint64)
    for row in rows:
        total ^= total >> np.uint64(29)
        total += row.view(np.uint64)
        total *= _MULTIPLIER
    return total ^ (total >> np.uint64(32))


def _twins(hashes: NDArray[np.uint64]) -> Ints:
    """For each item, the first one whose hash starts alike. One plain sort is faster than an argsort."""
    index_bits = np.uint64(len(hashes).bit_length())
    tagged = np.sort(hashes >> index_bits << index_bits | np.arange(len(hashes), dtype=np.uint64))
    order = (tagged & ((np.uint64(1) << index_bits) - np.uint64(1))).view(np.int64)
    tagged >>= index_bits
    firsts = np.flatnonzero(np.concatenate([[True], tagged[1:] != tagged[:-1]]))
    twins = np.empty(len(hashes), np.int64)
    twins[order] = np.repeat(order[firsts], np.diff(firsts, append=len(hashes)))
    return twins


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Which columns stand for the others, and each column's number among those."""
    twins = _twins(_hashes(keys))
    own = np.arange(len(twins))
    unequal = np.zeros(len(twins), np.bool_)
    for row in keys:
        unequal |= row != row.take(twins)
    twins[unequal] = own[unequal]
    stands = twins == own
    return np.flatnonzero(stands), (np.cumsum(stands) - 1).take(twins)


def equal_nodes(arcs: list[Ints], starts: Ints, degrees: Ints) -> Ints:
    """For each node, the first one with the same arcs."""
    hashes = _hashes(arcs)
    twins = _twins(np.add.reduceat(hashes * hashes + hashes * _MULTIPLIER, starts))
    own = np.arange(len(starts))
    twins = np.where(degrees[twins] == degrees, twins, own)
    partners = np.arange(len(hashes)) + np.repeat(starts[twins] - starts, degrees)
    unequal = np.logical_or.reduce([column != column.take(partners) for column in arcs])
    return np.where(np.logical_or.reduceat(unequal, starts), own, twins)
