"""The slots' order and their tests, which all patterns share."""

from libcpp.algorithm cimport lower_bound

from discant.engines.arrays cimport bools, longs
from discant.engines.numbering cimport key_of
from discant.grounding.reading cimport NOBODY, Part
from discant.grounding.sets cimport EMPTY, FULL, has

import numpy as np

from discant.grounding.formulas import columns


cdef class Layout:
    """An exit is one shape that a slot can take: the width of its grid, or 0 when nothing sounds, the voice's
    next slot after it, and the cells that it can have. A test is a variable, a shape and a set of cells.
    """

    def __init__(self, view, Formulas formulas, clock):
        cdef Exit exit
        cdef int variable
        self.view, self.formulas, self.sets, self.reader = view, formulas, formulas.sets, Reader(formulas)
        self.tests, self.variable_of_shape = Numbering(), {number: {} for number in view.voices}
        count = len(view.slots)
        self.exits.resize(count)
        self.tests_of.resize(count)
        self.predecessors.resize(count)
        for variable, slot in enumerate(clock.each(view.slots, "laying out the notes")):
            voice = slot.voice
            self.is_choice.push_back(bool(slot.choice))
            self.is_optional.push_back(slot.optional)
            self.whole_grids.push_back(self.sets.of(columns((1 << voice.silence) - 1, voice.width)))
            for index in () if slot.choice else slot.shapes:
                shape = voice.shapes[index]
                successor = view.successor(voice, shape)
                exit = Exit(index, 0 if shape.rest else voice.width, NOBODY if successor is None else successor, EMPTY)
                self.exits[variable].push_back(exit)
                self.variable_of_shape[voice.number][index] = variable
                if exit.successor != NOBODY:
                    self.predecessors[exit.successor].push_back(variable)
        self.possible = self.whole_grids
        self._lay_out(clock)

    cdef int _lay_out(self, clock) except -1:
        """Take each value's shape and cell from the view."""
        cdef int variable, value, cell, width
        cdef vector[Exit] exits
        cdef Exit exit
        self.shapes.resize(self.exits.size())
        self.cells.resize(self.exits.size())
        for variable, slot in enumerate(clock.each(self.view.slots, "laying out the notes")):
            width = slot.voice.width
            shapes, cells = np.ascontiguousarray(slot.shape), slot.previous * width + slot.pitch
            self.shapes[variable].assign(longs(shapes), longs(shapes) + len(shapes))
            self.cells[variable].assign(longs(cells), longs(cells) + len(cells))
            exits.clear()
            for exit in self.exits[variable]:
                self.sets.key.assign(2 + width * width // 32, 0)
                self.sets.key[0] = 1
                for value in range(self.shapes[variable].size()):
                    if self.shapes[variable][value] == exit.shape:
                        cell = self.cells[variable][value]
                        self.sets.key[1 + (cell >> 5)] |= 1U << (cell & 31)
                exit.cells = self.sets._numbered(False)
                if exit.cells != EMPTY:
                    exits.push_back(exit)
            self.exits[variable] = exits
        return 0

    def narrow(self, domains, clock):
        cdef int variable, lacking
        cdef Exit exit
        self.view, self.domains = self.view.narrowed(domains), domains
        self._lay_out(clock)
        for variable in range(self.exits.size()):
            lacking = FULL
            for exit in self.exits[variable]:
                lacking = self.sets.meet(lacking, exit.cells ^ 1)
            self.possible[variable] = self.sets.meet(self.whole_grids[variable], lacking ^ 1)
        sounding = [set(slot.pitch.tolist()) - {slot.voice.silence} for slot in self.view.slots]
        self.reader.narrow([sum([1 << pitch for pitch in pitches]) for pitches in sounding])

    def starts(self, voice, shapes, int distance):
        cdef int place, before
        of_shape = self.variable_of_shape[voice.number]
        places = {of_shape[shape] for shape in shapes}
        for _ in range(distance):
            earlier = set()
            for place in places:
                if place < 0 or self.predecessors[place].empty():
                    earlier.add(min(place, 0) - 1)
                else:
                    for before in self.predecessors[place]:
                        earlier.add(before)
            places = earlier
        return places

    cdef int test(self, int variable, int shape, int members) except -1:
        """Its number. `rows` has its place among the tests of its variable."""
        cdef int[3] key = [variable, shape, members]
        cdef int test = self.tests.number(key, 3)
        if test == <int> self.rows.size():
            self.rows.push_back(-1)
        return test

    cdef int read(self, int formula, int variable) except -1:
        """Fill `readings` with each test of the slot, and what then remains of the formula."""
        cdef Exit exit
        cdef Part part
        self.readings.clear()
        if self.is_choice[variable]:
            return self._read_choice(formula, variable)
        if self.is_optional[variable]:
            self.reader.read(formula, variable, ABSENT, 0, NOBODY, FULL)
            for part in self.reader.answer:
                self.readings.push_back(Reading(self.test(variable, ABSENT, FULL), part.rest))
        for exit in self.exits[variable]:
            self.reader.read(formula, variable, exit.shape, exit.width, exit.successor, self.possible[variable])
            for part in self.reader.answer:
                if self.sets.meet(part.cells, exit.cells) != EMPTY:
                    self.readings.push_back(Reading(self.test(variable, exit.shape, part.cells), part.rest))
        return 0

    cdef int _read_choice(self, int formula, int variable) except -1:
        cdef Part part
        cdef list values = self.shapes[variable]
        shapes = {}
        for shape in values:
            self.reader.read(formula, variable, shape, 0, NOBODY, FULL)
            for part in self.reader.answer:
                shapes[part.rest] = shapes.get(part.rest, 0) | 1 << shape
        for rest, own in shapes.items():
            self.readings.push_back(Reading(self.test(variable, SOME_SHAPES, self.sets.of(own)), rest))
        return 0

    cdef void _fill(self, int test, uint8_t* row) noexcept:
        """Mark the values that pass it. They lie in the order of their shapes."""
        cdef const int* key = key_of(self.tests, test)
        cdef int shape = key[1], members = key[2], count = self.shapes[key[0]].size(), value
        cdef int* shapes = self.shapes[key[0]].data()
        cdef const int* cells = self.cells[key[0]].data()
        for value in range(lower_bound(shapes, shapes + count, shape) - shapes, count):
            if 0 <= shape < shapes[value]:
                break
            row[value] = has(self.sets, members, shapes[value] if shape == SOME_SHAPES else cells[value])

    cdef const uint8_t* table_of(self, int test) except NULL:
        """Which values pass it. The layout must not be narrowed afterwards."""
        if test >= <int> self.tables.size():
            self.tables.resize(self.tests.size)
        if self.tables[test].empty():
            self.tables[test].resize(self.shapes[key_of(self.tests, test)[0]].size())
            self._fill(test, self.tables[test].data())
        return self.tables[test].data()

    def test_table(self, int variable):
        cdef size_t row, size = self.shapes[variable].size()
        table = np.zeros((self.tests_of[variable].size(), size), np.bool_)
        cdef uint8_t* cells = bools(table)
        for row in range(self.tests_of[variable].size()):
            self._fill(self.tests_of[variable][row], cells + row * size)
        return table
