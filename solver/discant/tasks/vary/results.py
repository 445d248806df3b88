"""What `vary` gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from discant.music.score import Score


@dataclass(frozen=True)
class Variation:
    score: Score
    cost: float
    """What the rules charge, in bits. Toward a goal, the distance that is left: 0 at the goal, at most 1."""
    generation: int = 0
    """From 1. The melody itself has 0."""
    rating: int | None = None
    favourite: bool = False
    broken: tuple[str, ...] = ()
    """Rules that a step toward a goal breaks more often than either end, as no other step was found."""

    @property
    def verdict(self) -> str:
        parts = [f"generation {self.generation}", f"cost {self.cost:.2f} bits"]
        return ", ".join(
            parts + [f"rated {self.rating}"] * bool(self.rating) + ["favourite"] * self.favourite
        )


@dataclass(frozen=True)
class Variations:
    status: Literal["optimal", "feasible"]
    """`optimal` when a goal was reached."""
    solutions: tuple[Variation, ...]
    melody: Score
    summary: str
    remarks: tuple[str, ...] = ()
    path: tuple[Variation, ...] = ()
    """Toward a goal: the melody, and then each that came closer than all before it."""
    rated: tuple[Variation, ...] = ()
    """Every candidate that has a rating, the earliest first."""
    file: Path | None = None
    """Where the ratings are saved."""
