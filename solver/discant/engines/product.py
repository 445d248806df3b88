"""The one operation of the sweep: narrowing some decision diagrams to what some constraints accept."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.constraints import Constraint, DistanceConstraint, States
from discant.engines.diagram import Diagram, Layer
from discant.engines.merging import distinct, equal_nodes, ranks_within, runs
from discant.engines.problem import Bools, Ints

_CHUNK = 40_000
"""Moves made at once. More would leave the processor's cache, and raise the peak of memory."""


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


class _Arcs(NamedTuple):
    sources: NDArray[np.int32]
    values: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: Ints


def product(lanes: Sequence[Diagram], constraints: Sequence[Constraint], clock: Clock, activity: str,
            budget: Budget, bound: float = math.inf, beam: int | None = None) -> Outcome:  # fmt: skip
    """Sweep through diagrams of distinct variables, merging partial solutions that have the same future.

    Paths dearer than `bound` may be dropped. A `beam` keeps only that many promising states in each layer.
    """
    steps = _steps(lanes)
    least = sum(lane.least for lane in lanes)
    spent = np.zeros(1, np.int64)
    states = [np.zeros((len(lanes), 1), np.int64), *(constraint.start for constraint in constraints)]
    built: list[_Arcs] = []
    exact_below, size, moves = math.inf, 0, 0
    for step in steps:
        variable, lane, layer = step
        clock.tick(f"{activity} ({100 * len(built) // len(steps)}%)")
        nodes = states[0][lane]
        ends = (layer.starts[nodes + 1] - layer.starts[nodes]).cumsum()
        moves += int(ends[-1])
        if ends[-1] > budget.layer_arcs or size > budget.arcs or moves > budget.moves:
            raise TooWide
        floor = least + sum(int(constraint.floor[variable + 1]) for constraint in constraints)
        cuts = [0, *ends.searchsorted(range(_CHUNK, ends[-1], _CHUNK)), len(nodes)]
        parts = [
            _expand(step, constraints, [rows[:, a:b] for rows in states], spent[a:b], bound - floor, a)
            for a, b in clock.each(pairwise(cuts), activity)
        ]
        sources, values, costs, keys, heights = parts[0]
        if len(parts) > 1:
            sources, values, costs, keys = (
                np.concatenate([part[n] for part in parts], axis=-1) for n in range(4)
            )
        if not len(sources):
            return Outcome(None, exact_below, moves)

        chosen, targets = distinct(keys if len(built) + 1 < len(steps) else keys[:1])
        reached = spent[sources] + costs
        spent, keys = reached[chosen], keys.take(chosen, axis=1)
        if beam or bound < math.inf:
            np.minimum.at(spent, targets, reached)
        states = [keys[a:b] for a, b in pairwise(accumulate(heights, initial=0))]
        if beam and len(spent) > beam:
            kept = _most_promising(spent, constraints[-1] if constraints else None, states, beam)
            exact_below = min(exact_below, int(spent[~kept].min()) + floor)
            spent, states = spent[kept], [batch[:, kept] for batch in states]
            arcs = kept[targets]
            sources, values, costs = sources[arcs], values[arcs], costs[arcs]
            targets = (np.cumsum(kept) - 1)[targets[arcs]]
        built.append(
            _Arcs(sources.astype(np.int32), values.astype(np.int32), targets.astype(np.int32), costs)
        )
        size += len(sources)
    layers, cheapest = _reduced(built, clock, activity, merge=beam is None)
    return Outcome(Diagram(layers, [step.variable for step in steps], least + cheapest), exact_below, moves)


def restricted(diagram: Diagram, allowed: Mapping[int, Bools], clock: Clock, merge: bool) -> Diagram | None:
    """Its paths that give some variables only the allowed values; None if there is none."""
    built, numbers = list[_Arcs](), np.zeros(1, np.int32)
    for variable, layer, width in zip(diagram.scope, diagram.layers, [*diagram.widths[1:], 1], strict=True):
        sources = np.repeat(numbers, np.diff(layer.starts))
        is_kept = sources >= 0
        arcs = np.flatnonzero(
            is_kept & allowed[variable].take(layer.values) if variable in allowed else is_kept
        )
        if not len(arcs):
            return None
        targets, is_reached = layer.targets.take(arcs), np.zeros(width, np.bool_)
        is_reached[targets] = True
        numbers = np.where(is_reached, is_reached.cumsum() - 1, -1).astype(np.int32)
        built.append(
            _Arcs(sources.take(arcs), layer.values.take(arcs), numbers.take(targets), layer.costs.take(arcs))
        )
    layers, cheapest = _reduced(built, clock, "applying the given notes", merge)
    return Diagram(layers, diagram.scope, diagram.least + cheapest)


def tally(lanes: Sequence[Diagram], constraints: Sequence[Constraint], clock: Clock, budget: Budget) -> int:
    """How many paths `product` would have. It keeps only one layer, so that one may be far wider."""
    steps, moves = _steps(lanes), 0
    states = [np.zeros((len(lanes), 1), np.int64), *(constraint.start for constraint in constraints)]
    paths: NDArray[np.int64 | np.object_] = np.ones(1, np.int64)
    for done, step in enumerate(steps):
        clock.tick(f"counting ({100 * done // len(steps)}%)")
        nodes = states[0][step.lane]
        ends = (step.layer.starts[nodes + 1] - step.layer.starts[nodes]).cumsum()
        if (moves := moves + int(ends[-1])) > budget.moves:
            raise TooWide
        if paths.dtype != object and float(paths.sum(dtype=np.float64)) * len(step.layer.values) > 2**62:
            paths = paths.astype(object)
        reached, size = [], 0
        for a, b in clock.each(
            pairwise([0, *ends.searchsorted(range(_CHUNK, ends[-1], _CHUNK)), len(nodes)]), "counting"
        ):
            batch = [rows[:, a:b] for rows in states]
            sources, _, _, keys, heights = _expand(step, constraints, batch, nodes, math.inf, a)
            reached.append((keys, paths.take(sources)))
            if (size := size + keys.size) > budget.arcs:
                reached = [_merged(reached)]
                if (size := reached[0][0].size) > budget.arcs / 2:
                    raise TooWide
        keys, paths = _merged(reached)
        if not len(paths):
            return 0
        states = [keys[a:b] for a, b in pairwise(accumulate(heights, initial=0))]
    return sum(paths.tolist())


