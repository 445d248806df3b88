"""Which values of a few variables some solution has, under one set of rules after another."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from discant.clock import Clock
from discant.engines.constraints import Constraint
from discant.engines.diagram import Diagram
from discant.engines.machines import Sorter
from discant.engines.planning import Plan, plan_for
from discant.engines.problem import Ints, Problem
from discant.engines.product import Budget, product
from discant.engines.sweep import Sweep

WITNESS_BEAM = 8
"""For each kind."""

Kind = tuple[int, int]
"""A variable, and a number that some of its values share."""


class Support:
    def __init__(self, problem: Problem, kinds: Mapping[int, Ints], clock: Clock) -> None:
        """The problem only bans, and has no judge. `kinds` has that of each value, by variable."""
        self._problem, self._kinds, self._clock = replace(problem, structure=()), kinds, clock
        bare = plan_for(problem.keeping(()), clock)
        self._lanes = bare.lanes if bare else ()
        self.every = self._shown_by(self._lanes)
        """The kinds that there are without any rule, by variable."""
        self._whole: dict[frozenset[str], Sequence[Diagram]] = {frozenset(): self._lanes}
        """Lanes that hold all of some rules. A larger set of rules starts from them."""
        self._left: dict[frozenset[str], set[Kind]] = {}

    def leaves(self, rules: frozenset[str], kind: Kind, wanted: Collection[Kind]) -> bool:
        """Whether some solution under these rules has that kind, one of those that are always `wanted`."""
        for known, left in self._left.items():
            if (known >= rules) if kind in left else (known <= rules):
                return kind in left
        self._left[rules] = self._under(rules, wanted)
        return kind in self._left[rules]

    def _under(self, rules: frozenset[str], wanted: Collection[Kind]) -> set[Kind]:
        """Those of the wanted that these rules leave.

        Each track's own rules exclude most of what is excluded, and a narrow beam finds the rest. Only
        if some are still in doubt are the tracks multiplied.
        """
        problem, clock = self._problem.keeping(rules), self._clock
        held = max((known for known in self._whole if known <= rules), key=len)
        if not self._lanes or not (
            plan := plan_for(problem.keeping(rules - held), clock, self._whole[held], joins=False)
        ):
            return set()
        if not plan.constraints:
            self._whole[rules] = plan.lanes
        left = set(wanted).intersection(self._shown_by(plan.lanes))
        if not plan.constraints or all(self._are_witnessed(plan, v, left) for v in self._kinds):
            return left
        counts = Sweep(problem, clock, planner=partial(plan_for, problem, lanes=self._lanes)).marginals(
            list(self._kinds)
        )
        return left & {(v, kind) for v, own in counts.items() for kind in self._kinds[v][own > 0].tolist()}

    def _are_witnessed(self, plan: Plan, variable: int, kinds: set[Kind]) -> bool:
        if not (own := {kind for kind in kinds if kind[0] == variable}):
            return True
        floor = np.zeros(len(self._problem.variables) + 1, np.int64)
        sorting = Constraint(partial(Sorter, variable, self._kinds[variable]), floor, has_debts=True)
        beam = WITNESS_BEAM * (int(self._kinds[variable].max()) + 1)
        found = product(
            plan.lanes, [*plan.constraints, sorting], self._clock, "trying each note", Budget(), beam=beam
        )
        return found.diagram is not None and own.issubset(self._shown_by([found.diagram]))

    def _shown_by(self, diagrams: Sequence[Diagram]) -> list[Kind]:
        layers = {v: layer for each in diagrams for v, layer in zip(each.scope, each.layers, strict=True)}
        return [
            (variable, kind)
            for variable, kinds in self._kinds.items()
            if variable in layers
            for kind in np.bincount(kinds.take(layers[variable].values)).nonzero()[0].tolist()
        ]
