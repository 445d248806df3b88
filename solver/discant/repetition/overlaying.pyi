import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import Ints

class Chords:
    def __init__(self, onsets: Ints, pitches: Ints) -> None:
        """Distinct notes, in the order of time."""

class Overlay:
    def __init__(
        self,
        own: Chords,
        lines: Ints,
        lengths: Ints,
        scores: NDArray[np.float64],
        sources: Ints,
        places: Ints,
    ) -> None:
        """`lines` are the bar lines. The last three have a row for each length, and a column for each bar."""

    def compare(self, other: Chords, source: int) -> None:
        """A window that is nearer to this piece gets that score, the `source`, and its first note there."""
