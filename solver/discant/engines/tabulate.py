"""Counters of single values, worked out once as a small automaton.

The automaton charges each cost as soon as it is certain, which a counter only does at the end.
"""

from collections.abc import Sequence

import numpy as np

from discant.clock import Clock
from discant.engines.diagram import Diagram
from discant.engines.matching import PatternMachine
from discant.engines.product import Budget, TooWide, distinct, product
from discant.problem import ALWAYS, BANNED, SOURCE, TEST, VARIABLE, WEIGHT, Automaton, Ints, Pattern, Problem, Step

_BUDGET = Budget(layer_arcs=50_000)


def tabulate(problem: Problem, patterns: Sequence[Pattern], clock: Clock) -> Automaton | None:
    """An automaton that does what the patterns do, or None if they are not that simple."""
    if any((pattern.edges[:, SOURCE] != ALWAYS).any() for pattern in patterns):
        return None
    classes = [distinct(effects) for effects in _effects(problem, patterns)]
    free = Diagram.free([members for members, _ in classes])
    try:
        diagram = product(free, [PatternMachine(problem, patterns)], clock, "tabulating counters", _BUDGET).diagram
    except TooWide:
        return None
    if diagram is None:
        return None
    steps = {}
    for index, (layer, (members, class_of)) in enumerate(zip(diagram.layers, classes, strict=True)):
        target = np.full((len(layer.starts) - 1, len(members)), BANNED, np.int32)
        cost = np.zeros(target.shape, np.int64)
        cells = layer.sources, class_of[layer.values]
        target[cells], cost[cells] = layer.targets, layer.costs
        steps[index] = Step(class_of, target, cost + (diagram.least if index == 0 else 0))
    return Automaton(patterns[0].name, steps)


def _effects(problem: Problem, patterns: Sequence[Pattern]) -> list[Ints]:
    """For each variable, a column for each value: what it adds to each counter, and its rank on each gauge."""
    gauges = [problem.gauges[g] for g in sorted({g for p in patterns if p.guard for g in p.guard.gauges})]
    edges = np.concatenate([pattern.edges for pattern in patterns])
    owners = np.repeat(np.arange(len(patterns)), [len(pattern.edges) for pattern in patterns])
    order = np.argsort(edges[:, VARIABLE])
    own_edges = np.split(order, np.searchsorted(edges[order, VARIABLE], range(1, len(problem.variables))))
    tables = []
    for index, (variable, own) in enumerate(zip(problem.variables, own_edges, strict=True)):
        weights = np.zeros((len(patterns), len(own)))
        weights[owners[own], np.arange(len(own))] = edges[own, WEIGHT]
        added = (weights @ variable.tests[edges[own, TEST]]).astype(np.int64)
        tables.append(np.vstack([added, *(gauge[index] for gauge in gauges if index in gauge)]))
    return tables
