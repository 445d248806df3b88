from libc.stdint cimport int64_t


cdef class Machine:
    cdef int enter(self, int variable) except -1
    cdef int move(self, int state, int value, int64_t* cost) except -2
    cdef int debt(self, int state) noexcept
