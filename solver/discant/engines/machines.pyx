"""Deterministic machines, which read the values of the variables in order. One serves a single pass."""

from libcpp.algorithm cimport lower_bound
from libcpp.vector cimport vector

from discant.engines.arrays cimport ints, longs
from discant.engines.numbering cimport Memo

import numpy as np

cdef int BANNED = -1


cdef class Machine:
    """It starts in state 0. If it `is_slow`, its moves are worth remembering."""

    cdef int enter(self, int variable) except -1:
        """Go on to this variable, and say whether it matters. If not, every state stays as it is."""
        raise NotImplementedError

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        """The next state, or BANNED. What it charges is added to `cost`."""
        raise NotImplementedError

    cdef int debt(self, int state) noexcept:
        """How far a state is from its goal. States are only comparable at equal debts."""
        return 0


cdef class Stepper(Machine):
    """Runs the steps of an Automaton."""

    cdef object steps, arrays
    cdef const int64_t* columns
    cdef const int* targets
    cdef const int64_t* costs
    cdef int64_t width

    def __init__(self, steps):
        self.steps = steps

    cdef int enter(self, int variable) except -1:
        step = self.steps.get(variable)
        if step is None:
            return False
        columns, targets = np.ascontiguousarray(step.column, np.int64), np.ascontiguousarray(step.target, np.int32)
        costs = None if step.cost is None else np.ascontiguousarray(step.cost, np.int64)
        self.arrays, self.width = (columns, targets, costs), targets.shape[1]
        self.columns, self.targets = longs(columns), ints(targets)
        self.costs = <int64_t*> NULL if costs is None else longs(costs)
        return True

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        cdef int64_t cell = state * self.width + self.columns[value]
        if self.costs:
            cost[0] += self.costs[cell]
        return self.targets[cell]


cdef class Follower(Machine):
    """Accepts the paths of a diagram, and charges what its arcs cost."""

    cdef dict layers
    cdef const int64_t* starts
    cdef int* values
    cdef const int* targets
    cdef const int64_t* costs

    def __init__(self, dict layers):
        self.layers = layers

    cdef int enter(self, int variable) except -1:
        layer = self.layers.get(variable)
        if layer is None:
            return False
        self.starts, self.values = longs(layer.starts), ints(layer.values)
        self.targets, self.costs = ints(layer.targets), longs(layer.costs)
        return True

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        cdef int64_t end = self.starts[state + 1]
        cdef int64_t arc = lower_bound(self.values + self.starts[state], self.values + end, value) - self.values
        if arc == end or self.values[arc] != value:
            return BANNED
        cost[0] += self.costs[arc]
        return self.targets[arc]


cdef class Differer(Machine):
    """Accepts what differs from one solution in enough groups of variables.

    A state is twice the groups that differ so far, plus 1 if the current one is among them.
    """

    cdef object variables, other, groups_after, held
    cdef const int64_t* labels
    cdef int64_t label
    cdef int distance, groups_left
    cdef bint closes

    def __init__(self, variables, other, int distance, groups_after):
        """`groups_after` has, for each variable and for the end, how many groups close from there on."""
        self.variables, self.other, self.distance, self.groups_after = variables, other, distance, groups_after

    cdef int enter(self, int variable) except -1:
        self.held = np.ascontiguousarray(self.variables[variable].labels, np.int64)
        self.labels = longs(self.held)
        self.label = self.labels[<int> self.other[variable]]
        self.groups_left = self.groups_after[variable + 1]
        self.closes = self.groups_after[variable] != self.groups_left
        return True

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        if not state & 1 and self.debt(state) and self.labels[value] != self.label:
            state += 3
        if self.closes or not self.debt(state):
            state &= ~1
        return BANNED if self.closes and self.debt(state) > self.groups_left else state

    cdef int debt(self, int state) noexcept:
        return self.distance - (state >> 1)


cdef class Sorter(Machine):
    """Accepts all. It remembers the kind of one variable's value as a debt, so that a beam keeps every kind."""

    cdef int asked, variable
    cdef vector[int] kinds

    def __init__(self, int variable, kinds):
        self.asked, self.kinds = variable, kinds.tolist()

    cdef int enter(self, int variable) except -1:
        self.variable = variable
        return variable >= self.asked

    cdef int move(self, int state, int value, int64_t* cost) except -2:
        return self.kinds[value] if self.variable == self.asked else state

    cdef int debt(self, int state) noexcept:
        return state


def run_machine(Machine machine, solutions, accepted, totals, watch):
    """Strike out of `accepted` the rows that it bans, and add what it charges for the others to `totals`."""
    cdef Py_ssize_t count = solutions.shape[0], variables = solutions.shape[1], row, variable
    states = np.where(accepted, 0, BANNED).astype(np.int32)
    rows = np.ascontiguousarray(solutions, np.int64)
    cdef int* state = ints(states)
    cdef const int64_t* values = longs(rows)
    cdef int64_t* total = longs(totals)
    cdef Memo known = Memo()
    cdef vector[Move] moves
    cdef int value, place
    cdef int64_t cost
    for variable in range(variables):
        if not machine.enter(variable):
            continue
        watch()
        moves.clear()
        for row in range(count):
            if state[row] == BANNED:
                continue
            value = values[row * variables + variable]
            place = known.recall(variable, state[row], value)
            if place < 0:
                place, cost = known.keep(variable, state[row], value, moves.size()), 0
                moves.push_back(Move(machine.move(state[row], value, &cost), 0))
                moves[place].cost = cost
            state[row] = moves[place].target
            total[row] += moves[place].cost
    accepted &= states != BANNED
