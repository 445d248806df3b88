"""Arc consistency over bans on one or two variables.

A domain is a bit mask, or an array with one for each sample.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from discant.engines.problem import FORBIDDEN, Ints, Table

Arcs = list[list[tuple[int, Ints]]]
"""For each variable, its neighbours, each with the values that any set of its own leaves them."""


def bans_of(tables: Iterable[Table]) -> list[Table]:
    """Those that this module can use."""
    return [table for table in tables if len(table.variables) <= 2 and table.has_ban]


def linked(bans: Iterable[Table], sizes: Sequence[int]) -> tuple[list[Any], Arcs]:
    """The domains that the bans on one variable leave, and the arcs of the others."""
    domains = [(1 << size) - 1 for size in sizes]
    arcs: Arcs = [[] for _ in sizes]
    for table in bans:
        allowed = table.costs != FORBIDDEN
        if len(table.variables) == 1:
            domains[table.variables[0]] &= _masks(allowed.tobytes(), 1)[0]
            continue
        first, second = table.variables
        arcs[first].append((second, _supports(allowed.tobytes(), sizes[first])))
        arcs[second].append((first, _supports(allowed.T.tobytes(), sizes[second])))
    return domains, arcs


@cache
def _masks(allowed: bytes, rows: int) -> list[int]:
    table = np.frombuffer(allowed, np.bool_).reshape(rows, -1)
    return [int(mask) for mask in table @ (1 << np.arange(table.shape[1]))]


@cache
def _supports(allowed: bytes, rows: int) -> Ints:
    supports = np.zeros(1, np.int64)
    for mask in _masks(allowed, rows):
        supports = np.concatenate([supports, supports | mask])
    return supports


def propagate(domains: list[Any], arcs: Arcs, changed: Iterable[int]) -> None:
    waiting = deque(changed)
    queued = set(waiting)
    while waiting:
        queued.remove(variable := waiting.popleft())
        for other, supports in arcs[variable]:
            narrowed = domains[other] & supports[domains[variable]]
            if (narrowed != domains[other]).any():
                domains[other] = narrowed
                if other not in queued:
                    queued.add(other)
                    waiting.append(other)


def consistent_domains(tables: Iterable[Table], sizes: Sequence[int]) -> list[Ints] | None:
    """The values that may be part of a solution; None when some variable has none."""
    domains, arcs = linked(bans_of(tables), sizes)
    propagate(domains, arcs, range(len(sizes)))
    return [_members(int(mask)) for mask in domains] if all(domains) else None


@cache
def _members(mask: int) -> Ints:
    return np.flatnonzero(mask >> np.arange(mask.bit_length()) & 1)
