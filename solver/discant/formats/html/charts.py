"""Charts with a row for each thing measured, for the page's template to draw."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    value: float
    text: str
    kind: str
    """A key of the chart's `colours`."""
    spread: float = 0


class Chart(NamedTuple):
    title: str
    ticks: Sequence[int]
    """The first and the last are the ends of the scale."""
    measures: Sequence[Measure]
    colours: Mapping[str, str]
    as_bars: bool = False
    """Otherwise each is a dot, with a line as far as its spread on either side."""

    def place(self, value: float) -> str:
        low, high = self.ticks[0], self.ticks[-1]
        return f"{100 * (min(high, max(low, value)) - low) / (high - low):.1f}%"
