"""The inner loop of the sweep: the partial solutions of one layer, and their moves into the next."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport nth_element, pop_heap, push_heap, sort
from libcpp.map cimport map
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from discant.engines.arrays cimport ints, longs
from discant.engines.machines cimport Machine, Move
from discant.engines.numbering cimport Memo, Numbering, key_of

import numpy as np

cdef int64_t UNBOUNDED = INT64_MAX // 4
cdef int UNKNOWN = -2
cdef size_t MOST_REMEMBERED = 3_000_000
ctypedef pair[int64_t, int] Ranked


cdef packed struct Arc:
    int source, value, target
    int64_t cost


cdef struct Reader:
    PyObject* machine
    int place, row
    int64_t least_after


@cython.final
cdef class Frontier:
    """A state is a node in each lane, and then a state of each machine. Equal states are merged.

    Each layer takes `begin`, then `expand` until it is done, and then `end`.

    Most states agree on what any one rule remembers, so the moves of the slow machines are remembered. They lie in
    rows: one for a machine's state and a family of values, which are those that leave some node of the lane together.
    """

    cdef list machines
    cdef object floors, layer
    cdef int lanes, length, lane, beam, done
    cdef bint is_last, has_debts
    cdef vector[int] states, key
    cdef vector[int64_t] spent, reached, dearest
    cdef Numbering following
    cdef vector[Reader] readers
    cdef vector[Arc] arcs
    cdef vector[vector[Arc]] built
    cdef vector[int] widths
    cdef int64_t slack, least_here
    cdef size_t quick
    cdef vector[int] families, columns, family_sizes
    cdef vector[Move] remembered
    cdef Memo rows
    cdef int era

    def __init__(self, int lanes, list machines, floors, int beam, bint has_debts):
        """`floors` has a row for each variable and for the end, and a column for each machine."""
        self.lanes, self.machines, self.floors, self.beam, self.has_debts = lanes, machines, floors, beam, has_debts
        self.length, self.following, self.rows = lanes + len(machines), Numbering(), Memo()
        self.states.assign(self.length, 0)
        self.spent.assign(1, 0)
        self.key.resize(self.length)

    @property
    def width(self):
        """The states that have been reached in this layer so far."""
        return self.following.size

    def begin(self, int variable, int lane, layer, slack, bint is_last):
        """Returns the number of moves. Those after which more than `slack` is spent are dropped."""
        cdef const int64_t* floor = longs(self.floors) + <int64_t> variable * len(self.machines)
        cdef const int64_t* starts = longs(layer.starts)
        cdef int64_t moves = 0
        cdef int index, node, count = len(self.machines)
        self.lane, self.layer, self.is_last, self.done = lane, layer, is_last, 0
        self.slack = max(min(slack, UNBOUNDED), -UNBOUNDED)
        self.least_here = 0
        for index in range(count):
            self.least_here += floor[index] - floor[count + index]
        cdef int64_t least_after = self.least_here
        self.readers.clear()
        for is_slow in (False, True):
            self.quick = self.readers.size()
            for index in range(count):
                machine = self.machines[index]
                if (<Machine> machine).is_slow == is_slow and (<Machine> machine).enter(variable):
                    least_after -= floor[index] - floor[count + index]
                    self.readers.push_back(Reader(<PyObject*> machine, self.lanes + index, -1, least_after))
        if self.quick < self.readers.size():
            self._find_families()
            self._forget()
        self.following.clear()
        self.reached.clear()
        self.dearest.clear()
        for index in range(self.spent.size()):
            node = self.states[<size_t> index * self.length + lane]
            moves += starts[node + 1] - starts[node]
        return moves

    cdef int _find_families(self) except -1:
        """Give each value a family and a column. A family goes by the value that leads it."""
        cdef const int64_t* starts = longs(self.layer.starts)
        cdef const int* values = ints(self.layer.values)
        cdef int node, value, leader, size = self.layer.values.max() + 1
        cdef size_t index
        cdef int64_t arc
        cdef vector[char] is_seen
        is_seen.resize(len(self.layer.starts))
        self.families = range(size)
        for index in range(self.spent.size()):
            node = self.states[index * self.length + self.lane]
            if not is_seen[node]:
                is_seen[node], leader = True, self._leader(values[starts[node]])
                for arc in range(starts[node], starts[node + 1]):
                    self.families[self._leader(values[arc])] = leader
        self.family_sizes.assign(size, 0)
        self.columns.resize(size)
        for value in range(size):
            leader = self.families[value] = self._leader(value)
            self.columns[value] = self.family_sizes[leader]
            self.family_sizes[leader] += 1
        return 0

    cdef int _leader(self, int value) noexcept:
        while self.families[value] != value:
            self.families[value] = self.families[self.families[value]]
            value = self.families[value]
        return value

    cdef void _forget(self) noexcept:
        self.remembered.clear()
        self.era += 1
        self.rows.written = 0  # so that it only grows if one era fills it

    cdef int _row(self, int place, int state, int family) except -1:
        cdef int row = self.rows.recall(state, family * self.length + place, self.era)
        if row < 0:
            row = self.rows.keep(state, family * self.length + place, self.era, self.remembered.size())
            self.remembered.resize(row + self.family_sizes[family], Move(UNKNOWN, 0))
        return row

    def expand(self, int64_t moves):
        """Make about so many moves, and say whether any are left."""
        cdef const int64_t* starts = longs(self.layer.starts)
        cdef const int* values = ints(self.layer.values)
        cdef const int* targets = ints(self.layer.targets)
        cdef const int64_t* costs = longs(self.layer.costs)
        cdef int64_t arc
        cdef const int* state
        cdef size_t index
        while self.done < <int> self.spent.size() and moves > 0:
            state = self.states.data() + <size_t> self.done * self.length
            memcpy(self.key.data(), state, 4 * self.length)
            if self.remembered.size() > MOST_REMEMBERED:
                self._forget()
            for index in range(self.quick, self.readers.size()):
                self.readers[index].row = -1
            for arc in range(starts[state[self.lane]], starts[state[self.lane] + 1]):
                self.key[self.lane] = targets[arc]
                self._move(state, values[arc], costs[arc])
                moves -= 1
            self.done += 1
        return self.done < <int> self.spent.size()

    cdef inline int _move(self, const int* state, int value, int64_t cost) except -1:
        cdef int64_t spent = self.spent[self.done], affordable = self.slack - spent
        cdef int* key = self.key.data()
        cdef Reader* reader
        cdef Reader* readers = self.readers.data()
        cdef Move* move
        cdef size_t index
        cdef int64_t charge
        if cost + self.least_here > affordable:
            return 0
        for index in range(self.quick):
            reader, charge = readers + index, 0
            key[reader.place] = (<Machine> reader.machine).move(state[reader.place], value, &charge)
            cost += charge
            if key[reader.place] < 0 or cost + reader.least_after > affordable:
                return 0
        cdef int column = self.columns[value] if self.quick < self.readers.size() else 0
        for index in range(self.quick, self.readers.size()):
            reader = readers + index
            if reader.row < 0:
                reader.row = self._row(reader.place, state[reader.place], self.families[value])
            move = &self.remembered[reader.row + column]
            if move.target == UNKNOWN:
                charge = 0
                move.target = (<Machine> reader.machine).move(state[reader.place], value, &charge)
                move.cost = charge
            key[reader.place] = move.target
            cost += move.cost
            if move.target < 0 or cost + reader.least_after > affordable:
                return 0
        cdef int target = self.following.number(key, 0 if self.is_last else self.length)
        self.arcs.push_back(Arc(self.done, value, target, cost))
        if target < <int> self.reached.size():
            self.reached[target] = min(self.reached[target], spent + cost)
        else:
            self.reached.push_back(spent + cost)
            if self.beam and not self.has_debts:
                self._tighten(spent + cost)
        return 0

    cdef int _tighten(self, int64_t spent) except -1:
        """Once the beam is overfull, a move that is dearer than all its states need not be made."""
        self.dearest.push_back(spent)
        push_heap(self.dearest.begin(), self.dearest.end())
        if <int> self.dearest.size() > self.beam + 1:
            pop_heap(self.dearest.begin(), self.dearest.end())
            self.dearest.pop_back()
            self.slack = min(self.slack, self.dearest.front())
        return 0

    def take_arcs(self):
        """The sources and targets of the moves since this was last asked, which are then forgotten."""
        sources, targets = np.empty((2, self.arcs.size()), np.int32)
        cdef int* source = ints(sources)
        cdef int* target = ints(targets)
        cdef size_t index
        for index in range(self.arcs.size()):
            source[index], target[index] = self.arcs[index].source, self.arcs[index].target
        self.arcs.clear()
        return sources, targets

    def end(self):
        """Returns the arcs that are kept, and the least that is spent on a state which the beam drops."""
        dropped = float("inf")
        self.widths.push_back(self.spent.size())
        if self.beam and self.following.size > self.beam:
            dropped = self._keep_the_most_promising()
        else:
            self.states.swap(self.following.words)
            self.spent.swap(self.reached)
        self.built.push_back(self.arcs)
        self.arcs.clear()
        return self.built.back().size(), dropped

    cdef int64_t _keep_the_most_promising(self) except? -1:
        """The cheapest states. Where a distance is owed, each size of debt gets its share of the beam."""
        cdef vector[Ranked] order
        cdef vector[int] numbers
        cdef int state
        cdef size_t index, kept = 0
        cdef int64_t dropped = UNBOUNDED
        for state in range(self.following.size):
            order.push_back(Ranked(self.reached[state], state))
        if self.has_debts:
            self._share_among_debts(order)
        else:
            nth_element(order.begin(), order.begin() + self.beam, order.end())
        numbers.assign(order.size(), -1)
        for index in range(<size_t> self.beam):
            numbers[order[index].second] = 0
        self.states.clear()
        self.spent.clear()
        for state in range(self.following.size):
            if numbers[state]:
                dropped = min(dropped, self.reached[state])
                continue
            numbers[state] = self.spent.size()
            self.spent.push_back(self.reached[state])
            self.states.insert(self.states.end(), key_of(self.following, state), key_of(self.following, state + 1))
        for index in range(self.arcs.size()):
            self.arcs[kept] = self.arcs[index]
            self.arcs[kept].target = numbers[self.arcs[kept].target]
            kept += self.arcs[kept].target >= 0
        self.arcs.resize(kept)
        return dropped

    cdef int _share_among_debts(self, vector[Ranked]& order) except -1:
        """Put first the cheapest of each debt, then the second cheapest of each, and so on."""
        cdef map[int, int64_t] seen
        cdef Reader reader
        cdef size_t index
        cdef int debt
        sort(order.begin(), order.end())
        for index in range(order.size()):
            debt = 0
            for reader in self.readers:
                debt += (<Machine> reader.machine).debt(key_of(self.following, order[index].second)[reader.place])
            seen[debt] += 1
            order[index].first = seen[debt] << 32 | index
        nth_element(order.begin(), order.begin() + self.beam, order.end())
        return 0

    def reduced(self, bint merge, watch):
        """From the end back: drop dead ends, move costs towards the start, and merge equal nodes.

        Returns the arrays of each layer, and the cost of the cheapest path.
        """
        cdef vector[int] renamed
        cdef vector[int64_t] onward
        renamed.assign(1, 0)
        onward.assign(1, 0)
        layers = []
        while not self.built.empty():
            watch()
            layers.append(reduced_layer(self.built.back(), self.widths.back(), renamed, onward, self.following, merge))
            self.built.pop_back()
            self.widths.pop_back()
        return layers[::-1], onward[0]


cdef tuple reduced_layer(vector[Arc]& arcs, int width, vector[int]& renamed, vector[int64_t]& onward,
                         Numbering nodes, bint merge):
    """`renamed` and `onward` come for the layer after it, and leave for this one."""
    cdef vector[int] own_names
    cdef vector[int64_t] own_onward, bounds
    cdef size_t index = 0, kept = 0, first, arc
    cdef int source
    cdef int64_t cheapest
    own_names.assign(width, -1)
    own_onward.assign(width, 0)
    bounds.push_back(0)
    nodes.clear()
    while index < arcs.size():
        source, first, cheapest = arcs[index].source, kept, INT64_MAX
        while index < arcs.size() and arcs[index].source == source:
            if renamed[arcs[index].target] >= 0:
                arcs[kept] = Arc(0, arcs[index].value, renamed[arcs[index].target], arcs[index].cost + onward[arcs[index].target])
                cheapest = min(cheapest, arcs[kept].cost)
                kept += 1
            index += 1
        if kept == first:
            continue
        for arc in range(first, kept):
            arcs[arc].cost -= cheapest
        own_onward[source], own_names[source] = cheapest, bounds.size() - 1
        if merge:
            own_names[source] = nodes.number(<int*> &arcs[first], (kept - first) * sizeof(Arc) // 4)
        if own_names[source] == <int> bounds.size() - 1:
            bounds.push_back(kept)
        else:
            kept = first
    renamed.swap(own_names)
    onward.swap(own_onward)

    starts, values = np.empty(bounds.size(), np.int64), np.empty(kept, np.int32)
    targets, costs = np.empty(kept, np.int32), np.empty(kept, np.int64)
    memcpy(longs(starts), bounds.data(), 8 * bounds.size())
    cdef int* value = ints(values)
    cdef int* target = ints(targets)
    cdef int64_t* cost = longs(costs)
    for arc in range(kept):
        value[arc], target[arc], cost[arc] = arcs[arc].value, arcs[arc].target, arcs[arc].cost
    return starts, values, targets, costs
