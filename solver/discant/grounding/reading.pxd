cimport cython
from libcpp.vector cimport vector

from discant.engines.numbering cimport Memo
from discant.grounding.formulas cimport Formulas
from discant.grounding.sets cimport Sets

cdef enum:
    NOBODY = -1


cdef struct Part:
    int cells, rest


@cython.final
cdef class Reader:
    cdef Formulas formulas
    cdef Sets sets
    cdef Memo settlings, splits
    cdef vector[Part] parts, answer
    cdef vector[int] stack, pitches_at
    cdef dict lines

    cdef int narrow(self, pitches_at) except -1
    cdef int read(self, int formula, int position, int shape, int width, int successor, int cells) except -1
    cdef int _settled(self, int formula, int position, int shape, int successor) except -1
    cdef int _split(self, int formula, int position, int width, int cells) except -1
    cdef int _split_pair(self, int formula, int width, int cells, vector[Part]& found) except -1
    cdef int _split_members(self, int formula, int position, int width, int cells, vector[Part]& found) except -1
