"""The one operation of the sweep: narrowing some decision diagrams to what some constraints accept."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.constraints import Constraint
from discant.engines.diagram import Diagram, Layer
from discant.engines.frontier import Frontier
from discant.engines.paths import Counts
from discant.engines.problem import Ints

_CHUNK = 20_000
"""Moves between two looks at the clock."""


class TooWide(Exception):
    """The diagram outgrew its budget."""


class Budget(NamedTuple):
    layer_arcs: float = math.inf
    arcs: float = math.inf
    moves: float = math.inf
    """Arcs that are tried, whether kept or not."""


class Outcome(NamedTuple):
    diagram: Diagram | None
    """None when no path is left."""
    exact_below: float
    """Every path that costs less than this is in the diagram. It is infinite unless a beam was cut."""
    moves: int


class _Step(NamedTuple):
    variable: int
    lane: int
    layer: Layer


def product(lanes: Sequence[Diagram], constraints: Sequence[Constraint], clock: Clock, activity: str,
            budget: Budget, bound: float = math.inf, beam: int | None = None,
            ban_cost: int = 0) -> Outcome:  # fmt: skip
    """Sweep through diagrams of distinct variables, merging partial solutions that have the same future.

    Paths dearer than `bound` may be dropped. A `beam` keeps only that many promising states in each layer.
    With a `ban_cost`, a path may break the bans of patterns, and pays that much each time.
    """
    steps, least = _steps(lanes), sum(lane.least for lane in lanes)
    frontier, floors = _frontier(steps, len(lanes), constraints, beam, ban_cost)
    floors_by_variable = (least + floors.sum(axis=1)).tolist()
    exact_below, size, moves = math.inf, 0, 0
    for done, (variable, lane, layer) in enumerate(steps):
        clock.tick(f"{activity} ({100 * done // len(steps)}%)")
        floor = floors_by_variable[variable + 1]
        moves += (own := frontier.begin(variable, lane, layer, bound - floor, done + 1 == len(steps)))
        if own > budget.layer_arcs or size > budget.arcs or moves > budget.moves:
            raise TooWide
        while frontier.expand(_CHUNK):
            clock.check(activity)
        arcs, dropped = frontier.end()
        exact_below, size = min(exact_below, dropped + floor), size + arcs
        if not arcs:
            return Outcome(None, exact_below, moves)
    arrays, cheapest = frontier.reduced(beam is None, partial(clock.tick, activity))
    layers = [Layer(*own) for own in arrays]
    return Outcome(Diagram(layers, [step.variable for step in steps], least + cheapest), exact_below, moves)


def tally(lanes: Sequence[Diagram], constraints: Sequence[Constraint], clock: Clock, budget: Budget) -> int:
    """How many paths `product` would have. It keeps only one layer, so that one may be far wider."""
    steps, moves = _steps(lanes), 0
    frontier, _ = _frontier(steps, len(lanes), constraints, None, 0)
    paths = Counts.one()
    for done, (variable, lane, layer) in enumerate(steps):
        clock.tick(f"counting ({100 * done // len(steps)}%)")
        moves += frontier.begin(variable, lane, layer, math.inf, done + 1 == len(steps))
        if moves > budget.moves:
            raise TooWide
        reached, goes_on = paths.following(), True
        while goes_on:
            clock.check("counting")
            goes_on = frontier.expand(5 * _CHUNK)
            if frontier.width * (len(lanes) + len(constraints) + 8) > budget.arcs:
                raise TooWide
            reached.add(paths, *frontier.take_arcs(), frontier.width)
        if not frontier.width:
            return 0
        frontier.end()
        reached.carry()
        paths = reached
    return paths.numbers()[0]


def _steps(lanes: Sequence[Diagram]) -> list[_Step]:
    return sorted(
        _Step(v, n, layer)
        for n, lane in enumerate(lanes)
        for v, layer in zip(lane.scope, lane.layers, strict=True)
    )


def _frontier(
    steps: Sequence[_Step], lanes: int, constraints: Sequence[Constraint], beam: int | None, ban_cost: int
) -> tuple[Frontier, Ints]:
    """With the floor of each constraint as a column."""
    floors = np.zeros((steps[-1].variable + 2, len(constraints)), np.int64)
    for column, constraint in enumerate(constraints):
        floors[:, column] = constraint.floor[: len(floors)]
    machines, has_debts = (
        [each.machine() for each in constraints],
        any(each.has_debts for each in constraints),
    )
    for machine in machines:
        machine.ban_cost = ban_cost
    return Frontier(lanes, machines, floors, beam or 0, has_debts), floors
