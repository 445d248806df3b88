"""Line plots, for the page's template to draw."""

from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 560, 180


class Curve(NamedTuple):
    label: str
    values: Sequence[float]
    colour: str
    dashes: str = ""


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

    def points(self, curve: Curve) -> str:
        return " ".join(f"{WIDTH * n / self._steps:.1f},{self._y(v):.1f}" for n, v in enumerate(curve.values))

    def _y(self, value: float) -> float:
        return HEIGHT * (self.high - value) / ((self.high - self.low) or 1)

    @property
    def levels(self) -> list[tuple[float, str]]:
        values = (self.low + (self.high - self.low) * n / 4 for n in range(5))
        return [(self._y(value), f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}") for value in values]

    @property
    def ticks(self) -> list[tuple[float, int]]:
        stride = next(
            s * 10**power for power in range(9) for s in (1, 2, 5) if self._steps <= 12 * s * 10**power
        )
        numbers = range(self.first, self.first + self._steps + 1)
        return [(WIDTH * (n - self.first) / self._steps, n) for n in numbers if n % stride == 0]
