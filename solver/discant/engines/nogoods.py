"""Parts that are added to a problem during a search."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from operator import or_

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

MOST_NOGOODS = 30_000


class Nogoods:
    """What has been learned of the lazy rules. It never bans more than they do, nor charges more."""

    def __init__(self, compiled: Problem) -> None:
        self._compiled = compiled
        self._kept: dict[Nogood, None] = {}
        self._rivals: dict[tuple[str, tuple[int, ...]], _Rivals] = defaultdict(_Rivals)

    def add(self, nogood: Nogood) -> bool:
        """Whether it is kept."""
        if nogood in self._kept or len(self._kept) >= MOST_NOGOODS or not nogood.weight:
            return False
        if nogood.limit != 0 and not self._rivals[nogood.rule, nogood.finding].admit(nogood):
            return False
        self._kept[nogood] = None
        return True

    def problem(self) -> Problem:
        """Over the same variables, with no rules but these. Those that end alike share their nodes."""
        compiled = self._compiled
        tests: list[dict[bytes, int]] = [{} for _ in compiled.variables]
        nodes: dict[tuple[object, ...], int] = {}
        edges: dict[tuple[str, int | None, int | None], dict[tuple[object, ...], None]] = defaultdict(dict)
        for rule, needs, finding, weight, limit, penalty in self._kept:
            needs, target = needs or ((0, b"\1" * compiled.variables[0].size),), MATCH
            for index, (variable, values) in reversed(list(enumerate(needs))):
                ending = rule, finding, weight, limit, needs[index:]
                source = nodes.setdefault(ending, len(nodes) + 1) if index else ALWAYS
                known = len(compiled.variables[variable].tests)
                test = known + tests[variable].setdefault(values, len(tests[variable]))
                edges[rule, limit, penalty][variable, source, test, target, weight, finding] = None
                target = source
        variables = [
            replace(each, tests=np.vstack([each.tests, *(np.frombuffer(test, np.bool_) for test in own)]))
            for each, own in zip(compiled.variables, tests, strict=True)
        ]
        patterns = [
            Pattern(rule, np.array(sorted(edge[:5] for edge in own), np.int64), limit, penalty)
            for (rule, limit, penalty), own in edges.items()
        ]
        return Problem(variables, (), patterns)


class _Rivals:
    """The nogoods of one finding. It counts once, so no candidate may match two."""

    def __init__(self) -> None:
        self._count = 0
        self._asking: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        """By variable and set of values, a bit for each nogood that asks for them."""

    def admit(self, nogood: Nogood) -> bool:
        needs = [(self._asking[variable], int.from_bytes(values)) for variable, values in nogood.values]
        apart = (bits for asking, own in needs for values, bits in asking.items() if not values & own)
        if reduce(or_, apart, 0).bit_count() < self._count:
            return False
        for asking, own in needs:
            asking[own] |= 1 << self._count
        self._count += 1
        return True


def only(problem: Problem, allowed: Mapping[int, Bools]) -> Problem:
    """The problem in which some variables must have one of the allowed values."""
    ends = np.array([[BANNED, 0]], np.int32)
    given = Automaton(
        "given", {variable: Step(own.astype(np.int64), ends) for variable, own in allowed.items()}
    )
    return replace(problem, structure=[*problem.structure, given]) if allowed else problem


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
