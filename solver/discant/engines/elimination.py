"""Exact samples, marginals and best solutions of a problem of tables, by variable elimination.

Shared variables close loops that a sweep through time would have to remember whole. Summing variables out
from the inside of each loop leaves small tables between its ends. Where too many loops interleave, those that
remain are resampled in blocks, and the samples are approximate.
"""

import heapq
from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np

from discant.clock import Clock
from discant.engines.base import Solver
from discant.engines.blocks import resampled
from discant.engines.consistency import consistent_domains
from discant.engines.factors import Factor, Weights, added, drawn, factors_of, multiplied, summed_out
from discant.engines.problem import FORBIDDEN, Ints, Problem

MOST_CELLS = 12_000_000
"""Of one table, for an exact answer."""
MOST_STORED = 80_000_000
EASY_CELLS = 15**4
"""Of one table, when the answer cannot be exact anyway."""


class Elimination(Solver):
    USES = frozenset({"variables", "tables"})

    def __init__(self, problem: Problem, clock: Clock, like: "Elimination | None" = None) -> None:
        """A problem that differs from that of `like` in the costs of single variables keeps its order."""
        super().__init__(problem, clock)
        self._order: list[int] = like._order if like else []
        self._buckets: list[tuple[int, list[Factor]]] = []
        self._rest: list[Factor] = []
        self._domains: list[Ints] | None = (
            like._domains if like else consistent_domains(problem.tables, problem.sizes)
        )
        self.exact = True
        if self._domains:
            self._eliminate(
                factors_of(problem.tables, self._domains), [len(domain) for domain in self._domains]
            )

    @property
    def impossible(self) -> bool:
        return self._domains is None

    def _eliminate(self, factors: list[Factor], sizes: list[int]) -> None:
        if not self._order:
            whole = _order(factors, sizes, MOST_CELLS)
            self._order = whole if len(whole) == len(sizes) else _order(factors, sizes, EASY_CELLS)
        order = self._order
        self.exact = len(order) == len(sizes)
        ranks = dict.fromkeys(range(len(sizes)), len(order)) | {
            variable: rank for rank, variable in enumerate(order)
        }
        buckets: list[list[Factor]] = [[] for _ in range(len(order) + 1)]
        for factor in factors:
            buckets[min(ranks[variable] for variable in factor.variables)].append(factor)
        for variable, bucket in zip(order, buckets, strict=False):
            self.clock.tick("eliminating variables")
            *smaller, largest = sorted(bucket, key=lambda f: f.weights.size) or [
                Factor((variable,), np.ones(sizes[variable]))
            ]
            others = multiplied(smaller) if smaller else None
            self._buckets.append((variable, [largest, others] if others else [largest]))
            variables, weights = summed_out(variable, largest, others)
            if not (most := weights.max()):
                self._domains = None
                return
            if variables:
                weights /= most
                buckets[min(ranks[other] for other in variables)].append(Factor(variables, weights))
        self._rest = buckets[-1]

    def sample(self, count: int, random: np.random.Generator) -> Ints:
        """Solutions, one a row, in proportion to 2^-cost."""
        assert self._domains
        samples = np.zeros((len(self._domains), count), np.int64)
        if not self.exact:
            done = {variable for variable, _ in self._buckets}
            sizes = {v: len(domain) for v, domain in enumerate(self._domains) if v not in done}
            samples = resampled(self._rest, sizes, len(self._domains), count, random, self.clock)
        for variable, (first, *others) in reversed(self._buckets):
            self.clock.tick("sampling")
            weights = first.given([variable], samples)
            for factor in others:
                weights = weights * factor.given([variable], samples)
            samples[variable] = drawn(weights, count, random)
        return np.array([domain[row] for domain, row in zip(self._domains, samples, strict=True)]).T

    @property
    def is_small(self) -> bool:
        """Whether `marginals` can be summed, and `best` is sure to be the best."""
        cells = [_cells(factors) for _, factors in self._buckets]
        return self.exact and max(cells) <= MOST_CELLS and sum(cells) <= MOST_STORED

    def marginals(self) -> list[Weights]:
        """For each variable, the probability of each value. The problem must be small.

        A bucket gives its variable's probability given its neighbours, whose own is known from a later one.
        """
        assert self._domains and self.exact
        ranks = {variable: rank for rank, variable in enumerate(self._order)}
        marginals, joints = [np.zeros(size) for size in self.problem.sizes], dict[int, Factor]()
        for variable, factors in reversed(self._buckets):
            self.clock.tick("summing probabilities")
            variables, weights = multiplied(factors)
            totals = weights.sum(axis=variables.index(variable), keepdims=True)
            joint = Factor(variables, weights / np.where(totals > 0, totals, 1))
            if neighbours := set(variables) - {variable}:
                joint = multiplied([joint, joints[min(neighbours, key=ranks.__getitem__)].over(neighbours)])
            joints[variable] = joint
            marginals[variable][self._domains[variable]] = joint.over({variable}).weights
        return marginals

    def best(self, gains: Weights, near: Ints | None = None) -> Ints:
        """The solution with the greatest sum of gains, a row for each variable. Only bans count, not costs.

        Variables that are too entangled keep their values of `near`, a solution, which only a small problem
        can do without.
        """
        assert self._domains
        domains = list(self._domains)
        bans = [table for table in self.problem.tables if table.has_ban]
        order = self._order
        if near is not None:
            scopes = [Factor(table.variables, np.ones(())) for table in bans]
            order = _order(scopes, [len(domain) for domain in domains], EASY_CELLS)
            for variable in (held := sorted(set(range(len(domains))) - set(order))):
                domains[variable] = near[[variable]]
            order = [*order, *held]
        terms = [Factor((v,), gains[v][domain]) for v, domain in enumerate(domains)]
        for table in bans:
            banned = table.costs[np.ix_(*(domains[v] for v in table.variables))] == FORBIDDEN
            if banned.any():
                free = tuple(v for v in table.variables if len(domains[v]) > 1)
                terms.append(Factor(free, np.where(banned, -np.inf, 0).squeeze()))
        chosen = _greatest(terms, order, self.clock)
        return np.array([domain[chosen[variable]] for variable, domain in enumerate(domains)])


