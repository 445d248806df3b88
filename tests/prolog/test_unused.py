"""Warnings about clauses that nothing calls."""

import json
import random
import re
import subprocess
import sys
import warnings

import pytest

import discant
from discant.prolog.rule_files import shipped_sets
from places import ROOT

SCORE = "A4 D5 C5; D4 F4 E4"
HIGH = "high(N) :- pitch(N, d5).\nforbid(too_high, [N]) :- high(N).\n"


def warned(call, *arguments, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call(*arguments, **options)
    return [str(each.message) for each in caught if each.category is discant.RuleWarning]


def of_rules(rules):
    return warned(discant.rules, rules=rules)


@pytest.mark.parametrize(
    ("clause", "advice", "is_slip"),
    [
        ("requires(x, [N], low(N)) :- note(N). low(N) :- pitch(N, c4).", "Did you mean require(Name, Notes, Goal)?", True),
        ("require(x, [N]) :- note(N).", "Write it as require(Name, Notes, Goal)", True),
        ("alow(too_high, [N]) :- cantus(N).", "Did you mean allow(Name, Notes)?", True),
        ("allowed(too_high, [N]) :- cantus(N).", "Did you mean allow(Name, Notes)?", True),
        ("atleast(x, 2, [N]) :- note(N).", "Did you mean at_least(", True),
        ("forbidd(x, [N]) :- note(N).", "Did you mean forbid(", True),
        ("forbidden(x, [N]) :- note(N).", "Did you mean forbid(", True),
        ("forbidd(x, Notes) :- findall(N, note(N), Notes).", "Did you mean forbid(", True),
        ("choise(delay, Q) :- between(1, 4, Q).", "Did you mean choice(Key, Value)?", True),
        ('mesage(too_high, "Too high.").', "Did you mean message(", True),
        ("weight(too_high, 3).", "start the line with :-", True),
        ("range(c4, c5).", "start the line with :-", True),
        ("entry_dealy(2).", "Did you mean entry_delay/1?", True),
        ("entry_delay(2, 3).", "Did you mean entry_delay/1?", False),
        ("hihg(N) :- pitch(N, e5).", "Did you mean high/1?", False),
        ("high(N, _) :- pitch(N, e5).", "high/1 is called. Has this clause the wrong number of arguments?", False),
        ("too_far(A, B) :- interval(A, B, p5).", "the rules of fux keep their own too_far/2. Drop and rewrite the rule (such as large_leap), or use allow", False),
        ("dissonant(A, B) :- interval(A, B, p5).", "keep the vocabulary's dissonant/2", False),
        ("rise --> [_, _].", "rise/2, so it has no effect", False),
        ("allowed(c4, d4).", "so it has no effect", False),
        ("ping(N) :- pong(N). pong(N) :- ping(N).", "ping/1, so it has no effect", False),
        ("too_high(N) :- pitch(N, e5).", "so it has no effect", False),
    ],
)  # fmt: skip
def test_the_likely_intent_is_named(clause, advice, is_slip):
    rules = f":- extends(fux).\n{HIGH}{clause}"
    (warning,) = of_rules(rules)
    assert warning.startswith("rules:4: nothing calls ") and advice in warning
    assert warned(discant.query, "true", rules=rules) == [warning] * is_slip


@pytest.mark.parametrize(
    "text",
    [
        "forbid(x, [N]) :- note(N), maplist(is_at(d5), [N]). is_at(P, N) :- pitch(N, P).",
        "forbid(x, [N]) :- note(N), maplist([M]>>low(M), [N]). low(N) :- pitch(N, d4).",
        "forbid(x, [N]) :- note(N), test(T), call(T, N). test(low). low(N) :- pitch(N, d4).",
        "forbid(x, [N]) :- note(N), atom_concat(is_, low, T), call(T, N). is_low(N) :- pitch(N, d4).",
        "require(x, [N], low(N)) :- note(N). low(N) :- pitch(N, d4).",
        ":- extends(fux). allow(large_leap, [N]) :- low(N). low(N) :- pitch(N, d4).",
        "forbid(x, [A, B]) :- next(A, B), phrase(rise, [A, B]). rise --> tone(A), tone(B), { up(A, B) }. tone(N) --> [N]. up(A, B) :- direction(A, B, up).",
        ":- op(700, xfx, over). :- table over/2. A over B :- together(B, A). forbid(x, [A]) :- A over _.",
        "choice(delay, Q) :- delay(Q). delay(1). delay(2).",
        "entry_delay(D) :- wait(D). wait(2). answer(N, p5) :- note(N). restated(N, 0) :- note(N).",
        ":- extends(fux). too_far(A, B) :- leap(A, B). forbid(x, [A, B]) :- next(A, B), too_far(A, B).",
    ],
)
def test_every_way_of_calling_counts(text):
    assert of_rules(text) == []


@pytest.mark.parametrize("seed", range(15))
def test_the_warnings_cover_just_what_no_rule_reaches(seed):
    chance = random.Random(seed)
    names = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]
    calls = {name: chance.sample(names, chance.randint(0, 2)) for name in [*names, "rule"]}
    ways = [
        "{}(N)",
        "\\+ {}(N)",
        "call({}, N)",
        "include({}, [N], _)",
        "( true ; {}(N) )",
        "findall(M, {}(M), _)",
    ]

    def body(name):
        return ", ".join(["note(N)", *(chance.choice(ways).format(each) for each in calls[name])])

    def reach(starts):
        found = set(starts)
        return found if (more := {c for name in found for c in calls[name]}) <= found else reach(found | more)

    text = "".join(f"{name}(N) :- {body(name)}.\n" for name in names) + f"forbid(x, [N]) :- {body('rule')}."
    named = {re.search(r"calls (\w+)/1", warning)[1] for warning in of_rules(text)}
    assert not named & reach(["rule"]) and reach(["rule", *named]) == set(calls)


