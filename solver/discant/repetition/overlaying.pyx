"""The inner loop of the cardinality score: one piece laid over another at every shift of time and pitch."""

from libc.stdint cimport int64_t
from libcpp.algorithm cimport lower_bound
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector

cdef enum:
    RISES = 1024  # a power of two above the widest difference of two intervals

ctypedef pair[int, int] Meeting  # a chord of each piece


cdef class Chords:
    cdef vector[int64_t] times, onsets
    cdef vector[int] firsts, pitches

    def __init__(self, const int64_t[:] onsets, const int64_t[:] pitches):
        cdef int note
        for note in range(onsets.shape[0]):
            if not note or onsets[note] != onsets[note - 1]:
                self.times.push_back(onsets[note])
                self.firsts.push_back(note)
            self.onsets.push_back(onsets[note])
            self.pitches.push_back(pitches[note])
        self.firsts.push_back(onsets.shape[0])

    cdef inline int notes_before(self, int64_t time) noexcept:
        return lower_bound(self.onsets.begin(), self.onsets.end(), time) - self.onsets.begin()


cdef class Overlay:
    cdef Chords own
    cdef int64_t[:] lines, lengths
    cdef double[:, :] scores
    cdef int64_t[:, :] sources, places
    cdef vector[int] bar_of, notes_before, met_before, peaks_before, rises
    cdef vector[Meeting] met
    cdef int shared[RISES]

    def __init__(self, Chords own, lines, lengths, scores, sources, places):
        self.own, self.lines, self.lengths = own, lines, lengths
        self.scores, self.sources, self.places = scores, sources, places
        cdef int bar = 0
        for time in own.times:
            while self.lines[bar + 1] <= time:
                bar += 1
            self.bar_of.push_back(bar)
        for bar in range(self.lines.shape[0]):
            self.notes_before.push_back(own.notes_before(self.lines[bar]))
        self.met_before.resize(self.lines.shape[0])
        self.peaks_before.resize(self.lines.shape[0])

    def compare(self, Chords other, int source):
        # Each of our chords walks through the other piece. Those that are equally far on meet at one shift.
        cdef priority_queue[pair[int64_t, int]] walkers
        cdef vector[int] reached = vector[int](self.own.times.size(), 0)
        cdef int chord
        cdef int64_t shift
        for chord in range(self.own.times.size() if other.times.size() else 0):
            walkers.push(pair[int64_t, int](self.own.times[chord] - other.times[0], -chord))
        while not walkers.empty():
            shift = -walkers.top().first
            self.met.clear()
            while not walkers.empty() and walkers.top().first == -shift:
                chord = -walkers.top().second
                walkers.pop()
                self.met.push_back(Meeting(chord, reached[chord]))
                reached[chord] += 1
                if reached[chord] < other.times.size():
                    walkers.push(pair[int64_t, int](self.own.times[chord] - other.times[reached[chord]], -chord))
            self.judge(other, source, shift)

    cdef void judge(self, Chords other, int source, int64_t shift) noexcept:
        # A window shares no more notes than its bars do, each at its own best transposition.
        cdef int first = self.bar_of[self.met.front().first], after = self.bar_of[self.met.back().first] + 1
        cdef int bar, row, length, low, high, size, start, done = 0
        cdef double score
        self.met_before[first] = self.peaks_before[first] = 0
        for bar in range(first, after):
            while done < self.met.size() and self.bar_of[self.met[done].first] == bar:
                done += 1
            self.met_before[bar + 1] = done
            self.peaks_before[bar + 1] = self.peaks_before[bar] + self.most_shared(other, bar, bar + 1)
        for row in range(self.lengths.shape[0]):
            length = self.lengths[row]
            for bar in range(max(0, first - length + 1), min(after, <int>self.lines.shape[0] - length)):
                low, high = max(bar, first), min(bar + length, after)
                size = self.notes_before[bar + length] - self.notes_before[bar]
                if self.peaks_before[high] - self.peaks_before[low] <= self.scores[row, bar] * size:
                    continue
                start = other.notes_before(self.lines[bar] + shift)
                size = max(size, other.notes_before(self.lines[bar + length] + shift) - start)
                score = self.most_shared(other, low, high) / <double>size
                if score > self.scores[row, bar]:
                    self.scores[row, bar], self.sources[row, bar], self.places[row, bar] = score, source, start

    cdef int most_shared(self, Chords other, int first, int after) noexcept:
        cdef int index, mine, theirs, rise, most = 0
        cdef Meeting meeting
        for index in range(self.met_before[first], self.met_before[after]):
            meeting = self.met[index]
            for mine in range(self.own.firsts[meeting.first], self.own.firsts[meeting.first + 1]):
                for theirs in range(other.firsts[meeting.second], other.firsts[meeting.second + 1]):
                    rise = (other.pitches[theirs] - self.own.pitches[mine]) & (RISES - 1)
                    self.shared[rise] += 1
                    most = max(most, self.shared[rise])
                    self.rises.push_back(rise)
        for rise in self.rises:
            self.shared[rise] = 0
        self.rises.clear()
        return most
