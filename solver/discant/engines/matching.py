"""The machine that runs patterns: a state is the set of live nodes, as bits, plus any counters and gauges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discant.engines.machines import Advance, States, floor_from
from discant.problem import ALWAYS, MATCH, SOURCE, TARGET, VARIABLE, WEIGHT, Bools, Ints, Pattern, Problem

_BAN, _COST, _FIRST_COUNTER = range(3)
_OUTPUT = WEIGHT + 1


@dataclass(frozen=True)
class _Wiring:
    """One variable's edges, laid out as bits so that a word of them fires with one AND.

    First come the planes: plane p holds the p-th edge into each node that will be live, so the next
    state is the OR of the planes. Then come the matches, in words that each have one weight and output.
    """

    sources: Ints
    """For each bit, the state's bit that must be set."""
    tests: Ints
    """For each word and value, the edges that the value passes."""
    planes: list[int]
    """Their lengths in words, longest first."""
    matches: list[tuple[int, int]]
    """The output and the weight of each word of matches."""


class PatternMachine:
    def __init__(self, problem: Problem, patterns: Sequence[Pattern]) -> None:
        self._last = len(problem.variables) - 1
        self._counters = [pattern for pattern in patterns if pattern.counts]
        self._gauges = sorted({g for pattern in patterns if pattern.guard for g in pattern.guard.gauges})
        self._ranks = [problem.gauges[gauge] for gauge in self._gauges]
        self._memory = len(self._counters) + len(self._gauges)
        self._caps = np.array([2**62 if p.limit is None else p.limit + 1 for p in self._counters], np.int64)[:, None]
        self._instant = [n for n, pattern in enumerate(self._counters) if pattern.hard and not pattern.guard]
        self._guards = self._group_guards()
        self.start = np.zeros((self._memory, 1), np.int64)

        edges = self._merged(patterns)
        gains = np.minimum(edges[:, WEIGHT], 0) * (edges[:, TARGET] == MATCH)
        least = np.zeros(self._last + 1, np.int64)
        np.add.at(least, np.where(edges[:, _OUTPUT] == _COST, edges[:, VARIABLE], self._last), gains)
        self.floor = floor_from(least)
        self._wirings = self._wire(problem, edges)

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

    def _group_guards(self) -> list[tuple[list[int], list[int], Bools]]:
        """Counters that read the same gauges, with the readings from which their guard can still hold."""
        groups: dict[tuple[int, ...], list[tuple[int, Bools]]] = {}
        for number, pattern in enumerate(self._counters):
            if pattern.guard:
                possible = np.flip(pattern.guard.holds)
                for axis in range(possible.ndim):
                    possible = np.logical_or.accumulate(possible, axis=axis)
                groups.setdefault(pattern.guard.gauges, []).append((number, np.flip(possible)))
        return [
            ([n for n, _ in members], [self._gauges.index(g) for g in gauges], np.array([t for _, t in members]))
            for gauges, members in groups.items()
        ]

    def _wire(self, problem: Problem, edges: Ints) -> list[_Wiring]:
        waits = np.zeros(edges[:, [SOURCE, TARGET]].max() + 1, np.int64)
        waits[edges[:, SOURCE]] = edges[:, VARIABLE]
        bit = np.zeros(len(waits), np.int64)
        live = np.zeros(0, np.int64)
        wirings = []
        bounds = np.searchsorted(edges[:, VARIABLE], np.arange(self._last + 2))
        for index, variable in enumerate(problem.variables):
            _, source, test, target, weight, output = edges[bounds[index] : bounds[index + 1]].T
            carried = live[waits[live] > index]
            moves, matches = np.flatnonzero(target != MATCH), np.flatnonzero(target == MATCH)
            bit[ALWAYS] = -1
            every, nothing = len(variable.tests), len(variable.tests) + 1
            from_bits = bit[np.concatenate([source[moves], carried, source[matches]])]
            rows = np.concatenate([test[moves], np.full(len(carried), every), test[matches]])

            live, move_places, planes = _planes(np.concatenate([target[moves], carried]))
            bit[live] = np.arange(len(live))
            match_places, kinds = _match_words(output[matches], weight[matches])
            places = np.concatenate([move_places, match_places + 64 * sum(planes)])
            sources, chosen = np.full((2, 64 * (sum(planes) + len(kinds))), [[-1], [nothing]])
            sources[places], chosen[places] = from_bits, rows
            table = np.vstack([variable.tests, np.ones(variable.size, np.bool_), np.zeros(variable.size, np.bool_)])
            wirings.append(_Wiring(sources, _packed(table.view(np.uint8), chosen), planes, kinds))
        return wirings

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance:
        wiring = self._wirings[variable]
        fired = _packed(_unpacked(states[self._memory :]), wiring.sources).take(origins, axis=1)
        fired &= wiring.tests.take(values, axis=1)
        words = wiring.planes[0] if wiring.planes else 0
        done = words
        for length in wiring.planes[1:]:
            fired[:length] |= fired[done : done + length]
            done += length

        memory = states[: self._memory].take(origins, axis=1)
        allowed, cost = np.ones(len(origins), np.bool_), np.zeros(len(origins), np.int64)
        for word, (output, weight) in zip(fired[done:], wiring.matches, strict=True):
            if output == _BAN:
                allowed &= word == 0
            else:
                total = cost if output == _COST else memory[output - _FIRST_COUNTER]
                total += np.bitwise_count(word.view(np.uint64)) * np.int64(weight)
        if not self._memory:
            return Advance(fired[:words], allowed, cost)
        self._remember(variable, memory, values, allowed, cost)
        return Advance(np.concatenate([memory, fired[:words]]), allowed, cost)

    def _remember(self, variable: int, memory: States, values: Ints, allowed: Bools, cost: Ints) -> None:
        totals, readings = memory[: len(self._counters)], memory[len(self._counters) :]
        for reading, ranks in zip(readings, self._ranks, strict=True):
            if variable in ranks:
                np.maximum(reading, ranks[variable].take(values), out=reading)
        np.minimum(totals, self._caps, out=totals)
        for counters, gauges, possible in self._guards:
            totals[counters] *= possible[:, *readings[gauges]]
        allowed &= (totals[self._instant] < self._caps[self._instant]).all(axis=0)
        if variable < self._last:
            return
        for pattern, total in zip(self._counters, totals, strict=True):
            if pattern.guard:
                total *= pattern.guard.holds[*readings[[self._gauges.index(g) for g in pattern.guard.gauges]]]
            if pattern.limit is None:
                cost += total
            elif pattern.penalty is None:
                allowed &= total <= pattern.limit
            else:
                cost += pattern.penalty * (total > pattern.limit)


