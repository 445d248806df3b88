"""A Problem as a ground answer set program, written straight to clingo's back end so that no grounding is timed."""

from functools import cache
from itertools import pairwise

import clingo
import numpy as np

from discant.clock import Clock
from discant.engines.cp_encoding import flows
from discant.engines.problem import ALWAYS, MATCH


class Program:
    def __init__(self, problem, arguments):
        self.control = clingo.Control([*arguments, "--warn=none"])
        self.offset = 0
        """What every solution costs beyond clingo's objective."""
        self._problem, self._costs = problem, []
        self._test = cache(self._new_test)
        self._reached = cache(self._new_reached)
        with self.control.backend() as self._backend:
            self._true = self._any([[]])
            self._values = {}
            for least, layers in flows(problem, Clock()):
                self.offset += least
                self._add_flow(layers)
            for pattern in problem.patterns:
                self._add_pattern(pattern)
            self._backend.add_minimize(0, self._costs)

    def _any(self, bodies):
        atom = self._backend.add_atom()
        for body in bodies:
            self._backend.add_rule([atom], body)
        return atom

    def _at_least(self, count, literals):
        atom = self._backend.add_atom()
        self._backend.add_weight_rule([atom], count, [(literal, 1) for literal in literals])
        return atom

    def _add_flow(self, layers):
        """A voice with its style model. Its costs are pushed forward and never negative, which suits core-guided search."""
        nodes = [self._true]
        for variable, layer in layers.items():
            values = self._values[variable] = {
                value: self._backend.add_atom() for value in np.unique(layer.values).tolist()
            }
            self._backend.add_rule(list(values.values()), choice=True)
            self._backend.add_rule([], [self._at_least(2, values.values())])
            self._backend.add_rule([], [-atom for atom in values.values()])
            into, by_value = [[] for _ in range(layer.targets.max() + 1)], {value: [] for value in values}
            for node, (start, stop) in zip(nodes, pairwise(layer.starts.tolist()), strict=True):
                own = layer.values[start:stop].tolist()
                self._backend.add_rule([], [node, *(-values[value] for value in own)])
                for value, target, cost in zip(
                    own, layer.targets[start:stop].tolist(), layer.costs[start:stop].tolist(), strict=True
                ):
                    arc = self._any([[node, values[value]]])
                    into[target].append([arc])
                    by_value[value].append(arc)
                    self._costs += [(arc, cost)] * bool(cost)
            for value, arcs in by_value.items():
                self._backend.add_rule([], [values[value], *(-arc for arc in arcs)])
            nodes = [self._any(bodies) for bodies in into]

    def _among(self, variable, chosen):
        return self._any([[atom] for value, atom in self._values[variable].items() if chosen[value]])

    def _new_test(self, variable, test):
        return self._among(variable, self._problem.variables[variable].tests[test])

    def _new_reached(self, gauge, rank):
        return self._any(
            [
                [self._among(variable, ranks >= rank)]
                for variable, ranks in self._problem.gauges[gauge].items()
            ]
        )

    def _add_pattern(self, pattern):
        backend, nodes, matches = self._backend, {ALWAYS: self._true}, []
        applies = self._true
        if guard := pattern.guard:
            cases = [zip(guard.gauges, ranks, strict=True) for ranks in np.argwhere(guard.holds).tolist()]
            applies = self._any(
                [
                    [lit for g, r in case for lit in (self._reached(g, r), -self._reached(g, r + 1))]
                    for case in cases
                ]
            )
        for variable, source, test, target, weight in pattern.edges.tolist():
            if source not in nodes:
                continue
            body = [nodes[source], self._test(variable, test)]
            if target != MATCH:
                backend.add_rule([nodes.get(target) or nodes.setdefault(target, backend.add_atom())], body)
            elif pattern.hard and not pattern.counts:
                backend.add_rule([], body)
            else:
                matches.append((self._any([[*body, applies]]), weight))
        if pattern.limit is None:
            self._costs += matches
        elif matches:
            over = self._at_least(pattern.limit + 1, [atom for atom, _ in matches])
            if pattern.hard:
                backend.add_rule([], [over])
            else:
                self._costs.append((over, pattern.penalty))

    def solve(self, hear, seconds, mode, models=0):
        """Calls `hear` with each solution's cost. True if the search ended by itself."""
        settings = self.control.configuration.solve
        settings.opt_mode, settings.models = mode, models
        with self.control.solve(
            on_model=lambda model: hear(sum(model.cost) + self.offset), async_=True
        ) as handle:
            finished = handle.wait(max(seconds, 0))
            handle.cancel()
        return finished
