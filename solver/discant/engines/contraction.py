"""Counting out of the order of time, for rules such as a crab canon's, which tie the start to the end.

The problem becomes a network of tables. A wire between two tables carries what one must tell the other:
an automaton's state, or the nodes of a pattern that one variable makes live for a later one. Tables are
joined two at a time, the pair with the smallest result first, until only the count is left.
"""

import heapq
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.constraints import constraints_of
from discant.engines.diagram import Diagram
from discant.engines.merging import distinct, distinct_rows
from discant.engines.planning import BASE
from discant.engines.problem import (
    ALWAYS,
    BANNED,
    MATCH,
    SOURCE,
    TARGET,
    VARIABLE,
    Automaton,
    Ints,
    Part,
    Pattern,
    Problem,
    Unfolding,
)
from discant.engines.product import Budget, TooWide, product

MOST_ROWS = 2_000_000
"""In one join."""
EFFORT = 12_000_000
"""Rows in all."""
MOST_HEARD = 100_000
"""Combinations of a variable's values with all that earlier ones may tell it."""
LOCAL = Budget(layer_arcs=40_000)
"""Rules about neighbours make one diagram, so that they share its wires."""
_ACTIVITY = "counting out of order"


class _Table(NamedTuple):
    wires: tuple[int, ...]
    rows: Ints
    """A column for each combination of the wires' values that can occur."""
    counts: NDArray[np.int64 | np.object_]


def contracted_count(problem: Problem, clock: Clock) -> int:
    """Of a problem that only bans. Raises TooWide when the network is too dense."""

    def free(scope: Iterable[int]) -> Diagram:
        return Diagram.free({variable: np.arange(problem.variables[variable].size) for variable in scope})

    def narrowed(diagrams: Sequence[Diagram], parts: Sequence[Part], budget: Budget) -> Diagram | None:
        constraints = constraints_of(problem, parts, sorted(v for each in diagrams for v in each.scope))
        return product(diagrams, constraints, clock, _ACTIVITY, budget).diagram

    groups: dict[object, list[Part]] = defaultdict(list)
    for part in (*problem.structure, *sorted(problem.rule_parts, key=_reach)):
        groups[part.name if isinstance(part, Pattern) and part.guard else part].append(part)
    network = _Network(problem, clock)
    local = {frozenset([track]): free(scope) for track, scope in problem.tracks.items()}
    for parts in groups.values():
        related = [tracks for tracks in local if any(tracks & problem.tracks_of(part) for part in parts)]
        try:
            if not (joint := narrowed([local[tracks] for tracks in related], parts, LOCAL)):
                return 0
            local = {tracks: own for tracks, own in local.items() if tracks not in related}
            local[frozenset().union(*related)] = joint
        except TooWide:
            if isinstance(first := parts[0], Automaton):
                network.add_automaton(first)
            elif not isinstance(first, Pattern) or first.counts or not network.add_pattern(first):
                if not (alone := narrowed([free(range(len(problem.variables)))], parts, BASE)):
                    return 0
                network.add_diagram(alone)
    for diagram in local.values():
        network.add_diagram(diagram)
    return network.contracted()


def ties_far_notes(problem: Problem) -> bool:
    """If no rule does, the order of time is as good as any."""
    return any(3 * _reach(part) > len(problem.variables) for part in problem.rule_parts)


def _reach(part: Part) -> int:
    """For how many variables it may have to remember something."""
    if isinstance(part, Unfolding):
        return sys.maxsize
    if isinstance(part, Automaton):
        return max(part.steps) - min(part.steps)
    waits = np.zeros(part.edges[:, [SOURCE, TARGET]].max() + 1, np.int64)
    waits[part.edges[:, SOURCE]] = part.edges[:, VARIABLE]
    moves = part.edges[part.edges[:, TARGET] != MATCH]
    return int((waits[moves[:, TARGET]] - moves[:, VARIABLE]).max(initial=0))


