cimport cython
from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from discant.engines.numbering cimport Numbering
from discant.grounding.sets cimport Sets

cdef enum:
    NO, YES

cdef enum Kind:
    IS_CONSTANT, IS_TERM, IS_SHAPE, IS_GRID, IS_PAIR, IS_ALL, IS_ANY, IS_COUNT

cdef enum:
    # The words of a node. An atom's position and set; a pair's other words; where the members of others start.
    KIND = 0
    POSITION = 1
    SET = 2
    LATER = 2
    ROWS = 3
    LATER_WIDTH = 4
    BY_PREVIOUS = 5
    TOTALS = 1
    MEMBERS = 2


@cython.final
cdef class Formulas:
    cdef Numbering nodes, rows, grids
    cdef Sets sets
    cdef vector[int] firsts, negations, cells_of_grids, visits, key
    cdef vector[uint8_t] kinds
    cdef vector[int64_t] atoms
    cdef int visit
    cdef unsigned work
    cdef dict row_numbers, moves
    cdef list term_places
    cdef readonly list terms
    cdef public object watch

    cdef int worked(self) except -1
    cdef int make(self, const int* node, int length, int first, uint8_t kinds) except -1
    cdef int atom(self, int kind, int position, int members) except -1
    cdef int pitch_in(self, int position, int pitches, int width) except -1
    cdef int move_in(self, int position, int rows, int width) except -1
    cdef int joined(self, int kind, const int* parts, int count) except -1
    cdef int counted(self, const int* parts, int count, int totals) except -1
    cdef int rebuilt(self, int formula, const int* parts, int count) except -1
    cdef int row_set(self, tuple rows) except -1
    cdef int _with_members(self, int kind, int totals) except -1
    cdef int _gather(self, int formula, set positions) except -1
    cpdef int negation(self, int formula) except -1
