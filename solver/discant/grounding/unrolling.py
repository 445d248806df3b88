"""Unrolling a finding's formula over the slots, into the edges of a pattern."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import ALWAYS, MATCH, VARIABLE, Bools, Ints
from discant.grounding.evaluating import Alphabet
from discant.grounding.formulas import FALSE, TRUE, Formulas, columns
from discant.grounding.functions import Function, TooLarge
from discant.grounding.rules import Finding
from discant.grounding.view import ABSENT, OpenVoice, View

MOST_EDGES = 3_000_000
MOST_FORMULAS = 1_500_000
MOST_AT_ONCE = 3000
"""New formulas for one finding at one place. Past that, a decision diagram is quicker."""
MOST_IN_FREE_RHYTHM = 200_000
"""The same where pitches may be held in several voices, which diagrams are slow at."""
_ANY_VALUE, _SOME_SHAPES = -1, -2
_LOST = -1


class _Exit(NamedTuple):
    """One shape that a slot can take."""

    shape: int
    width: int
    """Of the grid, or 0 when nothing sounds."""
    successor: int | None
    """The voice's next slot after it."""
    cells: int
    """Those that it can have."""


class Layout:
    """The slots' order and their tests, which all patterns share."""

    def __init__(self, view: View, clock: Clock) -> None:
        self.view = view
        self.exits: list[list[_Exit]] = []
        self.predecessors: list[set[int]] = [set() for _ in view.slots]
        self.variable_of_shape = {number: dict[int, int]() for number in view.voices}
        self.opening = {
            number: view.variable_at[number, voice.shapes[1].onset] for number, voice in view.voices.items()
        }
        self.tests: list[dict[tuple[int, int], int]] = [{} for _ in view.slots]
        """For each variable, the row of each (shape, cells), or (_SOME_SHAPES, shapes)."""
        self.edges = 0
        self.domains: Sequence[Ints] | None = None
        """The values that `narrow` has kept."""
        self.cells = [-1] * len(view.slots)
        """Those that each slot can have."""
        for variable, slot in enumerate(clock.each(view.slots, "laying out the notes")):
            voice, exits = slot.voice, []
            for index in () if slot.choice else slot.shapes:
                shape = voice.shapes[index]
                successor = view.successor(voice, shape)
                exits.append(_Exit(index, 0 if shape.rest else voice.width, successor, slot.cells(index)))
                self.variable_of_shape[voice.number][index] = variable
                if successor is not None:
                    self.predecessors[successor].add(variable)
            self.exits.append(exits)

    def narrow(self, domains: Sequence[Ints]) -> None:
        """Keep only these values. The patterns made so far stay valid, and later ones get fewer edges."""
        self.view, self.domains = self.view.narrowed(domains), domains
        self.exits = [
            [each._replace(cells=cells) for each in exits if (cells := slot.cells(each.shape))]
            for slot, exits in zip(self.view.slots, self.exits, strict=True)
        ]
        self.cells = [reduce(or_, (each.cells for each in exits), 0) for exits in self.exits]

    def starts(self, voice: OpenVoice, shapes: Sequence[int], distance: int) -> set[int]:
        """Where a chain may begin, `distance` notes before one of `shapes`; -k lies before the voice."""
        places = set(map(self.variable_of_shape[voice.number].__getitem__, shapes))
        for _ in range(distance):
            places = {
                before for at in places for before in ([at - 1] if at < 0 else self.predecessors[at] or [-1])
            }
        return places

    def test_tables(self) -> Iterator[Bools]:
        grids: dict[tuple[int, int], Bools] = {}
        for slot, tests in zip(self.view.slots, self.tests, strict=True):
            width = slot.voice.width
            table = np.zeros((len(tests), len(slot.shape)), np.bool_)
            by_shape: dict[int, list[tuple[int, Bools]]] = {}
            for (shape, cells), row in tests.items():
                if shape == _SOME_SHAPES:
                    table[row] = [cells >> own & 1 for own in slot.shape.tolist()]
                    continue
                if (cells, width) not in grids:
                    data = (cells & ((1 << width**2) - 1)).to_bytes(width**2 // 8 + 1, "little")
                    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
                    grids[cells, width] = bits.view(np.bool_)
                by_shape.setdefault(shape, []).append((row, grids[cells, width]))
            for shape, members in by_shape.items():
                values = (
                    slice(None)
                    if shape == _ANY_VALUE
                    else slice(*np.searchsorted(slot.shape, [shape, shape + 1]))
                )
                where = slot.previous[values] * width + slot.pitch[values]
                rows, own_grids = zip(*members, strict=True)
                table[list(rows), values] = np.array(own_grids)[:, where]
            yield table


class PatternBuilder:
    """Builds one pattern. A node is what is left of a formula, waiting at a slot; equal ones are shared."""

    def __init__(self, name: str, layout: Layout, formulas: Formulas, clock: Clock) -> None:
        self._name, self._layout, self._formulas, self._clock = name, layout, formulas, clock
        self._nodes: dict[tuple[object, ...], int] = {}
        self._edges: list[tuple[int, int, int, int, int]] = []
        self._gains: dict[object, tuple[int, int]] | None = {}
        """For each finding, its last variable and its lowest weight; None once there is a chain."""
        self.bar_sets: dict[tuple[tuple[int, ...], int], int] = {}
        """When bars are tracked, a match's weight is the number of its set of bars with its own weight."""

    def edges(self) -> Ints:
        edges = np.array(self._edges, np.int64).reshape(-1, 5)
        return edges[np.argsort(edges[:, VARIABLE], kind="stable")]

    def gains(self) -> dict[int, int] | None:
        """A finding gains once, and no later than at its last variable."""
        totals: dict[int, int] = {}
        for variable, weight in (self._gains or {}).values():
            totals[variable] = totals.get(variable, 0) + weight
        return totals or None

    def add_slots(self, formula: int, tag: object, weight: int, bars: tuple[int, ...] | None) -> None:
        """A formula whose positions are variables. Nodes merge only when their tags are equal.

        If it is too large, nothing is added.
        """
        weight = self._worth(formula, tag, weight, bars)
        nodes, edges = len(self._nodes), len(self._edges)
        try:
            self._unroll(formula, tag, weight)
        except TooLarge:
            del self._edges[edges:]
            while len(self._nodes) > nodes:
                self._nodes.popitem()
            raise

    def _worth(self, formula: int, tag: object, weight: int, bars: tuple[int, ...] | None) -> int:
        weight = weight if bars is None else self.bar_sets.setdefault((bars, weight), len(self.bar_sets) + 1)
        if weight < 0 and self._gains is not None:
            last, lowest = self._gains.get(tag, (0, 0))
            self._gains[tag] = max([last, *self._formulas.positions(formula)]), min(lowest, weight)
        return weight

    def add_always(self, weight: int) -> None:
        tests = self._layout.tests[0]
        self._edges.append((0, ALWAYS, tests.setdefault((_ANY_VALUE, -1), len(tests)), MATCH, weight))

    def _unroll(self, formula: int, tag: object, weight: int) -> None:
        formulas, layout = self._formulas, self._layout
        if formula == TRUE:
            self.add_always(weight)
        pending, most = [(ALWAYS, formula)] if formula > TRUE else [], len(formulas) + self._most_for(formula)
        while pending:
            source, formula = pending.pop()
            variable = formulas.first[formula]
            tests = layout.tests[variable]
            for test, rest in self._readings(formula, variable):
                target = MATCH
                if rest != TRUE:
                    known = len(self._nodes)
                    target = self._nodes.setdefault((tag, weight, rest), known + 1)
                    if target > known:
                        pending.append((target, rest))
                self._edges.append((variable, source, tests.setdefault(test, len(tests)), target, weight))
            self._watch(most)

    def _most_for(self, formula: int) -> int:
        slots = self._layout.view.slots
        is_florid = len({slots[v].track for v in self._formulas.positions(formula) if slots[v].optional}) > 1
        return MOST_IN_FREE_RHYTHM if is_florid and self._formulas.has_pitches(formula) else MOST_AT_ONCE

    def _readings(self, formula: int, variable: int) -> list[tuple[tuple[int, int], int]]:
        """Each test of the slot, with what then remains of the formula."""
        read, layout, slot = self._formulas.read, self._layout, self._layout.view.slots[variable]
        if slot.choice:
            shapes: dict[int, int] = {}
            for shape in slot.shape.tolist():
                for _, rest in read(formula, variable, shape, 0):
                    shapes[rest] = shapes.get(rest, 0) | 1 << shape
            return [((_SOME_SHAPES, own), rest) for rest, own in shapes.items()]
        absent = [_Exit(ABSENT, 0, None, -1)] if slot.optional else []
        return [
            ((shape, cells), rest)
            for shape, width, successor, possible in absent + layout.exits[variable]
            for cells, rest in read(formula, variable, shape, width, successor, layout.cells[variable])
            if cells & possible
        ]

    def add_function(self, formula: int, function: Function, alphabets: Sequence[Alphabet], tag: object,
                     weight: int, bars: tuple[int, ...] | None) -> None:  # fmt: skip
        """As `add_slots`, given the formula's truth with no two states alike."""
        weight = self._worth(formula, tag, weight, bars)
        onward, layers = np.where(function.outcomes > 0, MATCH, _LOST), function.graph.layers
        if not layers and onward[0] == MATCH:
            self.add_always(weight)
        for variable, target in reversed(layers):
            alphabet, is_first = alphabets[variable], variable == layers[0].variable
            onward = np.array(
                [
                    self._node(variable, row, alphabet, tag, weight, is_first)
                    for row in onward[target].tolist()
                ]
            )
            self._watch()

    def _node(
        self, variable: int, targets: list[int], alphabet: Alphabet, tag: object, weight: int, is_first: bool
    ) -> int:
        """The node from which each letter of the variable leads to its target."""
        source, known = ALWAYS, len(self._nodes)
        if not is_first and len(set(targets)) == 1:
            return targets[0]
        if (
            not is_first
            and (source := self._nodes.setdefault((tag, weight, variable, *targets), known + 1)) <= known
        ):
            return source
        slot, tests = self._layout.view.slots[variable], self._layout.tests[variable]
        sets: dict[tuple[int, int], int] = {}
        for target, shape, pitch in zip(
            targets, alphabet.shapes.tolist(), alphabet.pitches.tolist(), strict=True
        ):
            key, member = ((_SOME_SHAPES, target), shape) if slot.choice else ((shape, target), pitch)
            sets[key] = sets.get(key, 0) | 1 << member
        for (shape, target), members in sets.items():
            if target != _LOST:
                test = shape, members if slot.choice else columns(members, slot.voice.width)
                self._edges.append((variable, source, tests.setdefault(test, len(tests)), target, weight))
        return source

    def add_chain(self, formula: int, finding: Finding, start: int, position: int, tag: object, weight: int,
                  bars: tuple[int, ...] | None) -> None:  # fmt: skip
        """A formula about successive notes, whose `position` is read at the variable `start`."""
        formulas, layout, nodes, edges = self._formulas, self._layout, self._nodes, self._edges
        assert finding.chain is not None
        self._gains = None
        if start < 0:
            formula = self._absent(formula, position - start)
            start, position = layout.opening[finding.chain], position - start
        pending = [(ALWAYS, start, position, formula, bars)] if formula != FALSE else []
        most = len(formulas) + MOST_AT_ONCE
        while pending:
            if len(formulas) > most:
                raise TooLarge("memory")
            source, variable, position, formula, bars = pending.pop()
            tests = layout.tests[variable]
            if bars is not None and position in finding.positions:
                bars = tuple(sorted({*bars, layout.view.slots[variable].bar}))
            for shape, width, successor, possible in layout.exits[variable]:
                for cells, rest in formulas.read(formula, position, shape, width):
                    if not cells & possible or (
                        successor is None and (rest := self._absent(rest, None)) == FALSE
                    ):
                        continue
                    target, worth = MATCH, weight
                    if rest != TRUE:
                        assert successor is not None
                        known = len(nodes)
                        target = nodes.setdefault((tag, weight, rest, successor, position, bars), known + 1)
                        if target > known:
                            pending.append((target, successor, position + 1, rest, bars))
                    elif bars is not None:
                        worth = self.bar_sets.setdefault((bars, weight), len(self.bar_sets) + 1)
                    edges.append(
                        (variable, source, tests.setdefault((shape, cells), len(tests)), target, worth)
                    )
        self._watch()

    def _absent(self, formula: int, until: int | None) -> int:
        """The formula when no note exists before position `until`, or at all."""
        formulas = self._formulas
        while formula > TRUE and (until is None or formulas.first[formula] < until):
            left = formulas.read(formula, formulas.first[formula], ABSENT, 0)
            formula = left[0][1] if left else FALSE
        return formula

    def _watch(self, most_formulas: int = MOST_FORMULAS) -> None:
        self._clock.tick(f"compiling the rule {self._name}")
        is_full = self._layout.edges + len(self._edges) > MOST_EDGES
        if is_full or len(self._formulas) > min(most_formulas, MOST_FORMULAS):
            raise TooLarge("memory")
