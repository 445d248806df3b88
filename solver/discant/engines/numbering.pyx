"""The two tables that the compiled loops rest on: one that tells equal things, and one that recalls answers."""

from libc.string cimport memcmp, memcpy

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15
cdef size_t FEWEST = 64, MOST_NOTES = 1 << 20


cdef inline uint64_t mixed(uint64_t total, uint64_t word) noexcept:
    total = (total ^ word) * MULTIPLIER
    return total ^ total >> 32


cdef class Numbering:
    """Numbers sequences of integers from 0, in the order of their coming. Equal ones get one number.

    A place of its table holds a hash and a number. Hashes only propose, so no result rests on luck.
    """

    def __cinit__(self):
        self.clear()

    cdef int clear(self) except -1:
        cdef size_t places = FEWEST
        while places < 2 * <size_t> self.size:
            places *= 2
        self.places.assign(places, 0)
        self.words.clear()
        self.starts.assign(1, 0)
        self.size = 0
        return 0

    cdef int number(self, const int* key, int length) except -1:
        """The key must lie outside this numbering."""
        cdef uint64_t total = length, pair, entry
        cdef int index, found
        for index in range(0, length - 1, 2):
            memcpy(&pair, key + index, 8)
            pair *= MULTIPLIER
            total = (total << 23 | total >> 41) + (pair ^ pair >> 32)
        total = mixed(total, <unsigned> key[length - 1] if length & 1 else 0) * MULTIPLIER >> 32
        cdef size_t mask = self.places.size() - 1, place = total & mask
        while self.places[place]:
            entry = self.places[place]
            found = <int> entry - 1
            if entry >> 32 == total and length_of(self, found) == length:
                if not length or not memcmp(key_of(self, found), key, 4 * length):
                    return found
            place = place + 1 & mask
        self.words.insert(self.words.end(), key, key + length)
        self.starts.push_back(self.words.size())
        self.size += 1
        self.places[place] = total << 32 | self.size
        if 2 * <size_t> self.size > mask:
            self._grow()
        return self.size - 1

    cdef int _grow(self) except -1:
        cdef vector[uint64_t] old
        old.assign(2 * self.places.size(), 0)
        old.swap(self.places)
        cdef size_t mask = self.places.size() - 1, place
        cdef uint64_t entry
        for entry in old:
            if entry:
                place = entry >> 32 & mask
                while self.places[place]:
                    place = place + 1 & mask
                self.places[place] = entry
        return 0


cdef class Memo:
    """Recalls the answer for three integers, none of them negative. To stay small, it forgets some."""

    def __cinit__(self):
        self.clear()

    cdef int clear(self) except -1:
        self.notes.assign(max(self.notes.size(), 16 * FEWEST), Note(-1, -1, -1, -1))
        self.written = 0
        return 0

    cdef int recall(self, int a, int b, int c) noexcept:
        """-1 if it is not known."""
        cdef Note* note = note_for(self, a, b, c)
        return note.answer if note.a == a and note.b == b and note.c == c else -1

    cdef int keep(self, int a, int b, int c, int answer) except -1:
        cdef vector[Note] old
        cdef Note note
        self.written += 1
        if self.written > self.notes.size() and self.notes.size() < MOST_NOTES:
            old.assign(4 * self.notes.size(), Note(-1, -1, -1, -1))
            old.swap(self.notes)
            for note in old:
                note_for(self, note.a, note.b, note.c)[0] = note
        note_for(self, a, b, c)[0] = Note(a, b, c, answer)
        return answer


cdef inline Note* note_for(Memo memo, int a, int b, int c) noexcept:
    cdef uint64_t total = mixed(mixed(0, <uint64_t> a << 32 | <unsigned> b), <unsigned> c)
    return &memo.notes[total & memo.notes.size() - 1]
