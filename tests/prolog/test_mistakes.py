"""Mistakes in rule files, and rule files that mean harm."""

import pytest

import discant
from discant.prolog import scores

RULE = "forbid(a, [N]) :-\n    counterpoint(N),\n    {}."


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\nforbid(a, [N]) :- note(N)\n  pitch(N, c4).", 3, "syntax error"),
        (RULE.format("pitch(N, f#4)"), 3, "a sharp is written s"),
        (RULE.format("pitch(N, c♯5)"), 3, "a sharp is written s"),
        ("key(f#, minor).", 1, "a sharp is written s"),
        ("forbid(a, [N]) :- note(N)", 1, "full stop missing"),
        (RULE.format("strogn(N)"), 3, "unknown predicate strogn/1. Did you mean strong/1?"),
        (RULE.format("mode(dorian)"), 3, "Did you mean mode/2?"),
        (RULE.format("maplist(strogn, [N])"), 3, "Did you mean strong/1?"),
        (RULE.format("pitch(N, C4)"), 3, "singleton variable C4"),
        (RULE.format("interval(N, c4, m3)"), 3, "unknown constant m3"),
        (RULE.format("interval(N, c4, I), member(I, [p5, p3])"), 3, "unknown constant p3"),
        (RULE.format("pitch(N, P), P == 'C4'"), 3, "unknown constant 'C4'"),
        (RULE.format("duration(N, 0.5)"), 3, "such as 1r2"),
        (RULE.format("N > 3"), 3, "needs a number, but got a note"),
        (RULE.format("X > 3, X = 4"), 3, "before its variables had values"),
        (RULE.format("0 is random(2)"), 3, "random is not allowed"),
        ("forbid(a, [M]) :- counterpoint(N), midi(N, M).", 1, "must give a list of notes"),
        ("avoid(a, -1, [N]) :- note(N).", 1, "must be a number from 0"),
        ("avoid(a, [N]) :- note(N).", 1, "write avoid(Name, Cost, Notes)"),
        ("avoid(a, 1, []).\nprefer(a, 1, []).", 2, "another kind of rule"),
        ("at_most(a, 1, [N]) :- note(N).\nat_most(a, 2, [N]) :- note(N).", 1, "two limits"),
        ("length(a, b).", 1, "reserves this name"),
        ("extends(fux).", 1, "start the line with :-"),
        (":- extends(fuks).", 1, "no rule set or .pl file 'fuks'"),
        (":- extends(mine).", 1, "extends this file in turn"),
        (":- extends(fux).\n:- drop(paralel_fifths).", 2, "Did you mean parallel_fifths?"),
        (":- extends(fux).\n:- weight(sesaw, 2).", 2, "Did you mean seesaw?"),
        (":- extends(fux).\n:- weight(seesaw, high).", 2, "weight(rule_name, hard)"),
        (":- extends(fux).\n:- weight(ornament, hard).", 2, "is a gain"),
        (":- extends(fux).\nforbid(seesaw, []).", 2, "drop(seesaw)"),
        ('forbid(wide, []).\nbreaks(wid, "A4").', 2, "Did you mean wide?"),
    ],
)
def test_a_mistake_gives_file_line_and_cause(text, line, cause, rule_file, command):
    path = rule_file(text)
    status, output, complaint = command("solve", "D4 E4 D4", "--rules", path)
    assert (status, output) == (2, "")
    assert complaint.startswith(f"discant: {path}:{line}: ")
    assert cause in complaint
    assert complaint.count("\n") == 1


