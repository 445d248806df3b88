"""The situations of kb/learning/aspects.pl, and the tests that some scores give a reason to try."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discant.engines.problem import Bools, Ints
from discant.prolog.worker import Worker

Value = int | str
Observation = list[list[list[Value]]]
"""Of one score: for each situation, a row for each time that it occurs, with the value of each trait."""
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    "<": operator.lt,
    **dict.fromkeys(("holds", "equal", "=:="), operator.eq),
}


class Trait(NamedTuple):
    subject: str
    form: str
    goal: str
    kind: str
    """The words for it, or what kind of value it has."""
    price: float


class Test(NamedTuple):
    trait: int
    value: Value
    negated: bool = False


@dataclass(frozen=True)
class Situation:
    index: int
    words: str
    is_near: bool
    notes: tuple[str, ...]
    goal: str
    traits: tuple[Trait, ...]

    @property
    def price(self) -> float:
        return len(self.notes) / 4

    def price_of(self, test: Test) -> float:
        trait = self.traits[test.trait]
        return trait.price + test.negated * (0.2 if trait.form == "holds" else 0.4)


def situations(worker: Worker) -> list[Situation]:
    return [
        Situation(index, words, reach == "near", tuple(notes), goal, tuple(Trait(*trait) for trait in traits))
        for index, (words, reach, notes, goal, traits) in enumerate(worker.situations())
    ]


class Occurrences:
    """Each time that a situation occurs in some scores."""

    def __init__(self, situation: Situation, observations: Sequence[Observation]) -> None:
        self.situation = situation
        tables = [observation[situation.index] for observation in observations]
        self.owners: Ints = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        self._columns: list[tuple[list[Value], Ints]] = []
        for trait in range(len(situation.traits)):
            codes: dict[Value, int] = {}
            column = np.array(
                [codes.setdefault(row[trait], len(codes)) for table in tables for row in table], np.int64
            )
            self._columns.append((list(codes), column))

    def passing(self, *tests: Test) -> Bools:
        passes = np.ones(len(self.owners), np.bool_)
        for trait, wanted, negated in tests:
            (values, column), compare = (
                self._columns[trait],
                _COMPARISONS[self.situation.traits[trait].form],
            )
            passes &= np.array(
                [(value != "" and compare(value, wanted)) != negated for value in values], np.bool_
            )[column]
        return passes

    def tests(self) -> tuple[list[Test], Bools]:
        """The cheapest of each kind that parts the rows, and the rows that pass each."""
        rows = len(self.owners)
        known, tests, holds = {bytes(rows), b"\1" * rows}, [], []
        for test in sorted(self._all_tests(), key=self.situation.price_of):
            if (passes := self.passing(test)).tobytes() not in known:
                known.add(passes.tobytes())
                tests.append(test)
                holds.append(passes)
        return tests, np.array(holds, np.bool_).reshape(len(tests), rows)

    def _all_tests(self) -> Iterator[Test]:
        for index, (trait, (values, _)) in enumerate(zip(self.situation.traits, self._columns, strict=True)):
            for value in [1] if trait.form == "holds" else sorted({*values} - {""}, key=str):
                yield from (Test(index, value), Test(index, value, negated=True))
