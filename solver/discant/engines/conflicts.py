"""Shrinking a set of constraints that has no solution, by Junker's QuickXplain."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from discant.clock import applied_clock

Item = TypeVar("Item")


def minimal_conflict(items: Sequence[Item], solvable: Callable[[list[Item]], bool]) -> list[Item]:
    """Items that cannot all hold, though any fewer of them can. `items` must be such a set, or hold one."""

    def shrink(background: list[Item], grown: bool, candidates: list[Item]) -> list[Item]:
        applied_clock().check("looking for the conflict")
        if grown and not solvable(background):
            return []
        if len(candidates) <= 1:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        late = shrink(background + first, True, second)
        return shrink(background + late, bool(late), first) + late

    return shrink([], True, list(items))
