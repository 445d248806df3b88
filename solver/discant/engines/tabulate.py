"""Counters of single values, worked out once as a small automaton.

The automaton charges each cost as soon as it is certain, which a counter only does at the end.
"""

from collections.abc import Sequence

import numpy as np

from discant.engines.counters import Counters
from discant.engines.merging import distinct
from discant.engines.problem import (
    ALWAYS,
    BANNED,
    SOURCE,
    TEST,
    VARIABLE,
    WEIGHT,
    Automaton,
    Ints,
    Pattern,
    Problem,
    Step,
)

MOST_CELLS = 3_000_000
MOST_COUNTED = 100
"""A total needs a state for each value up to its limit, and without a limit it has no end of them."""
_NEVER = 2**60


def tabulate(problem: Problem, patterns: Sequence[Pattern], scope: Sequence[int]) -> Automaton | None:
    """An automaton over `scope` that does what the patterns do, or None if they are not that simple."""
    for pattern in patterns:
        if (
            pattern.limit is None
            or pattern.limit > MOST_COUNTED
            or (pattern.edges[:, SOURCE] != ALWAYS).any()
        ):
            return None
    counters = Counters(problem, patterns)
    effects, columns = _effects(problem, patterns, counters)
    explored = _explored(counters, effects, len(patterns))
    if explored is None:
        return None
    target, onward = _minimised(*explored)
    steps = {}
    for variable in reversed(scope):
        used, column = np.unique(columns[variable], return_inverse=True)
        cost = np.append(onward, _NEVER)[target[:, used]]
        onward = cost.min(axis=1)
        pushed = np.where(cost == _NEVER, 0, cost - (onward[:, None] if variable != scope[0] else 0))
        steps[variable] = Step(
            column, np.where(cost == _NEVER, BANNED, target[:, used]).astype(np.int32), pushed
        )
    steps[scope[0]] = Step(column, steps[scope[0]].target[:1], pushed[:1])
    return Automaton(patterns[0].name, steps)


def _effects(problem: Problem, patterns: Sequence[Pattern], counters: Counters) -> tuple[Ints, list[Ints]]:
    """The distinct effects on totals and gauges, as columns, and which of them each value has."""
    edges = np.concatenate([pattern.edges for pattern in patterns])
    owners = np.repeat(np.arange(len(patterns)), [len(pattern.edges) for pattern in patterns])
    order = np.argsort(edges[:, VARIABLE])
    own_edges = np.split(order, np.searchsorted(edges[order, VARIABLE], range(1, len(problem.variables))))
    tables = []
    for index, (variable, own) in enumerate(zip(problem.variables, own_edges, strict=True)):
        weights = np.zeros((len(patterns), len(own)))
        weights[owners[own], np.arange(len(own))] = edges[own, WEIGHT]
        added = (weights @ variable.tests[edges[own, TEST]]).astype(np.int64)
        tables.append(np.vstack([added, counters.ranks(index)]))
    every = np.hstack(tables)
    chosen, column = distinct(every)
    return every[:, chosen], np.split(column, np.cumsum(problem.sizes)[:-1])


def _explored(counters: Counters, effects: Ints, totals: int) -> tuple[Ints, Ints] | None:
    """Every reachable state's targets and its cost at the end; None when there are too many."""
    states, rows = np.zeros((counters.rows, 1), np.int64), list[Ints]()
    done, choices = 0, effects.shape[1]
    while done < (known := states.shape[1]):
        if known * effects.size > MOST_CELLS:
            return None
        moved, applied = np.repeat(states.T[done:], choices, axis=0), np.tile(effects.T, (known - done, 1))
        moved[:, :totals] += applied[:, :totals]
        allowed = counters.update(moved, np.ascontiguousarray(applied[:, totals:]))
        every = np.hstack([states, moved.T])
        chosen, numbers = distinct(every)
        rows.append(np.where(allowed, numbers[known:], BANNED).reshape(-1, choices))
        states, done = every[:, chosen], known
    accepted, cost = counters.settle(np.ascontiguousarray(states.T))
    return np.vstack(rows), np.where(accepted, cost, _NEVER)


def _minimised(target: Ints, final: Ints) -> tuple[Ints, Ints]:
    """Moore's algorithm. State 0 stays first."""
    chosen, classes = distinct(final[None])
    while True:
        finer, refined = distinct(np.vstack([classes, np.append(classes, BANNED)[target.T]]))
        if len(finer) == len(chosen):
            return np.append(classes, BANNED)[target[chosen]], final[chosen]
        chosen, classes = finer, refined
