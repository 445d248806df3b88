"""Line plots, for the page's template to draw."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

WIDTH, HEIGHT = 560, 180


class Curve(NamedTuple):
    label: str
    values: Sequence[float]
    colour: str
    dashes: str = ""
    places: Sequence[float] = ()
    """Where each value stands across the plot, if they are not counted."""


class Plot(NamedTuple):
    title: str
    across: str
    """What the values are counted by, from `first`."""
    first: int
    low: float
    high: float
    curves: Sequence[Curve]

    @property
    def _steps(self) -> int:
        return max([1, *(len(curve.values) - 1 for curve in self.curves)])

    @property
    def _tenths(self) -> range:
        """Those that the curves' places lie between."""
        places = [place for curve in self.curves for place in curve.places]
        return range(ceil(10 * min(places)) - 1, floor(10 * max(places)) + 2) if places else range(0)

    def points(self, curve: Curve) -> str:
        tenths, steps = self._tenths, self._steps
        shares = [(10 * place - tenths[0]) / (len(tenths) - 1) for place in curve.places]
        pairs = zip(shares or [n / steps for n in range(len(curve.values))], curve.values, strict=True)
        return " ".join(f"{WIDTH * share:.1f},{self._y(value):.1f}" for share, value in pairs)

    def _y(self, value: float) -> float:
        return HEIGHT * (self.high - value) / ((self.high - self.low) or 1)

    @property
    def levels(self) -> list[tuple[float, str]]:
        values = (self.low + (self.high - self.low) * n / 4 for n in range(5))
        return [(self._y(value), f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}") for value in values]

    @property
    def ticks(self) -> list[tuple[float, float]]:
        numbers = self._tenths or range(self.first, self.first + self._steps + 1)
        steps = len(numbers) - 1
        stride = next(s * 10**power for power in range(9) for s in (1, 2, 5) if steps <= 12 * s * 10**power)
        shown = (n for n in numbers if n % stride == 0)
        return [(WIDTH * (n - numbers[0]) / steps, n / 10 if self._tenths else n) for n in shown]
