"""What must be remembered for patterns that count: a row for each one's total, then one for each gauge."""

from collections.abc import Sequence

import numpy as np

from discant.engines.constraints import States
from discant.engines.problem import Bools, Ints, Pattern, Problem


class Counters:
    def __init__(self, problem: Problem, patterns: Sequence[Pattern]) -> None:
        self._problem, self._patterns = problem, patterns
        self._gauges = sorted({g for pattern in patterns if pattern.guard for g in pattern.guard.gauges})
        self.rows = len(patterns) + len(self._gauges)
        caps = [
            2**62 if pattern.limit is None else pattern.limit + (not pattern.is_least) for pattern in patterns
        ]
        self._caps = np.array(caps, np.int64)[:, None]
        self._unguarded_bans = [
            row
            for row, pattern in enumerate(patterns)
            if pattern.hard and not (pattern.guard or pattern.is_least)
        ]
        groups: dict[tuple[int, ...], list[tuple[int, Bools]]] = {}
        for row, pattern in enumerate(patterns):
            if pattern.guard:
                groups.setdefault(pattern.guard.gauges, []).append((row, pattern.guard.holds))
        self._guards = []
        """Counters with the same gauges: their rows, the gauges' rows, where they hold or still can."""
        for gauges, members in groups.items():
            holds = possible = np.array([table for _, table in members])
            for axis in range(1, holds.ndim):
                possible = np.flip(np.logical_or.accumulate(np.flip(possible, axis), axis), axis)
            rows = [len(patterns) + self._gauges.index(gauge) for gauge in gauges]
            self._guards.append(([row for row, _ in members], rows, holds, possible))

    def ranks(self, variable: int) -> Ints:
        """Each value's rank on each gauge."""
        nothing = np.zeros(self._problem.variables[variable].size, np.int64)
        ranks = [self._problem.gauges[gauge].get(variable, nothing) for gauge in self._gauges]
        return np.array(ranks, np.int64).reshape(len(ranks), len(nothing))

    def update(self, memory: States, ranks: Ints) -> Bools:
        """After the totals have grown: read the gauges, forget what cannot matter, say what is allowed."""
        totals, readings = memory[: len(self._patterns)], memory[len(self._patterns) :]
        np.maximum(readings, ranks, out=readings)
        np.minimum(totals, self._caps, out=totals)
        for counters, gauges, _, possible in self._guards:
            totals[counters] *= possible[:, *memory[gauges]]
        return np.asarray((totals[self._unguarded_bans] < self._caps[self._unguarded_bans]).all(axis=0))

    def settle(self, memory: States) -> tuple[Bools, Ints]:
        """At the end: what is allowed, and at what cost."""
        totals = memory[: len(self._patterns)]
        applies = np.ones(totals.shape, np.bool_)
        for counters, gauges, holds, _ in self._guards:
            applies[counters] = holds[:, *memory[gauges]]
        allowed, cost = np.ones(memory.shape[1], np.bool_), np.zeros(memory.shape[1], np.int64)
        for pattern, total, in_force in zip(self._patterns, totals, applies, strict=True):
            if pattern.limit is None:
                cost += total * in_force
                continue
            broken = in_force & (total < pattern.limit if pattern.is_least else total > pattern.limit)
            if pattern.penalty is None:
                allowed &= ~broken
            else:
                cost += pattern.penalty * broken
        return allowed, cost
