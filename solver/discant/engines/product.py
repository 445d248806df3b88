"""The one operation of the sweep: narrowing a diagram to what some machines accept."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.diagram import Diagram, Layer
from discant.engines.machines import DistanceMachine, Machine, States
from discant.engines.merging import distinct, equal_nodes, runs
from discant.problem import Ints

_CHUNK = 40_000
"""Moves made at once. More would leave the processor's cache, and raise the peak of memory."""


class TooWide(Exception):
    """The diagram outgrew its budget."""


class Budget(NamedTuple):
    layer_arcs: float = math.inf
    arcs: float = math.inf


class Outcome(NamedTuple):
    diagram: Diagram | None
    """None when no path is left."""
    exact_below: float
    """Every path that costs less than this is in the diagram. It is infinite unless a beam was cut."""


class _Arcs(NamedTuple):
    sources: NDArray[np.int32]
    values: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: Ints


def product(diagram: Diagram, machines: Sequence[Machine], clock: Clock, activity: str, budget: Budget,
            bound: float = math.inf, beam: int | None = None) -> Outcome:  # fmt: skip
    """Sweep through the layers, merging partial solutions that have the same future.

    Paths dearer than `bound` may be dropped. A `beam` keeps only that many promising states in each layer.
    """
    floor = diagram.least + sum(
        (machine.floor for machine in machines), np.zeros(len(diagram.layers) + 1, np.int64)
    )
    nodes, spent = np.zeros(1, np.int64), np.zeros(1, np.int64)
    states = [machine.start for machine in machines]
    built: list[_Arcs] = []
    exact_below, size = math.inf, 0
    for variable, layer in enumerate(diagram.layers):
        clock.tick(f"{activity} ({100 * variable // len(diagram.layers)}%)")
        ends = (layer.starts[nodes + 1] - layer.starts[nodes]).cumsum()
        if ends[-1] > budget.layer_arcs or size > budget.arcs:
            raise TooWide
        slack = bound - floor[variable + 1]
        cuts = [0, *ends.searchsorted(range(_CHUNK, ends[-1], _CHUNK)), len(nodes)]
        parts = [
            _expand(
                layer,
                variable,
                machines,
                [batch[:, a:b] for batch in states],
                nodes[a:b],
                spent[a:b],
                slack,
                a,
            )
            for a, b in pairwise(cuts)
        ]
        sources, values, costs, keys, heights = parts[0]
        if len(parts) > 1:
            sources, values, costs, keys = (
                np.concatenate([part[n] for part in parts], axis=-1) for n in range(4)
            )
        if not len(sources):
            return Outcome(None, exact_below)

        chosen, targets = distinct(keys if variable + 1 < len(diagram.layers) else keys[:1])
        reached = spent[sources] + costs
        spent, keys = reached[chosen], keys.take(chosen, axis=1)
        if beam or bound < math.inf:
            np.minimum.at(spent, targets, reached)
        nodes, states = keys[0], [keys[a:b] for a, b in pairwise(accumulate(heights, initial=1))]
        if beam and len(nodes) > beam:
            kept = _most_promising(spent, machines[-1] if machines else None, states, beam)
            exact_below = min(exact_below, int(spent[~kept].min() + floor[variable + 1]))
            nodes, spent, states = nodes[kept], spent[kept], [batch[:, kept] for batch in states]
            arcs = kept[targets]
            sources, values, costs = sources[arcs], values[arcs], costs[arcs]
            targets = (np.cumsum(kept) - 1)[targets[arcs]]
        built.append(
            _Arcs(sources.astype(np.int32), values.astype(np.int32), targets.astype(np.int32), costs)
        )
        size += len(sources)
    return Outcome(_reduced(built, diagram.least, clock, activity, merge=beam is None), exact_below)


def _expand(layer: Layer, variable: int, machines: Sequence[Machine], states: list[States], nodes: Ints,
            spent: Ints, slack: float, first: int) -> tuple[Ints, Ints, Ints, States, list[int]]:  # fmt: skip
    """Each allowed move's origin, value, cost and new state, and how many rows of that each machine has."""
    firsts = layer.starts[nodes]
    degrees = layer.starts[nodes + 1] - firsts
    origins = np.arange(len(nodes)).repeat(degrees)
    arcs = np.arange(len(origins)) + (firsts - degrees.cumsum() + degrees).take(origins)
    costs = layer.costs.take(arcs)
    if slack < math.inf:
        cheapest = sum(int(machine.floor[variable] - machine.floor[variable + 1]) for machine in machines)
        affordable = np.flatnonzero(spent.take(origins) + costs <= slack - cheapest)
        origins, arcs, costs = origins.take(affordable), arcs.take(affordable), costs.take(affordable)
    values = layer.values.take(arcs).astype(np.int64)
    allowed = np.ones(len(arcs), np.bool_)
    parts = [layer.targets.take(arcs).astype(np.int64)[None]]
    for machine, batch in zip(machines, states, strict=True):
        step = machine.advance(variable, batch, origins, values)
        parts.append(step.states)
        if step.allowed is not None:
            allowed &= step.allowed
        if step.cost is not None:
            costs += step.cost
    if slack < math.inf:
        allowed &= spent.take(origins) + costs <= slack
    keys, heights = np.concatenate(parts), [len(part) for part in parts[1:]]
    if allowed.all():
        return origins + first, values, costs, keys, heights
    kept = np.flatnonzero(allowed)
    return origins.take(kept) + first, values.take(kept), costs.take(kept), keys.take(kept, axis=1), heights


def _most_promising(spent: Ints, last: Machine | None, states: list[States], beam: int) -> NDArray[np.bool_]:
    """The cheapest states. Where a distance is owed, each size of debt gets its share of the beam."""
    order = np.argsort(spent, kind="stable")
    if isinstance(last, DistanceMachine):
        debts = last.debts(states[-1])[order]
        by_debt = np.argsort(debts, kind="stable")
        ranks = np.empty(len(order), np.int64)
        ranks[by_debt] = np.arange(len(order)) - np.searchsorted(debts[by_debt], debts[by_debt])
        order = order[np.argsort(ranks, kind="stable")]
    kept = np.zeros(len(order), np.bool_)
    kept[order[:beam]] = True
    return kept


def _reduced(built: list[_Arcs], least: int, clock: Clock, activity: str, merge: bool) -> Diagram:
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
    return Diagram(layers[::-1], least + int(onward[0]))
