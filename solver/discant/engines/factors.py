"""Weights over a few variables, and drawing from them for many samples at once."""

from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import FORBIDDEN, PER_BIT, Ints, Table

Weights = NDArray[np.float64]
_SMALLEST = 1e-100
"""What is allowed keeps at least this weight beside the best, so that no cost acts as a ban."""


class Factor(NamedTuple):
    variables: tuple[int, ...]
    weights: Weights

    def given(self, free: Sequence[int], samples: Ints) -> Weights:
        """For each sample (a column), the weights of the `free` variables, with an axis for each."""
        own = [self.variables.index(variable) for variable in free if variable in self.variables]
        others = [axis for axis in range(len(self.variables)) if axis not in own]
        rows = self.weights.transpose([*others, *own])[
            tuple(samples[self.variables[axis]] for axis in others)
        ]
        shape = [self.weights.shape[self.variables.index(v)] if v in self.variables else 1 for v in free]
        return np.reshape(rows, (-1, *shape))

    def over(self, kept: Collection[int]) -> "Factor":
        """With its other variables summed out."""
        axes = tuple(axis for axis, variable in enumerate(self.variables) if variable not in kept)
        return Factor(tuple(v for v in self.variables if v in kept), self.weights.sum(axis=axes))


def factors_of(tables: Iterable[Table], domains: Sequence[Ints]) -> list[Factor]:
    """Over the variables' domains.

    Tables that share their costs, and domains that are one object, share the work.
    """
    known: dict[tuple[int, ...], Weights] = {}
    factors = []
    for table in tables:
        key = id(table.costs), *(id(domains[variable]) for variable in table.variables)
        if key not in known:
            costs = table.costs[np.ix_(*(domains[variable] for variable in table.variables))]
            weights = np.maximum(np.exp2((costs.min() - costs) / PER_BIT), _SMALLEST)
            known[key] = np.where(costs == FORBIDDEN, 0.0, weights)
        if known[key].min() < 1:
            factors.append(Factor(table.variables, known[key]))
    return factors


def multiplied(factors: Sequence[Factor]) -> Factor:
    return _combined(factors, np.multiply)


def added(factors: Sequence[Factor]) -> Factor:
    return _combined(factors, np.add)


def _combined(factors: Sequence[Factor], operation: np.ufunc) -> Factor:
    variables = tuple(dict.fromkeys(variable for factor in factors for variable in factor.variables))
    weights = np.full((), operation.identity, np.float64)
    for own, part in factors:
        order = sorted(range(len(own)), key=lambda axis: variables.index(own[axis]))
        shape = [part.shape[own.index(v)] if v in own else 1 for v in variables]
        weights = operation(weights, part.transpose(order).reshape(shape))
    return Factor(variables, weights)


def summed_out(variable: int, a: Factor, b: Factor | None) -> Factor:
    """The product of two factors, summed over a variable of both, as one batched matrix product."""
    if b is None:
        return Factor(
            tuple(v for v in a.variables if v != variable), a.weights.sum(axis=a.variables.index(variable))
        )
    sizes = dict(zip((*a.variables, *b.variables), (*a.weights.shape, *b.weights.shape), strict=True))
    both = [v for v in a.variables if v in b.variables and v != variable]
    left, right = ([v for v in own.variables if v not in other.variables] for own, other in ((a, b), (b, a)))

    def matrices(factor: Factor, rows: list[int], columns: list[int]) -> Weights:
        ordered = factor.weights.transpose([factor.variables.index(v) for v in (*both, *rows, *columns)])
        return np.ascontiguousarray(ordered).reshape(
            [prod(sizes[v] for v in group) for group in (both, rows, columns)]
        )

    variables = (*both, *left, *right)
    product = matrices(a, left, [variable]) @ matrices(b, [variable], right)
    return Factor(variables, product.reshape([sizes[v] for v in variables]))


def drawn(weights: Weights, count: int, random: np.random.Generator) -> Ints:
    """An index for each of `count` rows, or for that many copies of one. A row of zeros gives 0."""
    totals = weights.cumsum(axis=1)
    chosen: Ints = (totals < (1 - random.random(count))[:, None] * totals[:, -1:]).sum(axis=1)
    return chosen
