"""Evolving a melody into a goal."""

import json
from itertools import pairwise

import pytest

import discant
from tunes import BIRTHDAY, GREENSLEEVES, KINDS, SHORT, notes_of, random_goal

TRIPLETS = "metre: 3/4; r/4 Bb5/8 C6/8 Db6/12 C6/12 Bb5/12 | A5/4. r/8 F5/4"


@pytest.mark.parametrize(
    ("start", "goal"),
    [*((SHORT, random_goal(kind, 0)) for kind in KINDS), ("C4", TRIPLETS), (BIRTHDAY, "C4"), (SHORT, SHORT)],
)
def test_the_goal_is_reached_by_small_steps(start, goal):
    result = discant.vary(start, toward=goal, seed=1)
    path, costs = [notes_of(step.score) for step in result.path], [step.cost for step in result.path]
    assert (result.status, result.solutions[0].cost) == ("optimal", 0)
    assert path[0] == notes_of(discant.read_score(start))
    assert path[-1] == notes_of(result.solutions[0].score) == notes_of(discant.read_score(goal))
    assert costs == sorted(costs, reverse=True)
    for before, after in pairwise(path):
        changed = {onset for _, onset in {note[:2] for note in before} ^ {note[:2] for note in after}}
        assert (
            len(changed) <= 3
            or len({a[0].place - b[0].place for a, b in zip(before, after, strict=True)}) == 1
        )


def test_steps_keep_the_rules_where_they_can(rule_file):
    rules = rule_file("forbid(repeat, [A, B]) :- next(A, B), steps(A, B, 0).")
    result = discant.vary("C4 E4 G4 E4 F4 D4", toward="E4 G4 E4 C4 D4 F4", rules=rules)
    assert result.status == "optimal"
    assert not any(discant.check(step.score, rules=rules).errors for step in result.path)


def test_rules_never_bar_the_goal(rule_file):
    rules = rule_file("forbid(mixed, [A, B]) :- pitch(A, c4), pitch(B, P), P \\= c4.")
    result = discant.vary("C4 C4 C4 C4 C4", toward="D4 F4 A4 G4 E4", rules=rules, scale="C D E F G A B")
    assert result.status == "optimal"
    assert all(
        bool(step.broken) == bool(discant.check(step.score, rules=rules).errors) for step in result.path
    )


def test_the_command(command, tmp_path):
    arguments = ("vary", BIRTHDAY, "--toward", GREENSLEEVES, "--seed", 3, "--json", "--generations", 5)
    status, output, _ = command(*arguments)
    found = json.loads(output)
    assert (status, found["status"], found["solutions"][0]["voices"]) == (
        0,
        "feasible",
        found["path"][-1]["voices"],
    )
    assert command(*arguments, "-o", tmp_path / "path.html")[1] == output
    assert "Step 1" in (tmp_path / "path.html").read_text()
    (goal := tmp_path / "goal.txt").write_text(SHORT)
    assert "is an input" in command("vary", BIRTHDAY, "--toward", goal, "-o", goal)[2]
