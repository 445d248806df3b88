"""A network as a deterministic machine, whose states are made as the sweep comes to them."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport merge, sort, unique
from libcpp.vector cimport vector

from discant.engines.arrays cimport longs
from discant.engines.counters cimport Counters
from discant.engines.machines cimport Machine
from discant.engines.networks cimport BAN, COST, FIRST_COUNTER, Edge, Network
from discant.engines.numbering cimport Numbering, key_of, length_of

cdef int BANNED = -1


@cython.final
cdef class Matcher(Machine):
    """A state is the counters' memory, two words to a row, and then the live nodes in order."""

    cdef Network network
    cdef Counters counters
    cdef Numbering before, after
    cdef int variable, last, rows
    cdef object ranks
    cdef const int64_t* rank
    cdef int64_t size
    cdef vector[int] opening_at
    cdef vector[Edge] openings, fired
    cdef int parted
    cdef vector[int] key, waiting, reading, reached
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
        self.is_slow = True

    cdef int enter(self, int variable) except -1:
        if not (self.network.reads[variable] or (self.rows and variable <= self.last)):
            return False
        self.before, self.after = self.after, self.before
        self.after.clear()
        if not self.rows:
            self.after.number(NULL, 0)  # the most common state needs no looking up
        self.variable, self.size, self.parted = variable, self.sizes[variable], -1
        self.opening_at.assign(self.size, -1)
        self.openings.clear()
        if self.rows:
            self.ranks = self.counters.ranks(variable)
            self.rank = longs(self.ranks)
        return True

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        cdef const int* old = key_of(self.before, state)
        cdef int node, header = 2 * self.rows
        cdef Edge edge
        if state != self.parted:
            self._part(state)
        self.reached.clear()
        self.fired.clear()
        self._open(value)
        for node in self.reading:
            self._fire(node, value, self.fired)
        if header:
            memcpy(self.memory.data(), old, 4 * header)
        for edge in self.fired:
            if edge.target >= 0:
                self.reached.push_back(edge.target)
            elif edge.target == BAN:
                if not self.ban_cost:
                    return BANNED
                cost[0] += self.ban_cost
            elif edge.target == COST:
                cost[0] += edge.weight
            else:
                self.memory[FIRST_COUNTER - edge.target] += edge.weight
        if header:
            if not self.counters.advance(self.memory.data(), self.rank + value, self.size, self.variable):
                return BANNED
            if self.variable == self.last and not self.counters.close(self.memory.data(), cost):
                return BANNED
        self.key.resize(header + self.waiting.size() + self.reached.size())
        if self.key.empty():
            return 0
        memcpy(self.key.data(), self.memory.data(), 4 * header)
        sort(self.reached.begin(), self.reached.end())
        merge(self.waiting.begin(), self.waiting.end(), self.reached.begin(), self.reached.end(), self.key.begin() + header)
        return self.after.number(self.key.data(), unique(self.key.begin() + header, self.key.end()) - self.key.begin())

    cdef int _part(self, int state) except -1:
        """Into the nodes that read this variable and those that wait for a later one. All its values share this."""
        cdef const int* nodes = key_of(self.before, state)
        cdef int index
        self.parted = state
        self.reading.clear()
        self.waiting.clear()
        for index in range(2 * self.rows, length_of(self.before, state)):
            if self.network.nodes[nodes[index]].variable == self.variable:
                self.reading.push_back(nodes[index])
            else:
                self.waiting.push_back(nodes[index])
        return 0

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