class _Network:
    def __init__(self, problem: Problem, clock: Clock) -> None:
        self._problem, self._clock = problem, clock
        self._sizes: list[int] = []
        self._tables: list[_Table] = []
        self._views: list[list[tuple[int, Ints]]] = [[] for _ in problem.variables]
        """For each variable, the wires that tell which kind of value it has, with each value's kind."""

    def _wire(self, size: int) -> int:
        self._sizes.append(size)
        return len(self._sizes) - 1

    def _view(self, variable: int, kinds: Ints) -> int:
        self._views[variable].append((wire := self._wire(int(kinds.max()) + 1), kinds))
        return wire

    def _add(self, columns: Mapping[int | None, NDArray[np.integer]], length: int) -> None:
        """A column under None has no wire, since nothing needs to hear of it."""
        wired = {wire: column for wire, column in columns.items() if wire is not None}
        rows = np.array(list(wired.values()), np.int64).reshape(len(wired), length)
        self._tables.append(_Table(tuple(wired), rows, np.ones(length, np.int64)))

    def add_automaton(self, automaton: Automaton) -> None:
        steps, before = sorted(automaton.steps.items()), None
        widths = [len(step.target) for _, step in steps[1:]]
        for (variable, step), width in zip(steps, [*widths, 0], strict=True):
            target = step.target[: 1 if before is None else None, : int(step.column.max()) + 1]
            states, kinds = np.nonzero(target != BANNED)
            after = self._wire(width) if width else None
            view = self._view(variable, step.column)
            self._add({before: states, view: kinds, after: target[states, kinds]}, len(states))
            before = after

    def add_diagram(self, diagram: Diagram) -> None:
        before, widths = None, [*diagram.widths[1:], 0]
        for variable, layer, width in zip(diagram.scope, diagram.layers, widths, strict=True):
            view = self._view(variable, np.arange(self._problem.variables[variable].size))
            after = self._wire(width) if width else None
            self._add(
                {before: layer.sources.astype(np.int64), view: layer.values, after: layer.targets},
                len(layer.values),
            )
            before = after

    def add_pattern(self, pattern: Pattern) -> bool:
        """False, with nothing added, if some variable would hear from too many others."""
        edges, tables, views = pattern.edges, len(self._tables), list(map(len, self._views))
        waits = dict(edges[:, [SOURCE, VARIABLE]].tolist())
        heard: dict[int, list[tuple[int, Ints, Ints]]] = defaultdict(list)
        for variable in self._clock.each(np.unique(edges[:, VARIABLE]).tolist(), _ACTIVITY):
            if not self._add_step(variable, edges[edges[:, VARIABLE] == variable], heard, waits):
                del self._tables[tables:]
                self._views = [own[:kept] for own, kept in zip(self._views, views, strict=True)]
                return False
        return True

    def _add_step(self, variable: int, edges: Ints, heard: dict[int, list[tuple[int, Ints, Ints]]],
                  waits: dict[int, int]) -> bool:  # fmt: skip
        """`heard` has the wires into each variable, with their nodes and which are live for each value."""
        _, source, test, target, _ = edges.T
        passes = self._problem.variables[variable].tests[test]
        firsts, kinds = distinct_rows(np.packbits(passes, axis=0).T.astype(np.int64))
        shape = [*(len(live) for _, _, live in heard[variable]), len(firsts)]
        if prod(shape) > MOST_HEARD or prod(shape) * len(edges) > 200 * MOST_HEARD:
            return False
        *told, kind = np.indices(shape).reshape(len(shape), -1)
        is_live = np.tile(source == ALWAYS, (len(kind), 1))
        for (_, nodes, live), value in zip(heard[variable], told, strict=True):
            is_live |= (live @ (nodes[:, None] == source) > 0)[value]
        fired = is_live & passes[:, firsts].T[kind]
        kept = ~fired[:, target == MATCH].any(axis=1)
        wires = [*(wire for wire, _, _ in heard[variable]), self._view(variable, kinds)]
        columns: dict[int | None, Ints] = {w: own[kept] for w, own in zip(wires, [*told, kind], strict=True)}
        onward: dict[int, list[int]] = defaultdict(list)
        for node in np.unique(target[target != MATCH]).tolist():
            onward[waits[node]].append(node)
        for later, woken in onward.items():
            live = np.column_stack([fired[kept][:, target == node].any(axis=1) for node in woken]).astype(
                np.int64
            )
            ways, value = distinct_rows(live) if len(live) else (np.zeros(0, np.int64),) * 2
            columns[wire := self._wire(max(1, len(ways)))] = value
            heard[later].append((wire, np.array(woken), live[ways]))
        self._add(columns, int(kept.sum()))
        return True

    def contracted(self) -> int:
        for variable, views in zip(self._problem.variables, self._views, strict=True):
            self._add(dict(views), variable.size)
        if not all(len(table.counts) for table in self._tables):
            return 0
        tables, numbers, effort = dict(enumerate(self._tables)), count(len(self._tables)), EFFORT
        ends: dict[int, set[int]] = defaultdict(set)
        waiting: list[tuple[float, int, int]] = []

        def connect(number: int) -> None:
            for other in {other for wire in tables[number].wires for other in ends[wire] if other in tables}:
                tables[number], tables[other] = _agreeing(tables[number], tables[other])
                heapq.heappush(waiting, (self._growth(tables[number], tables[other]), number, other))
            for wire in tables[number].wires:
                ends[wire].add(number)

        for number in list(tables):
            connect(number)
        while waiting:
            _, one, other = heapq.heappop(waiting)
            if one in tables and other in tables:
                self._clock.tick(_ACTIVITY)
                table, rows = _joined(tables.pop(one), tables.pop(other), min(effort, MOST_ROWS))
                if not rows:
                    return 0
                tables[number := next(numbers)], effort = table, effort - rows
                connect(number)
        return prod(sum(table.counts.tolist()) for table in tables.values())

    def _growth(self, a: _Table, b: _Table) -> float:
        shared, sizes = set(a.wires) & set(b.wires), self._sizes
        ways = min(prod(sizes[wire] for wire in shared), max(1, len(a.counts), len(b.counts)))
        most = prod(sizes[wire] for wire in set(a.wires) ^ set(b.wires))
        return min(most, len(a.counts) * len(b.counts) / ways) - len(a.counts) - len(b.counts)


