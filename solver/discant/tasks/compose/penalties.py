"""What the rules found in a draft, as costs on the steps of the next.

A rule may say anything, so it is only ever run on finished pieces. Each finding makes the notes that it names
dear where they stood. Once a rule is broken in several bars, they become dear everywhere.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from discant.engines.problem import Bools
from discant.tasks.compose.chain import Chain, Floats

ERROR_BITS = 40.0
_SPREAD = 0.2
"""The share of its cost that a fault has elsewhere, where it may be none."""
_SPREADS_FROM = 3
"""Bars."""

Notes = frozenset[tuple[int, int]]
"""Voices and pitch codes."""


class Blamed(NamedTuple):
    """Notes of one slice, and perhaps of the slice before."""

    before: Notes
    after: Notes
    closes: bool
    """Whether the slice ends a phrase."""
    length: int
    """Of the slice. A fault of one slice alone may lie in that."""


class Penalties:
    def __init__(self) -> None:
        self._local: dict[tuple[int, int], dict[Blamed, float]] = defaultdict(dict)
        self._by_rule: dict[str, dict[Blamed, float]] = defaultdict(dict)
        self._places: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self._general: dict[int, tuple[set[Blamed], Floats]] = {}

    def add(self, rule: str, segment: int, time: int, fault: Blamed, bits: float, bar: int) -> None:
        """`time` is that of the slice, in the first copy of its segment."""
        self.add_here(segment, time, fault, bits)
        self._by_rule[rule][fault] = float(np.clip(bits * _SPREAD, -2, ERROR_BITS * _SPREAD))
        self._places[rule].add((segment, time // bar))

    def add_here(self, segment: int, time: int, fault: Blamed, bits: float) -> None:
        self._local[segment, time][fault] = float(np.clip(bits, -8, ERROR_BITS))

    def general(self, chain: Chain) -> Floats:
        """Costs of each step anywhere: rows for steps that do not, and that do, reach a phrase end."""
        known, costs = self._general.setdefault(chain.backoff, (set(), np.zeros((2, len(chain)))))
        everything = slice(None)
        for rule, faults in self._by_rule.items():
            for fault, bits in faults.items() if len(self._places[rule]) >= _SPREADS_FROM else ():
                if fault not in known:
                    known.add(fault)
                    if fault.before or fault.closes:
                        costs[int(fault.closes)] += bits * _leads_into(chain, everything, fault)
                    else:
                        costs += bits * _is_like(chain, everything, fault)
        return costs

    def local(self, segment: int) -> dict[int, dict[Blamed, float]]:
        return {time: faults for (own, time), faults in self._local.items() if own == segment}


def local_costs(
    chain: Chain, faults: dict[int, dict[Blamed, float]], time: int, steps: slice
) -> Floats | float:
    """Of some steps at a time."""
    costs: Floats | float = 0.0
    for when in (t for t in faults if time <= t <= time + chain.bar):
        for fault, bits in faults[when].items():
            if fault.before and when > time:
                reaches_it = chain.length[steps] == when - time
                costs = costs + bits * (reaches_it & _leads_into(chain, steps, fault))
            elif not fault.before and when == time:
                costs = costs + bits * _is_like(chain, steps, fault)
    return costs


def _is_like(chain: Chain, steps: slice, fault: Blamed) -> Bools:
    is_as_long: Bools = (chain.length[steps] == fault.length) | fault.closes
    return _has(chain, steps, fault.after, following=False) & is_as_long


def _leads_into(chain: Chain, steps: slice, fault: Blamed) -> Bools:
    return _has(chain, steps, fault.before, following=False) & _has(chain, steps, fault.after, following=True)


def _has(chain: Chain, steps: slice, notes: Notes, following: bool) -> Bools:
    found = np.ones(len(chain.row[steps]), np.bool_)
    for voice, pitch in notes:
        found &= chain.with_note(voice, pitch, following)[steps]
    return found
