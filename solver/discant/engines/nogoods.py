"""Parts that are added to a problem during a search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from discant.engines.problem import (
    ALWAYS,
    BANNED,
    MATCH,
    Automaton,
    Bools,
    Nogood,
    Pattern,
    Problem,
    Step,
    Values,
)


def with_nogoods(problem: Problem, nogoods: Sequence[Nogood]) -> Problem:
    """Nogoods that end alike share their nodes."""
    tests: list[dict[bytes, int]] = [{} for _ in problem.variables]
    nodes: dict[tuple[object, ...], int] = {}
    edges: dict[str, set[tuple[int, ...]]] = {}
    for rule, needs in nogoods:
        needs = needs or ((0, b"\1" * problem.variables[0].size),)
        target = MATCH
        for index, (variable, values) in reversed(list(enumerate(needs))):
            source = nodes.setdefault((rule, needs[index:]), len(nodes) + 1) if index else ALWAYS
            test = len(problem.variables[variable].tests) + tests[variable].setdefault(
                values, len(tests[variable])
            )
            edges.setdefault(rule, set()).add((variable, source, test, target, 1))
            target = source
    variables = [
        replace(variable, tests=np.vstack([variable.tests, *(np.frombuffer(each, np.bool_) for each in own)]))
        for variable, own in zip(problem.variables, tests, strict=True)
    ]
    patterns = [Pattern(rule, np.array(sorted(own), np.int64), limit=0) for rule, own in edges.items()]
    return replace(problem, variables=variables, patterns=[*problem.patterns, *patterns])


def only(problem: Problem, variable: int, values: Bools) -> Problem:
    """The problem in which the variable must have one of these values."""
    step = Step(values.astype(np.int64), np.array([[BANNED, 0]], np.int32))
    return replace(problem, automata=[*problem.automata, Automaton("given", {variable: step})])


def apart_from(problem: Problem, other: Values, distance: int) -> Automaton:
    """Accepts what differs from it in so many groups.

    A state is twice the groups so far, plus 1 if the current one counts.
    """
    steps, states = {}, np.arange(2 * distance + 2)
    groups = [variable.group for variable in problem.variables]
    for index, (variable, value) in enumerate(zip(problem.variables, other, strict=True)):
        target = np.column_stack([states, states | 1])
        if groups[index + 1 : index + 2] != [variable.group]:
            done = np.minimum(distance, target // 2 + target % 2)
            target = np.where(done + len(set(groups[index + 1 :])) < distance, BANNED, 2 * done)
        steps[index] = Step(
            (variable.labels != variable.labels[value]).astype(np.int64), target.astype(np.int32)
        )
    return Automaton("distance", steps)
