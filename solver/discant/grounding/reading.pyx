"""What is left of a formula after a note is read.

Reading has two parts. The note's shape settles the SHAPE atoms; then the grid is split into the
sets of cells that leave the same formula behind.
"""

from discant.engines.numbering cimport key_of, length_of
from discant.grounding.formulas cimport (
    BY_PREVIOUS, IS_ALL, IS_ANY, IS_GRID, IS_PAIR, IS_SHAPE, KIND, LATER, LATER_WIDTH, MEMBERS, NO, ROWS, SET, YES
)
from discant.grounding.sets cimport EMPTY, FULL, has

from discant.grounding.formulas import columns

cdef int SILENT = -2
cdef size_t MOST_PARTS = 4_000_000


cdef class Reader:
    """A split lies in `parts`, after one whose `rest` is its length."""

    def __init__(self, Formulas formulas):
        self.formulas, self.sets, self.lines = formulas, formulas.sets, {}
        self.settlings, self.splits = Memo(), Memo()

    cdef int narrow(self, pitches_at) except -1:
        """Only these pitches are left to each slot."""
        self.pitches_at = [self.sets.of(pitches) for pitches in pitches_at]
        return 0

    cdef int read(self, int formula, int position, int shape, int width, int successor, int cells) except -1:
        """Fill `answer` with what may remain, other than NO, after a note of this shape at the position.

        `width` is that of the voice's grid, or 0 for a rest or an absent note. `successor` is the position of
        the note that follows directly, where pairs have not yet been made moves. Only the `cells` are looked at.
        """
        self.answer.clear()
        self.stack.clear()
        formula = self._settled(formula, position, shape, successor if width else SILENT)
        if self.formulas.firsts[formula] > position:
            if formula != NO:
                self.answer.push_back(Part(FULL, formula))
            return 0
        if self.parts.size() > MOST_PARTS:
            self.parts.clear()
            self.splits.clear()
        cdef int index, split = self._split(formula, position, width, cells)
        for index in range(split + 1, split + 1 + self.parts[split].rest):
            if self.parts[index].rest != NO:
                self.answer.push_back(self.parts[index])
        return 0

    cdef int _settled(self, int formula, int position, int shape, int successor) except -1:
        if self.formulas.firsts[formula] > position:
            return formula
        cdef const int* node = key_of(self.formulas.nodes, formula)
        cdef int kind = node[KIND]
        if kind == IS_SHAPE:
            return has(self.sets, node[SET], shape)
        if kind < IS_ALL and successor == SILENT:  # an atom about the note's existence has decided this part
            return NO
        if kind < IS_ALL and (kind != IS_PAIR or successor == NOBODY or node[LATER] != successor):
            return formula
        cdef int result = self.settlings.recall(formula, shape, successor - SILENT)
        if result >= 0:
            return result
        if kind == IS_PAIR:
            result = self.formulas.move_in(node[LATER], node[ROWS], node[LATER_WIDTH])
            return self.settlings.keep(formula, shape, successor - SILENT, result)
        cdef int index, member, count = length_of(self.formulas.nodes, formula) - MEMBERS
        cdef size_t base = self.stack.size()
        cdef bint has_changed = False
        for index in range(count):
            member = key_of(self.formulas.nodes, formula)[MEMBERS + index]
            result = self._settled(member, position, shape, successor)
            if result == decisive_for(kind):
                break
            has_changed |= result != member
            self.stack.push_back(result)
        else:
            result = self.formulas.rebuilt(formula, &self.stack[base], count) if has_changed else formula
        self.stack.resize(base)
        return self.settlings.keep(formula, shape, successor - SILENT, result)

    cdef int _split(self, int formula, int position, int width, int cells) except -1:
        """Disjoint sets of cells, each with another formula that remains."""
        cdef int split = self.splits.recall(formula, width, cells)
        if split >= 0:
            return split
        cdef const int* node = key_of(self.formulas.nodes, formula)
        cdef vector[Part] found
        if node[KIND] == IS_GRID:
            found.push_back(Part(self.sets.meet(cells, node[SET]), YES))
            found.push_back(Part(self.sets.meet(cells, node[SET] ^ 1), NO))
        elif node[KIND] == IS_PAIR:
            self._split_pair(formula, width, cells, found)
        else:
            self._split_members(formula, position, width, cells, found)
        cdef Part part
        cdef size_t index
        split = self.parts.size()
        self.parts.push_back(Part(EMPTY, 0))
        for part in found:
            if part.cells == EMPTY:
                continue
            for index in range(split + 1, self.parts.size()):
                if self.parts[index].rest == part.rest:
                    self.parts[index].cells = self.sets.meet(self.parts[index].cells ^ 1, part.cells ^ 1) ^ 1
                    break
            else:
                self.parts.push_back(part)
        self.parts[split].rest = self.parts.size() - split - 1
        return self.splits.keep(formula, width, cells, split)

    cdef int _split_pair(self, int formula, int width, int cells, vector[Part]& found) except -1:
        cdef const int* node = key_of(self.formulas.nodes, formula)
        cdef int later = node[LATER], rows = node[ROWS], later_width = node[LATER_WIDTH], pitch, own, row, rest
        cdef bint by_previous = node[BY_PREVIOUS]
        cdef int open_to = FULL if by_previous or self.pitches_at.empty() else self.pitches_at[later]
        if (width, by_previous) not in self.lines:
            self.lines[width, by_previous] = [self.sets.of(line) for line in _lines(width, by_previous)]
        for pitch, line in enumerate(<list> self.lines[width, by_previous]):
            own = self.sets.meet(cells, line)
            if own != EMPTY:
                row = key_of(self.formulas.rows, rows)[pitch] if pitch < width - 1 else EMPTY
                row = self.sets.meet(row, open_to)
                rest = YES if row == open_to else self.formulas.pitch_in(later, row, later_width)
                found.push_back(Part(own, rest))
        return 0

    cdef int _split_members(self, int formula, int position, int width, int cells, vector[Part]& found) except -1:
        """A case is some cells, and a list in `links` of what they leave of the members so far."""
        cdef int decisive = decisive_for(key_of(self.formulas.nodes, formula)[KIND]), decided = EMPTY
        cdef int index, member, split, place, both, link
        cdef vector[Part] cases, finer, links
        cdef Part part, case
        cdef size_t base = self.stack.size(), later
        cases.push_back(Part(cells, NOBODY))
        for index in range(MEMBERS, length_of(self.formulas.nodes, formula)):
            member = key_of(self.formulas.nodes, formula)[index]
            if self.formulas.firsts[member] > position:
                self.stack.push_back(member)
                continue
            self.formulas.worked()
            split = self._split(member, position, width, cells)
            finer.clear()
            for place in range(split + 1, split + 1 + self.parts[split].rest):
                part = self.parts[place]
                if part.rest == decisive:
                    decided = self.sets.meet(decided ^ 1, part.cells ^ 1) ^ 1
                    continue
                for case in cases:
                    both = self.sets.meet(case.cells, part.cells)
                    if both != EMPTY:
                        finer.push_back(Part(both, links.size()))
                        links.push_back(Part(case.rest, part.rest))
            cases.swap(finer)
            if cases.empty():
                break
        later = self.stack.size()
        for case in cases:
            link = case.rest
            while link != NOBODY:
                self.stack.push_back(links[link].rest)
                link = links[link].cells
            found.push_back(Part(case.cells, self.formulas.rebuilt(formula, &self.stack[base], self.stack.size() - base)))
            self.stack.resize(later)
        self.stack.resize(base)
        found.push_back(Part(decided, decisive))
        return 0


cdef inline int decisive_for(int kind) noexcept:
    """The member that decides such a formula alone."""
    return NO if kind == IS_ALL else YES if kind == IS_ANY else NOBODY


def _lines(width, by_previous):
    """The cells of each previous pitch, or of each pitch."""
    return [(1 << width) - 1 << pitch * width if by_previous else columns(1 << pitch, width) for pitch in range(width)]
