"""The heads require, at_least, allow and choice."""

from random import Random

import pytest

import discant
from brute_force import accepted, candidates, notes_of
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from mistakes import assert_refused

SCORE = "A4 D5 C5 A4; D4 F4 E4 D4"
LEAPS = "(leaps, {}, [A, B]) :- counterpoint(A), next(A, B), leap(A, B).\n"
UPPER_NEIGHBOUR = "allow(loose_dissonance, [N]) :- next(A, N), steps(A, N, 1), next(N, B), steps(N, B, -1).\n"


def found(rules, score=SCORE):
    report = discant.check(score, rules=rules)
    return [
        (finding.rule, finding.cost, " ".join(str(note.pitch) for note in finding.notes))
        for finding in (*report.findings, *report.gains)
    ]


def values(goal, name, rules):
    return [answer[name] for answer in discant.query(goal, SCORE, rules=rules)]


def test_require_is_broken_by_each_answer_for_which_its_goal_fails(rule_file):
    base = rule_file("require(steps, [A, B], step(A, B)) :- counterpoint(A), next(A, B).", "base.pl")
    assert found(base) == [("steps", 0, "A4 D5"), ("steps", 0, "C5 A4")]
    assert discant.count("C4 ? ?", rules=base, range="C4:F4", scale="C D E F") == 2
    rules = rule_file(":- extends(base). :- weight(steps, 2). allow(steps, [N]) :- last_note(N).")
    assert found(rules) == [("steps", 2, "A4 D5")]
    assert values("require(steps, _, Goal)", "Goal", rules) == [
        "step(a4 (voice 1, bar 1), d5 (voice 1, bar 2))"
    ]
    assert found(rule_file("require(long, [], bars(5)).")) == [("long", 0, "")]


@pytest.mark.parametrize(
    ("more", "limit", "expected"),
    [
        ("", 2, []),
        ("", 3, [("leaps", 0, "A4 D5 C5 A4")]),
        (":- weight(leaps, 1.5).", 9, [("leaps", 1.5, "A4 D5 C5 A4")]),
        ("at_least(leaps, 3, [B, A]) :- counterpoint(A), next(A, B), leap(A, B).", 3, [("leaps", 0, "A4 D5 C5 A4")]),
        ("allow(leaps, [A, B]) :- pitch(A, d5), pitch(B, c5).", 3, []),
        ("allow(leaps, [A, B]) :- pitch(A, d5), pitch(B, f4).", 3, [("leaps", 0, "A4 D5 C5 A4")]),
        ("allow(leaps, []) :- bars(4).", 3, []),
    ],
)  # fmt: skip
def test_at_least(more, limit, expected, rule_file):
    assert found(rule_file("at_least" + LEAPS.format(limit) + more)) == expected


def test_at_least_says_how_many_it_found_unless_it_has_a_message(rule_file):
    rule = "% A line needs leaps.\nat_least" + LEAPS.format(3)
    for more, message in (
        ("", "A line needs leaps. Found 2, needed 3."),
        ('message(leaps, "Leap!").', "Leap!"),
    ):
        assert discant.check(SCORE, rules=rule_file(rule + more)).errors[0].message == message


def test_at_least_is_broken_when_nothing_counts_but_not_while_gaps_remain(rule_file):
    rules = rule_file("at_least" + LEAPS.format(1))
    assert found(rules, "A4 G4 F4; D4 E4 D4") == [("leaps", 0, "")]
    report = discant.check("A4 G4 ?; D4 E4 D4", rules=rules, against="? ? ?; D4 E4 D4")
    assert [finding.rule for finding in report.findings if finding.rule == "leaps"] == []
    assert len(values("at_least(leaps, 1, Notes)", "Notes", rules)) == 2


def test_a_rule_that_asks_for_other_rules_gets_only_those_of_that_kind(rule_file):
    text = ":- weight(leaps, hard). forbid(f, [N]) :- pitch(N, f4). prefer(p, 1, [N]) :- avoid(f, _, [N]).\n"
    text += "avoid(a, 1, Notes) :- forbid(leaps, Notes).\n"
    for kind in ("at_most", "at_least"):
        assert found(rule_file(text + kind + LEAPS.format(2))) == [("f", 0, "F4")]


def test_allowances_leave_out_occurrences_and_gains(rule_file):
    allowance = "allow(leaps, [N]) :- pitch(N, d5)."
    assert found(rule_file("at_most" + LEAPS.format(1) + allowance)) == []
    assert found(rule_file("prefer" + LEAPS.format(1) + allowance)) == [("leaps", -1, "C5 A4")]


