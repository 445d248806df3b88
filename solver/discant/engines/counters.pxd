cimport cython
from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector


cdef struct Counter:
    int64_t limit, cap, penalty
    bint has_limit, is_hard, is_least
    int due
    int first_axis, axes
    const uint8_t* holds
    const uint8_t* may_hold


cdef struct Axis:
    int row
    int64_t stride


@cython.final
cdef class Counters:
    cdef readonly int rows
    cdef object problem, gauges, tables
    cdef vector[Counter] counters
    cdef vector[Axis] axes

    cdef bint advance(self, int64_t* memory, const int64_t* ranks, int64_t stride, int variable) noexcept
    cdef bint close(self, const int64_t* memory, int64_t* cost) noexcept
    cdef int64_t _case(self, Counter* counter, const int64_t* memory) noexcept
