"""`choose`: the user fixes some of a rule set's choices."""

from fractions import Fraction

import pytest

import discant

RULES = """
:- scale([c, d, e, f, g, a, b]).
:- range(c4, b4).
choice(size, Steps) :- between(1, 3, Steps).
choice(way, Way) :- member(Way, [up, down]).
choice(pair(1, 2), Value) :- member(Value, [1r2, [a, b]]).
require(move, [A, B], steps(A, B, Steps)) :-
    next(A, B), chosen(size, Size), chosen(way, Way), ( Way == up -> Steps = Size ; Steps is -Size ).
"""


@pytest.mark.parametrize(
    ("choose", "count"),
    [
        (None, 12),
        ("size=2", 4),
        ("size = 2, way=DOWN", 2),
        (["size=1", "size=2 way=up"], 2),
        ({"size": 3, "pair(1, 2)": Fraction(1, 2)}, 2),
        ("pair(1, 2)=0.5", 6),
        ("pair(1,2)=[a, b], way=up", 3),
    ],
)
def test_a_given_choice_leaves_its_share_of_the_solutions(choose, count):
    assert discant.count("F4 ?/1", rules=RULES, choose=choose) == count


def test_check_holds_a_score_to_it():
    assert discant.check("F4 A4", rules=RULES).errors == []
    report = discant.check("F4 A4", rules=RULES, choose="size=1")
    assert ([error.rule for error in report.errors], report.choices["size"]) == (["move"], 1)


def test_a_score_and_an_assignment_carry_it_and_the_option_overrules_them(tmp_path):
    task = "choose: size=2, way=down; F4 ?/1"
    solution = discant.solve(task, rules=RULES, top=1).solutions[0]
    assert "choose: size=2, way=down" in str(solution)
    assert str(solution.score.voices[0].notes[1].pitch) == "D4"
    assert discant.solve(task, rules=RULES, choose="size=1", top=1).solutions[0].choices["size"] == 1
    assert discant.check("choose: way=up; F4 A4", rules=RULES, against=task).errors
    discant.convert("choose: size=1; F4 A4", saved := tmp_path / "saved.musicxml")
    assert discant.check(saved, rules=RULES).errors


def test_a_value_that_depends_on_the_notes_constrains_them():
    rules = ":- scale([c, d, e]), range(c4, e4). choice(last, Pitch) :- last_note(N), pitch(N, Pitch)."
    assert discant.count("?/1 ?/1", rules=rules, choose="last=d4") == 3


@pytest.mark.parametrize(
    ("rules", "choose", "complaint"),
    [
        (RULES, "sise=2", "there is no choice 'sise'; the rules let you choose size, way or pair.*size"),
        (RULES, "size=7", "size cannot be '7'; it may be 1, 2 or 3"),
        (RULES, "size", "write a choice as KEY=VALUE"),
        (RULES, "pair(1=2", "a bracket is not closed"),
        (RULES, 4, "choices are text"),
        ("fux", "size=2", "the rules fux have nothing to choose"),
    ],
)
def test_mistakes_are_named(rules, choose, complaint):
    with pytest.raises(discant.InputError, match=complaint):
        discant.check("F4 A4", rules=rules, choose=choose)


def test_a_choose_line_that_the_rules_cannot_use_is_mentioned(command):
    assert "choose line is ignored" in command("check", "choose: delay=4; A4 C#5 D5; D4 E4 D4")[1]
    assert (
        command("count", "F4 ?/1", "--rules", RULES, "--choose", "size=2", "--choose", "way=up")[1] == "2\n"
    )
