"""Unrolling formulas over the slots. A node is what is left of a formula, waiting at a slot; equal ones are shared.

Only nodes of one `group` are shared: a finding with a weight, or all the findings of a ban.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from discant.engines.arrays cimport bools, longs
from discant.engines.networks cimport BAN, COST, Edge, Network
from discant.engines.numbering cimport Numbering, key_of
from discant.grounding.formulas cimport NO, YES, Formulas
from discant.grounding.layout cimport ABSENT, ANY_VALUE, Exit, Layout, Reading
from discant.grounding.reading cimport NOBODY, Part
from discant.grounding.sets cimport EMPTY, FULL

import numpy as np

from discant.engines.product import TooWide
from discant.grounding.functions import TooLarge

cdef enum:
    ALWAYS = 0
    MATCH = 0
cdef enum:
    VARIABLE, SOURCE, TEST, TARGET, WEIGHT, COLUMNS


cdef struct Listed:
    int variable, source, test, target
    int64_t weight


cdef struct Waiting:
    int node, variable, position, formula, bars


@cython.final
cdef class Unroller:
    cdef Layout layout
    cdef Formulas formulas
    cdef Numbering nodes
    cdef vector[Listed] listed
    cdef vector[Waiting] pending

    def __init__(self, Layout layout):
        self.layout, self.formulas, self.nodes = layout, layout.formulas, Numbering()

    def __len__(self):
        return self.listed.size()

    def new_node(self):
        cdef int key = self.nodes.size
        return self.nodes.number(&key, 1) + 1

    def add_edge(self, int variable, int source, int shape, members, int target, int64_t weight):
        cdef int test = self.layout.test(variable, shape, self.layout.sets.of(members))
        self.listed.push_back(Listed(variable, source, test, target, weight))

    cdef int _node(self, int group, Waiting waiting) except -1:
        cdef int[5] key = [group, waiting.variable, waiting.position, waiting.formula, waiting.bars]
        cdef int known = self.nodes.size
        waiting.node = self.nodes.number(key, 5) + 1
        if waiting.node > known:
            self.pending.push_back(waiting)
        return waiting.node

    def add_slots(self, int formula, int group, int64_t weight, int most_formulas, size_t most_edges):
        cdef Waiting waiting
        cdef Reading reading
        cdef size_t edges = self.listed.size()
        cdef int target
        self.pending.assign(formula > YES, Waiting(ALWAYS, self.formulas.firsts[formula], 0, formula, 0))
        while not self.pending.empty():
            waiting = self.pending.back()
            self.pending.pop_back()
            self.layout.read(waiting.formula, waiting.variable)
            for reading in self.layout.readings:
                target = MATCH
                if reading.rest != YES:
                    target = self._node(group, Waiting(0, self.formulas.firsts[reading.rest], 0, reading.rest, 0))
                self.listed.push_back(Listed(waiting.variable, waiting.node, reading.test, target, weight))
            if self.formulas.nodes.size > most_formulas or self.listed.size() > most_edges:
                self.listed.resize(edges)
                raise TooLarge("memory")

    def add_chain(self, int formula, int start, int opening, int position, int group, int64_t weight,
                  int most_formulas, tracker):
        cdef Layout layout = self.layout
        cdef Waiting at
        cdef Exit exit
        cdef Part part
        cdef vector[Part] parts
        cdef int target, rest, bars
        cdef int64_t worth
        if start < 0:
            formula = self._absent(formula, position - start)
            start, position = opening, position - start
        self.pending.assign(formula != NO, Waiting(ALWAYS, start, position, formula, 0 if tracker is None else tracker.first))
        while not self.pending.empty():
            if self.formulas.nodes.size > most_formulas:
                raise TooLarge("memory")
            at = self.pending.back()
            self.pending.pop_back()
            bars = 0 if tracker is None else tracker.after(at.bars, at.position, at.variable)
            for exit in layout.exits[at.variable]:
                layout.reader.read(at.formula, at.position, exit.shape, exit.width, NOBODY, layout.whole_grids[at.variable])
                parts.swap(layout.reader.answer)
                for part in parts:
                    if layout.sets.meet(part.cells, exit.cells) == EMPTY:
                        continue
                    rest = self._absent(part.rest, self.formulas.firsts[NO]) if exit.successor == NOBODY else part.rest
                    if rest == NO:
                        continue
                    target, worth = MATCH, weight
                    if rest != YES:
                        target = self._node(group, Waiting(0, exit.successor, at.position + 1, rest, bars))
                    elif tracker is not None:
                        worth = tracker.worth(bars, weight)
                    self.listed.push_back(
                        Listed(at.variable, at.node, layout.test(at.variable, exit.shape, part.cells), target, worth)
                    )

    cdef int _absent(self, int formula, int until) except -1:
        """The formula when no note exists before that position."""
        while self.formulas.firsts[formula] < until:
            self.layout.reader.read(formula, self.formulas.firsts[formula], ABSENT, 0, NOBODY, FULL)
            formula = NO if self.layout.reader.answer.empty() else self.layout.reader.answer[0].rest
        return formula

    def edges(self):
        cdef Layout layout = self.layout
        cdef size_t index
        edges = np.empty((self.listed.size(), COLUMNS), np.int64)
        cdef int64_t* row = longs(edges)
        cdef Listed edge
        for edge in self.listed:
            row[VARIABLE], row[SOURCE], row[TEST], row[TARGET] = edge.variable, edge.source, edge.test, edge.target
            row[WEIGHT] = edge.weight
            row += COLUMNS
        edges = edges.take(edges[:, VARIABLE].argsort(kind="stable"), axis=0)
        edges = edges[leading_to(edges, edges[:, TARGET] == MATCH)]
        row = longs(edges)
        for index in range(len(edges)):
            if layout.rows[row[TEST]] < 0:
                layout.rows[row[TEST]] = layout.tests_of[row[VARIABLE]].size()
                layout.tests_of[row[VARIABLE]].push_back(row[TEST])
            row[TEST] = layout.rows[row[TEST]]
            row += COLUMNS
        return edges


def leading_to(edges, wanted):
    kept = wanted.copy()
    cdef uint8_t* keeps = bools(kept)
    cdef const int64_t* rows = longs(edges)
    cdef const int64_t* row
    cdef vector[uint8_t] useful
    cdef Py_ssize_t index
    for index in reversed(range(len(edges))):
        row = rows + COLUMNS * index
        useful.resize(max(<int64_t> useful.size(), row[SOURCE] + 1, row[TARGET] + 1))
        if keeps[index] or (row[TARGET] != MATCH and useful[row[TARGET]]):
            keeps[index] = useful[row[SOURCE]] = True
    return kept


@cython.final
cdef class Unfolder(Network):
    cdef Layout layout
    cdef Formulas formulas
    cdef Numbering numbers
    cdef vector[int64_t] weights
    cdef bint bans
    cdef int most_formulas

    def __init__(self, Layout layout, bint bans, int most_formulas):
        Network.__init__(self, layout.exits.size())
        self.layout, self.formulas, self.numbers = layout, layout.formulas, Numbering()
        self.bans, self.most_formulas = bans, most_formulas

    def add(self, int formula, positions, int64_t weight):
        if not (self.bans and self.weights.size()):
            self.weights.push_back(weight)
        for variable in positions:
            self.reads[variable] = True
        cdef int node = self._node(self.weights.size() - 1, formula)
        self.roots[self.nodes[node].variable].push_back(node)

    cdef int _node(self, int group, int formula) except -1:
        cdef int[2] key = [group, formula]
        cdef int node = self.numbers.number(key, 2)
        return self.add_node(self.formulas.firsts[formula]) if node == <int> self.nodes.size() else node

    cdef int unfold(self, int node) except -1:
        if self.formulas.nodes.size > self.most_formulas:
            raise TooWide
        cdef int group = key_of(self.numbers, node)[0], first = self.edges.size(), target
        cdef Reading reading
        self.layout.read(key_of(self.numbers, node)[1], self.nodes[node].variable)
        for reading in self.layout.readings:
            target = self._node(group, reading.rest) if reading.rest != YES else BAN if self.bans else COST
            self.edges.push_back(Edge(self.layout.table_of(reading.test), target, self.weights[group]))
        self.nodes[node].first_edge, self.nodes[node].edges = first, self.edges.size() - first
        return 0