def _merged(reached: list[tuple[States, NDArray[Any]]]) -> tuple[States, NDArray[Any]]:
    keys, paths = np.hstack([own for own, _ in reached]), np.concatenate([own for _, own in reached])
    reached.clear()
    if not len(paths):
        return keys, paths
    chosen, numbers = distinct(keys)
    totals = np.zeros(len(chosen), paths.dtype)
    np.add.at(totals, numbers, paths)
    return keys.take(chosen, axis=1), totals


def _steps(lanes: Sequence[Diagram]) -> list[_Step]:
    return sorted(
        _Step(v, n, layer)
        for n, lane in enumerate(lanes)
        for v, layer in zip(lane.scope, lane.layers, strict=True)
    )


def _expand(step: _Step, constraints: Sequence[Constraint], states: list[States], spent: Ints, slack: float,
            first: int) -> tuple[Ints, Ints, Ints, States, list[int]]:  # fmt: skip
    """Each allowed move's origin, value, cost and new state, and the rows that each part of a state has.

    The first part of a state is its node in each lane, and the others are the constraints'.
    """
    variable, lane, layer = step
    nodes = states[0][lane]
    firsts = layer.starts[nodes]
    degrees = layer.starts[nodes + 1] - firsts
    origins = np.arange(len(nodes)).repeat(degrees)
    arcs = np.arange(len(origins)) + (firsts - degrees.cumsum() + degrees).take(origins)
    costs = layer.costs.take(arcs)
    if slack < math.inf:
        cheapest = sum(int(each.floor[variable] - each.floor[variable + 1]) for each in constraints)
        affordable = np.flatnonzero(spent.take(origins) + costs <= slack - cheapest)
        origins, arcs, costs = origins.take(affordable), arcs.take(affordable), costs.take(affordable)
    values = layer.values.take(arcs).astype(np.int64)
    parts = [states[0].take(origins, axis=1)]
    parts[0][lane] = layer.targets.take(arcs)
    allowed = np.ones(len(arcs), np.bool_)
    for number, (constraint, batch) in enumerate(zip(constraints, states[1:], strict=True), 1):
        advance = constraint.advance(variable, batch, origins, values)
        parts.append(advance.states)
        if advance.allowed is not None:
            allowed &= advance.allowed
        if advance.cost is not None:
            costs += advance.cost
        if number == len(constraints) and slack < math.inf:
            allowed &= spent.take(origins) + costs <= slack
        # Dropping moves pays once many are gone, and must be done at the end.
        if np.count_nonzero(allowed) < len(allowed) * (1 if number == len(constraints) else 0.6):
            kept = np.flatnonzero(allowed)
            origins, values, costs = origins.take(kept), values.take(kept), costs.take(kept)
            allowed = np.ones(len(kept), np.bool_)
            parts = [part.take(kept, axis=1) for part in parts]
    return origins + first, values, costs, np.concatenate(parts), [len(part) for part in parts]


def _most_promising(spent: Ints, last: Constraint | None, states: list[States], beam: int) -> Bools:
    """The cheapest states. Where a distance is owed, each size of debt gets its share of the beam."""
    order = np.argsort(spent, kind="stable")
    if isinstance(last, DistanceConstraint):
        ranks = ranks_within(last.debts(states[-1])[order])
        order = order[np.argsort(ranks, kind="stable")]
    kept = np.zeros(len(order), np.bool_)
    kept[order[:beam]] = True
    return kept


def _reduced(built: list[_Arcs], clock: Clock, activity: str, merge: bool) -> tuple[list[Layer], int]:
    """From the end back: drop dead ends, move costs towards the start, and merge equal nodes."""
    layers: list[Layer] = []
    renamed, onward = np.zeros(1, np.int64), np.zeros(1, np.int64)
    while built:
        clock.tick(activity)
        sources, values, old, costs = built.pop()
        targets = renamed.take(old)
        if (targets < 0).any():
            alive = np.flatnonzero(targets >= 0)
            sources, values, old = sources.take(alive), values.take(alive), old.take(alive)
            costs, targets = costs.take(alive), targets.take(alive)
        costs = costs + onward.take(old)
        starts, degrees = runs(sources)
        cheapest = np.minimum.reduceat(costs, starts)
        costs -= np.repeat(cheapest, degrees)
        twins = equal_nodes([values.astype(np.int64), targets, costs], starts, degrees) if merge else None
        numbers = np.arange(len(starts))
        width = int(built[-1].targets.max()) + 1 if built else 1
        renamed, onward = np.full(width, -1), np.zeros(width, np.int64)
        onward[sources[starts]] = cheapest
        if twins is not None:
            stands = twins == numbers
            numbers, arcs = (np.cumsum(stands) - 1)[twins], np.flatnonzero(np.repeat(stands, degrees))
            values, targets, costs = values.take(arcs), targets.take(arcs), costs.take(arcs)
            degrees = degrees[stands]
        renamed[sources[starts]] = numbers
        layers.append(
            Layer(np.concatenate([[0], np.cumsum(degrees)]), values, targets.astype(np.int32), costs)
        )
    return layers[::-1], int(onward[0])
