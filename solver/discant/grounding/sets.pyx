"""Sets of small numbers. A set is a number, equal sets get the same one, and its last bit makes the complement.

A finite set is kept as words of 32 bits: where its run of words starts, word 0, and that run. So the shapes of
one bar take as little room at the end of a long voice as at its start.
"""

from libc.limits cimport INT_MAX

import struct


cdef class Sets:
    def __cinit__(self):
        self.finite, self.meetings, self.numbers, self.masks = Numbering(), Memo(), {}, {}
        self.of(0)

    cdef int of(self, mask, int skipped=0) except -1:
        """Bit 0 of the mask stands for 0, and bit k for `skipped + k`. A negative mask is a complement."""
        number = self.numbers.get((mask, skipped))
        if number is not None:
            return number
        cdef int first = skipped // 32
        finite = ~mask if mask < 0 else mask
        run = finite >> 1 << skipped % 32 + 1
        count = run.bit_length() // 32 + 1
        words = list(struct.unpack(f"<{count}i", run.to_bytes(4 * count, "little")))
        self.key = [first, finite & 1, *words] if first else [1, words[0] | finite & 1, *words[1:]]
        number = self.numbers[mask, skipped] = self._numbered(mask < 0)
        return number

    cdef object mask(self, int number):
        cdef const int* key = key_of(self.finite, number >> 1)
        cdef int index, count = length_of(self.finite, number >> 1) - 2
        if number not in self.masks:
            run = int.from_bytes(struct.pack(f"<{count}i", *[key[2 + index] for index in range(count)]), "little")
            finite = run << 32 * key[0] | <unsigned> key[1]
            self.masks[number] = ~finite if number & 1 else finite
        return self.masks[number]

    cdef int meet(self, int one, int other) except -1:
        """What they share."""
        if one > other:
            one, other = other, one
        if one == EMPTY or one ^ 1 == other:
            return EMPTY
        if one == FULL or one == other:
            return other
        cdef int number = self.meetings.recall(one, other, 0), first = INT_MAX, end = 0, index, length
        if number >= 0:
            return number
        for number in (one, other):
            length = length_of(self.finite, number >> 1) - 2
            if length and not (number & 1 and (one ^ other) & 1):  # a finite set bounds what they share
                index = key_of(self.finite, number >> 1)[0]
                first, end = min(first, index), max(end, index + length)
        cdef bint is_complement = one & other & 1
        cdef unsigned flip = -is_complement
        self.key.assign(1, first)
        self.key.push_back(word_of(self, one, 0) & word_of(self, other, 0) ^ flip)
        for index in range(first, end):
            self.key.push_back(word_of(self, one, index) & word_of(self, other, index) ^ flip)
        return self.meetings.keep(one, other, 0, self._numbered(is_complement))

    cdef int _numbered(self, bint is_complement) except -1:
        """The set in `key`, whose run may have empty words at its ends."""
        cdef size_t empty = 0
        while self.key.size() > 2 and not self.key.back():
            self.key.pop_back()
        while 2 + empty < self.key.size() and not self.key[2 + empty]:
            empty += 1
        self.key.erase(self.key.begin() + 2, self.key.begin() + 2 + empty)
        self.key[0] = self.key[0] + empty if self.key.size() > 2 else 0
        return 2 * self.finite.number(self.key.data(), self.key.size()) + is_complement