def _planes(targets: Ints) -> tuple[Ints, Ints, list[int]]:
    """The targets in bit order, each edge's bit, and the planes' lengths in words."""
    nodes, node_of, degrees = np.unique(targets, return_inverse=True, return_counts=True)
    order = np.argsort(-degrees, kind="stable")
    plane = _ranks_within(node_of, degrees)
    words = -(-np.bincount(plane) // 64)
    return nodes[order], 64 * (np.cumsum(words) - words)[plane] + np.argsort(order)[node_of], words.tolist()


def _match_words(outputs: Ints, weights: Ints) -> tuple[Ints, list[tuple[int, int]]]:
    """Each match's bit, and each word's output and weight."""
    kinds, first, kind_of, sizes = np.unique(
        weights * 2**20 + outputs, return_index=True, return_inverse=True, return_counts=True
    )
    words = -(-sizes // 64)
    places = 64 * (np.cumsum(words) - words)[kind_of] + _ranks_within(kind_of, sizes)
    members = first[np.repeat(np.arange(len(kinds)), words)]
    return places, list(zip(outputs[members].tolist(), weights[members].tolist(), strict=True))


def _ranks_within(groups: Ints, sizes: Ints) -> Ints:
    ranks = np.empty(len(groups), np.int64)
    ranks[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return ranks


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
