"""A Problem as a CP-SAT model. A solution fixes every auxiliary variable, so none is counted twice."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import cast

import numpy as np
from ortools.sat.python import cp_model

from discant.clock import Clock
from discant.engines.constraints import following_steps
from discant.engines.diagram import Diagram, Layer
from discant.engines.problem import ALWAYS, BANNED, MATCH, Automaton, Bools, Guard, Pattern, Problem, Values
from discant.engines.product import Budget, product

Literal = cp_model.IntVar | cp_model.NotBooleanVariable
_ACTIVITY = "encoding for CP-SAT"


class Encoding:
    def __init__(self, problem: Problem, clock: Clock) -> None:
        self.model = model = cp_model.CpModel()
        lines = list(flows(problem, clock))
        domains = [np.ones(variable.size, np.bool_) for variable in problem.variables]
        for _, layers in lines:
            for variable, layer in layers.items():
                domains[variable] &= np.isin(np.arange(len(domains[variable])), layer.values)
        self._problem, self._domains, self._clock = problem, domains, clock
        self._true: Literal = model.new_constant(1)
        self.choices = [
            {value: model.new_bool_var("") for value in np.flatnonzero(d).tolist()}
            for d in clock.each(domains, _ACTIVITY)
        ]
        """A literal for each variable and value."""
        self._sets: dict[tuple[int, bytes], Literal | None] = {}
        self._readings: dict[int, list[Literal | None]] = {}
        self._terms: list[tuple[Literal, int]] = []
        for choice in self.choices:
            model.add_exactly_one(choice.values())
        for least, layers in lines:
            clock.tick(_ACTIVITY)
            self._terms.append((self._true, least))
            self._add_flow(layers)
        for pattern in problem.patterns:
            clock.tick(_ACTIVITY)
            self._add_pattern(pattern)
        for automaton in problem.automata:
            self._add_automaton(automaton)
        self.cost = _weighted(self._terms)

    def values(self, solution: Sequence[int]) -> Values:
        return tuple(
            next(v for v, literal in choice.items() if solution[literal.index]) for choice in self.choices
        )

    def keep_apart(self, other: Values, distance: int) -> None:
        groups: dict[int, list[Literal | None]] = {}
        for index, (variable, value) in enumerate(zip(self._problem.variables, other, strict=True)):
            groups.setdefault(variable.group, []).append(
                self._within(index, variable.labels != variable.labels[value])
            )
        differing = [literal for members in groups.values() if (literal := self._any(members)) is not None]
        self.model.add(_weighted([(literal, 1) for literal in differing]) >= distance)

    def _within(self, variable: int, values: Bools) -> Literal | None:
        """The variable has one of the values. None is false."""
        values = values & self._domains[variable]
        key = variable, values.tobytes()
        if key not in self._sets:
            members = [self.choices[variable][value] for value in np.flatnonzero(values).tolist()]
            self._sets[key] = (
                self._true if len(members) == len(self.choices[variable]) else self._one_of(members)
            )
        return self._sets[key]

    def _one_of(self, exclusive: Sequence[Literal]) -> Literal | None:
        if len(exclusive) < 2:
            return exclusive[0] if exclusive else None
        literal = self.model.new_bool_var("")
        self.model.add_exactly_one([*exclusive, ~literal])
        return literal

    def _any(self, literals: Sequence[Literal | None]) -> Literal | None:
        members = [literal for literal in literals if literal is not None]
        if len(members) < 2:
            return members[0] if members else None
        literal = self.model.new_bool_var("")
        self.model.add_bool_or([*members, ~literal])
        self.model.add_bool_and([~member for member in members]).only_enforce_if(~literal)
        return literal

    def _both(self, a: Literal, b: Literal) -> Literal:
        if a is self._true or b is self._true:
            return b if a is self._true else a
        literal = self.model.new_bool_var("")
        self.model.add_bool_or([~a, ~b, literal])
        self.model.add_bool_and([a, b]).only_enforce_if(literal)
        return literal

    def _add_flow(self, layers: Mapping[int, Layer]) -> None:
        """One unit of flow through a diagram, tied to the values on its arcs."""
        nodes: list[Literal | None] = [self._true]
        for variable, layer in self._clock.each(layers.items(), _ACTIVITY):
            arcs = [self.model.new_bool_var("") for _ in layer.values]
            for node, (start, stop) in zip(nodes, pairwise(layer.starts.tolist()), strict=True):
                assert node is not None
                self.model.add_exactly_one([*arcs[start:stop], ~node])
            for value, chosen in self.choices[variable].items():
                self.model.add_exactly_one(
                    [*(arcs[n] for n in np.flatnonzero(layer.values == value)), ~chosen]
                )
            self._terms += [(arc, cost) for arc, cost in zip(arcs, layer.costs.tolist(), strict=True) if cost]
            into: list[list[Literal]] = [[] for _ in range(layer.targets.max() + 1)]
            for arc, target in zip(arcs, layer.targets.tolist(), strict=True):
                into[target].append(arc)
            nodes = [self._one_of(members) for members in into]

    def _add_pattern(self, pattern: Pattern) -> None:
        # Edges between the same nodes read one variable, so their tests join into one set.
        joined: dict[tuple[int, int, int, int], list[Bools]] = {}
        for variable, source, test, target, weight in self._clock.each(pattern.edges.tolist(), _ACTIVITY):
            sets = joined.setdefault((variable, source, target, weight), [])
            passes = self._problem.variables[variable].tests[test]
            if sets and not (target == MATCH and (sets[-1] & passes).any()):
                sets[-1] = sets[-1] | passes
            else:
                sets.append(passes)
        into: dict[int, list[Literal | None]] = {}
        live: dict[int, Literal | None] = {ALWAYS: self._true}
        matches: list[tuple[Literal, int]] = []
        for (variable, source, target, weight), sets in self._clock.each(joined.items(), _ACTIVITY):
            if source not in live:
                live[source] = self._any(into.get(source, []))
            for values in sets:
                here, passed = live[source], self._within(variable, values)
                if here is None or passed is None:
                    continue
                if target != MATCH:
                    into.setdefault(target, []).append(self._both(here, passed))
                elif pattern.hard and not pattern.counts:
                    self.model.add_bool_or([~here, ~passed])
                else:
                    matches.append((self._both(here, passed), weight))
        applies = self._guard(pattern.guard) if pattern.guard else self._true
        if applies is None or not (matches or pattern.is_least):
            return
        if pattern.limit is None:
            self._terms += [(self._both(applies, match), weight) for match, weight in matches]
            return
        total = _weighted([*matches, (self._true, 0)])
        excess = pattern.limit - total if pattern.is_least else total - pattern.limit
        if pattern.penalty is None:
            self.model.add(excess <= 0).only_enforce_if(applies)
        else:
            broken = self.model.new_bool_var("")
            self.model.add(excess > 0).only_enforce_if(broken)
            self.model.add(excess <= 0).only_enforce_if(~broken)
            self._terms.append((self._both(applies, broken), pattern.penalty))

    def _add_automaton(self, automaton: Automaton) -> None:
        """A literal for each state, and for each set of values that leads on from it in the same way."""
        states: dict[int, Literal] = {0: self._true}
        for variable, step in sorted(automaton.steps.items()):
            into: dict[int, list[Literal]] = {}
            for state, here in self._clock.each(states.items(), _ACTIVITY):
                targets = step.target[state]
                costs = np.zeros_like(targets) if step.cost is None else step.cost[state]
                for target, cost in dict.fromkeys(zip(targets.tolist(), costs.tolist(), strict=True)):
                    passed = self._within(variable, ((targets == target) & (costs == cost))[step.column])
                    if passed is None:
                        continue
                    if target == BANNED:
                        self.model.add_bool_or([~here, ~passed])
                        continue
                    into.setdefault(target, []).append(arc := self._both(here, passed))
                    self._terms += [(arc, cost)] if cost else []
            reached = ((target, self._one_of(arcs)) for target, arcs in into.items())
            states = {target: literal for target, literal in reached if literal is not None}

    def _guard(self, guard: Guard) -> Literal | None:
        cases = []
        for ranks in np.argwhere(guard.holds).tolist():
            case: Literal | None = self._true
            for gauge, rank, size in zip(guard.gauges, ranks, guard.holds.shape, strict=True):
                reading = self._reading(gauge, size)[rank]
                case = None if case is None or reading is None else self._both(case, reading)
            cases.append(case)
        return self._any(cases)

    def _reading(self, gauge: int, size: int) -> list[Literal | None]:
        """For each rank, that the gauge ends on it."""
        if gauge not in self._readings:
            ranks = self._problem.gauges[gauge].items()
            reached = [
                self._any([self._within(v, of >= rank) for v, of in ranks]) for rank in range(size + 1)
            ]
            self._readings[gauge] = [
                here if here is None or above is None else self._both(here, _negated(above))
                for here, above in pairwise(reached)
            ]
        return self._readings[gauge]


def flows(problem: Problem, clock: Clock) -> Iterator[tuple[int, dict[int, Layer]]]:
    """Automata over the same variables as one diagram, whose flow has a far tighter relaxation."""
    groups: dict[tuple[int, ...], list[Automaton]] = {}
    for automaton in (*problem.structure, *problem.scorers):
        groups.setdefault(tuple(sorted(automaton.steps)), []).append(automaton)
    for scope, automata in groups.items():
        free = Diagram.free({variable: np.arange(problem.variables[variable].size) for variable in scope})
        constraints = [following_steps(automaton, len(problem.variables)) for automaton in automata]
        diagram = product([free], constraints, clock, "encoding", Budget()).diagram
        assert diagram, "a problem's structure always accepts something"
        yield diagram.least, dict(zip(scope, diagram.layers, strict=True))


def _negated(literal: Literal) -> Literal:
    return cast("Literal", ~literal)


def _weighted(terms: Sequence[tuple[Literal, int]]) -> cp_model.LinearExpr:
    return cp_model.LinearExpr.weighted_sum(
        [literal for literal, _ in terms], [weight for _, weight in terms]
    )
