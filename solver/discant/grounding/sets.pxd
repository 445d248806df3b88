cimport cython
from libcpp.vector cimport vector

from discant.engines.numbering cimport Memo, Numbering, key_of, length_of

cdef enum:
    EMPTY, FULL


@cython.final
cdef class Sets:
    cdef Numbering finite
    cdef Memo meetings
    cdef vector[int] key
    cdef dict numbers, masks

    cdef int of(self, mask, int skipped=*) except -1
    cdef object mask(self, int number)
    cdef int meet(self, int one, int other) except -1
    cdef int _numbered(self, bint is_complement) except -1


cdef inline unsigned word_of(Sets sets, int number, int index) noexcept:
    cdef const int* key = key_of(sets.finite, number >> 1)
    cdef unsigned word = 0
    if not index:
        word = key[1]
    elif 0 <= index - key[0] < length_of(sets.finite, number >> 1) - 2:
        word = key[2 + index - key[0]]
    return ~word if number & 1 else word


cdef inline bint has(Sets sets, int number, int member) noexcept:
    return word_of(sets, number, member >> 5) >> (member & 31) & 1
