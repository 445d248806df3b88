"""A random walk from the first variable to the last. It is biased, since it does not weigh what is to come.

It does look ahead for bans: after each step, arc consistency removes what could only end in a dead end.
"""

import numpy as np

from discant.engines.base import Solver
from discant.engines.consistency import bans_of, consistent_domains, linked, propagate
from discant.engines.factors import Factor, drawn, factors_of
from discant.engines.problem import Ints


class Walk(Solver):
    USES = frozenset({"variables", "tables"})

    @property
    def impossible(self) -> bool:
        return consistent_domains(self.problem.tables, self.problem.sizes) is None

    def sample(self, count: int, random: np.random.Generator) -> Ints:
        """Of so many walks, those that reach the end, one a row."""
        tables, sizes = self.problem.tables, self.problem.sizes
        domains, arcs = linked(bans_of(tables), sizes)
        propagate(domains, arcs, range(len(sizes)))
        every = {size: np.arange(size) for size in sizes}
        ending: list[list[Factor]] = [[] for _ in sizes]
        for factor in factors_of(tables, [every[size] for size in sizes]):
            ending[max(factor.variables)].append(factor)

        samples, alive = np.zeros((len(sizes), count), np.int64), np.ones(count, np.bool_)
        for variable, size in enumerate(sizes):
            self.clock.tick("walking")
            weights = (np.reshape(domains[variable], (-1, 1)) >> every[size] & 1).astype(np.float64)
            for factor in ending[variable]:
                weights = weights * factor.given([variable], samples)
            alive &= weights.any(axis=1)
            samples[variable] = drawn(weights, count, random)
            domains[variable] = 1 << samples[variable]
            propagate(domains, arcs, [variable])
        return samples.T[alive]
