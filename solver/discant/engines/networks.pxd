from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector


cdef enum:
    # What an edge may lead to, other than a node. The counters follow, downwards.
    BAN = -1
    COST = -2
    FIRST_COUNTER = -3


cdef struct Edge:
    const uint8_t* test
    int target
    int64_t weight


cdef struct Node:
    int variable
    int first_edge, edges


cdef class Network:
    cdef vector[Node] nodes
    cdef vector[Edge] edges
    cdef vector[vector[int]] roots
    cdef vector[uint8_t] reads
    cdef object tables

    cdef int add_node(self, int variable) except -1
    cdef int unfold(self, int node) except -1
