"""One problem that charges what two others do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from discant.engines.problem import TEST, VARIABLE, WEIGHT, Judge, Judgement, Problem, Values


def joined(one: Problem, other: Problem, divisor: int) -> Problem:
    """They have the same variables. The costs of the second are divided, but for its penalties."""
    tests, patterns = np.array([len(variable.tests) for variable in one.variables]), list(one.patterns)
    for pattern in other.patterns:
        edges, guard = pattern.edges.copy(), pattern.guard
        edges[:, TEST] += tests[edges[:, VARIABLE]]
        edges[:, WEIGHT] //= divisor if pattern.limit is None else 1
        guard = guard and replace(guard, gauges=tuple(len(one.gauges) + gauge for gauge in guard.gauges))
        patterns.append(replace(pattern, edges=edges, guard=guard, gains=None))
    variables = [
        replace(a, tests=np.vstack([a.tests, b.tests]))
        for a, b in zip(one.variables, other.variables, strict=True)
    ]
    automata = list(one.automata)
    for automaton in other.automata:
        steps = automaton.steps.items()
        divided = {
            v: step if step.cost is None else replace(step, cost=step.cost // divisor) for v, step in steps
        }
        automata.append(replace(automaton, steps=divided))
    judge = _both(one.judge, other.judge, divisor) if other.judge else one.judge
    gauges = [*one.gauges, *other.gauges]
    return replace(one, variables=variables, patterns=patterns, gauges=gauges, automata=automata, judge=judge)


def _both(first: Judge | None, second: Judge, divisor: int) -> Judge:
    rules = (*(first.rules if first else ()), *second.rules)

    def together(one: Judgement, other: Judgement) -> Judgement:
        costs = Counter(one.costs)
        costs.update({name: cost // divisor for name, cost in other.costs.items()})
        nogoods = [
            each._replace(rule=f"{each.rule} {len(rules)}", weight=each.weight // divisor)
            for each in other.nogoods
            if each.limit is None
        ]
        return Judgement(one.accepted and other.accepted, costs, [*one.nogoods, *nogoods])

    def ask(_: Sequence[str], candidates: Sequence[Values], with_nogoods: bool) -> list[Judgement]:
        firsts = first(candidates, with_nogoods) if first else [Judgement(True, {}, [])] * len(candidates)
        return list(map(together, firsts, second(candidates, with_nogoods)))

    return Judge(rules, ask)
