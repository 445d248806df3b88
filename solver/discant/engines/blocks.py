"""Approximate samples: many chains at once, each redrawing two variables at a time with the others fixed."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from discant.clock import Clock
from discant.engines.factors import Factor, drawn
from discant.engines.problem import Ints
from discant.errors import LimitReached

ROUNDS = 12
FEWEST_CHAINS = 64
_BANNED = 1e-25
"""A ban's weight while the chains find their way."""


def resampled(factors: Sequence[Factor], sizes: Mapping[int, int], variables: int, count: int,
              random: np.random.Generator, clock: Clock) -> Ints:  # fmt: skip
    """Values for the variables of `sizes`, a column for each sample."""
    chains = max(count, FEWEST_CHAINS)
    samples = np.zeros((variables, chains), np.int64)
    touching: dict[int, list[int]] = {variable: [] for variable in sizes}
    for index, factor in enumerate(factors):
        for variable in factor.variables:
            touching[variable].append(index)
    for variable, size in sizes.items():
        samples[variable] = random.integers(size, size=chains)

    def sweep(weighed: Sequence[Factor]) -> None:
        waiting = set(sizes)
        for variable in random.permutation(sorted(sizes)).tolist():
            if variable not in waiting:
                continue
            clock.tick("resampling in blocks")
            shared = Counter(
                v for index in touching[variable] for v in factors[index].variables if v != variable
            )
            block = [variable, *sorted(shared, key=lambda v: random.random() - shared[v])[:1]]
            waiting -= set(block)
            weights = np.ones((chains, *(sizes[v] for v in block)))
            for step, index in enumerate(sorted({index for v in block for index in touching[v]}), 1):
                weights *= weighed[index].given(block, samples)
                if step % 8 == 0:
                    weights /= np.maximum(
                        weights.max(axis=tuple(range(1, weights.ndim)), keepdims=True), 1e-300
                    )
            samples[block] = np.unravel_index(
                drawn(weights.reshape(chains, -1), chains, random), weights.shape[1:]
            )

    lenient = [Factor(own, np.maximum(weights, _BANNED)) for own, weights in factors]
    for attempt in range(1, 10):
        for _ in range(ROUNDS // 2):
            sweep(lenient)
        valid = np.all(
            [factor.given([], samples) > 0 for factor in factors] or [np.ones(chains, np.bool_)], axis=0
        )
        if valid.mean() > 0.5 or (valid.any() and attempt > 2):
            break
    else:
        raise LimitReached("the patterns and rules are too entangled to find a melody; loosen some")
    samples[:, ~valid] = samples[:, random.choice(np.flatnonzero(valid), int((~valid).sum()))]
    for _ in range(ROUNDS // 2):
        sweep(factors)
    return samples[:, :count]