def _agreeing(a: _Table, b: _Table) -> tuple[_Table, _Table]:
    """Less the rows that the other table rules out. Wires that run side by side leave many such."""
    if len(set(a.wires) & set(b.wires)) < 2 or not len(a.counts) * len(b.counts):
        return a, b
    own, theirs = _keys(a, b)
    kept = np.isin(own, theirs), np.isin(theirs, own)
    first, second = (
        _Table(t.wires, t.rows[:, rows], t.counts[rows]) for t, rows in zip((a, b), kept, strict=True)
    )
    return first, second


def _keys(a: _Table, b: _Table) -> list[Ints]:
    """For each row of each, a number for what it has on the wires that they share."""
    shared = [wire for wire in a.wires if wire in b.wires]
    keys = distinct(
        np.hstack([table.rows[[table.wires.index(wire) for wire in shared]] for table in (a, b)])
    )[1]
    return [keys[: len(a.counts)], keys[len(a.counts) :]]


def _joined(a: _Table, b: _Table, most_rows: int) -> tuple[_Table, int]:
    """Summed over the wires that they share; and the rows that it took."""
    if not len(a.counts) * len(b.counts):
        return a, 0
    shared, (own, theirs) = set(a.wires) & set(b.wires), _keys(a, b)
    order, degrees = np.argsort(theirs), np.bincount(theirs, minlength=own.max() + 1)
    partners = degrees[own]
    if (rows := int(partners.sum())) > most_rows:
        raise TooWide
    if not rows:
        return a, 0
    left = np.repeat(np.arange(len(own)), partners)
    right = order[np.arange(rows) + np.repeat(degrees.cumsum()[own] - partners.cumsum(), partners)]
    kept = [(wire, table.rows[place][taken]) for table, taken in ((a, left), (b, right))
            for place, wire in enumerate(table.wires) if wire not in shared]  # fmt: skip
    columns = np.array([column for _, column in kept] or [np.zeros(rows, np.int64)])
    firsts, numbers = distinct(columns)
    kind = np.int64 if int(a.counts.max()) * int(b.counts.max()) * rows < 2**63 else object
    counts = np.zeros(len(firsts), kind)
    np.add.at(counts, numbers, a.counts.astype(kind)[left] * b.counts.astype(kind)[right])
    return _Table(tuple(wire for wire, _ in kept), columns[: len(kept), firsts], counts), rows
