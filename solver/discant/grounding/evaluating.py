"""Working out a formula about slots as a function of their letters.

A letter is a slot's shape and pitch. The pitch before is left out, since the slot before has it too.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.merging import distinct_rows
from discant.engines.problem import Ints
from discant.grounding.formulas import ALL, CONSTANT, COUNT, GRID, PAIR, SHAPE, TERM, Formulas, Term
from discant.grounding.functions import Algebra, Function, Graph, Holding, Layer, constant, smallest
from discant.grounding.nesting import innermost_first
from discant.grounding.view import ABSENT, Slot, View


class Alphabet(NamedTuple):
    shapes: Ints
    pitches: Ints
    """Of each letter."""
    letters: Ints
    """Of each value."""


class Evaluator:
    def __init__(self, formulas: Formulas, view: View, clock: Clock) -> None:
        self._formulas = formulas
        self.alphabets = [_alphabet(slot) for slot in clock.each(view.slots, "compiling the rules")]
        self.algebra = Algebra(_holdings(view, self.alphabets), clock)
        self._functions: dict[int, Function] = {}
        self._terms: dict[int, Function] = {}
        self._counts: dict[tuple[tuple[int, ...], int], Function] = {}
        self._letters = cache(self._graph_of_letters)

    def truth(self, formula: int) -> Function:
        """1 where it holds, and else 0."""
        if formula not in self._functions:
            self._functions[formula] = self._truth(formula)
        return self._functions[formula]

    def total(self, weighted: Iterable[tuple[int, int]]) -> Function:
        """The sum of the weights of those formulas that hold."""
        by_graph: dict[Graph, Ints] = {}
        for weight, formula in weighted:
            kind, *parts = self._formulas[formula]
            if (
                kind == TERM and parts[1] > 0 and parts[1].bit_count() == 1
            ):  # a term's cases come by the thousand
                graph, outcomes = self._term(parts[0])
                holds = outcomes == parts[1].bit_length() - 1
            else:
                graph, holds = self.truth(formula)
            by_graph[graph] = by_graph.get(graph, 0) + weight * holds
        total = constant(0)
        for graph, outcomes in by_graph.items():
            total = self.algebra.combined(total, Function(graph, outcomes), np.add)
        return total

    def _truth(self, formula: int) -> Function:
        kind, *parts = self._formulas[formula]
        if kind == CONSTANT:
            return constant(parts[0])
        if kind in (SHAPE, GRID):
            alphabet = self.alphabets[parts[0]]
            asked = alphabet.shapes if kind == SHAPE else alphabet.pitches
            return Function(self._letters(parts[0]), _has(parts[1], asked))
        if kind == PAIR:
            earlier, later, rows, _, _ = parts
            firsts, _ = np.unique(self.alphabets[earlier].pitches, return_counts=True)  # spares numpy.ma
            seconds = self.alphabets[later].pitches
            table = np.concatenate([_has((*rows, 0)[pitch], seconds) for pitch in firsts.tolist()])
            return Function(self._letters(earlier, later), table)
        if kind in (TERM, COUNT):
            function = self._term(parts[0]) if kind == TERM else self._count(*parts)
            return Function(function.graph, _has(parts[1], function.outcomes))
        function = constant(kind == ALL)
        for member in self._in_time(parts[0]):
            operation = np.minimum if kind == ALL else np.maximum
            function = self.algebra.combined(function, self.truth(member), operation)
        return function

    def _graph_of_letters(self, first: int, second: int | None = None) -> Graph:
        """It ends in one variable's letter; or in one's pitch and another's letter."""
        own = self.alphabets[first]
        if second is None:
            return Graph((Layer(first, np.arange(len(own.shapes))[None]),), 0)
        pitches, states = np.unique(own.pitches, return_inverse=True)
        ends = np.arange(len(pitches) * len(self.alphabets[second].shapes)).reshape(len(pitches), -1)
        return Graph((Layer(first, states[None]), Layer(second, ends)), 0)

    def _in_time(self, members: Sequence[int]) -> list[int]:
        """In this order, each is joined to the end of those before."""
        formulas = self._formulas
        return sorted(
            members, key=lambda each: (max(formulas.positions(each), default=-1), -formulas.first(each))
        )

    def _count(self, members: tuple[int, ...], totals: int) -> Function:
        """Counted only as far as the totals differ."""
        beyond = ~totals & ((2 << len(members)) - 1) if totals >> len(members) else totals
        cap = beyond.bit_length() if beyond < 4 else 1 << (beyond.bit_length() - 1).bit_length()
        if (members, cap) not in self._counts:
            count = constant(0)
            for member in self._in_time(members):
                count = self.algebra.combined(count, self.truth(member), lambda a, b: np.minimum(a + b, cap))
            self._counts[members, cap] = smallest(count)
        return self._counts[members, cap]

    def _term(self, number: int) -> Function:
        if number not in self._terms:
            ways = {"table": self._table, "sum": self._sum, "pick": self._pick}
            for each in innermost_first(number, self._inner_terms, self._terms.__contains__):
                term = self._formulas.terms[each]
                self._terms[each] = ways[term.kind](term)
        return self._terms[number]

    def _inner_terms(self, number: int) -> set[int]:
        cases = (self._formulas[case] for group in self._formulas.terms[number].groups for case in group)
        return {case[1] for case in cases if case[0] == TERM}

    def _table(self, term: Term) -> Function:
        function = constant(0)
        for group, step in zip(term.groups, _steps(term.data[0], tuple(map(len, term.groups))), strict=True):
            function = self.algebra.combined(function, self._which(group), partial(_looked_up, step))
        return smallest(function)

    def _sum(self, term: Term) -> Function:
        *added, totals = (np.array(text.split(), np.int64) for text in term.data)
        a, b = (self._which(group).mapped(own) for group, own in zip(term.groups, added, strict=True))
        graph, outcomes = self.algebra.combined(a, b, np.add)
        return smallest(Function(graph, np.searchsorted(totals, outcomes)))

    def _which(self, cases: Sequence[int]) -> Function:
        """The number of the case that holds. Where none does, nothing depends on it, and it is 0."""
        return self.total(enumerate(cases[1:], 1))

    def _pick(self, term: Term) -> Function:
        """A state below `place` is how many have held; from there on, it has the outcome."""
        place, codes = term.data

        def step(state: Ints, item: Ints) -> Ints:
            return np.where((state >= place) | (item < 0), state, state + 1 + item * (state == place - 1))

        function = constant(0)
        for (holds,), cases, own in zip(term.groups[::2], term.groups[1::2], codes, strict=True):
            item = self._which(cases).mapped(np.array(own))
            offered = self.algebra.combined(self.truth(holds), item, lambda a, b: np.where(a > 0, b, -1))
            function = self.algebra.combined(function, offered, step)
        return smallest(Function(function.graph, np.maximum(function.outcomes - place, 0)))


