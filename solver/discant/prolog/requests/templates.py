"""The facts of the template in use. A term comes as a list that starts with its kind."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from discant.prolog.connection import Connection


class WrittenFacts(NamedTuple):
    """Each with its line."""

    terms: list[tuple[int, list[Any]]]
    computed: list[tuple[int, str]]
    """Names that should be plain facts, but have a body."""
    unused: list[tuple[int, str]]


class TemplateRequests(Connection):
    def facts_named(self, names: Iterable[str]) -> WrittenFacts:
        return WrittenFacts(*self._ask("facts", names=list(names)))

    def contour_facts(self) -> WrittenFacts:
        return WrittenFacts(*self._ask("template"))

    def contour_letters(self) -> dict[str, frozenset[str]]:
        """The directions that each letter allows."""
        return {letter: frozenset(ways) for letter, ways in self._ask("contour_letters")}

    def clauses_beside_contour(self) -> list[str]:
        return list(self._ask("template_rest"))

    def know_template(self, events: Sequence[Sequence[object]], patterns: Sequence[Sequence[object]]) -> None:
        self._ask("know_template", events=events, stretches=patterns)
