from collections.abc import Iterable
from typing import Protocol

from discant.engines.networks import Network
from discant.engines.problem import Bools, Ints
from discant.grounding.layout import Layout

class Tracker(Protocol):
    """Numbers the sets of bars that a chain's notes lie in."""

    @property
    def first(self) -> int: ...
    def after(self, bars: int, position: int, variable: int) -> int: ...
    def worth(self, bars: int, weight: int) -> int: ...

class Unroller:
    """Lists the edges of one pattern."""

    def __init__(self, layout: Layout) -> None: ...
    def __len__(self) -> int: ...
    def new_node(self) -> int: ...
    def add_edge(
        self, variable: int, source: int, shape: int, members: int, target: int, weight: int
    ) -> None: ...
    def add_slots(self, formula: int, group: int, weight: int, most_formulas: int, most_edges: int) -> None:
        """A formula whose positions are variables. If it is too large, its group must not be used again."""
    def add_chain(
        self,
        formula: int,
        start: int,
        opening: int,
        position: int,
        group: int,
        weight: int,
        most_formulas: int,
        tracker: Tracker | None,
    ) -> None:
        """A formula about successive notes, whose `position` is read at the variable `start`."""
    def edges(self) -> Ints:
        """Those that lead to a match, by variable. Their tests get rows in the layout."""

def leading_to(edges: Ints, wanted: Bools) -> Bools:
    """Which edges lie on a path that ends with one of the wanted edges."""

class Unfolder(Network):
    """Unrolls a node only when the search comes to it."""

    def __init__(self, layout: Layout, bans: bool, most_formulas: int) -> None: ...
    def add(self, formula: int, positions: Iterable[int], weight: int) -> None: ...
