"""Mutations of pitch. Each gives new steps for a run of notes, and does not move those after it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

Device = Callable[[list[int], Random], list[int]]


def neighbour(steps: list[int], random: Random) -> list[int]:
    """One note moves to the next in the scale."""
    chosen, way = random.randrange(len(steps)), random.choice((-1, 1))
    return [step + way * (index == chosen) for index, step in enumerate(steps)]


def transposed(steps: list[int], random: Random) -> list[int]:
    distance = random.choice((-3, -2, -2, -1, 1, 2, 2, 3))
    return [step + distance for step in steps]


def inverted(steps: list[int], random: Random) -> list[int]:
    """About the first note, the last, or the middle of their range."""
    mirror = random.choice((2 * steps[0], 2 * steps[-1], min(steps) + max(steps)))
    return [mirror - step for step in steps]


def retrograde(steps: list[int], _: Random) -> list[int]:
    return steps[::-1]


def rotated(steps: list[int], random: Random) -> list[int]:
    """The first note goes to the end, or the last to the front."""
    turn = random.choice((-1, 1))
    return steps[turn:] + steps[:turn]


class Spectrum:
    """How often a melody has each pitch and each interval."""

    def __init__(self, steps: Sequence[int]) -> None:
        self.pitches = Counter(steps)
        self.intervals = Counter(b - a for a, b in pairwise(steps))

    def redrawn(self, steps: list[int], random: Random) -> list[int]:
        """A walk from the first note, likely by both counts. Smoothing lets it leave the melody's own."""
        line, moves = steps[:1], sorted({*self.intervals, *(-move for move in self.intervals), -1, 1})
        for _ in steps[1:]:
            weights = [(self.intervals[m] + 0.5) * (self.pitches[line[-1] + m] + 0.3) for m in moves]
            line.append(line[-1] + random.choices(moves, weights)[0])
        return line