def _looked_up(table: Ints, row: Ints, column: Ints) -> Ints:
    found: Ints = table[row, column]
    return found


@lru_cache(256)
def _steps(codes: str, sizes: tuple[int, ...]) -> list[Ints]:
    """A table of several operands, as one for each that leads from what the earlier ones have left open."""
    table, steps = np.array(codes.split(), np.int64), []
    for size in reversed(sizes):
        rows = table.reshape(-1, size)
        firsts, table = distinct_rows(rows)
        steps.append(rows[firsts])
    return steps[::-1]


def _has(mask: int, members: Ints) -> Ints:
    """1 for each that is in the set."""
    size = int(members.max()) + 1
    octets = (mask & ((1 << size) - 1)).to_bytes(size // 8 + 1, "little")
    return np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")[members].astype(np.int64)


def _alphabet(slot: Slot) -> Alphabet:
    """A slot that no note can be held through is never absent, so that value needs no letter of its own."""
    keys = slot.shape * slot.voice.width + slot.pitch
    if not (slot.optional or slot.choice):
        keys = np.where(slot.shape == ABSENT, keys[-1], keys)
    distinct, letters = np.unique(keys, return_inverse=True)
    return Alphabet(*np.divmod(distinct, slot.voice.width), letters)


def _holdings(view: View, alphabets: Sequence[Alphabet]) -> list[Holding | None]:
    holdings: list[Holding | None] = [None] * len(view.slots)
    for number, voice in view.voices.items():
        slots = [(variable, slot) for variable, slot in view.slots_of(voice) if not slot.rank]
        if not any(slot.optional for _, slot in slots):
            continue
        since: dict[int, int] = {}
        for index, (variable, slot) in enumerate(slots):
            ends = {
                each: view.variable_at.get((number, voice.shapes[each].end), len(view.slots))
                for each in slot.shapes
            }
            covered = [later for later, _ in slots[index + 1 : index + 65] if later < max(ends.values())]
            for later in covered:
                since.setdefault(later, variable)
            untils = [
                max([0, *(c + 1 for c in covered if c < ends.get(each, 0))])
                for each in alphabets[variable].shapes
            ]
            absent = 0 if slot.optional else None
            holdings[variable] = Holding(number, np.array(untils), absent, since.get(variable, variable))
    return holdings
