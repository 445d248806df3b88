cimport cython
from libc.stdint cimport uint8_t
from libcpp.vector cimport vector

from discant.engines.numbering cimport Numbering
from discant.grounding.formulas cimport Formulas
from discant.grounding.reading cimport Reader
from discant.grounding.sets cimport Sets

cdef enum:
    ABSENT = 0
    # In a test, these stand in place of a shape.
    ANY_VALUE = -1
    SOME_SHAPES = -2


cdef struct Exit:
    int shape, width, successor, cells


cdef struct Reading:
    int test, rest


@cython.final
cdef class Layout:
    cdef readonly object view, domains
    cdef public Py_ssize_t edges
    cdef Formulas formulas
    cdef Sets sets
    cdef Reader reader
    cdef vector[vector[Exit]] exits
    cdef vector[vector[int]] shapes, cells, tests_of, predecessors
    cdef vector[int] possible, whole_grids, rows
    cdef vector[uint8_t] is_choice, is_optional
    cdef vector[vector[uint8_t]] tables
    cdef vector[Reading] readings
    cdef Numbering tests
    cdef dict variable_of_shape

    cdef int _lay_out(self, clock) except -1
    cdef int test(self, int variable, int shape, int members) except -1
    cdef int read(self, int formula, int variable) except -1
    cdef int _read_choice(self, int formula, int variable) except -1
    cdef void _fill(self, int test, uint8_t* row) noexcept
    cdef const uint8_t* table_of(self, int test) except NULL
