"""Patterns as a constraint: a state is the set of live nodes, as bits, plus any counters and gauges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discant.engines.constraints import Advance, States, floor_from
from discant.engines.counters import Counters
from discant.engines.merging import ranks_within
from discant.engines.problem import ALWAYS, MATCH, SOURCE, TARGET, VARIABLE, WEIGHT, Ints, Pattern, Problem

_BAN, _COST, _FIRST_COUNTER = range(3)
_KINDS = 2**20
"""More than there are outputs."""


class _Run(NamedTuple):
    """Neighbouring bits of one word."""

    word: int
    shift: np.uint64
    mask: np.uint64


@dataclass(frozen=True)
class _Wiring:
    """One variable's edges, laid out as bits so that a word of them fires with one AND.

    The first words hold one edge into each node that will be live, and so become the next state.
    The other edges lie in runs: second, third and later edges into those nodes, and matches.
    """

    sources: Ints
    """For each bit, the state's bit that must be set."""
    tests: Ints
    """For each word and value, the edges that the value passes."""
    words: int
    moves: list[tuple[_Run, int]]
    """Each with the word of the next state that it joins."""
    matches: list[tuple[_Run, int, int]]
    """Each with its weight and output."""


class PatternConstraint:
    def __init__(self, problem: Problem, patterns: Sequence[Pattern], scope: Sequence[int]) -> None:
        """It will only be given the variables of `scope`."""
        self._last = scope[-1]
        self._counters = Counters(problem, [pattern for pattern in patterns if pattern.counts])
        self._memory = self._counters.rows
        self.start = np.zeros((self._memory, 1), np.int64)
        self._due: dict[int, list[tuple[int, int]]] = {}
        """By the last variable that can add to them, the rows of the totals that must reach a limit."""
        for row, pattern in enumerate(pattern for pattern in patterns if pattern.counts):
            if pattern.is_least and pattern.hard and not pattern.guard:
                self._due.setdefault(int(pattern.edges[-1, VARIABLE]), []).append((row, pattern.limit or 0))

        least = np.zeros(len(problem.variables), np.int64)
        for pattern in patterns:
            ends = pattern.edges[(pattern.edges[:, TARGET] == MATCH) & (pattern.edges[:, WEIGHT] < 0)]
            places, gains = ends[:, VARIABLE], ends[:, WEIGHT]
            if pattern.gains:
                places, gains = np.array(list(pattern.gains.items())).T
            np.add.at(least, np.full(len(places), self._last) if pattern.counts else places, gains)
        self.floor = floor_from(least)
        self._wirings = self._wire(problem, self._merged(patterns), scope)

    def _merged(self, patterns: Sequence[Pattern]) -> Ints:
        """All edges by variable, with distinct node numbers and a last column for what a match feeds."""
        blocks, nodes, counters = [], 0, iter(range(_FIRST_COUNTER, _FIRST_COUNTER + len(patterns)))
        for pattern in patterns:
            output = next(counters) if pattern.counts else _BAN if pattern.hard else _COST
            block = np.column_stack([pattern.edges, np.full(len(pattern.edges), output)])
            block[:, [SOURCE, TARGET]] += nodes * (block[:, [SOURCE, TARGET]] > 0)
            nodes += int(pattern.edges[:, [SOURCE, TARGET]].max())
            blocks.append(block)
        edges = np.concatenate(blocks)
        return edges[np.argsort(edges[:, VARIABLE], kind="stable")]

    def _wire(self, problem: Problem, edges: Ints, scope: Sequence[int]) -> dict[int, _Wiring]:
        waits = np.zeros(edges[:, [SOURCE, TARGET]].max() + 1, np.int64)
        waits[edges[:, SOURCE]] = edges[:, VARIABLE]
        bit = np.zeros(len(waits), np.int64)
        live = np.zeros(0, np.int64)
        wirings = {}
        bounds = np.searchsorted(edges[:, VARIABLE], np.arange(self._last + 2))
        for index in scope:
            variable = problem.variables[index]
            _, source, test, target, weight, output = edges[bounds[index] : bounds[index + 1]].T
            carried = live[waits[live] > index]
            moves, matches = np.flatnonzero(target != MATCH), np.flatnonzero(target == MATCH)
            bit[ALWAYS] = -1
            every, nothing = len(variable.tests), len(variable.tests) + 1
            from_bits = bit[np.concatenate([source[moves], carried, source[matches]])]
            rows = np.concatenate([test[moves], np.full(len(carried), every), test[matches]])

            live, planes, ranks = _planes(np.concatenate([target[moves], carried]))
            bit[live] = np.arange(len(live))
            words = -(-len(live) // 64)
            kinds, kind_of = np.unique(weight[matches] * _KINDS + output[matches], return_inverse=True)
            first_match = planes.max(initial=0) + 1
            groups = np.concatenate([planes, first_match + kind_of])
            places, runs = _laid_out(groups, np.concatenate([ranks, ranks_within(kind_of)]), words)
            joins = [(run, part) for run, group, part in runs if group < first_match]
            ends = [
                (run, *divmod(int(kinds[group - first_match]), _KINDS))
                for run, group, _ in runs
                if group >= first_match
            ]
            sources, chosen = np.full((2, 64 * (places.max(initial=-1) // 64 + 1)), [[-1], [nothing]])
            sources[places], chosen[places] = from_bits, rows
            table = np.vstack(
                [variable.tests, np.ones(variable.size, np.bool_), np.zeros(variable.size, np.bool_)]
            )
            wirings[index] = _Wiring(sources, _packed(table.view(np.uint8), chosen), words, joins, ends)
        return wirings

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance:
        wiring = self._wirings[variable]
        fired = _packed(_unpacked(states[self._memory :]), wiring.sources).take(origins, axis=1)
        fired &= wiring.tests.take(values, axis=1)
        words, bits = wiring.words, fired.view(np.uint64)
        for run, word in wiring.moves:
            bits[word] |= bits[run.word] >> run.shift & run.mask

        memory = states[: self._memory].take(origins, axis=1)
        allowed, cost = np.ones(len(origins), np.bool_), np.zeros(len(origins), np.int64)
        for run, weight, output in wiring.matches:
            matched = bits[run.word] & (run.mask << run.shift)
            if output == _BAN:
                allowed &= matched == 0
            else:
                total = cost if output == _COST else memory[output - _FIRST_COUNTER]
                total += np.bitwise_count(matched) * np.int64(weight)
        if not self._memory:
            return Advance(fired[:words], allowed, cost)
        allowed &= self._counters.update(memory, self._counters.ranks(variable).take(values, axis=1))
        for row, limit in self._due.get(variable, ()):
            allowed &= memory[row] >= limit
        if variable == self._last:
            accepted, charge = self._counters.settle(memory)
            allowed &= accepted
            cost += charge
        return Advance(np.concatenate([memory, fired[:words]]), allowed, cost)


def _planes(targets: Ints) -> tuple[Ints, Ints, Ints]:
    """The targets in bit order, most edges first; each edge's rank among its target's; and its bit."""
    nodes, node_of, degrees = np.unique(targets, return_inverse=True, return_counts=True)
    order = np.argsort(-degrees, kind="stable")
    return nodes[order], ranks_within(node_of), np.argsort(order)[node_of]


def _laid_out(groups: Ints, ranks: Ints, words: int) -> tuple[Ints, list[tuple[_Run, int, int]]]:
    """Each edge's bit. Group 0 fills the first words; the others are cut into parts of up to 64 and packed.

    Returns the bits, and each run with its group and part.
    """
    stride = int(ranks.max(initial=0)) // 64 + 1
    sizes = np.bincount(groups * stride + ranks // 64)
    firsts, free, runs = 64 * np.arange(len(sizes)), 64 * words, []
    for index, size in enumerate(sizes.tolist()):
        if index >= stride and size:
            if free % 64 + size > 64:  # it starts the next word
                free += 64 - free % 64
            runs.append(
                (_Run(free // 64, np.uint64(free % 64), np.uint64(2**size - 1)), *divmod(index, stride))
            )
            firsts[index], free = free, free + size
    return firsts[groups * stride + ranks // 64] + ranks % 64, runs


def _unpacked(words: States) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
    """A row of 0s and 1s for each bit of the words, and a last row of 1s for the node that is always live."""
    count, columns = words.shape
    octets = np.ascontiguousarray(words).view(np.uint8).reshape(count, columns, 8).transpose(0, 2, 1)
    bits = np.ones((64 * count + 1, columns), np.uint8)
    spread = bits[:-1].reshape(count, 8, 8, columns)
    np.right_shift(np.ascontiguousarray(octets)[:, :, None], _SHIFTS, out=spread)
    spread &= 1
    return bits


def _packed(bits: np.ndarray[tuple[int, ...], np.dtype[np.uint8]], rows: Ints) -> Ints:
    """The chosen rows of 0s and 1s, 64 to a word."""
    count, columns = len(rows) // 64, bits.shape[1]
    octets = np.einsum("obc,b->oc", bits[rows].reshape(8 * count, 8, columns), _POWERS)
    words: Ints = np.ascontiguousarray(octets.reshape(count, 8, columns).transpose(0, 2, 1)).view(np.int64)
    return words.reshape(count, columns)


_SHIFTS = np.arange(8, dtype=np.uint8)[:, None]
_POWERS = np.left_shift(1, np.arange(8)).astype(np.uint8)
