from collections.abc import Callable, Iterable, Set
from typing import Any, NamedTuple

FALSE: int
TRUE: int
CONSTANT: int
TERM: int
SHAPE: int
GRID: int
PAIR: int
ALL: int
ANY: int
COUNT: int

class Term(NamedTuple):
    """A `table`, a `sum` or a `pick`, as kb/grounder/values.pl describes them."""

    kind: str
    groups: tuple[tuple[int, ...], ...]
    data: tuple[Any, ...]

def columns(pitches: int, width: int) -> int: ...

class Formulas:
    terms: list[Term]
    watch: Callable[[], None] | None
    """Called now and then, since one formula can take very long. It may raise."""

    def __len__(self) -> int: ...
    def __getitem__(self, formula: int) -> tuple[Any, ...]:
        """Its kind, and then its parts."""
    def first(self, formula: int) -> int:
        """The earliest position that it speaks of."""
    def positions(self, *formulas: int) -> set[int]: ...
    def has_terms(self, formula: int) -> bool: ...
    def has_pitches(self, formula: int) -> bool: ...
    def term(self, term: Term) -> int: ...
    def outcome(self, term: int, outcomes: int) -> int: ...
    def shape(self, position: int, shapes: int, skipped: int = 0) -> int:
        """Bit 0 of the mask is an absent note, and bit k the shape `skipped + k`. The rest go by sign."""
    def pitch(self, position: int, pitches: int, width: int) -> int: ...
    def move(self, position: int, rows: tuple[int, ...], width: int) -> int:
        """A pair whose earlier note is the one just before `position`."""
    def pair(
        self, position: int, later: int, rows: tuple[int, ...], later_width: int, by_previous: bool
    ) -> int: ...
    def all_of(self, parts: Iterable[int]) -> int: ...
    def any_of(self, parts: Iterable[int]) -> int: ...
    def count(self, parts: Iterable[int], totals: int) -> int:
        """The number of parts that hold is in the set `totals`."""
    def negation(self, formula: int) -> int: ...
    def surely(self, formula: int, seen: Set[int]) -> int:
        """A formula about the positions `seen` alone, under which this one holds whatever the others are."""
