"""Reading the conditions that Prolog gives as formulas."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from discant.grounding.formulas import FALSE, TRUE, Formulas, Term
from discant.grounding.glossary import Definition, Extreme, Literal, is_extreme
from discant.grounding.nesting import innermost_first
from discant.grounding.view import View


class Conditions:
    def __init__(self, view: View, variables: Mapping[int, int], formulas: Formulas) -> None:
        """`variables` has that of each slot, by the id that Prolog knows it by."""
        self.view, self.formulas, self._variables = view, formulas, variables
        self._defined: dict[tuple[object, ...], int] = {}
        self._literals: dict[int, dict[Literal, int]] = {}
        """By anchor, the formulas of those that depend on no extreme."""

    def formula(self, condition: list[Literal], anchor: int, case: Mapping[Extreme, int]) -> int:
        """The condition, where each extreme has the pitch index that `case` gives it."""
        known, parts = self._literals.setdefault(anchor, {}), []
        for literal in condition:
            if (part := known.get(literal)) is None:
                part = self._literal(anchor, case, literal)
                if not literal.extremes:
                    known[literal] = part
            if part == FALSE:
                return FALSE
            parts.append(part)
        return self.formulas.all_of(parts)

    def _literal(self, anchor: int, case: Mapping[Extreme, int], literal: Literal) -> int:
        kind, mask, subjects, formulas = literal.kind, literal.mask, literal.subjects, self.formulas
        if kind == "pitches":
            return self._pair(mask, subjects, anchor, case)
        if definition := literal.definition:
            if kind == "node":
                return formulas.outcome(self._term(definition, case), mask)
            key = (literal, anchor, *map(case.__getitem__, definition.extremes))
            if key not in self._defined:
                parts = [self.formula(part, anchor, case) for part in definition.conditions]
                self._defined[key] = (
                    formulas.count(parts, mask) if kind == "count" else self._some(parts, mask)
                )
            return self._defined[key]
        if kind == "choice":
            return self._shape(self.view.variable_of_choice[subjects[0]], mask)
        if literal.extremes:
            return TRUE if mask >> case[subjects[0]] & 1 else FALSE
        position, width = self._where(subjects[0], anchor)
        if kind == "pitch":
            return formulas.pitch(position, mask, width)
        if isinstance(subjects[0], int):
            return self._shape(position, mask)
        return formulas.shape(position, mask, literal.skipped)

    def _some(self, parts: list[int], mask: int) -> int:
        formulas = self.formulas
        some = formulas.any_of(parts)
        return formulas.any_of([some if mask & 1 else FALSE, formulas.negation(some) if mask & 2 else FALSE])

    def _shape(self, variable: int, mask: int) -> int:
        slot = self.view.slots[variable]
        if mask & slot.possible in (0, slot.possible):
            return TRUE if mask & slot.possible else FALSE
        return self.formulas.shape(variable, mask, slot.skipped)

    def _term(self, node: Definition, case: Mapping[Extreme, int]) -> int:
        def key(each: Definition) -> tuple[object, ...]:
            return (each, *map(case.__getitem__, each.extremes))

        if key(node) not in self._defined:
            for each in innermost_first(node, _inner_nodes, lambda each: key(each) in self._defined):
                kind, *data = each.data
                formulas = tuple(
                    tuple(self.formula(part, 0, case) for part in group) for group in each.groups
                )
                self._defined[key(each)] = self.formulas.term(Term(kind, formulas, tuple(data)))
        return self._defined[key(node)]

    def _pair(self, mask: int, subjects: tuple[Any, ...], anchor: int, case: Mapping[Extreme, int]) -> int:
        """Of two notes, Prolog puts the earlier first."""
        first, second = subjects
        (here, width), (there, later_width) = self._where(first, anchor), self._where(second, anchor)
        rows = _rows(mask, width - 1, later_width - 1)
        if is_extreme(first):
            row = rows[case[first]]
            if is_extreme(second):
                return TRUE if row >> case[second] & 1 else FALSE
            return self.formulas.pitch(there, row, later_width)
        if is_extreme(second):
            column = case[second]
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
        return 0 if is_extreme(subject) else subject[1] + anchor, self.view.voices[subject[0]].width


@lru_cache(1024)
def _rows(mask: int, count: int, length: int) -> tuple[int, ...]:
    return tuple(mask >> (row * length) & ((1 << length) - 1) for row in range(count))


def _inner_nodes(node: Definition) -> list[Definition]:
    literals = (literal for condition in node.conditions for literal in condition if literal.kind == "node")
    return [literal.definition for literal in literals if literal.definition]