def test_allowances_are_inherited_by_every_way_and_dropped_with_their_rule(rule_file):
    rule_file("forbid(x, [N]) :- counterpoint(N).", "top.pl")
    rule_file(":- extends(top). allow(x, [N]) :- pitch(N, a4).", "left.pl")
    rule_file(":- extends(top). :- weight(x, 2). allow(x, [N]) :- pitch(N, c5).", "right.pl")
    assert found(rule_file(":- extends(left). :- extends(right). :- extends(top).")) == [("x", 2, "D5")]
    anew = rule_file(":- extends(left). :- drop(x). forbid(x, [N]) :- pitch(N, a4).")
    assert found(anew) == [("x", 0, "A4")] * 2


BODIES = [
    "[N]) :- next(A, N), steps(A, N, 1)",
    "[A, B]) :- next(A, B), direction(A, B, down)",
    "[N]) :- once(counterpoint(N))",
    "[N]) :- counterpoint(N), midi(N, M), M > 68, !",
    "[N]) :- ( pitch(N, a4) -> true ; last_note(N) )",
    "[N]) :- ( pitch(N, g4) ; first_note(A), next(A, N) )",
    "[N]) :- earliest(N)",
    "[N]) :- pitch(A, b4), later(A, N)",
    "[N]) :- \\+ \\+ pitch(N, b4), last_note(N)",
    "[N]) :- var(N), pitch(N, a4)",
    "[M]) :- pitch(N, b4), M = N",
    "Notes) :- pitch(N, g4), next(N, M), Notes = [M, N]",
    "[]) :- pitch(N, g4), last_note(N)",
]
HELPERS = (
    "earliest(N) :- pitch(N, a4), !. later(A, B) :- next(A, B). later(A, C) :- next(A, B), later(B, C).\n"
)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.thorough
def test_an_allowance_excuses_what_its_answers_as_a_plain_helper_lie_within(body, rule_file):
    rule = HELPERS + "avoid(x, 1, [A, B]) :- counterpoint(A), next(A, B)"
    plain = rule_file(rule + f", \\+ ( fine(Ns), subset(Ns, [A, B]) ).\nfine({body}.", "plain.pl")
    allowing = rule_file(rule + f".\nallow(x, {body}.")
    texts = Random(0).sample(list(candidates("G4 A4 B4", ["x x x x; D4 F4 E4 D4"])), 25)
    assert [found(allowing, text) for text in texts] == [found(plain, text) for text in texts]
    options = {"rules": allowing, "range": "G4:B4", "species": 1, "scale": "C D E F G A B"}
    solved = discant.solve("? ? ?; D4 F4 E4", all=True, model="none", **options)
    expected = accepted(candidates("G4 A4 B4", ["x x x; D4 F4 E4"]), **options)
    assert {notes_of(each.score): each.cost for each in solved.solutions} == expected


@pytest.mark.thorough
def test_fux_with_upper_neighbours_solves_as_brute_force_does(rule_file):
    options = {"range": "F4:D5", "species": 3, "mode": "D dorian"}
    rules = rule_file(":- extends(fux).\n" + UPPER_NEIGHBOUR)
    task = "A4/4 ?/4 ?/4 ?/4 | G4/4 A4/4 B4/4 C#5/4 | D5; D4 E4 D4"
    expected = accepted(candidates("F4 G4 A4 Bb4 B4 C5 D5", [task.replace("?", "x")]), rules=rules, **options)
    solved = discant.solve(task, all=True, model="none", rules=rules, **options)
    assert {notes_of(each.score): each.cost for each in solved.solutions} == pytest.approx(expected)
    assert len(expected) > discant.count(task, **options)


def test_choices_gather_over_the_files_and_can_be_asked_for(rule_file):
    rule_file("choice(delay, Q) :- between(1, 2, Q).\nforbid(late, []) :- chosen(chord(1), v).", "base.pl")
    rules = rule_file(":- extends(base).\nchoice(delay, 4).\n% The harmony.\nchoice(chord(B), i) :- bars(B).")
    assert values("choice(delay, Q)", "Q", rules) == [1, 2, 4]
    assert values("choice(chord(Bar), _)", "Bar", rules) == [4]
    shown = [(rule.name, rule.effect, rule.description) for rule in discant.rules(rules)]
    assert shown[1:] == [
        ("delay", "choice", "An unknown that is not a note."),
        ("chord(_)", "choice", "The harmony."),
    ]


