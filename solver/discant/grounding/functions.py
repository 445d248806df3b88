"""Functions of a sequence of variables, as decision diagrams with a number at each end.

Each is made as small as it can be before it is used again. So a sum is as narrow from the right as from the
left, and two wordings of one condition end as one diagram.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.merging import distinct_rows, numbered
from discant.engines.problem import Ints

Operation = Callable[[Ints, Ints], Ints]


class TooLarge(Exception):
    """A rule outgrew the budget for compiling it. The argument says how."""


class Layer(NamedTuple):
    variable: int
    target: Ints
    """For each state and each of the variable's letters, the next state."""


@dataclass(frozen=True, eq=False)
class Graph:
    """It starts in state 0, and skips the variables that it has no layer for."""

    layers: tuple[Layer, ...]
    reduced: int
    """So many layers from the start have no two states alike, as long as the states after them differ."""
    smallest: dict[bytes, "Function"] = field(default_factory=dict)

    @property
    def cells(self) -> int:
        return sum(layer.target.size for layer in self.layers)


_POINT = Graph((), 0)


class Function(NamedTuple):
    graph: Graph
    outcomes: Ints
    """For each state at the end."""

    def mapped(self, table: Ints) -> "Function":
        return Function(self.graph, table[self.outcomes])


def constant(outcome: int) -> Function:
    return Function(_POINT, np.array([outcome], np.int64))


class Holding(NamedTuple):
    """How the letters of a variable of free rhythm silence the next ones of its voice."""

    voice: int
    until: Ints
    """For each letter, the first variable that it leaves free."""
    absent: int | None
    """The letter that it has while an earlier one is held."""
    since: int
    """The first variable that may be held through it."""


class Algebra:
    def __init__(self, holdings: Sequence[Holding | None], clock: Clock) -> None:
        self._holdings, self._clock = holdings, clock
        self._is_free = any(holdings)
        self.widest = self.effort = 0
        """The most cells that one layer may have, and those that may still be made."""

    def combined(self, a: Function, b: Function, operation: Operation) -> Function:
        if a.graph is not b.graph and a.graph.layers and b.graph.layers:
            a, b = smallest(a), smallest(b)
        if a.graph is b.graph or not b.graph.layers:
            return Function(a.graph, operation(a.outcomes, b.outcomes).astype(np.int64))
        if not a.graph.layers:
            return Function(b.graph, operation(a.outcomes, b.outcomes).astype(np.int64))
        if a.graph.layers[0].variable > b.graph.layers[0].variable:
            return self._product(b, a, lambda later, earlier: operation(earlier, later))
        return self._product(a, b, operation)

    def _product(self, a: Function, b: Function, operation: Operation) -> Function:
        """The layers of `a` before `b` starts stay as they are."""
        start = b.graph.layers[0].variable
        if holding := self._holdings[start]:
            start = holding.since
        kept = bisect_left(a.graph.layers, start, key=lambda layer: layer.variable)
        layers, own, other = list(a.graph.layers[:kept]), dict(a.graph.layers[kept:]), dict(b.graph.layers)
        width = len(a.graph.layers[kept].target) if own else len(a.outcomes)
        states = [np.arange(width), np.zeros(width, np.int64)]
        held: dict[int, Ints] = {}
        variables = sorted({*own, *other})
        for variable in variables:
            tables = own.get(variable), other.get(variable)
            shape = len(states[0]), next(table for table in tables if table is not None).shape[1]
            self._spend(shape[0] * shape[1])
            onward = [s[:, None] if t is None else t[s] for s, t in zip(states, tables, strict=True)]
            if self._is_free:
                onward, held = self._in_rhythm(variable, onward, held, shape, variable == variables[-1])
            target, distinct = numbered([*onward, *held.values()], shape)
            states, held = distinct[:2], dict(zip(held, distinct[2:], strict=True))
            layers.append(Layer(variable, target))
        outcomes = operation(a.outcomes[states[0]], b.outcomes[states[1]])
        return Function(Graph(tuple(layers), kept), outcomes.astype(np.int64))

    def _in_rhythm(self, variable: int, onward: list[Ints], held: dict[int, Ints], shape: tuple[int, int],
                   is_last: bool) -> tuple[list[Ints], dict[int, Ints]]:  # fmt: skip
        """While a note is held, any letter counts as absent. Others would only add useless states."""
        later = {voice: until[:, None] for voice, until in held.items()}
        if holding := self._holdings[variable]:
            until = later.get(holding.voice, np.zeros((1, 1), np.int64))
            is_held = until > variable
            if holding.absent is not None and is_held.any():
                full = (np.broadcast_to(each, shape) for each in onward)
                onward = [np.where(is_held, each[:, holding.absent, None], each) for each in full]
            later[holding.voice] = np.where(is_held, until, holding.until)
        return onward, {} if is_last else {v: until * (until > variable + 1) for v, until in later.items()}

    def _spend(self, cells: int) -> None:
        self.effort -= cells + 500
        if cells > self.widest or self.effort < 0:
            raise TooLarge("memory")
        self._clock.check("compiling the rules")


def smallest(function: Function) -> Function:
    """The same function with no two states alike, and no layer that makes no difference."""
    graph, key = function.graph, function.outcomes.tobytes()
    if not graph.layers:
        return function
    if key not in graph.smallest:
        firsts, renamed = distinct_rows(function.outcomes[:, None])
        outcomes, is_renamed, later = function.outcomes[firsts], len(firsts) < len(renamed), list[Layer]()
        depth = len(graph.layers)
        while depth and (is_renamed or depth > graph.reduced):
            variable, target = graph.layers[(depth := depth - 1)]
            target = renamed[target] if is_renamed else target
            if (target == target[:, :1]).all():
                renamed, is_renamed = target[:, 0], True
                continue
            firsts, renamed = distinct_rows(target)
            is_renamed = len(firsts) < len(renamed)
            later.append(Layer(variable, target[firsts] if is_renamed else target))
        layers = (*graph.layers[:depth], *reversed(later))
        graph.smallest[key] = least = Function(Graph(layers, len(layers)) if layers else _POINT, outcomes)
        if layers:
            least.graph.smallest[outcomes.tobytes()] = least
    return graph.smallest[key]
