from collections.abc import Sequence

from discant.clock import Clock
from discant.engines.problem import Bools, Ints
from discant.grounding.formulas import Formulas
from discant.grounding.view import OpenVoice, View

class Layout:
    view: View
    domains: Sequence[Ints] | None
    """The values that `narrow` has kept."""
    edges: int
    """Of all the patterns so far."""

    def __init__(self, view: View, formulas: Formulas, clock: Clock) -> None: ...
    def narrow(self, domains: Sequence[Ints], clock: Clock) -> None:
        """Keep only these values. The patterns made so far stay valid, and later ones get fewer edges."""
    def starts(self, voice: OpenVoice, shapes: Sequence[int], distance: int) -> set[int]:
        """Where a chain may begin, `distance` notes before one of `shapes`; -k lies before the voice."""
    def test_table(self, variable: int) -> Bools: ...
