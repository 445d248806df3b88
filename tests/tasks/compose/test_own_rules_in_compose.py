"""A composition keeps any rule that `check` can run."""

import pytest

import discant
from laziness import DIGEST

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing calls")
FORM = "bars(6). upbeat(1). key(g, major). phrase_end(2:3, 1). phrase_end(4:3, 1).\n"
RULES = {
    "uncompilable": "forbid(own, Ns) :- five(Ns), Ns = [A | _], voice(A, 2), digest(Ns, D), D < 100.",
    "uncompilable, of a whole voice": "forbid(own, Ns) :- findall(N, voice(N, 2), Ns), digest(Ns, D), D >= 200.",
    "sum": "forbid(own, []) :- aggregate_all(sum(M), ( voice(N, 1), midi(N, M) ), Sum), Sum mod 5 =\\= 1.",
    "findall in a bar": "forbid(own, Ns) :- between(1, 5, Bar), findall(N, ( voice(N, 4), bar(N, Bar) ), Ns), "
    "length(Ns, Count), Count > 5.",
    "at_least": "at_least(own, 3, [A, B]) :- voice(A, 1), next(A, B), leap(A, B), direction(A, B, up).",
    "at_most": "at_most(own, 1, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) =:= 3.",
    "allow": "forbid(own, [A, B]) :- voice(A, 2), next(A, B), steps(A, B, 0).\nallow(own, [N]) :- bar(N, 5).",
    "choice": "choice(shunned, C) :- member(C, [9, 11]).\n"
    "forbid(own, [N]) :- chosen(shunned, C), voice(N, 1), pitch_class(N, C), strong(N).",
}  # fmt: skip


@pytest.mark.parametrize(("number", "kind"), list(enumerate(RULES)))
@pytest.mark.thorough
def test_a_rule_that_the_usual_piece_breaks_is_kept(number, kind, corpus, rule_file):
    """Every other one stands in the form."""
    rules, form = rule_file(":- extends(hymn).\n" + DIGEST + RULES[kind]), rule_file(FORM, "form.pl")
    (usual,) = discant.compose(corpus=corpus, template=form).solutions
    assert {error.rule for error in discant.check(usual.score, rules=rules).errors} == {"own"}
    options = (
        {"template": rule_file(FORM + DIGEST + RULES[kind], "both.pl")}
        if number % 2
        else {"template": form, "rules": rules}
    )
    (piece,) = discant.compose(corpus=corpus, **options).solutions
    report = discant.check(piece.score, rules=rules)
    assert (report.errors, report.cost) == ([], piece.report.cost)