def test_shipped_sets_templates_and_examples_draw_none():
    examples = [path for path in ROOT.glob("examples/**/*.pl") if not path.with_name("bias.pl").exists()]
    assert [warning for rules in [*shipped_sets(), *examples] for warning in of_rules(rules)] == []
    assert warned(discant.query, "true", template=ROOT / "tests/stored/chant_template.pl") == []
    assert warned(discant.chant, ROOT / "tests/stored/chant_template.pl", sample=1) == []


def test_a_library_may_have_helpers_to_spare(rule_file):
    library = rule_file("low(N) :- pitch(N, d4). spare(N) :- note(N).", "library.pl")
    rule = "forbid(x, [N]) :- low(N)."
    assert of_rules(rule_file(f":- extends(library). {rule}")) == of_rules([library, rule]) == []


def test_a_later_set_cannot_change_the_helper_of_an_earlier_one():
    (warning,) = of_rules(["palestrina", "too_far(_, _) :- fail."])
    assert "the rules of palestrina keep their own too_far/2" in warning


def test_each_call_warns_once_at_the_callers_line():
    for _ in range(2):
        with pytest.warns(discant.RuleWarning) as caught:
            discant.solve("? ?; D4 E4", rules=HIGH + "spare(1).", top=1)
        assert [each.filename for each in caught] == [__file__]


def test_many_are_cut_short():
    *some, last = of_rules(HIGH + "".join(f"spare{n}(1).\n" for n in range(3000)))
    assert len(some) == 10 and "there are more" in last


def test_commands_go_on_and_rules_lists_the_warning(command, rule_file):
    rules = rule_file(HIGH + "alow(too_high, [N]) :- note(N).")
    status, output, complaints = command("solve", "? ?; D4 E4", "--rules", rules, "--json")
    assert status == 0 and json.loads(output)["solutions"]
    assert (
        complaints == f"discant: warning: {rules}:3: nothing calls alow/2. Did you mean allow(Name, Notes)?\n"
    )
    assert "alow/2" in command("rules", rules)[1]
    assert "alow/2" in json.loads(command("rules", rules, "--json")[1])["warnings"][0]


@pytest.mark.parametrize("start", [["check"], ["query", "true", "--score"]])
def test_several_processes_warn_once(start, tmp_path, rule_file):
    rules = rule_file(HIGH + "alow(too_high, [N]) :- note(N).")
    scores = [rule_file(SCORE, f"{n}.txt") for n in range(24)]
    done = subprocess.run([sys.executable, "-m", "discant", *start, *scores, "--rules", rules], capture_output=True, text=True)  # fmt: skip
    assert done.stderr.count("alow/2") == 1 and done.stderr.startswith("discant: warning: ")
