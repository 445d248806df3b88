"""The compiled loops against plain Python."""

import random
from itertools import product

import numpy as np
import pytest

from discant.clock import Clock
from discant.engines.balancing import balanced
from discant.engines.constraints import following_steps, run
from discant.engines.diagram import Diagram
from discant.engines.problem import BANNED, Automaton, Step
from discant.engines.product import Budget, tally
from discant.engines.product import product as multiplied
from discant.grounding.formulas import FALSE, SHAPE, TRUE, Formulas

SIZES = [3, 4, 2, 4, 3]


def random_automaton(chance):
    steps = {
        variable: Step(
            np.arange(size),
            chance.choice([BANNED, 0, 1, 2], (3, size), p=[0.1, 0.3, 0.3, 0.3]).astype(np.int32),
            chance.integers(-2, 3, (3, size)),
        )
        for variable, size in enumerate(SIZES)
    }
    return Automaton("random", steps)


def paths_of(automata):
    """With their costs, cheapest first."""
    found = []
    for values in product(*map(range, SIZES)):
        total, states = 0, [0] * len(automata)
        for variable, value in enumerate(values):
            steps = [automaton.steps[variable] for automaton in automata]
            total += sum(step.cost[state, value] for step, state in zip(steps, states, strict=True))
            states = [step.target[state, value] for step, state in zip(steps, states, strict=True)]
            if BANNED in states:
                break
        else:
            found.append((total, values))
    return sorted(found)


def swept(automata, **options):
    free = Diagram.free(dict(enumerate(map(np.arange, SIZES))))
    constraints = [following_steps(automaton, len(SIZES)) for automaton in automata]
    return multiplied([free], constraints, Clock(), "", Budget(), **options)


@pytest.mark.parametrize("seed", range(10))
def test_a_product_has_the_paths_that_all_accept_in_order(seed):
    chance = np.random.default_rng(seed)
    automata = [random_automaton(chance) for _ in range(2)]
    expected, diagram = paths_of(automata), swept(automata).diagram
    assert list(diagram.ranked()) == expected
    assert diagram.count(Clock()) == len(expected)
    through = diagram.marginals({2: 2, 3: 4}, Clock())
    assert through[3].tolist() == [sum(values[3] == n for _, values in expected) for n in range(4)]
    every = np.array(list(product(*map(range, SIZES))))
    accepted, costs = run([following_steps(each, len(SIZES)) for each in automata], every)
    assert sorted(zip(costs[accepted], map(tuple, every[accepted]), strict=True)) == expected


@pytest.mark.parametrize(("seed", "beam"), list(product(range(10), (1, 2, 4))))
def test_a_beam_has_all_that_is_below_its_bound(seed, beam):
    chance = np.random.default_rng(seed)
    automata = [random_automaton(chance) for _ in range(3)]
    expected, (diagram, exact_below, _) = paths_of(automata), swept(automata, beam=beam)
    found = set(diagram.ranked()) if diagram else set()
    assert {path for path in expected if path[0] < exact_below} <= found <= set(expected)


@pytest.mark.parametrize("seed", range(10))
def test_balancing_changes_no_total(seed):
    chance = np.random.default_rng(seed)
    automata = [random_automaton(chance) for _ in range(2)]
    before = [swept([automaton]).diagram for automaton in automata]
    after = balanced(before, SIZES, Clock(), 10**6)
    one, other = ({values: cost for cost, values in diagram.ranked()} for diagram in after)
    expected = paths_of(automata)
    assert sorted((one[values] + other[values], values) for values in one.keys() & other.keys()) == expected
    assert sum(each.least for each in before) <= sum(each.least for each in after) <= expected[0][0]


def test_counts_have_any_number_of_digits():
    free = Diagram.free({variable: np.arange(1000 + variable) for variable in range(60)})
    expected = np.prod(np.arange(1000, 1060).astype(object))
    assert free.count(Clock()) == tally([free], [], Clock(), Budget()) == expected
    assert set(free.marginals({30: 1030}, Clock())[30]) == {expected // 1030}


@pytest.mark.parametrize("seed", range(5))
def test_sets_of_shapes_join_as_integers_do(seed):
    chance, formulas = random.Random(seed), Formulas()

    def drawn():
        skipped, bits = (
            chance.choice([0, 0, 5, 31, 32, 64, 200]),
            chance.getrandbits(chance.choice([3, 32, 70])),
        )
        whole = bits >> 1 << skipped + 1 | bits & 1
        sign = chance.choice([0, -1])
        return formulas.shape(7, bits ^ sign, skipped), whole ^ sign

    def mask_of(formula):
        assert formula in (FALSE, TRUE) or formulas[formula][:2] == (SHAPE, 7)
        return {FALSE: 0, TRUE: -1}[formula] if formula in (FALSE, TRUE) else formulas[formula][2]

    for _ in range(300):
        (one, mask), (other, second) = drawn(), drawn()
        assert mask_of(formulas.negation(one)) == ~mask
        assert mask_of(formulas.any_of([one, other])) == mask | second
        assert formulas.all_of([one, other]) == formulas.shape(7, mask & second)
