"""Grammars, tables, constraints and the libraries, against plain `swipl` running the same program."""

import re
import subprocess
from pathlib import Path
from random import Random

import pytest

import discant
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from mistakes import assert_refused

SCORE = "A4 D5 C5 A4; D4 F4 E4 D4"


def answers_agree(path):
    """Returns the answers to each case of the program."""
    names = ", ".join(dict.fromkeys(re.findall(r"^case\((\w+),", path.read_text(), re.MULTILINE)))
    each = f"member(Case, [{names}]), findall(_R, case(Case, _R), _Rs)"
    goal = f'forall(({each}), format("~q~n", [_Rs]))'
    plain = subprocess.run(
        ["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True, check=True, timeout=60
    )
    own = discant.query(f'{each}, format(atom(Text), "~q", [_Rs])', rules=path)
    expected = dict(zip(names.split(", "), plain.stdout.splitlines(), strict=True))
    assert {str(answer["Case"]): answer["Text"] for answer in own} == expected
    return expected


def found(rules, score=SCORE, **options):
    findings = discant.check(score, rules=rules, **options).findings
    return [" ".join(str(note.pitch) for note in each.notes) for each in findings if each.rule == "x"]


def test_each_construct_means_what_it_does_in_swipl():
    answers = answers_agree(Path(__file__).with_name("ordinary.pl"))
    assert [case for case, text in answers.items() if text == "[]"] == []


def grammar_body(random, callable_rules, depth=2):
    if not depth or random.random() < 0.2:
        return random.choice(
            ["[]", "[a]", "[b]", "[_]", "[a, b]", "{true}", "{fail}", "!", *callable_rules * 2]
        )
    shape = random.choice(["({}, {})"] * 4 + ["({} ; {})", "({} | {})", "({} -> {} ; {})", "({} *-> {} ; {})", "(\\+ {}, {})"])  # fmt: skip
    return shape.format(*(grammar_body(random, callable_rules, depth - 1) for _ in range(3)))


def test_random_grammars(rule_file):
    random, lines = Random(1), [":- discontiguous case/2."]
    for number in range(60):
        earlier = [f"g{random.randrange(number)}"] if number else []
        lines += [
            f"g{number}{random.choice(['', '', '', ', [a]'])} --> {grammar_body(random, earlier)}."
            for _ in "12"
        ]
        text = "between(0, 3, N), length(L, N), maplist([X]>>member(X, [a, b]), L)"
        body = grammar_body(random, [f"g{number}"]).replace("*->", "->")
        lines.append(f"case(c{number}, L-R) :- {text}, phrase({body}, L, R).")
    assert len(set(answers_agree(rule_file("\n".join(lines))).values())) > 20


@pytest.mark.parametrize("seed", range(5))
def test_tables_give_each_answer_once_and_in_order(seed, rule_file):
    random = Random(seed)
    edges = {(random.randrange(6), random.randrange(6)) for _ in range(8)}
    paths = set(edges)
    for _ in range(6):
        paths |= {(a, d) for a, b in paths for c, d in edges if b == c}
    step = ["path(A, B), edge(B, C)", "edge(A, B), path(B, C)", "path(A, B), path(B, C)", "via(A, B), edge(B, C)", "call(path, A, B), edge(B, C)"][seed]  # fmt: skip
    facts = " ".join(f"edge{edge}." for edge in edges)
    rule_file(
        f":- table [path/2]. path(A, C) :- {step}. path(A, B) :- edge(A, B). via(A, B) :- path(A, B). {facts}",
        "base.pl",
    )
    (answer,) = discant.query("findall([_A, _B], path(_A, _B), All)", rules=rule_file(":- extends(base)."))
    assert answer["All"] == sorted(map(list, paths))


LATER = ":- table later/2.\nlater(A, C) :- later(A, B), next(B, C).\nlater(A, B) :- next(A, B).\n"


def test_no_table_outlives_its_score_or_its_rules(rule_file):
    rule = "forbid(x, [B]) :- first_note(A), voice(A, 1), later(A, B), steps(A, B, 0)."
    rules = rule_file(LATER + rule)
    assert [found(rules, score) for score in (SCORE, "A4 G4; D4 E4", "B4 B4 B4")] == [
        ["A4"],
        [],
        ["B4", "B4"],
    ]
    assert found(rule_file(":- table later/2. later(A, A). " + rule), "B4 B4 B4") == ["B4"]
    assert found(rule_file("later(A, B) :- next(A, B). " + rule), "B4 B4 B4") == ["B4"]


def test_a_table_does_not_hide_that_a_rule_looked_into_a_gap(rule_file):
    rules = rule_file(LATER + "forbid(x, [N]) :- pitch(N, a4), \\+ ( later(_, M), pitch(M, d5), N @< M ).")
    assert found(rules, "A4 A4 B4; D4 F4 D4") == ["A4", "A4"]
    assert found(rules, "A4 A4 ?; D4 F4 D4", against="? ? ?; D4 F4 D4") == []


@pytest.mark.thorough
def test_an_endless_table_is_stopped_and_leaves_nothing(rule_file):
    with pytest.raises(discant.RuleError, match="the rule x was stopped"):
        found(rule_file(":- table n/1. n(0). n(N) :- n(M), N is M + 1. forbid(x, []) :- n(_)."))
    assert found(rule_file(":- table n/1. n(0). forbid(x, []) :- n(N), N > 0.")) == []


def test_operators_reach_heirs_and_queries_and_nothing_else(rule_file):
    rule_file(":- op(700, xfx, above).\nA above B :- direction(B, A, up).", "base.pl")
    rule = "forbid(x, [N]) :- note(N), N above c5."
    rules = rule_file(f"{rule}\n:- extends(base).")
    assert found(rules) == ["D5"]
    assert discant.query("d4 above c4", rules=rules) == [{}]
    for text in (rule, ":- extends(fux). " + rule):
        with pytest.raises(discant.RuleError, match="syntax error"):
            found(rule_file(text))
    with pytest.raises(discant.RuleError, match="syntax error"):
        discant.query("d4 above c4")
    discant.rules(rule_file(":- op(0, yfx, +). forbid(x, [])."))
    assert discant.query("X is 1 + 1") == [{"X": 2}]


def test_constraints_need_no_header_and_leave_plain_words_alone(rule_file):
    assert found(rule_file("forbid(x, [N]) :- M #> 72, dif(N, O), midi(N, M), next(O, N), _ in 1..2.")) == [
        "D5"
    ]
    assert found(rule_file("in. forbid(x, [N]) :- \\+ \\+ in, pitch(N, d5).")) == ["D5"]
    assert discant.query("X #> 60, dif(Y, a), Z = f(X)") == [{"X": "_", "Y": "_", "Z": "f(_)"}]


def test_a_file_may_define_the_names_of_library_predicates(rule_file):
    text = "phrase(d5, 1). limit(P, Q) :- phrase(P, Q). format(P, _, _) :- limit(P, _). repeat.\n"
    assert found(rule_file(text + "forbid(x, [N]) :- repeat, format(P, 1, 2), pitch(N, P).")) == ["D5"]


def test_longer_maplists():
    goal = "maplist([_A, _B, _C, _D, _E]>>(_E is _A + _B + _C + _D), [1, 2], [1, 2], [1, 2], [1, 2], S)"
    assert discant.query(goal) == [{"S": [4, 8]}]


def test_what_the_rules_read_includes_grammars_and_tables(rule_file):
    text = (
        ":- table line//0. line --> [] | line, [N], {{ {} }}. forbid(x, [N]) :- note(N), phrase(line, [N])."
    )
    with prolog() as worker:
        for body, reads in (("degree(N, 1, 0)", True), ("midi(N, 60)", False)):
            load_rules(worker, rule_file(text.format(body)))
            assert worker.rules_read("key") == reads


@pytest.mark.parametrize(
    "goal",
    [
        "limit(2, member(P, [d4, c4, e4]))",
        "offset(1, member(P, [d4, c4, e4]))",
        "call_nth(member(P, [d4, c4, e4]), 3)",
        "distinct(K, member(K-P, [1-c4, 1-d4, 2-e4]))",
        "once(order_by([desc(P)], member(P, [d4, e4, c4])))",
        "aggregate_all(r(count, bag(Q)), member(Q, [d4]), r(1, [P]))",
    ],
)
def test_the_grounder_takes_the_same_answers(goal, rule_file):
    rules = rule_file(f"forbid(x, [N]) :- {goal}, pitch(N, P).")
    kept = [pitch for pitch in ("C4", "D4", "E4") if not found(rules, pitch)]
    solved = discant.solve("?", rules=rules, range="C4:E4", scale="C D E", all=True)
    assert sorted(str(each.score.voices[0].notes[0].pitch) for each in solved.solutions) == kept


RULE = "forbid(a, [N]) :-\n    counterpoint(N),\n    {}."


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (RULE.format("assertz(seen(N))"), 3, "assertz/1 is not allowed: a rule cannot change the database"),
        (RULE.format("writeln(N)"), 3, "cannot print"),
        (RULE.format('format("~w", [N])'), 3, "format/2 is not allowed: a rule cannot print"),
        (RULE.format("nb_setval(k, N)"), 3, "no global variables"),
        (RULE.format("consult(other)"), 3, "extends"),
        (RULE.format("catch(true, _, true)"), 3, "no exceptions"),
        (RULE.format("freeze(_, true)"), 3, "dif/2"),
        (RULE.format("random_between(1, 2, 1)"), 3, "same answer every time"),
        (RULE.format("maplist(\\X^strong(X), [N])"), 3, "a lambda is written [X]>>Goal"),
        (RULE.format('format(user_output, "a", [])'), 3, "may only write into atom(A)"),
        (RULE.format('format(atom(_), "~p", [1])'), 3, "may not use ~p"),
        (RULE.format('format(atom(_), "~3@", [true])'), 3, "may not use ~@"),
        (RULE.format('format(atom(_), `~W`, [1, []])'), 3, "may not use ~W"),
        (RULE.format('format(atom(_), "~w ~w", [1])'), 3, "one argument for each directive"),
        (RULE.format('format(atom(_), "~*c", [1000000000, 65])'), 3, "numbers up to 1000"),
        (RULE.format('format(atom(_), "~d", [a])'), 3, "format/3 "),
        (RULE.format("term_to_atom(_, 'f(x)')"), 3, "only turn a term into new text"),
        (RULE.format("must_be(integer, a)"), 3, "needs a value of type integer"),
        (RULE.format("must_be(stream, user_output)"), 3, "only test plain values"),
        (RULE.format("X in 1..2, labeling([random_value(1)], [X])"), 3, "may not choose at random"),
        (RULE.format("N #> 60"), 3, "needs a number, but got a note"),
        (RULE.format("X #> 60, label([X])"), 3, "before its variables had values"),
        (RULE.format("midi(N, X), X #>> 60"), 3, "an operator or a full stop is missing"),
        (RULE.format("midi(N, A), A#>>60"), 3, "an operator or a full stop is missing"),
        (RULE.format("pitch(N, F#4)"), 3, "a sharp is written s"),
        (RULE.format("pitch(N, P), dif(P, h4)"), 3, "unknown constant h4"),
        (RULE.format("aggregate_all(mean(X), midi(N, X), _)"), 3, "an aggregate takes count"),
        (RULE.format("order_by([X], midi(N, X))"), 3, "asc(X), desc(Y)"),
        (RULE.format("phrase(_, [N])"), 3, "still a variable"),
        (RULE.format("phrase(([N],\n tuen), [N])") + "\ntune --> [].", 4, "Did you mean tune/2?"),
        ("forbid(a, [N]) :- N #> 1.", 1, "gives no value to note 1"),
        ("tune -->\n  [N],\n  { strogn(N) }.", 3, "Did you mean strong/1?"),
        ("tune -->\n  [_],\n  ( [] ;\n tuen ).", 4, "unknown predicate tuen/2"),
        ("tune --> [N].", 1, "singleton variable N"),
        ("tune --> 3.", 1, "a grammar cannot have 3"),
        ("[a] --> b.", 1, "a grammar cannot have [a]"),
        ("tune(T) --> [a | T].", 1, "must be complete"),
        ("high(N) => pitch(N, c5).", 1, "=> are not allowed"),
        (":- table best(_, max).", 1, "tabling with modes"),
        (":- table p/1 as subsumptive.", 1, "tabling with modes or options"),
        (":- table path/3.\npath(a, b).", 1, "Did you mean path/2?"),
        (":- table p/1.\np(1).\np(N) :- findall(M, p(M), [N]).\nforbid(a, []) :- p(_).", 3, "inside its own recursion"),
        (":- table p/1.\np(1).\nforbid(a, []) :- dif(X, 2), p(X).", 1, "constraint still waits"),
        (":- op(1300, xfx, above).", 1, "priority from 0 to 1200"),
        (":- use_module(library(random)).", 1, "cannot use this library"),
        (":- use_module(other).", 1, "extends"),
        (":- initialization(main).", 1, "nothing runs"),
        (":- set_prolog_flag(double_quotes, codes).", 1, "back quotes"),
        (":- extends(fux).\na(1).\na(2) a(3).\nb(X.", 3, "syntax error"),
    ],
)  # fmt: skip
def test_what_is_not_allowed_is_named(text, line, cause, rule_file):
    assert_refused(SCORE, rule_file(text), line, cause)
