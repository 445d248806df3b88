"""A random walk from the first variable to the last. It is biased, since it does not weigh what is to come.

It does look ahead for bans: after each step, arc consistency removes what could only end in a dead end.
"""

import numpy as np

from discant.clock import Clock
from discant.solving.engines.consistency import bans_of, linked, propagate
from discant.solving.engines.factors import Factor, drawn, factors_of
from discant.solving.problem import Ints, Problem


def walk(problem: Problem, count: int, random: np.random.Generator, clock: Clock) -> Ints:
    """Of so many walks, those that reach the end, one a row."""
    sizes = [variable.size for variable in problem.variables]
    domains, arcs = linked(bans_of(problem.tables), sizes)
    propagate(domains, arcs, range(len(sizes)))
    every = {size: np.arange(size) for size in sizes}
    ending: list[list[Factor]] = [[] for _ in sizes]
    for factor in factors_of(problem.tables, [every[size] for size in sizes]):
        ending[max(factor.variables)].append(factor)

    samples, alive = np.zeros((len(sizes), count), np.int64), np.ones(count, np.bool_)
    for variable, size in enumerate(sizes):
        clock.tick("walking")
        weights = (np.reshape(domains[variable], (-1, 1)) >> every[size] & 1).astype(np.float64)
        for factor in ending[variable]:
            weights = weights * factor.given([variable], samples)
        alive &= weights.any(axis=1)
        samples[variable] = drawn(weights, count, random)
        domains[variable] = 1 << samples[variable]
        propagate(domains, arcs, [variable])
    return samples.T[alive]
