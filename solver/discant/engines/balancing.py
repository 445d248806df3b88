"""Moving costs between diagrams that share variables, until they nearly agree on the best values.

No solution's total changes, but the sum of the diagrams' least costs rises: it is a lower bound, and their
costs to go become a good guide. The method is min-marginal averaging, a block ascent on the Lagrangian dual.
"""

from collections.abc import Sequence

import numpy as np

from discant.clock import Clock
from discant.engines.diagram import Diagram
from discant.engines.problem import Ints

MOST_ROUNDS = 40
SMALL_GAIN = 150
_ABSENT = 2**40
"""What a value seems to cost in a diagram that lacks it. Any size would be correct."""


class _Member:
    """A diagram whose costs are changing, with the cheapest way to each node from either end."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.costs = [layer.costs.copy() for layer in diagram.layers]
        self.values = [layer.values.astype(np.intp) for layer in diagram.layers]
        self._sources = [layer.sources for layer in diagram.layers]
        self._targets = [layer.targets.astype(np.intp) for layer in diagram.layers]
        self.onward = [np.zeros(width, np.int64) for width in (*diagram.widths, 1)]
        self._reached = [np.zeros_like(zeros) for zeros in self.onward]

    def marginals(self, depth: int, size: int) -> Ints:
        """What the cheapest path through each value costs beyond the cheapest of all."""
        through = self._reached[depth].take(self._sources[depth])
        through += self.onward[depth + 1].take(self._targets[depth])
        through += self.costs[depth]
        least = np.full(size, _ABSENT)
        np.minimum.at(least, self.values[depth], through - through.min())
        return least

    def go_on(self, depth: int) -> None:
        arrivals = self._reached[depth].take(self._sources[depth]) + self.costs[depth]
        self._reached[depth + 1].fill(2**62)
        np.minimum.at(self._reached[depth + 1], self._targets[depth], arrivals)

    def go_back(self, depth: int) -> None:
        totals = self.onward[depth + 1].take(self._targets[depth]) + self.costs[depth]
        self.onward[depth] = np.minimum.reduceat(totals, self.diagram.layers[depth].starts[:-1])


def balanced(diagrams: Sequence[Diagram], sizes: Sequence[int], clock: Clock, effort: float) -> list[Diagram]:
    """`effort` limits the arcs that are visited.

    Under a time limit it stops when half of the time is gone.
    """
    members = [_Member(diagram) for diagram in diagrams]
    places: list[list[tuple[_Member, int]]] = [[] for _ in sizes]
    for member in members:
        for depth, variable in enumerate(member.diagram.scope):
            places[variable].append((member, depth))
    arcs, bound, reserve = sum(diagram.arcs for diagram in diagrams), 0, clock.remaining / 2
    for _ in range(max(1, min(MOST_ROUNDS, int(effort / (2 * arcs))))):
        clock.tick("tightening the bound")
        for order, move in (
            (range(len(sizes)), _Member.go_on),
            (reversed(range(len(sizes))), _Member.go_back),
        ):
            for variable in order:
                if len(places[variable]) > 1:
                    _average(places[variable], sizes[variable])
                for member, depth in places[variable]:
                    move(member, depth)
        before, bound = bound, sum(int(member.onward[0][0]) for member in members)
        if bound - before < SMALL_GAIN or bound > _ABSENT // 4 or clock.remaining < reserve:
            break
    return [member.diagram.repriced(member.costs, member.onward) for member in members]


def _average(place: list[tuple[_Member, int]], size: int) -> None:
    marginals = np.array([member.marginals(depth, size) for member, depth in place])
    shifts = marginals.sum(axis=0) // len(place) - marginals
    shifts[0] -= shifts.sum(axis=0)
    for (member, depth), shift in zip(place, shifts, strict=True):
        member.costs[depth] += shift.take(member.values[depth])
