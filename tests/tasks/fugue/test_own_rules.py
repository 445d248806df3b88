"""A fugue keeps any rule that `check` can run."""

import pytest

import discant
from laziness import DIGEST, leave_uncompiled

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing calls")
SUBJECT = "C4/4 G4/4 A4/4 G4/8 F4/8 | E4/2 r/2"
PLAN = """entry(alto, subject, tonic). entry(soprano, answer, tonic). entry(bass, subject, tonic).
episode(4, head, [alto, soprano]). cadence.
"""
RULES = {
    "uncompilable": "forbid(own, Ns) :- five(Ns), Ns = [A | _], voice(A, 2), bar(A, 7), digest(Ns, D), D < 500.",
    "uncompilable, of a whole voice": "forbid(own, Ns) :- findall(N, voice(N, 2), Ns), digest(Ns, D), D >= 100.",
    "sum": "forbid(own, []) :- aggregate_all(sum(M), ( voice(N, 1), midi(N, M) ), Sum), Sum mod 11 =\\= 7.",
    "findall in a bar": "forbid(own, Ns) :- between(5, 6, Bar), findall(N, ( voice(N, 3), bar(N, Bar) ), Ns), "
    "maplist(pitch_class, Ns, Classes), \\+ memberchk(2, Classes).",
    "at_least": "at_least(own, 3, [A, B]) :- voice(A, 3), next(A, B), interval(A, B, p8).",
    "at_most": "at_most(own, 3, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) =:= 2.",
    "allow": "forbid(own, [N]) :- voice(N, 2), pitch_class(N, 4).\nallow(own, [N]) :- bar(N, Bar), ( Bar < 3 ; bars(Bar) ).",
    "choice": "choice(shunned, C) :- member(C, [2, 9]).\n"
    "forbid(own, [N]) :- chosen(shunned, C), voice(N, 2), bar(N, Bar), Bar > 2, pitch_class(N, C).",
    "require": "choice(peak, P) :- member(P, [e5, a5]).\n"
    "require(own, [], ( voice(N, 1), bar(N, 5), pitch(N, P) )) :- chosen(peak, P).",
}  # fmt: skip


def fugue(rule_file, plan=PLAN, **options):
    return discant.fugue(SUBJECT, key="C major", template=rule_file(plan, "plan.pl"), **options)


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    (plan := tmp_path_factory.mktemp("plan") / "plan.pl").write_text(PLAN)
    return discant.fugue(SUBJECT, key="C major", template=plan).solutions[0]


@pytest.mark.parametrize(("number", "kind"), list(enumerate(RULES)))
@pytest.mark.thorough
def test_a_rule_that_the_usual_fugue_breaks_is_kept(number, kind, usual, rule_file):
    """Every other one stands in the plan."""
    rules = rule_file(":- extends(fugue).\n" + DIGEST + RULES[kind])
    assert {error.rule for error in discant.check(usual.score, rules=rules).errors} == {"own"}
    result = fugue(rule_file, PLAN + DIGEST + RULES[kind]) if number % 2 else fugue(rule_file, rules=rules)
    (piece,) = result.solutions
    report = discant.check(piece.score, rules=rules)
    assert (report.errors, report.cost) == ([], piece.cost)
    assert (piece.subject, piece.answer) == (usual.subject, usual.answer)
    assert len(piece.score.placed_notes()) >= len(usual.score.placed_notes()) - 2


@pytest.mark.thorough
def test_lazy_rules_give_the_notes_that_they_give_compiled(usual, rule_file, monkeypatch):
    leave_uncompiled(monkeypatch, lambda name: name in ("free_dissonance", "hollow_sound"))
    assert fugue(rule_file).solutions[0].score.voices == usual.score.voices


def test_a_rule_of_the_whole_that_no_fugue_keeps_is_named(rule_file):
    result = fugue(rule_file, PLAN + "at_least(own, 1, [N]) :- pitch(N, c8).")
    assert (result.obstacle, [each.rule for each in result.conflict]) == (
        "the subject cannot be worked out",
        ["own"],
    )
