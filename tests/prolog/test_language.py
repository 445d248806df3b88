"""What a rule file means."""

import pytest

import discant

SCORE = "A4 D5 C5; D4 F4 E4"


def found(rules, score=SCORE, **options):
    return [(f.rule, f.severity, f.cost) for f in discant.check(score, rules=rules, **options).findings]


def test_proofs_of_one_set_of_notes_are_one_finding_at_the_largest_cost(rule_file):
    rules = rule_file("""
        avoid(x, 1, [A, B]) :- next(A, B), interval(A, B, p4).
        avoid(x, 3, [B, A]) :- next(A, B), interval(A, B, p4).
        avoid(x, 2, [A, B, A]) :- next(A, B), interval(A, B, p4).
    """)
    assert found(rules) == [("x", "warning", 3)]


def test_at_most_shows_all_its_notes(rule_file):
    (finding,) = discant.check(SCORE, rules=rule_file("at_most(x, 2, [N]) :- cantus(N).")).findings
    assert (finding.severity, finding.bars) == ("error", [1, 2, 3])
    assert found(rule_file("at_most(x, 3, [N]) :- cantus(N).")) == []


def test_extends_drop_and_weight(rule_file):
    rule_file(
        "forbid(a, [N]) :- pitch(N, a4). avoid(b, 2, [N]) :- pitch(N, d5). forbid(c, [N]) :- note(N).",
        "base.pl",
    )
    rules = rule_file(":- extends(base). :- drop(c). :- weight(a, 1.5). :- weight(b, hard).")
    assert found(rules) == [("b", "error", 0), ("a", "warning", 1.5)]


def test_a_shadowed_helper_leaves_inherited_rules_alone(rule_file):
    rule_file("high(N) :- pitch(N, d5). low(N) :- pitch(N, d4). forbid(old, [N]) :- high(N).", "base.pl")
    rules = rule_file(""":- extends("base.pl").
        high(N) :- pitch(N, c5).
        step(_, _).
        forbid(new, [N]) :- high(N), step(N, N) ; low(N).""")
    report = discant.check(SCORE, rules=rules)
    assert [(f.rule, str(f.notes[0].pitch)) for f in report.findings] == [
        ("new", "D4"),
        ("old", "D5"),
        ("new", "C5"),
    ]


def test_an_inherited_helper_can_call_the_users_closure(rule_file):
    rule_file("some(Test, N) :- note(N), call(Test, N).", "base.pl")
    rules = rule_file(":- extends(base). mine(N) :- pitch(N, d5). forbid(x, [N]) :- some(mine, N).")
    assert found(rules) == [("x", "error", 0)]


def test_a_rule_may_build_on_another(rule_file):
    rules = rule_file("""
        avoid(leap, 1, [A, B]) :- next(A, B), leap(A, B).
        forbid(early_leap, [A]) :- avoid(leap, _, [A, _]), first_note(A).
    """)
    assert discant.count("C4 ? ?", rules=rules, range="C4:F4", scale="C D E F") == 2 * 4


def test_messages_come_from_comments_and_stay_text(rule_file):
    rules = rule_file("""%!  first
%   Two lines
%   of text.
forbid(first, [N]) :- pitch(N, a4).

% Just above.
forbid(second, [N]) :- pitch(N, d5).

forbid(third, [N, M]) :- pitch(N, c5), together(M, N).
message(third, "{1} über {2} ♯𝄞 ~w {0.__class__} {9}").
""")
    messages = [finding.message for finding in discant.check(SCORE, rules=rules).findings]
    assert messages == ["Two lines of text.", "Just above.", "C5 über E4 ♯𝄞 ~w {0.__class__} {9}"]


def test_an_edited_file_is_read_again_and_a_broken_one_leaves_nothing(rule_file):
    assert found(rule_file("forbid(a, [N]) :- pitch(N, a4).")) == [("a", "error", 0)]
    with pytest.raises(discant.RuleError):
        found(rule_file("forbid(b, [N]) :- pitch(N, a4). helper(1). forbid(c, [N]) :- nope(N)."))
    with pytest.raises(discant.RuleError, match="unknown predicate helper/1"):
        found(rule_file("forbid(d, [N]) :- note(N), helper(1)."))
    assert found(rule_file(":- scale(chromatic).")) == []


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "it's ü.pl"
    path.write_bytes("\ufeff%! a\r\n% Größe.\r\nforbid(a, [N]) :-\r\n    pitch(N, a4).".encode())
    assert [finding.message for finding in discant.check(SCORE, rules=path).findings] == ["Größe."]


def test_arithmetic_that_only_fails_on_impossible_assumptions(rule_file):
    text = "avoid(x, C, [A, B]) :- next(A, B), {}steps(A, B, S), C is abs(1 / S)."
    options = {"range": "C4:D4", "scale": "C D", "all": True}
    safe = discant.solve("? ?", rules=rule_file(text.format("step(A, B), ")), **options)
    assert [solution.cost for solution in safe.solutions] == [0, 0, 1, 1]
    with pytest.raises(discant.RuleError, match="divided by zero"):
        discant.solve("? ?", rules=rule_file(text.format("")), **options)


def test_findall_over_known_notes_compiles(rule_file):
    rules = rule_file("""
        forbid(echo, [N]) :- findall(P, (cantus(C), pitch(C, P)), Used), counterpoint(N), member(U, Used), pitch(N, U).
    """)
    assert discant.count("C4 D4", rules=rules, range="C4:G4", scale="C D E F G") == 3 * 3


def test_failing_examples_are_reported(rule_file):
    rules = rule_file("""forbid(x, [N]) :- species(1, 2), pitch(N, a4).
        breaks(x, "A4; D4", [species(2), mode(d, dorian), cantus_voice(2)]).
        breaks(x, "A4; D4").
        keeps(x, "A4; D4", species=2).""")
    assert [trial.passed for trial in discant.try_examples(rules)] == [True, False, False]


def test_closures_may_be_words_of_the_vocabulary(rule_file):
    rules = rule_file("forbid(same, [A, B]) :- counterpoint(A), next(A, B), maplist(midi, [A, B], [M, M]).")
    assert [error.bars for error in discant.check("A4 A4 G4; D4 F4 E4", rules=rules).errors] == [[1, 2]]
    assert discant.count("? ? ?; D4 F4 E4", rules=rules, range="G4:A4") == 2


def test_motion_does_not_skip_a_sonority():
    kinds = discant.query("motion(_, _, _, _, Kind)", "r/2 A4/2~ | A4/2 C5/2; D4 F4")
    assert kinds == [{"Kind": "oblique"}]
