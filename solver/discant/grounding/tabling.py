"""The patterns of a line of fixed rhythm as tables over its notes' pitches."""

from collections.abc import Sequence

import numpy as np

from discant.clock import Clock
from discant.engines.problem import ALWAYS, FORBIDDEN, MATCH, Bools, Ints, Pattern, Problem, Table
from discant.grounding.view import View

MOST_NOTES_IN_A_TABLE = 4

_Condition = tuple[tuple[int, ...], Bools]
"""Some notes, in order, and the pitches with which it holds."""


class Tabler:
    def __init__(self, problem: Problem, view: View, clock: Clock) -> None:
        self._problem, self._slots, self._clock = problem, view.slots, clock
        self._size = view.slots[0].voice.silence
        self._tests: dict[tuple[int, int], _Condition] = {}
        self._shared: dict[bytes, Ints] = {}

    def tables(self, pattern: Pattern) -> list[Table] | None:
        """None when it counts its matches, or one of them depends on too many notes."""
        if pattern.counts:
            return None
        live: dict[int, _Condition] = {ALWAYS: ((), np.ones((), np.bool_))}
        totals: dict[tuple[int, ...], Ints] = {}
        for variable, source, test, target, weight in pattern.edges.tolist():
            self._clock.tick(f"compiling the rule {pattern.name}")
            if source not in live:
                continue
            if (fired := _joined(live[source], self._test(variable, test), np.logical_and)) is None:
                return None
            if target == MATCH:
                totals[fired[0]] = totals.get(fired[0], 0) + fired[1] * np.int64(weight)
            elif (reached := _joined(live.get(target, fired), fired, np.logical_or)) is None:
                return None
            else:
                live[target] = reached
        tables = []
        for notes, total in totals.items():
            costs = np.where(total > 0, FORBIDDEN, 0) if pattern.hard else total
            costs = costs if notes else np.full(self._size, costs)
            tables.append(Table(pattern.name, notes or (0,), self._shared.setdefault(costs.tobytes(), costs)))
        return tables

    def _test(self, variable: int, test: int) -> _Condition:
        if (variable, test) not in self._tests:
            slot, size = self._slots[variable], self._size
            grid = np.zeros((size + 1, size + 1), np.bool_)
            grid[slot.previous, slot.pitch] = self._problem.variables[variable].tests[test]
            grid = grid[:size, :size] if variable else grid[size:, :size]
            condition: _Condition = (variable - 1, variable), grid
            if (grid == grid[0]).all():
                condition = ((), grid[0, 0]) if (grid == grid[0, 0]).all() else ((variable,), grid[0])
            self._tests[variable, test] = condition
        return self._tests[variable, test]

    def values(self, pitches: Ints) -> Ints:
        """Melodies, one a row, as values of the problem's variables."""
        columns: list[Ints] = []
        for variable, slot in enumerate(self._slots):
            grid = np.zeros((self._size + 1, self._size + 1), np.int64)
            grid[slot.previous, slot.pitch] = np.arange(len(slot.pitch))
            columns.append(grid[pitches[:, variable - 1] if variable else self._size, pitches[:, variable]])
        return np.array(columns).T


def _joined(a: _Condition, b: _Condition, operation: np.ufunc) -> _Condition | None:
    notes = tuple(sorted({*a[0], *b[0]}))
    return (
        (notes, operation(_spread(a, notes), _spread(b, notes)))
        if len(notes) <= MOST_NOTES_IN_A_TABLE
        else None
    )


def _spread(condition: _Condition, notes: Sequence[int]) -> Bools:
    own, holds = condition
    return np.reshape(holds, [holds.shape[0] if note in own else 1 for note in notes])
