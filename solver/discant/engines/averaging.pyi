from collections.abc import Sequence

from discant.engines.diagram import Diagram
from discant.engines.problem import Ints

ABSENT: int
"""What a value seems to cost in a diagram that lacks it. Any size would be correct."""

class Averager:
    costs: list[list[Ints]]
    """Of each layer of each diagram."""

    def __init__(self, diagrams: Sequence[Diagram], sizes: Sequence[int]) -> None: ...
    def round(self) -> list[int]: ...
    def finish(self) -> None: ...
