"""A template: what is known of a chant whose pitches are lost."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from discant.engines.problem import FORBIDDEN, Ints, Table
from discant.errors import InputError
from discant.formats.wording import bar_list
from discant.lazy import cached_property
from discant.music.chant import ALPHABET
from discant.music.underlay import SYLLABLE, Stretch, Underlay
from discant.templates.contour.notation import Contour

DIRECTIONS = ("down", "same", "up")
Range = tuple[int, int]
"""Indices in the alphabet, both included."""
WHOLE_RANGE = (0, len(ALPHABET) - 1)


AUTOMATIC = "auto"
LOCAL_NAME = re.compile(rf"{AUTOMATIC}\d+")
"""The names that `template` gives mean nothing to other templates."""


class Demand(NamedTuple):
    """One thing that a template asks of one note, or of two."""

    table: Table
    """Its name is contour, range, fixed_pitch or pattern, and its variables are notes, from 0."""
    what: str


@dataclass(frozen=True)
class Template:
    name: str
    title: str
    contour: Contour
    syllables: tuple[str, ...]
    ranges: tuple[Range, ...]
    """For each note."""
    moves: Mapping[str, frozenset[str]]
    """The directions that each letter allows."""
    features: tuple[Demand, ...] = ()
    """What `fixed` and `event` facts add."""

    def __len__(self) -> int:
        return len(self.contour.signs)

    @cached_property
    def underlay(self) -> Underlay:
        return Underlay(
            tuple(sign.starts for sign in self.contour.signs), self.syllables, tuple(self.contour.stretches)
        )

    def with_patterns(self, stretches: Sequence[Stretch]) -> "Template":
        return replace(self, contour=Contour(self.contour.signs, [*self.contour.stretches, *stretches]))

    def own_demands(self) -> Iterator[Demand]:
        """All but its named patterns, which other templates may share."""
        for note, (sign, (low, high)) in enumerate(zip(self.contour.signs, self.ranges, strict=True)):
            if note and len(self.moves[sign.letter]) < len(DIRECTIONS):
                yield moving(note, self.moves[sign.letter], sign.letter)
            if (low, high) != WHOLE_RANGE:
                yield within(note, low, high)
            if sign.pitch is not None:
                yield fixing(note, sign.pitch)
        yield from self.features

    @cached_property
    def fixed_pitches(self) -> dict[int, int]:
        """By note."""
        tables = (table for table, _ in self.own_demands() if table.name == "fixed_pitch")
        return {table.variables[0]: int(table.costs.argmin()) for table in tables}

    def with_features(self) -> tuple[list[str], list[Range]]:
        """Each note's letter and range, as narrowed by its events."""
        letters, ranges = [sign.letter for sign in self.contour.signs], list(self.ranges)
        named = {ways: letter for letter, ways in self.moves.items()}
        for table, _ in self.features:
            note, allowed = table.variables[-1], table.costs != FORBIDDEN
            if table.name == "contour":
                ways = self.moves[letters[note]].intersection(compress(DIRECTIONS, allowed[1]))
                letters[note] = named.get(ways, letters[note])
            elif table.name == "range":
                low, high = np.flatnonzero(allowed)[[0, -1]].tolist()
                ranges[note] = max(low, ranges[note][0]), min(high, ranges[note][1])
        return letters, ranges

    def place(self, notes: Sequence[int]) -> str:
        """Like `positions 3-5 (Do-mi)`."""
        words = dict.fromkeys(
            (number, text)
            for n in notes
            if (text := self.underlay.texts[n]) and (number := self._syllable_numbers[n])
        )
        sung = " ".join(text for _, text in list(words)[:12])
        return bar_list([note + 1 for note in notes], "position") + (f' (on "{sung}")' if sung else "")

    @cached_property
    def _syllable_numbers(self) -> list[int]:
        return self.underlay.numbers(SYLLABLE)


def moving(note: int, directions: frozenset[str], letter: str) -> Demand:
    return Demand(Table("contour", (note - 1, note), _moves(directions)), f"the letter {letter}")


def within(note: int, low: int, high: int) -> Demand:
    return Demand(
        Table("range", (note,), _between(low, high)), f"the range {ALPHABET[low]} to {ALPHABET[high]}"
    )


def fixing(note: int, pitch: int) -> Demand:
    return Demand(Table("fixed_pitch", (note,), _between(pitch, pitch)), f"the fixed pitch {ALPHABET[pitch]}")


def equating(first: int, second: int, what: str) -> Demand:
    return Demand(Table("pattern", (first, second), _moves(frozenset(["same"]))), what)


@cache
def _between(low: int, high: int) -> Ints:
    return np.array([0 if low <= index <= high else FORBIDDEN for index in range(len(ALPHABET))])


@cache
def _moves(directions: frozenset[str]) -> Ints:
    indices = np.arange(len(ALPHABET))
    costs = np.array([0 if direction in directions else FORBIDDEN for direction in DIRECTIONS])
    return np.asarray(costs[np.sign(indices - indices[:, None]) + 1])


@dataclass(frozen=True)
class Suite:
    """Templates that are solved together, end to end.

    Stretches of one name have the same pitches in all of them.
    """

    templates: Sequence[Template]

    @cached_property
    def spans(self) -> list[range]:
        ends = np.cumsum([len(template) for template in self.templates]).tolist()
        return [range(end - len(template), end) for end, template in zip(ends, self.templates, strict=True)]

    def __len__(self) -> int:
        return self.spans[-1].stop

    @cached_property
    def stretches(self) -> list[Stretch]:
        return [
            Stretch(
                f"{name} (template {number})" if number > 1 and LOCAL_NAME.fullmatch(name) else name,
                a + span.start,
                b + span.start,
            )
            for number, (own, span) in enumerate(zip(self.templates, self.spans, strict=True), 1)
            for name, a, b in own.contour.stretches
        ]

    @cached_property
    def demands(self) -> list[Demand]:
        demands = [
            Demand(table.moved(span.start), what)
            for template, span in zip(self.templates, self.spans, strict=True)
            for table, what in template.own_demands()
        ]
        firsts: dict[str, Stretch] = {}
        for stretch in self.stretches:
            first = firsts.setdefault(stretch.name, stretch)
            own, theirs = range(stretch.start, stretch.end), range(first.start, first.end)
            if len(own) != len(theirs):
                raise InputError(
                    f"{self.templates[-1].name}: the pattern {first.name} has {len(theirs)} notes at "
                    f"{self.place(theirs)}, but {len(own)} at {self.place(own)}"
                )
            demands += [
                equating(a, b, f"the pattern {first.name}")
                for a, b in zip(theirs, own, strict=True)
                if a != b
            ]
        return demands

    def place(self, notes: Sequence[int]) -> str:
        return ", and ".join(
            template.place(own) + (f" of {template.name}" if len(self.templates) > 1 else "")
            for template, span in zip(self.templates, self.spans, strict=True)
            if (own := [note - span.start for note in notes if note in span])
        )
