"""What must be remembered for patterns that count: a row for each one's total, then one for each gauge."""

from discant.engines.arrays cimport bools, longs

import numpy as np


cdef class Counters:
    def __init__(self, problem, patterns):
        cdef Counter counter
        self.problem, self.tables = problem, []
        self.gauges = sorted({gauge for pattern in patterns if pattern.guard for gauge in pattern.guard.gauges})
        self.rows = len(patterns) + len(self.gauges)
        for pattern in patterns:
            counter.has_limit, counter.is_hard = pattern.limit is not None, pattern.hard
            counter.limit, counter.penalty, counter.is_least = pattern.limit or 0, pattern.penalty or 0, pattern.is_least
            counter.cap = counter.limit + (not counter.is_least) if counter.has_limit else 1LL << 62
            counter.due = pattern.edges[len(pattern.edges) - 1, 0]
            counter.first_axis, counter.axes = self.axes.size(), 0
            if pattern.guard:
                holds = may_hold = np.ascontiguousarray(pattern.guard.holds)
                for axis, gauge in enumerate(pattern.guard.gauges):
                    may_hold = np.flip(np.logical_or.accumulate(np.flip(may_hold, axis), axis), axis)
                    stride = holds.size // np.prod(holds.shape[: axis + 1])
                    self.axes.push_back(Axis(len(patterns) + self.gauges.index(gauge), stride))
                may_hold = np.ascontiguousarray(may_hold)
                self.tables += holds, may_hold
                counter.axes, counter.holds, counter.may_hold = holds.ndim, bools(holds), bools(may_hold)
            self.counters.push_back(counter)

    def ranks(self, variable):
        """Each value's rank on each gauge."""
        ranks = np.zeros((len(self.gauges), self.problem.variables[variable].size), np.int64)
        for row, gauge in enumerate(self.gauges):
            ranks[row] = self.problem.gauges[gauge].get(variable, 0)
        return ranks

    cdef int64_t _case(self, Counter* counter, const int64_t* memory) noexcept:
        cdef int64_t cell = 0
        cdef int axis
        for axis in range(counter.first_axis, counter.first_axis + counter.axes):
            cell += memory[self.axes[axis].row] * self.axes[axis].stride
        return cell

    cdef bint advance(self, int64_t* memory, const int64_t* ranks, int64_t stride, int variable) noexcept:
        """After the totals have grown: read the gauges, forget what cannot matter, say if it is allowed."""
        cdef int row, totals = self.counters.size()
        cdef Counter* counter
        for row in range(totals, self.rows):
            memory[row] = max(memory[row], ranks[(row - totals) * stride])
        for row in range(totals):
            counter = &self.counters[row]
            memory[row] = min(memory[row], counter.cap)
            if counter.axes:
                memory[row] *= counter.may_hold[self._case(counter, memory)]
            elif counter.is_hard and (variable == counter.due or not counter.is_least):
                if is_broken(counter, memory[row]):
                    return False
        return True

    cdef bint close(self, const int64_t* memory, int64_t* cost) noexcept:
        """At the end: whether it is allowed. What is due is added to `cost`."""
        cdef size_t row
        cdef Counter* counter
        for row in range(self.counters.size()):
            counter = &self.counters[row]
            if counter.axes and not counter.holds[self._case(counter, memory)]:
                continue
            if not counter.has_limit:
                cost[0] += memory[row]
            elif is_broken(counter, memory[row]):
                if counter.is_hard:
                    return False
                cost[0] += counter.penalty
        return True

    def update(self, memories, ranks):
        """`advance` at no variable in particular, for memories and ranks that lie one to a row."""
        allowed = np.empty(len(memories), np.bool_)
        cdef Py_ssize_t row, gauges = len(self.gauges)
        cdef uint8_t* answers = bools(allowed)
        cdef int64_t* memory = longs(memories)
        cdef const int64_t* rank = longs(ranks)
        for row in range(len(memories)):
            answers[row] = self.advance(memory + row * self.rows, rank + row * gauges, 1, -1)
        return allowed

    def settle(self, memories):
        """`close`, likewise."""
        allowed, costs = np.empty(len(memories), np.bool_), np.zeros(len(memories), np.int64)
        cdef Py_ssize_t row
        cdef uint8_t* answers = bools(allowed)
        cdef int64_t* cost = longs(costs)
        cdef const int64_t* memory = longs(memories)
        for row in range(len(memories)):
            answers[row] = self.close(memory + row * self.rows, cost + row)
        return allowed, costs


cdef inline bint is_broken(Counter* counter, int64_t total) noexcept:
    return total < counter.limit if counter.is_least else total > counter.limit
