"""Boolean formulas about a sequence of notes, and what is left of one after a note is read.

A formula is a number; equal formulas get the same number. Its atoms speak of positions in the
sequence, and sets are bit masks, negative for complements:

- SHAPE: the shape at a position is in a set;
- GRID: its (previous pitch, pitch) cell is in a set;
- PAIR: its pitch, or the pitch before it, picks one of `rows`: the set that the pitch at a later
  position must be in;
- TERM: the outcome of a term, which is computed from other formulas, is in a set. A formula with such
  an atom cannot be read note by note; `functions.py` works it out.

Reading a note has two parts. Its shape settles the SHAPE atoms; then the grid is split into the
sets of cells that leave the same formula behind.
"""

import sys
from collections.abc import Callable, Iterable, Set
from functools import cache, lru_cache
from typing import Any, NamedTuple

FALSE, TRUE = 0, 1
NOWHERE = sys.maxsize
CONSTANT, TERM, SHAPE, GRID, PAIR, ALL, ANY, COUNT = range(8)
_WATCH_EVERY = 128
"""New formulas, or members of one."""

Split = list[tuple[int, int]]
"""Disjoint sets of cells, each with the formula that remains."""


class Term(NamedTuple):
    """A `table`, a `sum` or a `pick`, as kb/grounder/values.pl describes them."""

    kind: str
    groups: tuple[tuple[int, ...], ...]
    data: tuple[Any, ...]


@cache
def columns(pitches: int, width: int) -> int:
    """The cells whose pitch is in a set, whatever came before."""
    return pitches * sum(1 << (row * width) for row in range(width))


@cache
def _lines(width: int, by_previous: bool) -> list[int]:
    """The cells of each previous pitch, or of each pitch."""
    return [
        ((1 << width) - 1) << (p * width) if by_previous else columns(1 << p, width) for p in range(width)
    ]


@lru_cache(1024)
def _as_grid(rows: tuple[int, ...], width: int) -> int:
    return sum(row << (previous * width) for previous, row in enumerate(rows))


