"""The parts that Prolog's proofs are made of. Each is sent once, as kb/grounder/glossary.pl describes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

Extreme = tuple[int, str]
"""A voice, and `highest` or `lowest`."""
_NONE = frozenset[Extreme]()
_DEFINED = ("some", "count", "node")


@dataclass(eq=False, slots=True)
class Literal:
    """That an unknown is in a set, as kb/grounder/conditions.pl describes it."""

    kind: str
    mask: int
    skipped: int
    """How many shapes come before those of the mask."""
    subjects: tuple[Any, ...]
    """Each is the id of a note or a choice, an extreme, or a voice with a distance from the anchor."""
    definition: "Definition | None"
    extremes: frozenset[Extreme]
    """Those that it depends on."""


@dataclass(eq=False, slots=True, repr=False)
class Definition:
    groups: list[list[list[Literal]]]
    data: list[Any]
    """For a node, its kind and what that takes."""
    extremes: frozenset[Extreme]

    @property
    def conditions(self) -> Iterator[list[Literal]]:
        return (condition for group in self.groups for condition in group)


@dataclass(eq=False, slots=True)
class Notes:
    """Those that a proof names, in order."""

    ids: list[int]
    chain: list[tuple[int, int]]
    """Each is a voice, and a distance from the anchor."""


class Charge(NamedTuple):
    kind: str
    amount: Fraction
    share: int


class Glossary:
    def __init__(self) -> None:
        self._entries: list[Any] = []

    def extend(self, entries: Iterable[list[Any]]) -> None:
        for entry in entries:
            self._entries.append(self._read(*entry))

    def proof(self, row: list[int]) -> tuple[Charge, Notes, list[Literal]]:
        entries = self._entries
        charge, notes, *condition = [entries[number] for number in row]
        return charge, notes, condition

    def _read(self, kind: str, *parts: Any) -> object:
        if kind == "notes":
            chain = {(part[0], part[1]) for part in parts if isinstance(part, list)}
            return Notes(sorted({part for part in parts if isinstance(part, int)}), sorted(chain))
        if kind == "mask":
            return int(parts[0], 16)
        if kind == "charge":
            return Charge(parts[0], Fraction(parts[1]), parts[2])
        if kind == "definition":
            groups = [[[self._entries[n] for n in condition] for condition in group] for group in parts[0]]
            literals = (literal for group in groups for condition in group for literal in condition)
            return Definition(groups, list(parts[1:]), extremes_in(literals))
        return self._literal(kind, self._entries[parts[0]], parts[1], parts[2:])

    def _literal(self, kind: str, mask: int, skipped: int, subjects: tuple[Any, ...]) -> Literal:
        if kind in _DEFINED:
            definition = self._entries[subjects[0]]
            return Literal(kind, mask, skipped, (), definition, definition.extremes)
        if isinstance(subjects[0], int) and isinstance(subjects[-1], int):
            return Literal(kind, mask, skipped, subjects, None, _NONE)
        subjects = tuple(each if isinstance(each, int) else tuple(each) for each in subjects)
        return Literal(kind, mask, skipped, subjects, None, frozenset(filter(is_extreme, subjects)) or _NONE)


def extremes_in(literals: Iterable[Literal]) -> frozenset[Extreme]:
    found = _NONE
    for literal in literals:
        if literal.extremes:
            found |= literal.extremes
    return found


def is_extreme(subject: Any) -> bool:
    return isinstance(subject, tuple) and isinstance(subject[1], str)
