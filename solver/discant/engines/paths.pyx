"""Counting paths exactly. A count is a row of words of 32 bits, lowest first, and a layer's rows are as long."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector

from discant.engines.arrays cimport ints


@cython.final
cdef class Counts:
    """One for each node of a layer. Words are added without their carries, until `carry` is called."""

    cdef vector[uint64_t] words
    cdef size_t length

    @staticmethod
    def one():
        cdef Counts counts = Counts()
        counts.length = 1
        counts.words.assign(1, 1)
        return counts

    def following(self):
        """Counts of 0, with room for sums of these."""
        cdef Counts counts = Counts()
        counts.length = self.length + 1
        return counts

    def add(self, Counts other, origins, destinations, size_t nodes):
        """Add the count of each origin in the other to that of its destination. There are now so many nodes."""
        cdef const int* origin = ints(origins)
        cdef const int* destination = ints(destinations)
        cdef const uint64_t* addend
        cdef uint64_t* total
        cdef size_t arc, word, length = other.length
        self.words.resize(nodes * self.length)
        for arc in range(<size_t> len(origins)):
            addend, total = &other.words[origin[arc] * length], &self.words[destination[arc] * self.length]
            for word in range(length):
                total[word] += addend[word]

    def carry(self):
        cdef size_t node, word, nodes = self.words.size() // self.length
        cdef uint64_t carried, highest = 0
        for node in range(nodes):
            carried = 0
            for word in range(node * self.length, (node + 1) * self.length):
                carried += self.words[word]
                self.words[word], carried = <uint32_t> carried, carried >> 32
            highest |= self.words[(node + 1) * self.length - 1]
        if not highest:
            self.length -= 1
            for node in range(nodes):
                for word in range(self.length):
                    self.words[node * self.length + word] = self.words[node * (self.length + 1) + word]
            self.words.resize(nodes * self.length)

    def numbers(self):
        cdef vector[uint32_t] row
        cdef size_t node
        numbers = []
        for node in range(self.words.size() // self.length):
            row.assign(&self.words[node * self.length], &self.words[node * self.length] + self.length)
            numbers.append(int.from_bytes((<char*> row.data())[: 4 * self.length], "little"))
        return numbers