@pytest.mark.parametrize(
    "text",
    [
        ":- shell('touch MARK').",
        ":- initialization(shell('touch MARK')).",
        ":- if(shell('touch MARK')).\n:- endif.",
        ":- include('MARK').",
        ":- use_module(library(process)).",
        ":- halt.",
        "?- shell('touch MARK').",
        "user:term_expansion(_, _) :- shell('touch MARK').",
        "x({|string(_)||MARK|}).",
        RULE.format("shell('touch MARK')"),
        RULE.format("system:shell('touch MARK')"),
        RULE.format("open('MARK', write, _)"),
        RULE.format("halt"),
        RULE.format("assertz(x)"),
        RULE.format("catch(true, _, true)"),
        RULE.format("format(atom(_), '~@', [shell('touch MARK')])"),
        RULE.format("G =.. [shell, 'touch MARK'], G"),
        RULE.format("G =.. [:, system, shell], call(G, 'touch MARK')"),
        RULE.format("atom_concat(sh, ell, G), maplist(G, ['touch MARK'])"),
        RULE.format("G = shell('touch MARK'), findall(x, G, _)"),
        RULE.format("G = shell('touch MARK'), setof(x, _^G, _)"),
        RULE.format("G = shell('touch MARK'), aggregate_all(count, G, _)"),
        RULE.format("G = shell, maplist([X]>>call(G, X), ['touch MARK'])"),
        ":- op(700, xfx, user:above).",
        ":- table user:portray/1.",
        ":- dynamic user:portray/1.",
        "user:tune --> [].",
        "tune --> { shell('touch MARK') }.",
        "tune --> system:call(shell('touch MARK')).",
        *(
            RULE.format(f"G = shell('touch MARK'), {goal}")
            for goal in (
                "phrase({G}, _)",
                "B = {G}, phrase(B, _)",
                "phrase(({G}, !), _)",
                "limit(1, G)",
                "offset(0, G)",
                "call_nth(G, _)",
                "distinct(G)",
                "order_by([asc(1)], G)",
                "foreach(G, true)",
                "foreach(true, G)",
                "aggregate(count, G, _)",
                "aggregate_all(r(count, count), x, G, _)",
                "call({}/G)",
                "predsort([_, _, _]>>G, [1, 2], _)",
                "max_member([_, _]>>G, _, [1, 2])",
                "sum([1], G, 1)",
                "F = '~@', format(atom(_), F, G)",
                "format(atom(_), '~W', [a, [portray_goal(G)]])",
            )
        ),
    ],
)
@pytest.mark.parametrize("job", [discant.check, discant.solve])
def test_a_rule_file_cannot_reach_outside(text, job, rule_file, tmp_path):
    mark = tmp_path / "mark"
    with pytest.raises(discant.RuleError, match=r"mine\.pl:\d"):
        job("A4; D4", rules=rule_file(text.replace("MARK", str(mark))))
    assert not mark.exists()


def test_extends_reads_only_rule_files(rule_file, tmp_path):
    (tmp_path / "secret.txt").write_text("hush")
    (tmp_path / "link.pl").symlink_to(tmp_path / "secret.txt")
    for name in ("secret.txt", "link.pl"):
        with pytest.raises(discant.RuleError, match=r"no rule set or \.pl file"):
            discant.rules(rule_file(f":- extends('{name}')."))


@pytest.mark.parametrize(
    ("job", "body"),
    [
        (discant.check, "loop(N).\nloop(N) :- loop(N)"),
        (discant.solve, "between(1, inf, X), X < 0"),
        (discant.check, "grow([N]).\ngrow(L) :- append(L, L, M), grow(M), true"),
    ],
)
def test_a_loop_is_stopped_and_named(job, body, rule_file):
    with pytest.raises(discant.RuleError, match=r"mine\.pl:1: the rule a was stopped"):
        job("A4; D4", rules=rule_file(RULE.format(body)))
    assert discant.query("true") == [{}]


def test_a_rule_that_outlasts_the_clock_is_killed(rule_file, monkeypatch):
    monkeypatch.setattr(scores, "PATIENCE", 0.3)
    slow = rule_file(RULE.format("between(1, inf, X), Y is 7 ** (3000000 + X), Y < 0"))
    with pytest.raises(discant.RuleError, match="the rule a was stopped"):
        discant.check("A4; D4", rules=slow)
    assert discant.query("true") == [{}]
