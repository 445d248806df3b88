"""An engine uses every part of a problem, or refuses it."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from discant.clock import Clock
from discant.engines.choice import ENGINES, engine_for
from discant.engines.elimination import Elimination
from discant.engines.problem import (
    ALWAYS,
    BANNED,
    FORBIDDEN,
    MATCH,
    Automaton,
    Pattern,
    Problem,
    Step,
    Table,
    Variable,
)
from discant.engines.walk import Walk

BARE = Problem([Variable(np.arange(2), 0, np.array([[True, False]]))], ())
AGAINST_ZERO = {
    "structure": [Automaton("no zero", {0: Step(np.arange(2), np.array([[BANNED, 0]], np.int32))})],
    "patterns": [Pattern("no zero", np.array([[0, ALWAYS, 0, MATCH, 1]]), limit=0)],
    "scorers": [
        Automaton("dear zero", {0: Step(np.arange(2), np.zeros((1, 2), np.int32), np.array([[9, 0]]))})
    ],
}
TABLED = replace(BARE, tables=[Table("no zero", (0,), np.array([FORBIDDEN, 7]))])


@pytest.mark.parametrize("name", ENGINES)
def test_ranking_engines_use_automata_and_patterns_and_refuse_tables(name):
    assert next(engine_for(name, BARE, Clock()).ranked(1)).values == (0,)
    for part, content in AGAINST_ZERO.items():
        assert next(engine_for(name, replace(BARE, **{part: content}), Clock()).ranked(1)).values == (1,)
    with pytest.raises(ValueError, match="cannot use a problem's tables"):
        engine_for(name, TABLED, Clock())


@pytest.mark.parametrize("sampler", [Elimination, Walk])
def test_samplers_use_tables_and_refuse_the_rest(sampler):
    assert sampler(TABLED, Clock()).sample(20, np.random.default_rng(0)).tolist() == [[1]] * 20
    for part, content in {**AGAINST_ZERO, "gauges": [{0: np.arange(2)}]}.items():
        with pytest.raises(ValueError, match=f"cannot use a problem's {part}"):
            sampler(replace(TABLED, **{part: content}), Clock())


def test_a_new_part_is_refused_until_an_engine_learns_it():
    @dataclass(frozen=True, eq=False)
    class Richer(Problem):
        grammars: tuple[str, ...] = ("S -> a S",)

    with pytest.raises(ValueError, match="cannot use a problem's grammars"):
        engine_for("auto", Richer(BARE.variables, ()), Clock())


def test_a_solutions_costs_include_the_tables():
    assert TABLED.costs((1,)) == {"no zero": 7}
