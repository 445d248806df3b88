"""Several florid voices together, and choirs that are too large for a proof."""

import math
from itertools import pairwise

import pytest

import discant
from discant.clock import Clock
from discant.engines import planning, sweep
from discant.engines.choice import engine_for
from discant.grounding import assembling
from discant.setting.options import Options
from discant.solving.task import prepare
from thoroughness import sampled

NARROW = "range=A4:D5: ? ? ?; D4 E4 D4; range=G3:D4: ? ? ?"


def assert_passes_check(solution):
    report = discant.check(solution.score)
    rule_costs = sum(cost for name, cost in solution.costs.items() if ":" not in name)
    assert (report.errors, report.cost) == ([], pytest.approx(rule_costs))
    assert solution.cost == pytest.approx(sum(solution.costs.values()))


@pytest.mark.parametrize("joint_arcs", [planning.JOINT_ARCS, 0])
def test_rules_that_unfold_give_what_listed_ones_do(joint_arcs, monkeypatch):
    task = prepare(NARROW, Options(species="5,5", cantus_voice=2), None, False, Clock())
    monkeypatch.setattr(planning, "JOINT_ARCS", joint_arcs)
    answers = []
    for listed in (0, math.inf):
        monkeypatch.setattr(assembling, "LISTED_IN_FREE_RHYTHM", listed)
        problem = task.problem(Clock(), None).problem
        assert {part.hard for part in problem.unfoldings} == (set() if listed else {True, False})
        best = list(engine_for("sweep", problem, Clock()).best(30, [0]))
        count = engine_for("sweep", problem.without_costs(), Clock()).count()
        answers.append((count, best, [problem.costs(found.values) for found in best]))
    assert answers[0] == answers[1]
    assert len(answers[0][1]) == 30


@pytest.mark.parametrize(
    ("cantus", "voices", "species"),
    sampled([("D4 F4 E4 D4", 4, "5,5,5"), ("D4 F4 G4 E4 D4", 8, 1), ("E4 D4 F4 E4", 5, "5,5,5,5"), ("C4 E4 F4 D4 C4", 7, 1)], 2),
)  # fmt: skip
@pytest.mark.thorough
def test_answers_come_early_and_improve(cantus, voices, species, monkeypatch):
    monkeypatch.setattr(sweep, "IMPROVING_EFFORT", 200_000)
    monkeypatch.setattr(sweep, "QUICK_BEAM", 3)
    monkeypatch.setattr(sweep, "CAREFUL_BEAM", 200)
    answers = []
    result = discant.solve(
        cantus, voices=voices, species=species, cantus_voice=2, top=2, on_answer=answers.append
    )
    assert len(answers) > 1 and all(later.cost < earlier.cost for earlier, later in pairwise(answers))
    assert len(result.solutions) == 2 and result.solutions[0].cost <= answers[-1].cost
    for solution in (*answers, *result.solutions):
        assert_passes_check(solution)


def test_improving_alone_reaches_the_proved_best(monkeypatch):
    options = {"score": "D4 F4 G4 F4 E4 D4", "voices": 4, "cantus_voice": 2, "top": 1}
    proved = discant.solve(**options)
    for module, name, value in (
        (planning, "JOINT_ARCS", 0),
        (sweep, "EFFORT", 1),
        *((sweep, beam, 1) for beam in ("QUICK_BEAM", "CAREFUL_BEAM", "FIRST_BEAM")),
    ):
        monkeypatch.setattr(module, name, value)
    improved = discant.solve(**options)
    assert (proved.status, improved.status) == ("optimal", "feasible")
    assert improved.solutions[0].cost == proved.solutions[0].cost


@pytest.mark.thorough
def test_two_florid_voices_are_proved_where_their_joint_diagram_is_wide_for_a_moment():
    cantus = "E4 D4 A4 G4 D5 C5 B4 G4 A4 F4 E4"
    result = discant.solve(cantus, voices=3, species="5,5", cantus_voice=2, top=1)
    assert result.status == "optimal"
