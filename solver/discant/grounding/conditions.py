"""Reading the conditions that Prolog gives as formulas."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from discant.clock import Clock
from discant.grounding.formulas import FALSE, TRUE, Formulas, Term
from discant.grounding.nesting import innermost_first
from discant.grounding.view import ABSENT, View

Literal = list[Any]
Extreme = tuple[int, str]
"""A voice, and `highest` or `lowest`."""
Definitions = dict[int, list[Any]]
"""By number: groups of conditions, and for a node its kind and data."""
DEFINED = ("some", "count", "node")


def parts_of(definition: list[Any]) -> Iterator[list[Literal]]:
    return (condition for group in definition[0] for condition in group)


class Conditions:
    def __init__(self, view: View, variables: Mapping[int, int], definitions: Definitions, formulas: Formulas,
                 clock: Clock) -> None:  # fmt: skip
        """`variables` has that of each slot, by the id that Prolog knows it by."""
        self.view, self.formulas = view, formulas
        self._variables, self._definitions, self._clock = variables, definitions, clock
        self._parsed: dict[tuple[object, ...], int] = {}
        self._extremes: dict[int, frozenset[Extreme]] = {}

    def extremes(self, condition: list[Literal]) -> frozenset[Extreme]:
        """The highest and lowest pitches that a condition depends on."""
        self._clock.check("compiling the rules")
        found: set[Extreme] = set()
        for literal in condition:
            if literal[0] in DEFINED:
                found |= self._extremes_of(literal[2])
            else:
                found.update((who[0], who[1]) for who in literal[2:] if _is_extreme(who))
        return frozenset(found)

    def _extremes_of(self, definition: int) -> frozenset[Extreme]:
        if definition not in self._extremes:
            for each in innermost_first(definition, self._inner, self._extremes.__contains__):
                parts = parts_of(self._definitions[each])
                self._extremes[each] = frozenset().union(*map(self.extremes, parts))
        return self._extremes[definition]

    def _inner(self, definition: int, kinds: tuple[str, ...] = DEFINED) -> set[int]:
        parts = parts_of(self._definitions[definition])
        return {literal[2] for part in parts for literal in part if literal[0] in kinds}

    def formula(self, condition: list[Literal], anchor: int, case: Mapping[Extreme, int]) -> int:
        """The condition, where each extreme has the pitch index that `case` gives it."""
        self._clock.check("compiling the rules")
        return self.formulas.all_of(self._literal(literal, anchor, case) for literal in condition)

    def _literal(self, literal: Literal, anchor: int, case: Mapping[Extreme, int]) -> int:
        kind, digits, *subjects = literal
        mask, formulas = int(digits, 16), self.formulas
        if kind in ("some", "count"):
            key = (kind, mask, subjects[0], anchor, *(case[e] for e in self._extremes_of(subjects[0])))
            if key not in self._parsed:
                parts = [
                    self.formula(part, anchor, case) for part in parts_of(self._definitions[subjects[0]])
                ]
                if kind == "count":
                    self._parsed[key] = formulas.count(parts, mask)
                else:
                    some = formulas.any_of(parts)
                    self._parsed[key] = formulas.any_of(
                        [some if mask & 1 else FALSE, formulas.negation(some) if mask & 2 else FALSE]
                    )
            return self._parsed[key]
        if kind == "node":
            return formulas.outcome(self._term(subjects[0], case), mask)
        if kind == "choice":
            return self._shape(self.view.variable_of_choice[subjects[0]], mask)
        if kind == "pitches":
            return self._pair(mask, subjects, anchor, case)
        if _is_extreme(subjects[0]):
            return TRUE if mask >> case[tuple(subjects[0])] & 1 else FALSE
        position, width = self._where(subjects[0], anchor)
        if kind == "shape" and isinstance(subjects[0], int):
            return self._shape(position, mask)
        return formulas.shape(position, mask) if kind == "shape" else formulas.pitch(position, mask, width)

    def _shape(self, variable: int, mask: int) -> int:
        slot = self.view.slots[variable]
        possible = sum(1 << shape for shape in slot.shapes) | slot.optional << ABSENT
        if mask & possible in (0, possible):
            return TRUE if mask & possible else FALSE
        return self.formulas.shape(variable, mask)

    def _term(self, node: int, case: Mapping[Extreme, int]) -> int:
        def key(each: int) -> tuple[int, ...]:
            return (each, *(case[extreme] for extreme in self._extremes_of(each)))

        if key(node) not in self._parsed:
            inner = partial(self._inner, kinds=("node",))
            for each in innermost_first(node, inner, lambda each: key(each) in self._parsed):
                groups, kind, *data = self._definitions[each]
                formulas = tuple(tuple(self.formula(part, 0, case) for part in group) for group in groups)
                self._parsed[key(each)] = self.formulas.term(Term(kind, formulas, tuple(data)))
        return self._parsed[key(node)]

    def _pair(self, mask: int, subjects: list[Any], anchor: int, case: Mapping[Extreme, int]) -> int:
        """Of two notes, Prolog puts the earlier first."""
        first, second = subjects
        (here, width), (there, later_width) = self._where(first, anchor), self._where(second, anchor)
        rows = _rows(mask, width - 1, later_width - 1)
        if _is_extreme(first):
            row = rows[case[tuple(first)]]
            if _is_extreme(second):
                return TRUE if row >> case[tuple(second)] & 1 else FALSE
            return self.formulas.pitch(there, row, later_width)
        if _is_extreme(second):
            column = case[tuple(second)]
            return self.formulas.pitch(
                here, sum((row >> column & 1) << p for p, row in enumerate(rows)), width
            )
        if isinstance(first, int):
            return self.formulas.pair(here, there, rows, later_width, by_previous=False)
        # In a chain the next note knows this pitch too, which saves remembering it for one step.
        if there == here + 1:
            return self.formulas.move(there, rows, width)
        return self.formulas.pair(here + 1, there, rows, later_width, by_previous=True)

    def _where(self, subject: Any, anchor: int) -> tuple[int, int]:
        """A note's position, and the width of its voice's grid."""
        if isinstance(subject, int):
            variable = self._variables[subject]
            return variable, self.view.slots[variable].voice.width
        return 0 if _is_extreme(subject) else subject[1] + anchor, self.view.voices[subject[0]].width


@lru_cache(1024)
def _rows(mask: int, count: int, length: int) -> tuple[int, ...]:
    return tuple(mask >> (row * length) & ((1 << length) - 1) for row in range(count))


def _is_extreme(subject: Any) -> bool:
    return isinstance(subject, list) and isinstance(subject[1], str)
