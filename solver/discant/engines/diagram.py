"""Layered decision diagrams: a layer for each variable, and a path for each solution."""

import heapq
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.paths import Counts
from discant.engines.problem import PER_BIT, Ints, Values
from discant.lazy import cached_property


@dataclass(frozen=True)
class Layer:
    """The arcs of node n are those from starts[n] to starts[n + 1], by rising value."""

    starts: Ints
    values: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: Ints

    @property
    def sources(self) -> NDArray[np.int32]:
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(self.starts[1:] - self.starts[:-1])


class _Turn(NamedTuple):
    """Leaving a path by the next best arc of one node."""

    cost: int
    place: tuple[int, int]
    """Among the path's turns, in the order of their values."""
    depth: int
    value: int
    node: int
    choice: int


_Entry = tuple[int, Values, int, int]


def _entries(path: list[int], turns: list[_Turn]) -> Iterator[_Entry]:
    return ((turn.cost, (*path[: turn.depth], turn.value), turn.node, turn.choice) for turn in sorted(turns))


@dataclass(frozen=True)
class Diagram:
    """Every node lies on a path, and has an arc of cost 0. A path costs `least` plus its arcs' costs."""

    layers: Sequence[Layer]
    scope: Sequence[int]
    """The variable of each layer."""
    least: int = 0

    @staticmethod
    def free(domains: Mapping[int, Ints]) -> "Diagram":
        """Every combination of these variables' values."""
        layers = []
        for domain in domains.values():
            zeros = np.zeros(len(domain), np.int64)
            layers.append(
                Layer(np.array([0, len(domain)]), domain.astype(np.int32), zeros.astype(np.int32), zeros)
            )
        return Diagram(layers, list(domains))

    @cached_property
    def widths(self) -> list[int]:
        return [len(layer.starts) - 1 for layer in self.layers]

    @property
    def arcs(self) -> int:
        return sum(len(layer.values) for layer in self.layers)

    def count(self, clock: Clock) -> int:
        return self._paths(clock, (0,), backwards=True)[0][0]

    def marginals(self, sizes: Mapping[int, int], clock: Clock) -> dict[int, NDArray[np.object_]]:
        """For some variables, each given with its size, the paths through each value."""
        before = self._paths(clock, sizes, backwards=False)
        after = self._paths(clock, [variable + 1 for variable in sizes], backwards=True)
        counts = {variable: np.zeros(size, object) for variable, size in sizes.items()}
        for variable, totals in counts.items():
            layer = self.layers[variable]
            ends = (
                np.array(before[variable], object)[layer.sources],
                np.array(after[variable + 1], object)[layer.targets],
            )
            np.add.at(totals, layer.values, ends[0] * ends[1])
        return counts

    def _paths(self, clock: Clock, depths: Collection[int], backwards: bool) -> dict[int, list[int]]:
        """For each node at these depths, its paths from the start or to the end."""
        counts, widths, found = Counts.one(), [*self.widths, 1], {}
        for depth in range(len(self.layers), -1, -1) if backwards else range(len(widths)):
            if depth in depths:
                found[depth] = counts.numbers()
            if len(found) == len(depths):
                break
            clock.tick("counting")
            layer, earlier, counts = self.layers[depth - backwards], counts, counts.following()
            if backwards:
                counts.add(earlier, layer.targets, layer.sources, widths[depth - 1])
            else:
                counts.add(earlier, layer.sources, layer.targets, widths[depth + 1])
            counts.carry()
        return found

    def ranked(self) -> Iterator[tuple[int, Values]]:
        """Every path with its cost, cheapest first, and in the order of their values at equal cost."""
        known: dict[tuple[int, int], list[tuple[int, int, int]]] = {}

        def arcs(depth: int, node: int) -> list[tuple[int, int, int]]:
            if (depth, node) not in known:
                layer = self.layers[depth]
                span = slice(layer.starts[node], layer.starts[node + 1])
                parts = (
                    layer.costs[span].tolist(),
                    layer.values[span].tolist(),
                    layer.targets[span].tolist(),
                )
                known[depth, node] = sorted(zip(*parts, strict=True))
            return known[depth, node]

        # An entry is a prefix whose last value is the choice-th best arc of a node. It is a turn off
        # some path that has been given, and brings the path's dearer turns along.
        waiting: list[tuple[int, Values, int, int, Iterator[_Entry]]] = [
            (self.least, (arcs(0, 0)[0][1],), 0, 0, iter(()))
        ]
        while waiting:
            cost, prefix, node, choice, siblings = heapq.heappop(waiting)
            path, turns = list(prefix[:-1]), []
            for depth in range(len(path), len(self.layers)):
                options = arcs(depth, node)
                own, value, target = options[choice]
                if choice + 1 < len(options):
                    dearer, other, _ = options[choice + 1]
                    place = (0, depth) if other < value else (1, -depth)
                    turns.append(_Turn(cost + dearer - own, place, depth, other, node, choice + 1))
                path.append(value)
                node, choice = target, 0
            yield cost, tuple(path)
            for entries in (siblings, _entries(path, turns)):
                if entry := next(entries, None):
                    heapq.heappush(waiting, (*entry, entries))

    @cached_property
    def _chances(self) -> list[NDArray[np.float64]]:
        """For each arc, its node's number plus the chance of taking it or an earlier arc of that node."""
        tables, onward = [], np.zeros(1)
        for layer in reversed(self.layers):
            sources = layer.sources
            logs = onward[layer.targets] - layer.costs * (math.log(2) / PER_BIT)
            onward = np.logaddexp.reduceat(logs, layer.starts[:-1])
            tables.append(np.cumsum(np.exp(logs - onward[sources])))
        return tables[::-1]

    def sample(self, count: int, random: "np.random.Generator") -> Ints:
        """Paths, one a row, drawn independently in proportion to 2^-cost."""
        nodes, columns = np.zeros(count, np.int64), []
        for layer, chances in zip(self.layers, self._chances, strict=True):
            arcs = np.searchsorted(chances, nodes + random.random(count), side="right")
            arcs = np.clip(arcs, layer.starts[nodes], layer.starts[nodes + 1] - 1)
            columns.append(layer.values[arcs])
            nodes = layer.targets[arcs].astype(np.int64)
        return np.array(columns, np.int64).T
