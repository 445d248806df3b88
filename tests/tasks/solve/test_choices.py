"""Choices, `require` and `at_least` through each command."""

import json

import pytest

import discant

CANON = """:- scale([c, d, e, f, g]). :- range(1, c4, g4). :- range(2, c3, g3).
choice(delay, Quarters) :- between(1, 2, Quarters).
require(canon, [A, B], steps(B, A, 7)) :-
    chosen(delay, Delay), voice(A, 1), onset(A, T), U is T + Delay, voice(B, 2), onset(B, U).
"""
OPEN = "cantus: none\nC4/4 E4/4 ?/4 ?/4; ?/4 ?/4 ?/4 ?/4"
WRITTEN = "cantus: none\nC4/4 E4/4 G4/4 D4/4; F3/4 D3/4 C3/4 {}/4"


def test_each_way_to_choose_counts():
    """A delay of 1 fixes three notes of the lower voice, and one of 2 fixes two."""
    assert discant.count(OPEN, rules=CANON) == 5**3 + 5**4
    candidates = discant.why_not(OPEN, 1, voice=2, beat=3, rules=CANON)
    assert {str(each.pitch): each.completions for each in candidates if each.completions} == {
        "C3": 5**4,
        "E3": 5**3,
    }
    assert {each.excluded_by for each in candidates if not each.completions} == {("canon",)}


def test_check_and_query_take_the_choices_with_the_fewest_errors():
    right, wrong = (discant.check(WRITTEN.format(pitch), rules=CANON) for pitch in ("E3", "F3"))
    assert (right.choices, len(right.errors)) == ({"delay": 2}, 0)
    assert (wrong.choices, len(wrong.errors)) == ({"delay": 2}, 1)
    assert discant.query("chosen(delay, D)", WRITTEN.format("F3"), rules=CANON) == [{"D": 2}]


def test_a_repair_chooses_too():
    repair = discant.repair(WRITTEN.format("F3"), rules=CANON, model=None)
    assert (len(repair.changes(repair.solutions[0])), repair.solutions[0].choices) == (1, {"delay": 2})


def test_choices_are_shown(command, rule_file, tmp_path):
    rules = rule_file(CANON + "choice(cell(1), [1r2, up, f(x)]).")
    written = WRITTEN.format("E3")
    shown = {"delay": 2, "cell(1)": [0.5, "up", "f(x)"]}
    solved = json.loads(command("solve", written.replace("E3", "?"), "--rules", rules, "--json")[1])
    assert solved["solutions"][0]["choices"] == shown
    assert (
        json.loads(command("check", written, "--rules", rules, "--json")[1])["files"][0]["choices"] == shown
    )
    for name in ("solve", "check"):
        _, output, _ = command(name, written, "--rules", rules, "-o", tmp_path / "page.html")
        assert "chosen: delay = 2, cell(1) = [1/2, up, f(x)]" in output
        assert "delay = 2" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_solution_is_priced_under_its_own_choices():
    rules = "choice(k, 1). choice(k, 2).\navoid(dear, 3, []) :- chosen(k, 2)."
    result = discant.solve("?/1", rules=rules, scale="C", range="C4:C4", all=True)
    assert [(each.choices["k"], each.cost, result.check(each).cost) for each in result.solutions] == [
        (1, 0, 0),
        (2, 3, 3),
    ]


def test_values_may_depend_on_unknown_notes():
    """Each high note may be the peak. A line without one has no peak, and counts once."""
    rules = "choice(peak, T) :- onset(N, T), pitch(N, d4).\navoid(late, T, []) :- chosen(peak, T)."
    solutions = discant.solve("?/4 ?/4 ?/4", rules=rules, scale="C D", range="C4:D4", all=True).solutions
    assert len(solutions) == 1 + 3 * 2**2
    for each in solutions:
        high = [note.onset for note in each.score.voices[0].notes if note.pitch.name == "D"]
        assert each.choices.get("peak") in (high or [None])


@pytest.mark.parametrize("engine", ["sweep", "cpsat", "backtrack"])
def test_conflicts_name_the_new_heads(engine):
    rules = CANON + (
        "at_least(leaps, 2, [A, B]) :- voice(A, 2), next(A, B), leap(A, B).\n"
        "require(by_step, [A, B], \\+ leap(A, B)) :- voice(A, 2), next(A, B), onset(A, T), T > 0."
    )
    result = discant.solve("cantus: none\nC4/4 C4/4 C4/4 ?/4; ?/4 ?/4 ?/4 ?/4", rules=rules, engine=engine)
    assert (result.status, {each.rule for each in result.conflict}) == ("unsatisfiable", {"leaps", "by_step"})


def test_the_profile_puts_lazy_rules_first(command, rule_file):
    rules = rule_file(
        "forbid(repeats, [A, B]) :- next(A, B), steps(A, B, 0).\n"
        "forbid(spelled_out, []) :- findall(P, pitch(_, P), Ps), atomic_list_concat(Ps, A), sub_atom(A, _, _, _, c4e4)."
    )
    first, second = json.loads(command("rules", "--profile", "?/4 " * 12, "--rules", rules, "--json")[1])[
        "rules"
    ]
    assert (first["name"], first["enforced"], second["enforced"]) == ("spelled_out", "lazy", "compiled")
    assert "too many unknown notes" in first["why"]
    assert second["size"] > 0
