cimport cython
from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector


@cython.final
cdef class Numbering:
    cdef vector[int] words
    cdef vector[int64_t] starts
    cdef vector[uint64_t] places
    cdef int size

    cdef int number(self, const int* key, int length) except -1
    cdef int clear(self) except -1
    cdef int _grow(self) except -1


cdef inline const int* key_of(Numbering numbering, int number) noexcept:
    """It is good until another key is numbered."""
    return numbering.words.data() + numbering.starts[number]


cdef inline int length_of(Numbering numbering, int number) noexcept:
    return numbering.starts[number + 1] - numbering.starts[number]


cdef struct Note:
    int a, b, c, answer


@cython.final
cdef class Memo:
    cdef vector[Note] notes
    cdef size_t written

    cdef int recall(self, int a, int b, int c) noexcept
    cdef int keep(self, int a, int b, int c, int answer) except -1
    cdef int clear(self) except -1
