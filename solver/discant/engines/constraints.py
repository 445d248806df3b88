"""The parts of a problem in the form that the sweep runs. Each pass gets machines of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from discant.clock import applied_clock
from discant.engines.counters import Counters
from discant.engines.diagram import Diagram
from discant.engines.machines import Differer, Follower, Machine, Stepper, run_machine
from discant.engines.matching import Matcher
from discant.engines.networks import network_of
from discant.engines.problem import (
    MATCH,
    TARGET,
    VARIABLE,
    WEIGHT,
    Automaton,
    Bools,
    Ints,
    Part,
    Pattern,
    Problem,
    Unfolding,
    Values,
)

_SHARE_OF_A_GROUP = 0.1
"""Of all the edges."""


class Constraint(NamedTuple):
    machine: Callable[[], Machine]
    floor: Ints
    """For each variable, and for the end, a lower bound on the cost from there on."""
    has_debts: bool = False


def floor_from(least: Sequence[int] | Ints) -> Ints:
    """The floor of a constraint that charges at least this much at each variable."""
    return np.append(np.cumsum(np.asarray(least, np.int64)[::-1])[::-1], 0)


def constraints_of(
    problem: Problem, parts: Sequence[Part], scope: Sequence[int] | None = None
) -> list[Constraint]:
    """They will only be given the variables of `scope`. Bans and gains come first, to save work."""
    constraints = [
        following_steps(part, len(problem.variables)) for part in parts if isinstance(part, Automaton)
    ]
    groups = _groups(problem, [part for part in parts if isinstance(part, Pattern)])
    last = scope[-1] if scope else len(problem.variables) - 1
    matching = [(own[0].hard, _matching(problem, own, last)) for own in groups]
    matching += [(part.hard, _unfolding(problem, part)) for part in parts if isinstance(part, Unfolding)]
    return constraints + [
        constraint for _, constraint in sorted(matching, key=lambda each: (not each[0], each[1].floor[0]))
    ]


def following_steps(automaton: Automaton, variables: int) -> Constraint:
    least = np.zeros(variables, np.int64)
    for variable, step in automaton.steps.items():
        if step.cost is not None:
            least[variable] = step.cost.min()
    return Constraint(partial(Stepper, automaton.steps), floor_from(least))


def following_paths(diagram: Diagram, variables: int) -> Constraint:
    """Accepts the paths of a diagram, and charges what its arcs cost."""
    layers = dict(zip(diagram.scope, diagram.layers, strict=True))
    return Constraint(partial(Follower, layers), np.zeros(variables + 1, np.int64))


def keeping_distance(problem: Problem, others: Sequence[Values], distance: int) -> list[Constraint]:
    """They accept what differs from each of some solutions in so many groups of variables."""
    groups = [variable.group for variable in problem.variables]
    closing = floor_from([a != b for a, b in zip(groups, [*groups[1:], None], strict=True)]).tolist()
    nothing = np.zeros(len(groups) + 1, np.int64)
    return [
        Constraint(partial(Differer, problem.variables, other, distance, closing), nothing, has_debts=True)
        for other in others
    ]


def _groups(problem: Problem, patterns: Sequence[Pattern]) -> list[list[Pattern]]:
    """Those of a group share a machine.

    Each machine adds to every move's work, but a large one seldom meets a state twice. So small patterns
    about the same tracks go together. Counters stay with their own rule.
    """
    room, groups = sum(len(pattern.edges) for pattern in patterns) * _SHARE_OF_A_GROUP, list[list[Pattern]]()
    filling: dict[object, tuple[list[Pattern], int]] = {}
    for pattern in sorted(patterns, key=lambda pattern: len(pattern.edges)):
        kind = pattern.name if pattern.counts else pattern.hard, problem.tracks_of(pattern)
        group, edges = filling.get(kind, ([], 0))
        if not group or (edges + len(pattern.edges) > room and not pattern.counts):
            group, edges = [], 0
            groups.append(group)
        group.append(pattern)
        filling[kind] = group, edges + len(pattern.edges)
    return groups


def _matching(problem: Problem, patterns: Sequence[Pattern], last: int) -> Constraint:
    least = np.zeros(len(problem.variables), np.int64)
    for pattern in (pattern for pattern in patterns if not pattern.hard or pattern.counts):
        ends = pattern.edges[(pattern.edges[:, TARGET] == MATCH) & (pattern.edges[:, WEIGHT] < 0)]
        places, gains = ends[:, VARIABLE], ends[:, WEIGHT]
        if pattern.gains:
            places, gains = np.array(list(pattern.gains.items())).T
        np.add.at(least, np.full(len(places), last) if pattern.counts else places, gains)
    counting = [pattern for pattern in patterns if pattern.counts]
    counters = Counters(problem, counting) if counting else None
    network = network_of(problem.tests, patterns)
    return Constraint(partial(Matcher, network, problem.sizes, counters, last), floor_from(least))


def _unfolding(problem: Problem, part: Unfolding) -> Constraint:
    least = np.zeros(len(problem.variables), np.int64)
    least[list(part.gains)] = list(part.gains.values())
    return Constraint(partial(Matcher, part.network, problem.sizes), floor_from(least))


def run(constraints: Sequence[Constraint], solutions: Ints) -> tuple[Bools, Ints]:
    """Whether the constraints accept each row of `solutions`, and what they charge for it."""
    accepted, total = np.ones(len(solutions), np.bool_), np.zeros(len(solutions), np.int64)
    watch = partial(applied_clock().check, "applying the rules")
    for constraint in constraints:
        run_machine(constraint.machine(), solutions, accepted, total, watch)
    return accepted, total