def test_rules_shows_limits_and_exceptions(rule_file):
    rules = rule_file("at_least" + LEAPS.format(2) + "allow(leaps, [N]) :- pitch(N, d5).")
    (rule,) = discant.rules(rules)
    assert (rule.effect, rule.source) == ("error below 2", rules.read_text())
    assert values("allow(Name, [_N]), bar(_N, Bar)", "Bar", rules) == [2]


@pytest.mark.parametrize(
    "text",
    [
        "forbid(x, [N]) :- note(N). allow(x, [N]) :- in_key(N).",
        "forbid(x, [N]) :- note(N). allow(x, [N]) :- in_key(N), !.",
        "at_least(x, 1, [N]) :- note(N). allow(x, [N]) :- in_key(N).",
        "choice(k, N) :- in_key(N).",
        "require(x, [N], in_key(N)) :- note(N).",
    ],
)
def test_what_the_rules_read_includes_the_new_heads(text, rule_file):
    with prolog() as worker:
        for body, reads in (("degree(N, 1, 0)", True), ("midi(N, 60)", False)):
            load_rules(worker, rule_file(f"{text} in_key(N) :- {body}."))
            assert worker.rules_read("key") == reads


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("allow(high, [d5]).", "allow(high, Ps), member(P, Ps)"),
        ("require(a, b, d5).", "require(a, b, P)"),
        ("at_least(X, Y, d5) :- X >= Y.", "maplist(at_least(2, 1), [P])"),
        ("choice(1, d5).", "call(choice, 1, P)"),
        ("choice(1, d5). chosen(K, V) :- choice(K, V).", "chosen(1, P)"),
        ("allow(1, d5). apply_to(G, X) :- call(G, 1, X).", "apply_to(allow, P)"),
    ],
)
def test_helpers_with_the_names_of_heads_still_work(helper, use, rule_file):
    rule = f"\nforbid(x, [N]) :- {use}, pitch(N, P)."
    assert found(rule_file(helper + rule)) == [("x", 0, "D5")]
    rule_file(helper, "base.pl")
    assert [each.name for each in discant.rules(rule_file(":- extends(base)." + rule))] == ["x"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("require(a, [N],\n  strogn(N)) :-\n  note(N).", 2, "Did you mean strong/1?"),
        ("require(a, [N],\n  strong(N)) :-\n  not(N), nte(N).", 3, "unknown predicate nte/1"),
        ("require(a, [],\n  bras(4)).", 2, "Did you mean bars/1?"),
        ("require(a, [N],\n  I == m3) :- interval(N, c4, I).", 2, "unknown constant m3"),
        ("require(a, [N], pitch(N, C4)) :- note(N).", 1, "singleton variable C4"),
        ("require(a, x, true).", 1, "second argument of require must be a list"),
        ("at_least(a, K, []) :- bars(K).", 1, "written in the head"),
        ("at_least(a, 1, []).\nat_least(a, 2, []).", 2, "two limits"),
        ("at_least(a, 1, []).\nforbid(a, []).", 2, "another kind of rule"),
        (":- extends(fux).\nallow(lose_dissonance, []).", 2, "Did you mean loose_dissonance?"),
        ("forbid(a, []).\nallow(a, [c4]).", 2, "variables for notes"),
        ("forbid(a, []).\nallow(a, [N]) :- \\+ strong(N).", 2, "gives no value to note 1"),
        ("forbid(a, [_]).\nallow(a, [N]) :- note(N).", 1, "gives no value to note 1"),
        ("choice(delay, 1).\nforbid(a, []) :-\n chosen(dealy, 1).", 3, "Did you mean delay?"),
        ("forbid(a, []) :- chosen(delay, 1).", 1, "no choice has the key delay"),
        ("choice(a, 1).\nchoice(b, V) :- via(V).\nvia(V) :- chosen(a, V).", 2, "cannot depend on chosen"),
        ("choice(a, 1).\nchoice(b, V) :- maplist(via, [V]).\nvia(V) :- chosen(a, V).", 2, "cannot depend on chosen"),
        ("choice(a, 1).\nchoice(b, 1) :- forbid(x, _).\nforbid(x, []) :- chosen(a, 1).", 2, "cannot depend on chosen"),
    ],
)  # fmt: skip
def test_mistakes(text, line, cause, rule_file):
    assert_refused(SCORE, rule_file(text), line, cause)
