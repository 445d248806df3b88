"""Patterns as the sweep runs them: nodes that wait for a variable, each with its edges side by side."""

from discant.engines.arrays cimport bools, longs

import numpy as np

cdef enum:
    VARIABLE, SOURCE, TEST, TARGET, WEIGHT, COLUMNS


cdef class Network:
    """The `roots` of a variable are always live. A subclass may leave a node's edges until it is live."""

    def __init__(self, int variables):
        self.roots.resize(variables)
        self.reads.resize(variables)

    cdef int add_node(self, int variable) except -1:
        self.nodes.push_back(Node(variable, -1, 0))
        self.reads[variable] = True
        return self.nodes.size() - 1

    cdef int unfold(self, int node) except -1:
        """Give it its edges, which it lacks while its first one is -1."""
        raise NotImplementedError

    def __len__(self):
        return self.edges.size()


cdef class Tests:
    """Where the tests of some variables lie."""

    cdef vector[uint8_t*] firsts
    cdef vector[int64_t] sizes
    cdef list tables

    def __init__(self, variables):
        self.tables = [np.ascontiguousarray(variable.tests) for variable in variables]
        for table in self.tables:
            self.firsts.push_back(bools(table))
            self.sizes.push_back(table.shape[1])


def network_of(Tests tests, patterns):
    """Those that count feed the counters in their order."""
    cdef Network network = Network(tests.sizes.size())
    cdef int counter = FIRST_COUNTER
    network.tables = tests
    for pattern in patterns:
        edges = np.ascontiguousarray(pattern.edges)
        add_pattern(network, tests, longs(edges), len(edges), counter if pattern.counts else BAN if pattern.hard else COST)
        counter -= pattern.counts
    return network


cdef int add_pattern(Network network, Tests tests, const int64_t* rows, Py_ssize_t count, int output) except -1:
    cdef vector[int] numbers, sources
    cdef const int64_t* row
    cdef Py_ssize_t index, first_node = network.nodes.size(), place = network.edges.size()
    cdef int root = -1, target
    cdef Node* node
    for index in range(count):
        row = rows + COLUMNS * index
        if max(row[SOURCE], row[TARGET]) >= <int64_t> numbers.size():
            numbers.resize(max(row[SOURCE], row[TARGET]) + 1, -1)
        if not row[SOURCE] and (root < 0 or network.nodes[root].variable != row[VARIABLE]):
            root = network.add_node(row[VARIABLE])
            network.roots[row[VARIABLE]].push_back(root)
        elif row[SOURCE] and numbers[row[SOURCE]] < 0:
            numbers[row[SOURCE]] = network.add_node(row[VARIABLE])
        sources.push_back(numbers[row[SOURCE]] if row[SOURCE] else root)
        network.nodes[sources.back()].edges += 1
    for index in range(first_node, network.nodes.size()):
        node = &network.nodes[index]
        node.first_edge, place, node.edges = place, place + node.edges, 0
    network.edges.resize(place)
    for index in range(count):
        row, node = rows + COLUMNS * index, &network.nodes[sources[index]]
        target = numbers[row[TARGET]] if row[TARGET] else output
        if target >= 0 or not row[TARGET]:  # else it leads to a node without edges
            network.edges[node.first_edge + node.edges] = Edge(
                tests.firsts[row[VARIABLE]] + row[TEST] * tests.sizes[row[VARIABLE]], target, row[WEIGHT]
            )
            node.edges += 1
    return 0
