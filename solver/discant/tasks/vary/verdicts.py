"""What the rules say of a melody, and how that compares with what they say of the user's own."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from discant.tasks.vary.melody import Melody


class Verdict(NamedTuple):
    errors: Counter[str]
    costs: Mapping[str, float]
    """By rule; a gain is negative."""

    @property
    def cost(self) -> float:
        return round(sum(self.costs.values(), 0.0), 3)

    def excess(self, own: "Verdict") -> float:
        """A fault costs nothing as long as the user's melody has as much of it."""
        return sum(
            max(0, cost - max(0, own.costs.get(rule, 0))) if cost > 0 else cost
            for rule, cost in self.costs.items()
        )


Judge = Callable[[Melody], Verdict]
