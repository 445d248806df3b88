from libc.stdint cimport int64_t


cdef packed struct Move:
    int target
    int64_t cost


cdef class Machine:
    cdef bint is_slow
    cdef public int64_t ban_cost

    cdef int enter(self, int variable) except -1
    cdef int move(self, int state, int value, int64_t* cost) except -2
    cdef int debt(self, int state) noexcept
