"""A network as a deterministic machine, whose states are made as the sweep comes to them."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from discant.engines.arrays cimport longs
from discant.engines.counters cimport Counters
from discant.engines.machines cimport Machine
from discant.engines.networks cimport BAN, COST, FIRST_COUNTER, Edge, Network
from discant.engines.numbering cimport Numbering, key_of, length_of

cdef int BANNED = -1
cdef size_t FEWEST_MOVES = 256, MOST_MOVES = 1 << 16


cdef struct Move:
    int64_t question, cost
    int target


@cython.final
cdef class Matcher(Machine):
    """A state is the counters' memory, two words to a row, and then the live nodes in order.

    Most partial solutions agree on what one rule remembers, so the latest moves are kept.
    """

    cdef Network network
    cdef Counters counters
    cdef Numbering before, after
    cdef int variable, last, rows
    cdef object ranks
    cdef const int64_t* rank
    cdef int64_t size, first_question
    cdef vector[Move] moves
    cdef size_t misses
    cdef vector[int] opening_at
    cdef vector[Edge] openings, fired
    cdef vector[int] key
    cdef vector[int64_t] memory
    cdef object sizes

    def __init__(self, Network network, sizes, Counters counters=None, int last=-1):
        """The counters are settled at the variable `last`."""
        self.network, self.sizes, self.counters, self.last = network, sizes, counters, last
        self.rows = 0 if counters is None else counters.rows
        self.before, self.after = Numbering(), Numbering()
        self.key.assign(2 * self.rows, 0)
        self.after.number(self.key.data(), self.key.size())
        self.memory.resize(self.rows)
        self.moves.assign(FEWEST_MOVES, Move(-1, 0, 0))

    cdef int enter(self, int variable) except -1:
        if not (self.network.reads[variable] or (self.rows and variable <= self.last)):
            return False
        self.first_question += self.before.size * self.size
        self.before, self.after = self.after, self.before
        self.after.clear()
        self.variable, self.size, self.misses = variable, self.sizes[variable], 0
        self.opening_at.assign(self.size, -1)
        self.openings.clear()
        if self.rows:
            self.ranks = self.counters.ranks(variable)
            self.rank = longs(self.ranks)
        return True

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        cdef int64_t question = self.first_question + state * self.size + value
        cdef Move* known = self._place(question)
        if known.question != question:
            self.misses += 1
            if 2 * self.misses > self.moves.size() and self.moves.size() < MOST_MOVES:
                self.moves.assign(4 * self.moves.size(), Move(-1, 0, 0))
                known = self._place(question)
            known.question, known.cost = -1, 0
            known.target = self._worked_out(state, value, &known.cost)
            known.question = question
        cost[0] += known.cost
        return known.target

    cdef inline Move* _place(self, int64_t question) noexcept:
        return &self.moves[<size_t> question * 0x9E3779B97F4A7C15UL >> 40 & self.moves.size() - 1]

    cdef int _worked_out(self, int state, int value, int64_t* cost) except -2:
        cdef const int* old = key_of(self.before, state)
        cdef int index, header = 2 * self.rows
        cdef Edge edge
        self.key.resize(header)
        self.fired.clear()
        self._open(value)
        for index in range(header, length_of(self.before, state)):
            if self.network.nodes[old[index]].variable == self.variable:
                self._fire(old[index], value, self.fired)
            else:
                self.key.push_back(old[index])
        if header:
            memcpy(self.memory.data(), old, 4 * header)
        for edge in self.fired:
            if edge.target >= 0:
                self.key.push_back(edge.target)
            elif edge.target == BAN:
                return BANNED
            elif edge.target == COST:
                cost[0] += edge.weight
            else:
                self.memory[FIRST_COUNTER - edge.target] += edge.weight
        if header:
            if not self.counters.advance(self.memory.data(), self.rank + value, self.size, self.variable):
                return BANNED
            if self.variable == self.last and not self.counters.close(self.memory.data(), cost):
                return BANNED
            memcpy(self.key.data(), self.memory.data(), 4 * header)
        sort(self.key.begin() + header, self.key.end())
        return self.after.number(self.key.data(), unique(self.key.begin() + header, self.key.end()) - self.key.begin())

    cdef int _open(self, int value) except -1:
        """Fire the roots' edges. Those of a value are looked for once, and listed up to one without a test."""
        cdef int root, index = self.opening_at[value]
        if index < 0:
            index = self.openings.size()
            for root in self.network.roots[self.variable]:
                self._fire(root, value, self.openings)
            self.openings.push_back(Edge(NULL, 0, 0))
            self.opening_at[value] = index
        while self.openings[index].test:
            self.fired.push_back(self.openings[index])
            index += 1
        return 0

    cdef int _fire(self, int node, int value, vector[Edge]& fired) except -1:
        if self.network.nodes[node].first_edge < 0:
            self.network.unfold(node)
        cdef const Edge* edge = self.network.edges.data() + self.network.nodes[node].first_edge
        cdef int index
        for index in range(self.network.nodes[node].edges):
            if edge[index].test[value]:
                fired.push_back(edge[index])
        return 0
