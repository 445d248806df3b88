from itertools import pairwise, product

import numpy as np
import pytest

from discant.engines.chain import Chain, GroupedChain


def every_path(chain):
    steps, states = chain.nodes.shape
    return {
        path: sum(chain.nodes[step, state] for step, state in enumerate(path))
        + sum(chain.edges[step, a, b] for step, (a, b) in enumerate(pairwise(path)))
        for path in product(range(states), repeat=steps)
    }


@pytest.mark.parametrize("steps", [1, 2, 5])
def test_a_chain_agrees_with_brute_force(steps):
    random = np.random.default_rng(steps)
    chain = Chain(random.normal(size=(steps, 3)), random.normal(size=(steps - 1, 3, 3)))
    costs = every_path(chain)
    assert tuple(chain.best_path()) == min(costs, key=costs.get)
    nodes, edges = chain.probabilities()
    total = sum(2**-cost for cost in costs.values())
    for step, state in product(range(steps), range(3)):
        through = [cost for path, cost in costs.items() if path[step] == state]
        assert chain.min_marginals()[step, state] == pytest.approx(min(through) - min(costs.values()))
        assert nodes[step, state] == pytest.approx(sum(2**-cost for cost in through) / total)
    assert np.allclose(edges.sum(axis=2), nodes[:-1])


def test_a_grouped_chain_is_the_chain_that_it_abbreviates():
    normal = np.random.default_rng(0).normal
    grouped = GroupedChain(
        *(normal(size=size) for size in [(4, 2, 2, 3), (2, 3, 3), (2, 3), (2, 3), (4, 4), 3, 3])
    )
    np.fill_diagonal(grouped.between, np.inf)
    states, edges = list(product(range(2), range(2), range(3))), np.zeros((3, 12, 12))
    for (a, (kind, group, member)), (b, (other, to, onto)) in product(enumerate(states), repeat=2):
        if (kind, group) == (other, to):
            edges[:, a, b] = grouped.within[kind, member, onto] + grouped.staying * (a == b)
        else:
            across = grouped.between[2 * kind + group, 2 * other + to]
            edges[:, a, b] = (
                grouped.leaving[kind, member] + across + grouped.entering[other, onto] + grouped.changing
            )
    found = grouped.likelihoods()
    assert np.allclose(
        found / found.sum(axis=1, keepdims=True),
        Chain(grouped.nodes.reshape(4, 12), edges).probabilities()[0],
    )
