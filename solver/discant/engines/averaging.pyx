"""The inner loop of `balancing.py`."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t
from libcpp.vector cimport vector

from discant.engines.arrays cimport ints, longs

import numpy as np

ABSENT = 2**40
cdef int64_t COST_OF_ABSENT = ABSENT


cdef struct Layer:
    # With the cheapest way to each node from the start and from the end, here and in the layer after.
    int width, width_after
    const int64_t* starts
    const int* values
    const int* targets
    int64_t* costs
    int64_t* reached
    int64_t* onward


@cython.final
cdef class Averager:
    """Holds some diagrams whose costs are changing."""

    cdef vector[vector[Layer]] places
    cdef vector[int] sizes
    cdef vector[int64_t] shifts
    cdef list diagrams, ways
    cdef readonly list costs

    def __init__(self, diagrams, sizes):
        cdef int64_t* reached
        self.diagrams, self.sizes, self.ways = list(diagrams), sizes, []
        self.places.resize(self.sizes.size())
        self.costs = [[layer.costs.copy() for layer in diagram.layers] for diagram in diagrams]
        cdef int64_t node, nodes
        for diagram, costs in zip(diagrams, self.costs):
            widths = [*diagram.widths, 1]
            node, nodes = 0, sum(widths)
            self.ways.append(np.zeros((2, nodes), np.int64))
            reached = longs(self.ways[len(self.ways) - 1])
            for depth, (variable, layer) in enumerate(zip(diagram.scope, diagram.layers)):
                self.places[variable].push_back(
                    Layer(widths[depth], widths[depth + 1], longs(layer.starts), ints(layer.values), ints(layer.targets),
                          longs(costs[depth]), reached + node, reached + nodes + node)
                )
                node += widths[depth]

    def round(self):
        """Forward and back. Returns what each diagram's cheapest path has gained in all."""
        cdef int variable
        cdef size_t member
        for variable in range(self.places.size()):
            self._average(variable)
            for member in range(self.places[variable].size()):
                go_on(&self.places[variable][member])
        for variable in reversed(range(self.places.size())):
            self._average(variable)
            for member in range(self.places[variable].size()):
                go_back(&self.places[variable][member])
        return [int(ways[1, 0]) for ways in self.ways]

    def finish(self):
        """Give each node an arc of cost 0 again."""
        cdef Layer layer
        cdef int node
        cdef int64_t arc
        for place in self.places:
            for layer in place:
                for node in range(layer.width):
                    for arc in range(layer.starts[node], layer.starts[node + 1]):
                        layer.costs[arc] += layer.onward[layer.width + layer.targets[arc]] - layer.onward[node]

    cdef int _average(self, int variable) except -1:
        cdef int members = self.places[variable].size(), size = self.sizes[variable], member, value
        cdef int64_t total, share, arc
        cdef int64_t* shift
        cdef Layer* layer
        if members < 2:
            return 0
        self.shifts.assign(members * size, INT64_MAX)
        for member in range(members):
            marginals(&self.places[variable][member], &self.shifts[member * size], size)
        for value in range(size):
            total = 0
            for member in range(members):
                total += self.shifts[member * size + value]
            share = total // members
            for member in range(members):
                self.shifts[member * size + value] = share - self.shifts[member * size + value]
            self.shifts[value] += total - members * share
        for member in range(members):
            layer, shift = &self.places[variable][member], &self.shifts[member * size]
            for arc in range(layer.starts[layer.width]):
                layer.costs[arc] += shift[layer.values[arc]]
        return 0


cdef void marginals(Layer* layer, int64_t* least, int size) noexcept:
    """What the cheapest path through each value costs beyond the cheapest of all."""
    cdef const int64_t* onward = layer.onward + layer.width
    cdef int64_t arc, reached, cheapest = INT64_MAX
    cdef int node, value
    for node in range(layer.width):
        reached = layer.reached[node]
        for arc in range(layer.starts[node], layer.starts[node + 1]):
            value = layer.values[arc]
            least[value] = min(least[value], reached + layer.costs[arc] + onward[layer.targets[arc]])
    for value in range(size):
        cheapest = min(cheapest, least[value])
    for value in range(size):
        least[value] = min(least[value], cheapest + COST_OF_ABSENT) - cheapest


cdef void go_on(Layer* layer) noexcept:
    cdef int64_t* after = layer.reached + layer.width
    cdef int64_t arc
    cdef int node
    for node in range(layer.width_after):
        after[node] = INT64_MAX
    for node in range(layer.width):
        for arc in range(layer.starts[node], layer.starts[node + 1]):
            after[layer.targets[arc]] = min(after[layer.targets[arc]], layer.reached[node] + layer.costs[arc])


cdef void go_back(Layer* layer) noexcept:
    cdef int64_t arc, cheapest
    cdef int node
    for node in range(layer.width):
        cheapest = INT64_MAX
        for arc in range(layer.starts[node], layer.starts[node + 1]):
            cheapest = min(cheapest, layer.costs[arc] + layer.onward[layer.width + layer.targets[arc]])
        layer.onward[node] = cheapest