def _greatest(terms: Sequence[Factor], order: Sequence[int], clock: Clock) -> dict[int, int]:
    """The value of each variable at which the sum of the terms is greatest."""
    ranks = {variable: rank for rank, variable in enumerate(order)}
    buckets: list[list[Factor]] = [[] for _ in order]
    for term in terms:
        buckets[min(ranks[variable] for variable in term.variables)].append(term)
    choices = []
    for variable, bucket in zip(order, buckets, strict=True):
        clock.tick("choosing the best values")
        variables, sums = added(bucket)
        axis, others = variables.index(variable), tuple(v for v in variables if v != variable)
        choices.append((variable, others, sums.argmax(axis=axis)))
        if others:
            buckets[min(ranks[other] for other in others)].append(Factor(others, sums.max(axis=axis)))
    chosen: dict[int, int] = {}
    for variable, others, table in reversed(choices):
        chosen[variable] = int(table[tuple(chosen[other] for other in others)])
    return chosen


def _cells(factors: Sequence[Factor]) -> int:
    """Of their product."""
    sizes = {v: size for own, weights in factors for v, size in zip(own, weights.shape, strict=True)}
    return prod(sizes.values())


def _order(factors: Sequence[Factor], sizes: Sequence[int], most_cells: int) -> list[int]:
    """Each time the variable that joins the fewest new pairs, for as long as the tables stay within
    the limits.
    """
    near: list[set[int]] = [set() for _ in sizes]
    for factor in factors:
        for variable in factor.variables:
            near[variable].update(other for other in factor.variables if other != variable)

    def strain(variable: int) -> tuple[bool, int, int, int]:
        cells = prod(sizes[other] for other in near[variable])
        if cells > most_cells:
            return True, 0, cells, variable
        new_pairs = sum(b not in near[a] for a, b in combinations(near[variable], 2))
        return False, new_pairs + 100 * (cells > EASY_CELLS), cells, variable

    strains = {variable: strain(variable) for variable in range(len(sizes))}
    waiting, order, stored = sorted(strains.values()), [], 0
    while waiting:
        too_large, _, cells, variable = entry = heapq.heappop(waiting)
        if strains.get(variable) != entry:
            continue
        if too_large or (stored := stored + cells) > MOST_STORED:
            break
        order.append(variable)
        del strains[variable]
        for other in near[variable]:
            near[other] = (near[other] | near[variable]) - {other, variable}
        for other in near[variable]:
            strains[other] = strain(other)
            heapq.heappush(waiting, strains[other])
    return order
