"""What the learner asks. Predicates and constants are known by their numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.prolog.connection import Connection


class Body(NamedTuple):
    """A rule's condition, ready to be written."""

    words: str
    notes: list[str]
    goals: list[str]


class LearningRequests(Connection):
    def load_learning_task(self, background: str, bias: str, examples: str, clock: Clock) -> list[Any]:
        return list(self._ask("task", clock, background=background, bias=bias, examples=examples))

    def whole_relation(self, predicate: int, clock: Clock) -> tuple[bool, list[list[int]] | None]:
        """Whether it is all facts, and its answers with nothing bound, if it gives them."""
        is_facts, rows = self._ask("relation", clock, number=predicate)
        return bool(is_facts), None if rows == "none" else rows

    def call_relation(self, predicate: int, bound: Sequence[int], calls: Sequence[Sequence[int]],
                      clock: Clock) -> tuple[list[list[int]], int, Any]:  # fmt: skip
        """The answers, how many of the calls were made, and what stopped the next."""
        rows, done, trouble = self._ask("calls", clock, number=predicate, bound=bound, calls=calls)
        return rows, done, trouble

    def constants(self, numbers: Sequence[int]) -> list[str]:
        return list(self._ask("constants", numbers=numbers))

    def covered_examples(self, program: str, clock: Clock) -> set[tuple[int, ...]]:
        return set(map(tuple, self._ask("covered", clock, program=program)))

    def situations(self) -> list[list[Any]]:
        return list(self._ask("situations"))

    def observe(self, reaches: Sequence[str], patience: float) -> list[list[list[Any]]]:
        """For each situation, a row of traits for each place of the loaded score where it occurs."""
        return list(self._ask("observe", patience=patience, reaches=reaches))

    def in_words(self, kind: str, value: object) -> str:
        return str(self._ask("spoken", value=[kind, value]))

    def licence_needs(self) -> list[list[Any]]:
        return list(self._ask("licence_needs"))

    def licences_taken(self, patience: float) -> list[list[Any]]:
        """In the loaded score: the licences, each note's circumstances, and the grave faults."""
        return list(self._ask("licences_taken", patience=patience))

    def licence_text(self, licence: tuple[int, str], circumstances: Sequence[tuple[int, str]]) -> Body:
        return Body(*self._ask("licence_text", licence=licence, circumstances=circumstances))

    def bar_rhythms(self, voice: int) -> list[tuple[int, str]]:
        """For each bar of the loaded score: how many quarters it counts as, and its rhythm."""
        return list(self._ask("bar_rhythms", voice=voice))

    def bar_rhythm_text(self, species: int, rhythm: str) -> Body:
        return Body(*self._ask("bar_rhythm_text", species=species, rhythm=rhythm))
