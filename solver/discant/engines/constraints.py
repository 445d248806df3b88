"""Constraints in the form that the sweep runs: each advances many partial solutions at once.

A batch of states is an array with one column for each state. `advance` takes a batch and some moves:
move i gives the value `values[i]` to the state `origins[i]`.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from discant.clock import applied_clock
from discant.engines.diagram import Diagram
from discant.engines.problem import BANNED, Automaton, Bools, Ints, Problem, Values

States = NDArray[np.int64]


class Advance(NamedTuple):
    states: States
    allowed: Bools | None = None
    cost: Ints | None = None


class Constraint(Protocol):
    start: States
    floor: Ints
    """For each variable, and for the end, a lower bound on the cost from there on."""

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance: ...


def floor_from(least: Sequence[int] | Ints) -> Ints:
    """The floor of a constraint that charges at least this much at each variable."""
    return np.append(np.cumsum(np.asarray(least, np.int64)[::-1])[::-1], 0)


class AutomatonConstraint:
    def __init__(self, automaton: Automaton, variables: int) -> None:
        self._steps = automaton.steps
        self._bans = {variable: bool((step.target == BANNED).any()) for variable, step in self._steps.items()}
        self.start = np.zeros((1, 1), np.int64)
        least = [0] * variables
        for variable, step in self._steps.items():
            least[variable] = 0 if step.cost is None else int(step.cost.min())
        self.floor = floor_from(least)

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance:
        step = self._steps.get(variable)
        if step is None:
            return Advance(states.take(origins, axis=1))
        cell = (states[0] * step.target.shape[1]).take(origins) + step.column.take(values)
        target = step.target.take(cell).astype(np.int64)
        allowed = target != BANNED if self._bans[variable] else None
        return Advance(target[None], allowed, None if step.cost is None else step.cost.take(cell))


class DiagramConstraint:
    """Accepts the paths of a diagram, and charges what its arcs cost."""

    def __init__(self, diagram: Diagram, variables: int) -> None:
        self._layers = dict(zip(diagram.scope, diagram.layers, strict=True))
        self._keys = {v: layer.sources << 24 | layer.values for v, layer in self._layers.items()}
        self.start = np.zeros((1, 1), np.int64)
        self.floor = np.zeros(variables + 1, np.int64)

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance:
        if variable not in self._layers:
            return Advance(states.take(origins, axis=1))
        layer, keys = self._layers[variable], self._keys[variable]
        wanted = (states[0] << 24).take(origins) | values
        arcs = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return Advance(
            layer.targets.take(arcs).astype(np.int64)[None], keys.take(arcs) == wanted, layer.costs.take(arcs)
        )


class DistanceConstraint:
    """Accepts what differs from each of some solutions in enough groups of variables.

    For each of them a state holds twice the groups still owed, plus 1 if the current group has counted.
    """

    def __init__(self, problem: Problem, others: Sequence[Values], distance: int) -> None:
        self._variables = problem.variables
        self._others = np.array(others)
        groups = [variable.group for variable in problem.variables]
        self._closes = [a != b for a, b in zip(groups, [*groups[1:], None], strict=True)]
        self._groups_left = floor_from(self._closes)[1:]
        self.start = np.full((len(others), 1), 2 * distance, np.int64)
        self.floor = np.zeros(len(groups) + 1, np.int64)

    def advance(self, variable: int, states: States, origins: Ints, values: Ints) -> Advance:
        labels = self._variables[variable].labels
        differs = labels.take(values) != labels[self._others[:, variable], None]
        new = states.take(origins, axis=1) - (
            differs & ((states > 0) & (states % 2 == 0)).take(origins, axis=1)
        )
        if not self._closes[variable]:
            return Advance(np.where(new == 1, 0, new))
        new &= ~1
        return Advance(new, new.max(axis=0) <= 2 * self._groups_left[variable])

    def debts(self, states: States) -> Ints:
        """How far each state is from its goal. States are only comparable at equal debts."""
        owed: Ints = (states >> 1).sum(axis=0)
        return owed


def run(constraints: Sequence[Constraint], solutions: Ints) -> tuple[Bools, Ints]:
    """Whether the constraints accept each row of `solutions`, and what they charge for it."""
    accepted, total = np.ones(len(solutions), np.bool_), np.zeros(len(solutions), np.int64)
    for constraint in constraints:
        states, origins = constraint.start, np.zeros(len(solutions), np.int64)
        for variable, values in enumerate(applied_clock().each(solutions.T, "applying the rules")):
            states, allowed, cost = constraint.advance(variable, states, origins, values)
            if allowed is not None:
                accepted &= allowed
            if cost is not None:
                total += cost
            origins = np.where(accepted, np.arange(len(solutions)), accepted.argmax())
            if not accepted.any():
                return accepted, total
    return accepted, total
