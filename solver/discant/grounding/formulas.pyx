"""Boolean formulas about a sequence of notes.

A formula is a number; equal formulas get the same number. Its atoms speak of positions in the
sequence, and sets are given as bit masks, negative for complements:

- SHAPE: the shape at a position is in a set;
- GRID: its (previous pitch, pitch) cell is in a set;
- PAIR: its pitch, or the pitch before it, picks one of `rows`: the set that the pitch at a later
  position must be in;
- TERM: the outcome of a term, which is computed from other formulas, is in a set. A formula with such
  an atom cannot be read note by note; `functions.py` works it out.
"""

from libc.limits cimport INT_MAX
from libcpp.algorithm cimport sort, unique

from discant.engines.numbering cimport key_of, length_of
from discant.grounding.sets cimport EMPTY, FULL

from collections import namedtuple
from functools import cache

FALSE, TRUE = NO, YES
CONSTANT, TERM, SHAPE, GRID, PAIR, ALL, ANY, COUNT = range(8)
cdef int NOWHERE = INT_MAX
cdef unsigned WATCH_EVERY = 1024

Term = namedtuple("Term", ["kind", "groups", "data"], module=__name__)


@cache
def columns(pitches, width):
    """The cells whose pitch is in a set, whatever came before."""
    return pitches * sum([1 << row * width for row in range(width)])


