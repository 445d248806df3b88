"""Literals, and the values that their variables take for each example."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from discant.engines.problem import Bools, Ints
from discant.tasks.learn.background import Relation

ANY, CONSTANT = -1, -2
"""In the shape of a literal: an argument that is _, and one that is some constant."""


class Constant(NamedTuple):
    number: int


class Literal(NamedTuple):
    relation: Relation
    arguments: tuple[int | Constant, ...]
    """Variables by their number, ANY, or constants."""
    negated: bool = False

    @property
    def required(self) -> set[int]:
        """The variables that must have values before it is called."""
        pairs = zip(self.arguments, self.relation.inputs, strict=True)
        return {a for a, is_input in pairs if isinstance(a, int) and a >= 0 and (is_input or self.negated)}


class Variable(NamedTuple):
    values: Ints
    """In each row; -1 where its literal fails."""
    type: str | None
    needs: int = 0
    literal: Literal | None = None


class Opening(NamedTuple):
    """A literal that could bind a new variable."""

    relation: Relation
    shape: tuple[int, ...]
    position: int


@dataclass
class Bindings:
    owners: Ints
    variables: list[Variable]
    always_needs: int = 0
    tests: list[Literal] = field(default_factory=list)
    holds: list[Bools] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    _codes: dict[int, tuple[Ints, Ints]] = field(default_factory=dict)
    _latest: tuple[tuple[int, ...], Ints, Ints] = ((), np.zeros(0, np.int64), np.zeros(0, np.int64))

    def needs(self, arguments: Sequence[int | Constant]) -> int:
        needs = 0
        for argument in arguments:
            needs |= self.variables[argument].needs if isinstance(argument, int) and argument >= 0 else 0
        return needs

    def body(self, tests: Sequence[int]) -> list[Literal]:
        """Each test as soon as its variables are bound."""
        waiting = [self.tests[test] for test in tests]
        needs, body = self.always_needs | self.needs([a for test in waiting for a in test.arguments]), []
        lasts = [max(a for a in test.arguments if isinstance(a, int)) for test in waiting]
        for number, variable in enumerate(self.variables):
            if not variable.literal or needs >> number & 1:
                body += [variable.literal] if variable.literal else []
                body += [test for test, last in zip(waiting, lasts, strict=True) if last == number]
        return body

    def directed_body(self, tests: Sequence[int], outputs: Set[int]) -> list[Literal] | None:
        """In an order that runs while these arguments of the head are unbound, if there is one."""
        waiting, body = self.body(tests), []
        bound = {n for n, variable in enumerate(self.variables) if not variable.literal and n not in outputs}
        while waiting:
            if (ready := next((each for each in waiting if each.required <= bound), None)) is None:
                return None
            body.append(ready)
            waiting.remove(ready)
            bound |= {argument for argument in ready.arguments if isinstance(argument, int)}
        return body

    def calls(self, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
        """The different values of the shape's variables, and which of them each row has; -1 if it
        lacks one.
        """
        used = tuple(argument for argument in shape if argument >= 0)
        if not used:
            return np.zeros((1, 0), np.int64), np.zeros(len(self.owners), np.int64)
        if used != self._latest[0]:
            which, count = np.zeros(len(self.owners), np.int64), 1
            for number in used:
                distinct, codes = self.coded(number)
                which, count = _renumbered(which * len(distinct) + codes, count * len(distinct))
            examples = np.zeros(count, np.int64)
            examples[which] = np.arange(len(which))
            calls = np.column_stack([self.variables[number].values[examples] for number in used])
            defined = (calls >= 0).all(axis=1)
            self._latest = used, calls[defined], np.where(defined, defined.cumsum() - 1, -1)[which]
        return self._latest[1:]

    def coded(self, number: int) -> tuple[Ints, Ints]:
        """A variable's different values, and which of them each row has."""
        if number not in self._codes:
            self._codes[number] = np.unique(self.variables[number].values, return_inverse=True)
        return self._codes[number]

    def loose_ends(self, tests: Sequence[int]) -> int:
        heads = [number for number, variable in enumerate(self.variables) if not variable.literal]
        uses = Counter(
            [*heads, *(argument for literal in self.body(tests) for argument in literal.arguments)]
        )
        return sum(count == 1 for each, count in uses.items() if isinstance(each, int) and each != ANY)

    def count_variables(self, tests: Sequence[int]) -> int:
        """In the body, beyond those of the head. Each _ counts."""
        body = self.body(tests)
        binding = len(body) - len(tests)  # every other literal binds one variable
        return binding + sum(literal.arguments.count(ANY) for literal in body)


def _renumbered(codes: Ints, limit: int) -> tuple[Ints, int]:
    """Codes below the limit as codes without gaps, and how many there are."""
    if limit > 20 * len(codes):
        distinct, codes = np.unique(codes, return_inverse=True)
        return codes, len(distinct)
    ranks = (np.bincount(codes, minlength=limit) > 0).cumsum()
    return ranks[codes] - 1, int(ranks[-1])
