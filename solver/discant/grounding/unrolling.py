"""Building a pattern from the formulas of some findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from discant.clock import Clock
from discant.engines.problem import ALWAYS, MATCH, Ints
from discant.grounding.evaluating import Alphabet
from discant.grounding.formulas import TRUE, Formulas, columns
from discant.grounding.functions import Function, TooLarge
from discant.grounding.layout import Layout
from discant.grounding.rules import Finding
from discant.grounding.unroller import Unroller
from discant.grounding.view import View

MOST_EDGES = 3_000_000
EDGES_OF_A_SLOT = 2000
"""A long score may have this many for each, if that is more."""
MOST_FORMULAS = 1_500_000
MOST_AT_ONCE = 3000
"""New formulas for one finding at one place. Past that, a decision diagram is quicker."""
MOST_IN_FREE_RHYTHM = 200_000
"""The same where pitches may be held in several voices, which diagrams are slow at."""
_ANY_VALUE, _SOME_SHAPES = -1, -2
_LOST = -1

Bars = tuple[int, ...]


class Gains(dict[object, tuple[int, int]]):
    """For each finding, its last variable and its lowest weight."""

    def add(self, tag: object, positions: set[int], weight: int) -> None:
        last, lowest = self.get(tag, (0, 0))
        self[tag] = max([last, *positions]), min(lowest, weight)

    def by_variable(self) -> dict[int, int]:
        """A finding gains once, and no later than at its last variable."""
        totals: dict[int, int] = {}
        for variable, weight in self.values():
            totals[variable] = totals.get(variable, 0) + weight
        return totals


def is_florid(view: View, positions: set[int]) -> bool:
    """Whether notes of several voices may be held through these slots."""
    return len({view.slots[v].track for v in positions if view.slots[v].optional}) > 1


class PatternBuilder:
    """Builds one pattern. Its nodes merge only when their findings' tags and weights are equal."""

    def __init__(self, name: str, layout: Layout, formulas: Formulas, clock: Clock) -> None:
        self._name, self._layout, self._formulas, self._clock = name, layout, formulas, clock
        self._unroller = Unroller(layout)
        self._groups: dict[tuple[object, int], int] = {}
        self._group_numbers = count()
        self._function_nodes: dict[tuple[object, ...], int] = {}
        self._gains: Gains | None = Gains()
        """None once there is a chain."""
        self.bar_sets: dict[tuple[Bars, int], int] = {}
        """When bars are tracked, a match's weight is the number of its set of bars with its own weight."""
        self._bars = _BarSets()
        self._most_edges = max(MOST_EDGES, EDGES_OF_A_SLOT * len(layout.view.slots)) - layout.edges

    def __len__(self) -> int:
        return len(self._unroller)

    def edges(self) -> Ints:
        return self._unroller.edges()

    def gains(self) -> dict[int, int] | None:
        return self._gains.by_variable() if self._gains else None

    def add_slots(self, formula: int, tag: object, weight: int, bars: Bars | None) -> None:
        """A formula whose positions are variables. If it is too large, nothing is added."""
        formulas, weight = self._formulas, self._worth(formula, tag, weight, bars)
        if formula == TRUE:
            self.add_always(weight)
        may_be_held = formulas.has_pitches(formula) and is_florid(
            self._layout.view, formulas.positions(formula)
        )
        most = min(len(formulas) + (MOST_IN_FREE_RHYTHM if may_be_held else MOST_AT_ONCE), MOST_FORMULAS)
        try:
            self._unroller.add_slots(
                formula, self._group(tag, weight), weight, most, max(0, self._most_edges)
            )
        except TooLarge:
            del self._groups[tag, weight]  # some of its nodes have lost their edges
            raise

    def _group(self, tag: object, weight: int) -> int:
        if (tag, weight) not in self._groups:
            self._groups[tag, weight] = next(self._group_numbers)
        return self._groups[tag, weight]

    def _worth(self, formula: int, tag: object, weight: int, bars: Bars | None) -> int:
        weight = weight if bars is None else self.bar_sets.setdefault((bars, weight), len(self.bar_sets) + 1)
        if weight < 0 and self._gains is not None:
            self._gains.add(tag, self._formulas.positions(formula), weight)
        return weight

    def add_always(self, weight: int) -> None:
        self._unroller.add_edge(0, ALWAYS, _ANY_VALUE, -1, MATCH, weight)

    def add_function(self, formula: int, function: Function, alphabets: Sequence[Alphabet], tag: object,
                     weight: int, bars: Bars | None) -> None:  # fmt: skip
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
        source = ALWAYS
        if not is_first:
            if len(set(targets)) == 1:
                return targets[0]
            if (key := (tag, weight, variable, *targets)) in self._function_nodes:
                return self._function_nodes[key]
            source = self._function_nodes[key] = self._unroller.new_node()
        slot = self._layout.view.slots[variable]
        sets: dict[tuple[int, int], int] = {}
        for target, shape, pitch in zip(
            targets, alphabet.shapes.tolist(), alphabet.pitches.tolist(), strict=True
        ):
            kind, member = ((_SOME_SHAPES, target), shape) if slot.choice else ((shape, target), pitch)
            sets[kind] = sets.get(kind, 0) | 1 << member
        for (shape, target), members in sets.items():
            if target != _LOST:
                cells = members if slot.choice else columns(members, slot.voice.width)
                self._unroller.add_edge(variable, source, shape, cells, target, weight)
        return source

    def add_chain(self, formula: int, finding: Finding, starts: Sequence[int], position: int, tag: object,
                  weight: int, bars: Bars | None) -> None:  # fmt: skip
        """A formula about successive notes, whose `position` is read at each variable of `starts`."""
        assert finding.chain is not None
        self._gains, view, group = None, self._layout.view, self._group(tag, weight)
        opening = view.variable_at[finding.chain, view.voices[finding.chain].shapes[1].onset]
        tracker = (
            None if bars is None else _Tracker(self._bars[bars], self._bars, self.bar_sets, finding, view)
        )
        for start in starts:
            most = len(self._formulas) + MOST_AT_ONCE
            self._unroller.add_chain(formula, start, opening, position, group, weight, most, tracker)
        self._watch()

    def _watch(self) -> None:
        self._clock.tick(f"compiling the rule {self._name}")
        if len(self._unroller) > self._most_edges or len(self._formulas) > MOST_FORMULAS:
            raise TooLarge("memory")


class _BarSets(dict[Bars, int]):
    """Numbers them as they come."""

    def __init__(self) -> None:
        self.listed: list[Bars] = []

    def __missing__(self, bars: Bars) -> int:
        self.listed.append(bars)
        return self.setdefault(bars, len(self))


@dataclass(frozen=True)
class _Tracker:
    """Follows the bars of a chain's notes, while it is unrolled."""

    first: int
    sets: _BarSets
    worths: dict[tuple[Bars, int], int]
    finding: Finding
    view: View

    def after(self, bars: int, position: int, variable: int) -> int:
        if position not in self.finding.positions:
            return bars
        return self.sets[tuple(sorted({*self.sets.listed[bars], self.view.slots[variable].bar}))]

    def worth(self, bars: int, weight: int) -> int:
        return self.worths.setdefault((self.sets.listed[bars], weight), len(self.worths) + 1)