cdef class Formulas:
    def __init__(self):
        self.nodes, self.rows, self.grids, self.sets = Numbering(), Numbering(), Numbering(), Sets()
        self.row_numbers, self.moves, self.term_places, self.terms, self.watch = {}, {}, [], [], None
        cdef int[2] node
        for truth in (NO, YES):
            node[:] = [IS_CONSTANT, truth]
            self.make(node, 2, NOWHERE, 0)
            self.negations[truth] = not truth

    def __len__(self):
        return self.nodes.size

    def __getitem__(self, int formula):
        cdef int index
        node = [key_of(self.nodes, formula)[index] for index in range(length_of(self.nodes, formula))]
        kind = node[KIND]
        if kind == IS_PAIR:
            rows = [key_of(self.rows, node[ROWS])[index] for index in range(length_of(self.rows, node[ROWS]))]
            return (*node[:ROWS], tuple([self.sets.mask(row) for row in rows]), *node[LATER_WIDTH:])
        if kind == IS_COUNT:
            return kind, tuple(node[MEMBERS:]), self.sets.mask(node[TOTALS])
        if kind >= IS_ALL:
            return kind, tuple(node[MEMBERS:])
        return tuple(node) if kind == IS_CONSTANT else (kind, node[POSITION], self.sets.mask(node[SET]))

    def first(self, int formula):
        return self.firsts[formula]

    def has_terms(self, int formula):
        return self.kinds[formula] & 1 << IS_TERM != 0

    def has_pitches(self, int formula):
        return self.kinds[formula] & (1 << IS_GRID | 1 << IS_PAIR) != 0

    cdef int worked(self) except -1:
        self.work += 1
        if not self.work % WATCH_EVERY and self.watch is not None:
            self.watch()
        return 0

    cdef int make(self, const int* node, int length, int first, uint8_t kinds) except -1:
        """`kinds` has a bit for each kind of atom in it."""
        cdef int number = self.nodes.number(node, length)
        if number == <int> self.firsts.size():
            self.firsts.push_back(first)
            self.kinds.push_back(kinds)
            self.negations.push_back(-1)
        return number

    cdef int atom(self, int kind, int position, int members) except -1:
        if members <= FULL:
            return YES if members == FULL else NO
        cdef int[3] node = [kind, position, members]
        cdef int first = position
        if kind == IS_TERM:
            first = min(self.term_places[position], default=NOWHERE)
        return self.make(node, 3, first, 1 << kind)

    def term(self, term):
        places = set()
        self.visit += 1
        for group in term.groups:
            for formula in group:
                self._gather(formula, places)
        self.terms.append(term)
        self.term_places.append(places)
        return len(self.terms) - 1

    def outcome(self, int term, outcomes):
        return self.atom(IS_TERM, term, self.sets.of(outcomes))

    def shape(self, int position, shapes, int skipped=0):
        return self.atom(IS_SHAPE, position, self.sets.of(shapes, skipped))

    def pitch(self, int position, pitches, int width):
        return self.pitch_in(position, self.sets.of(pitches), width)

    cdef int pitch_in(self, int position, int pitches, int width) except -1:
        cdef int[2] key = [pitches, width]
        cdef int grid = self.grids.number(key, 2)
        if grid >= <int> self.cells_of_grids.size():
            self.cells_of_grids.resize(grid + 1, -1)
        if self.cells_of_grids[grid] < 0:
            every = (<object> 1 << width - 1) - 1
            own = self.sets.mask(pitches) & every
            self.cells_of_grids[grid] = FULL if own == every else self.sets.of(columns(own, width))
        return self.atom(IS_GRID, position, self.cells_of_grids[grid])

    def move(self, int position, tuple rows, int width):
        return self.move_in(position, self.row_set(rows), width)

    cdef int move_in(self, int position, int rows, int width) except -1:
        cdef int previous
        cells = self.moves.get((rows, width))
        if cells is None:
            grid = 0
            for previous in range(length_of(self.rows, rows)):
                grid |= self.sets.mask(key_of(self.rows, rows)[previous]) << previous * width
            cells = self.moves[rows, width] = self.sets.of(grid)
        return self.atom(IS_GRID, position, cells)

    def pair(self, int position, int later, tuple rows, int later_width, bint by_previous):
        cdef int[6] node = [IS_PAIR, position, later, self.row_set(rows), later_width, by_previous]
        return self.make(node, 6, position, 1 << IS_PAIR)

    cdef int row_set(self, tuple rows) except -1:
        cdef vector[int] sets
        number = self.row_numbers.get(rows)
        if number is None:
            sets = [self.sets.of(row) for row in rows]
            number = self.row_numbers[rows] = self.rows.number(sets.data(), sets.size())
        return number

    def all_of(self, parts):
        cdef vector[int] members = parts
        return self.joined(IS_ALL, members.data(), members.size())

    def any_of(self, parts):
        cdef vector[int] members = parts
        return self.joined(IS_ANY, members.data(), members.size())

    cdef int joined(self, int kind, const int* parts, int count) except -1:
        """Like members are flattened, and atoms of one kind and position become one."""
        cdef int decisive = NO if kind == IS_ALL else YES, flip = kind == IS_ANY
        cdef int index, inner, length, member, members
        cdef const int* node
        cdef const int* own
        self.worked()
        self.key.resize(MEMBERS)
        self.atoms.clear()
        for index in range(count):
            if parts[index] == decisive:
                return decisive
            if parts[index] <= YES:
                continue
            own, length = parts + index, 1
            if key_of(self.nodes, parts[index])[KIND] == kind:
                own, length = key_of(self.nodes, parts[index]) + MEMBERS, length_of(self.nodes, parts[index]) - MEMBERS
            for inner in range(length):
                node = key_of(self.nodes, own[inner])
                if node[KIND] > IS_GRID:
                    self.key.push_back(own[inner])
                else:
                    self.atoms.push_back(<int64_t> (4 * node[POSITION] + node[KIND]) << 32 | own[inner])
        sort(self.atoms.begin(), self.atoms.end())
        index, length = 0, self.atoms.size()
        while index < length:
            member, inner = <int> self.atoms[index], index + 1
            members = key_of(self.nodes, member)[SET] ^ flip
            while inner < length and self.atoms[inner] >> 32 == self.atoms[index] >> 32:
                members = self.sets.meet(members, key_of(self.nodes, <int> self.atoms[inner])[SET] ^ flip)
                inner += 1
            node, index = key_of(self.nodes, member), inner
            if members == EMPTY:
                return decisive
            self.key.push_back(member if members ^ flip == node[SET] else self.atom(node[KIND], node[POSITION], members ^ flip))
        sort(self.key.begin() + MEMBERS, self.key.end())
        self.key.resize(unique(self.key.begin() + MEMBERS, self.key.end()) - self.key.begin())
        if self.key.size() < MEMBERS + 2:
            return self.key.back() if self.key.size() > MEMBERS else not decisive
        return self._with_members(kind, 0)

    cdef int _with_members(self, int kind, int totals) except -1:
        """Those that are in `key`."""
        cdef int first = NOWHERE
        cdef uint8_t kinds = 0
        cdef size_t index
        self.key[KIND], self.key[TOTALS] = kind, totals
        for index in range(MEMBERS, self.key.size()):
            first = min(first, self.firsts[self.key[index]])
            kinds |= self.kinds[self.key[index]]
        return self.make(self.key.data(), self.key.size(), first, kinds)

    def count(self, parts, totals):
        cdef vector[int] members = parts
        return self.counted(members.data(), members.size(), self.sets.of(totals))

    cdef int counted(self, const int* parts, int count, int totals) except -1:
        cdef int index, sure = 0
        self.worked()
        self.key.resize(MEMBERS)
        for index in range(count):
            sure += parts[index] == YES
            if parts[index] > YES:
                self.key.push_back(parts[index])
        every = (<object> 2 << self.key.size() - MEMBERS) - 1
        left = self.sets.mask(totals) >> sure & every
        if left == 0 or left == every:
            return YES if left else NO
        sort(self.key.begin() + MEMBERS, self.key.end())
        return self._with_members(IS_COUNT, self.sets.of(left))

    cdef int rebuilt(self, int formula, const int* parts, int count) except -1:
        """With other members."""
        cdef const int* node = key_of(self.nodes, formula)
        if node[KIND] == IS_COUNT:
            return self.counted(parts, count, node[TOTALS])
        return self.joined(node[KIND], parts, count)

    cpdef int negation(self, int formula) except -1:
        if self.negations[formula] >= 0:
            return self.negations[formula]
        cdef vector[int] node
        node.assign(key_of(self.nodes, formula), key_of(self.nodes, formula + 1))
        cdef int index, result, count = node.size() - MEMBERS
        if node[KIND] <= IS_GRID:
            result = self.atom(node[KIND], node[POSITION], node[SET] ^ 1)
        elif node[KIND] == IS_PAIR:
            every = (<object> 1 << node[LATER_WIDTH] - 1) - 1
            node[ROWS] = self.row_set(tuple([row ^ every for row in self[formula][ROWS]]))
            result = self.make(node.data(), node.size(), node[POSITION], 1 << IS_PAIR)
        elif node[KIND] == IS_COUNT:
            result = self.counted(&node[MEMBERS], count, node[TOTALS] ^ 1)
        else:
            for index in range(MEMBERS, node.size()):
                node[index] = self.negation(node[index])
            result = self.joined(IS_ALL + IS_ANY - node[KIND], &node[MEMBERS], count)
        self.negations[formula] = result
        return result

    def positions(self, *formulas):
        found = set()
        self.visit += 1
        for formula in formulas:
            self._gather(formula, found)
        return found

    cdef int _gather(self, int formula, set positions) except -1:
        """Add its positions, unless this visit has been there."""
        cdef const int* node = key_of(self.nodes, formula)
        cdef int index
        if formula >= <int> self.visits.size():
            self.visits.resize(self.nodes.size)
        if self.visits[formula] == self.visit or formula <= YES:
            return 0
        self.visits[formula] = self.visit
        if node[KIND] >= IS_ALL:
            for index in range(MEMBERS, length_of(self.nodes, formula)):
                self._gather(node[index], positions)
        elif node[KIND] == IS_TERM:
            positions |= self.term_places[node[POSITION]]
        else:
            positions.add(node[POSITION])
            if node[KIND] == IS_PAIR:
                positions.add(node[LATER])
        return 0

    def surely(self, int formula, seen):
        cdef int index, kind = key_of(self.nodes, formula)[KIND]
        if kind != IS_ALL and kind != IS_ANY:
            return formula if self.positions(formula) <= seen else NO
        cdef vector[int] members
        for index in range(MEMBERS, length_of(self.nodes, formula)):
            members.push_back(self.surely(key_of(self.nodes, formula)[index], seen))
            if members.back() == (kind == IS_ANY):
                break
        return self.joined(kind, members.data(), members.size())