class Formulas:
    def __init__(self) -> None:
        self._nodes: list[tuple[Any, ...]] = [(CONSTANT, FALSE), (CONSTANT, TRUE)]
        self.first = [NOWHERE, NOWHERE]
        """The earliest position that each formula speaks of."""
        self._numbers: dict[tuple[Any, ...], int] = {}
        self.terms: list[Term] = []
        self._term_places: list[frozenset[int]] = []
        self._with_terms: dict[int, bool] = {}
        self._with_pitches: dict[int, bool] = {}
        self._negations = {FALSE: TRUE, TRUE: FALSE}
        self._shape_sets: dict[int, tuple[int, ...]] = {}
        self._positions: dict[int, frozenset[int]] = {}
        self._readings: dict[tuple[object, ...], Split] = {}
        self._splits: dict[tuple[int, int, int], Split] = {}
        self._settlings: dict[tuple[object, ...], dict[int, int]] = {}
        self._joins: dict[tuple[int, tuple[int, ...]], int] = {}
        self.pitches_at: dict[int, int] = {}
        """The pitches that are left to some slots. It may only narrow."""
        self.watch: Callable[[], None] = lambda: None
        """Called now and then, since one formula can take very long. It may raise."""

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, formula: int) -> tuple[Any, ...]:
        """Its kind, and then its parts."""
        return self._nodes[formula]

    def __getstate__(self) -> dict[str, object]:
        """A copy in another process reads other formulas, so it has no use for what is remembered."""
        return {**vars(self), "_readings": {}, "_splits": {}, "_settlings": {}, "_joins": {}}

    def widen(self) -> None:
        """Forget what was known of the slots' pitches."""
        if self.pitches_at:
            self.pitches_at, self._readings, self._splits = {}, {}, {}

    def _make(self, node: tuple[Any, ...], first: int) -> int:
        number = self._numbers.setdefault(node, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
            self.first.append(first)
            if not number % _WATCH_EVERY:
                self.watch()
        return number

    def _atom(self, kind: int, position: int, mask: int) -> int:
        if mask in (0, -1):
            return TRUE if mask else FALSE
        first = min(self._term_places[position], default=NOWHERE) if kind == TERM else position
        return self._make((kind, position, mask), first)

    def term(self, term: Term) -> int:
        self.terms.append(term)
        self._term_places.append(
            frozenset().union(*(self.positions(f) for group in term.groups for f in group))
        )
        return len(self.terms) - 1

    def outcome(self, term: int, outcomes: int) -> int:
        return self._atom(TERM, term, outcomes)

    def has_terms(self, formula: int) -> bool:
        if not self.terms:
            return False
        if formula not in self._with_terms:
            kind, members, *_ = self._nodes[formula]
            self._with_terms[formula] = any(map(self.has_terms, members)) if kind >= ALL else kind == TERM
        return self._with_terms[formula]

    def has_pitches(self, formula: int) -> bool:
        if formula not in self._with_pitches:
            kind, members, *_ = self._nodes[formula]
            self._with_pitches[formula] = (
                any(map(self.has_pitches, members)) if kind >= ALL else kind not in (CONSTANT, SHAPE)
            )
        return self._with_pitches[formula]

    def shape(self, position: int, shapes: int, skipped: int = 0) -> int:
        """Bit 0 of the mask is an absent note, and bit k the shape `skipped + k`. The rest go by sign."""
        others = ((1 << skipped) - 1) * (shapes < 0)
        return self._atom(SHAPE, position, (shapes >> 1 << skipped | others) << 1 | shapes & 1)

    def pitch(self, position: int, pitches: int, width: int) -> int:
        every = (1 << (width - 1)) - 1
        return (
            TRUE if pitches & every == every else self._atom(GRID, position, columns(pitches & every, width))
        )

    def move(self, position: int, rows: tuple[int, ...], width: int) -> int:
        """A pair whose earlier note is the one just before `position`."""
        return self._atom(GRID, position, _as_grid(rows, width))

    def pair(
        self, position: int, later: int, rows: tuple[int, ...], later_width: int, by_previous: bool
    ) -> int:
        return self._make((PAIR, position, later, rows, later_width, by_previous), position)

    def all_of(self, parts: Iterable[int]) -> int:
        return self._joined(ALL, parts)

    def any_of(self, parts: Iterable[int]) -> int:
        return self._joined(ANY, parts)

    def _joined(self, kind: int, parts: Iterable[int]) -> int:
        decisive, neutral = (FALSE, TRUE) if kind == ALL else (TRUE, FALSE)
        nodes, kept = self._nodes, set()
        atoms: dict[tuple[int, int], int] = {}
        for part in parts:
            if part == decisive:
                return decisive
            if part == neutral:
                continue
            for member in nodes[part][1] if nodes[part][0] == kind else (part,):
                node = nodes[member]
                if node[0] > GRID:
                    kept.add(member)
                elif (other := atoms.setdefault(node[:2], member)) != member:
                    mask = nodes[other][2] & node[2] if kind == ALL else nodes[other][2] | node[2]
                    atoms[node[:2]] = merged = self._atom(node[0], node[1], mask)
                    if merged == decisive:
                        return decisive
        kept.update(atoms.values())
        kept.discard(neutral)
        if len(kept) < 2:
            return kept.pop() if kept else neutral
        return self._make((kind, tuple(sorted(kept))), min(map(self.first.__getitem__, kept)))

    def count(self, parts: Iterable[int], totals: int) -> int:
        """The number of parts that hold is in the set `totals`."""
        members = sorted(parts)
        undecided = [member for member in members if member > TRUE]
        every = (2 << len(undecided)) - 1
        totals = (totals >> members.count(TRUE)) & every
        if totals in (0, every):
            return TRUE if totals else FALSE
        return self._make((COUNT, tuple(undecided), totals), min(self.first[member] for member in undecided))

    def negation(self, formula: int) -> int:
        if formula not in self._negations:
            kind, *rest = self._nodes[formula]
            if kind in (TERM, SHAPE, GRID):
                result = self._atom(kind, rest[0], ~rest[1])
            elif kind == PAIR:
                every = (1 << (rest[3] - 1)) - 1
                result = self.pair(rest[0], rest[1], tuple(row ^ every for row in rest[2]), *rest[3:])
            elif kind == COUNT:
                result = self.count(rest[0], ~rest[1])
            else:
                result = self._joined(ANY if kind == ALL else ALL, map(self.negation, rest[0]))
            self._negations[formula] = result
        return self._negations[formula]

    def positions(self, formula: int) -> frozenset[int]:
        if formula not in self._positions:
            kind, *rest = self._nodes[formula]
            own: Iterable[int] = () if kind == CONSTANT else rest[:2] if kind == PAIR else rest[:1]
            own = self._term_places[rest[0]] if kind == TERM else own
            self._positions[formula] = (
                frozenset().union(*map(self.positions, rest[0])) if kind >= ALL else frozenset(own)
            )
        return self._positions[formula]

    def surely(self, formula: int, seen: Set[int]) -> int:
        """A formula about the positions `seen` alone, under which this one holds whatever the others are."""
        if self.positions(formula) <= seen:
            return formula
        kind, members, *_ = self._nodes[formula]
        return self._joined(kind, (self.surely(m, seen) for m in members)) if kind in (ALL, ANY) else FALSE

    def read(self, formula: int, position: int, shape: int, width: int, successor: int | None = None,
             possible: int = -1) -> Split:  # fmt: skip
        """What may remain, other than FALSE, after a note of this shape at the formula's first position.

        `width` is that of the voice's grid, or 0 for a rest or an absent note. `successor` is the
        position of the note that follows it directly, where pairs have not yet been made moves.
        Only the `possible` cells are looked at.
        """
        if self.first[formula] > position:
            return [(-1, formula)]
        key = (
            formula,
            width,
            successor,
            possible,
            *[mask >> shape & 1 for mask in self._first_shape_sets(formula)],
        )
        if (reading := self._readings.get(key)) is None:
            done = self._settlings.setdefault((position, shape, width, successor), {})
            settled = self._settled(formula, position, shape, bool(width), successor, done)
            cells = width and possible & columns((1 << (width - 1)) - 1, width)
            parts = self._split(settled, position, width, cells) if width else [(-1, settled)]
            reading = self._readings[key] = [part for part in parts if part[1] != FALSE]
        return reading

    def _first_shape_sets(self, formula: int) -> tuple[int, ...]:
        if formula not in self._shape_sets:
            node = self._nodes[formula]
            found = [node[2]] if node[0] == SHAPE else []
            if node[0] >= ALL:
                early = (member for member in node[1] if self.first[member] == self.first[formula])
                found = [shapes for member in early for shapes in self._first_shape_sets(member)]
            self._shape_sets[formula] = tuple(dict.fromkeys(found))
        return self._shape_sets[formula]

    def _settled(self, formula: int, position: int, shape: int, sounds: bool, successor: int | None,
                 done: dict[int, int]) -> int:  # fmt: skip
        if self.first[formula] > position:
            return formula
        node = self._nodes[formula]
        if node[0] == SHAPE:
            return int(node[2] >> shape & 1)
        if node[0] in (GRID, PAIR):
            if not sounds:  # an atom about the note's existence has already decided this part
                return FALSE
            return self.move(*node[2:5]) if node[0] == PAIR and node[2] == successor else formula
        if formula not in done:
            settled = list(node[1])
            for index, member in enumerate(settled):
                if self.first[member] <= position:
                    settled[index] = self._settled(member, position, shape, sounds, successor, done)
            parts = tuple(settled)
            done[formula] = formula if parts == node[1] else self._rebuilt(node, parts)
        return done[formula]

    def _rebuilt(self, node: tuple[Any, ...], parts: tuple[int, ...]) -> int:
        if node[0] == COUNT:
            return self.count(parts, node[2])
        if len(parts) > _WATCH_EVERY:
            self.watch()
        if (joined := self._joins.get(key := (node[0], parts))) is None:
            joined = self._joins[key] = self._joined(*key)
        return joined

    def _split(self, formula: int, position: int, width: int, cells: int) -> Split:
        if self.first[formula] > position:
            return [(cells, formula)]
        if remembered := self._splits.get(key := (formula, width, cells)):
            return remembered
        node = self._nodes[formula]
        if node[0] == GRID:
            parts = [(cells & node[2], TRUE), (cells & ~node[2], FALSE)]
        elif node[0] == PAIR:
            _, _, later, rows, later_width, by_previous = node
            open_to = -1 if by_previous else self.pitches_at.get(later, -1)
            parts = [
                (own, self.pitch(later, row & open_to, later_width) if ~row & open_to else TRUE)
                for mask, row in zip(_lines(width, by_previous), (*rows, 0), strict=True)
                if (own := cells & mask)
            ]
        else:
            parts = self._split_members(node, position, width, cells)
        merged: dict[int, int] = {}
        for mask, remainder in parts:
            if mask:
                merged[remainder] = merged.get(remainder, 0) | mask
        self._splits[key] = result = [(mask, remainder) for remainder, mask in merged.items()]
        return result

    def _split_members(self, node: tuple[Any, ...], position: int, width: int, cells: int) -> Split:
        decisive = {ALL: FALSE, ANY: TRUE}.get(node[0])
        cases: list[tuple[int, tuple[int, ...]]] = [(cells, ())]
        later, decided = [], 0
        for member in node[1]:
            if self.first[member] > position:
                later.append(member)
                continue
            finer = []
            for mask, remainder in self._split(member, position, width, cells):
                if remainder == decisive:
                    decided |= mask
                    continue
                for known, parts in cases:
                    if both := known & mask:
                        finer.append((both, (*parts, remainder)))
            cases = finer
            if len(node[1]) > _WATCH_EVERY:
                self.watch()
        result = [(mask, self._rebuilt(node, (*parts, *later))) for mask, parts in cases]
        return result if decisive is None else [*result, (decided, decisive)]
