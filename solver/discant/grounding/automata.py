"""A function of the slots' letters as an automaton of a Problem."""

from collections.abc import Sequence

import numpy as np

from discant.engines.merging import distinct_rows
from discant.engines.problem import BANNED, Automaton, Step
from discant.grounding.evaluating import Alphabet
from discant.grounding.functions import Function


def banning(name: str, function: Function, alphabets: Sequence[Alphabet]) -> Automaton:
    """It bans where the function is not 0, as soon as that is certain."""
    steps, is_lost = {}, function.outcomes != 0
    for variable, target in reversed(function.graph.layers):
        ends = is_lost[target]
        steps[variable] = Step(alphabets[variable].letters, np.where(ends, BANNED, target).astype(np.int32))
        is_lost = ends.all(axis=1)
    return Automaton(name, steps)


def charging(name: str, function: Function, alphabets: Sequence[Alphabet]) -> Automaton:
    """It charges the outcome, each part of it as soon as it is certain. Sums then need no memory."""
    steps, onward, renamed = {}, function.outcomes, np.zeros(len(function.outcomes), np.int64)
    for variable, target in reversed(function.graph.layers):
        cost, target = onward[target], renamed[target]
        onward = cost.min(axis=1) * (variable != function.graph.layers[0].variable)
        cost -= onward[:, None]
        firsts, renamed = distinct_rows(np.hstack([target, cost]))
        steps[variable] = Step(alphabets[variable].letters, target[firsts].astype(np.int32), cost[firsts])
    return Automaton(name, steps)
