"""What Prolog makes of the rules, before anything is compiled."""

import pytest

import discant
from brute_force import CASES, accepted, candidates, notes_of
from discant.clock import Clock
from discant.setting.options import Options
from discant.solving.task import prepare

PHRASE = "D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 "


def grounding_of(phrases, **options):
    return prepare(PHRASE * phrases + "D4", Options(**options), None, False, Clock()).grounding


def solved(source, **options):
    result = discant.solve(source, all=True, model=None, **options)
    return {notes_of(solution.score): solution.cost for solution in result.stream()}


def test_conditions_about_a_bar_are_no_larger_in_a_long_voice():
    def widest_mask(phrases):
        rules = [rule for rule in grounding_of(phrases, species=5).rules if rule.level == "bars"]
        proofs = [proof for rule in rules for proofs in rule.findings.values() for proof in proofs]
        return max(each.mask.bit_length() for p in proofs for each in p.condition if each.kind == "shape")

    assert widest_mask(8) == widest_mask(2)


@pytest.mark.parametrize(
    "body",
    [
        "counterpoint(N), \\+ ( cantus(Firm), against(N, Firm), consonant(N, Firm) )",
        "counterpoint(N), closing_bar(Bar), bar(N, Bar), pitch(N, a4)",
    ],
)
def test_a_rule_that_walks_the_cantus_for_each_note_keeps_within_a_linear_budget(body, rule_file):
    rules = rule_file(f"""
        against(A, B) :- together(A, B) ; together(B, A).
        closing_bar(Bar) :- cantus(N), last_note(N), bar(N, Bar).
        forbid(own, [N]) :- {body}, against(N, _), closing_bar(_).
    """)
    assert [rule.level for rule in grounding_of(90, rules=rules, species=4).rules] == ["bars"]


@pytest.mark.parametrize(
    "rules",
    [
        "forbid(own, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, S), Size is abs(S), Size > 1.",
        "avoid(own, Cost, [A]) :- counterpoint(A), midi(A, M), Cost is M mod 4, Cost > 0.",
        "avoid(own, Cost, [A]) :- counterpoint(A), lasts(A, Q), member(Cost, [1, 3]), Cost >= Q.",
        "avoid(own, Count, [A]) :- counterpoint(A), aggregate_all(count, (midi(A, M), between(66, M, _)), Count).",
        "avoid(own, First, [A]) :- counterpoint(A), once((midi(A, M), member(First, [3, 2, 1]), M mod First =:= 0)).",
        "avoid(own, 1, [A]) :- counterpoint(A), step(A, _).",
        "avoid(own, Bar, [A]) :- counterpoint(A), once((note(B), near(A, B))), bar(B, Bar).\n"
        "near(A, B) :- next(A, B) ; next(B, A).",
        "avoid(own, 1, [A, B]) :- counterpoint(A), note(B), near(A, B), leap(A, B).\n"
        "near(A, B) :- together(B, A) ; next(B, A).",
    ],
)
@pytest.mark.parametrize("case", [0, 2])
@pytest.mark.thorough
def test_shortcuts_keep_the_answers_and_their_order(rules, case, rule_file):
    source, options, pitches, rhythms = CASES[case]
    options = {**options, "rules": rule_file(rules), "cantus_voice": 2, "key": "D dorian"}
    assert solved(source, **options) == accepted(candidates(pitches, rhythms), **options)


def test_a_rule_that_bans_some_pitches_and_prices_others_keeps_them_apart_on_values(rule_file):
    rules = rule_file("""
        height(N, Height) :- findall(M, midi(N, M), [Height]).
        forbid(own, [N]) :- counterpoint(N), height(N, 67).
        avoid(own, 2, [N]) :- counterpoint(N), height(N, 69).
    """)
    source, options, pitches, rhythms = CASES[0]
    options = {**options, "rules": rules}
    assert solved(source, **options) == accepted(candidates(pitches, rhythms), **options)


def test_plans_are_made_anew_when_a_helper_changes(rule_file):
    def count(pitches):
        rules = rule_file(f"forbid(own, [N]) :- bad(N).\nbad(N) :- pitch(N, P), memberchk(P, [{pitches}]).")
        return discant.count("?/1 ?/1", rules=rules, range="C4:E4", key="C major", scale="C D E")

    assert [count("c4"), count("c4, d4"), count("e4")] == [4, 1, 4]


def test_rules_that_have_yet_to_be_taken_outlast_another_request():
    expected = grounding_of(1, species=2)
    names = [[rule.name for rule in rules] for rules in (expected.rules, expected.later_rules)]
    grounding = grounding_of(1, species=2)
    first = next(grounding.arriving())
    discant.check("A4 G4; D4 E4")
    assert [[rule.name for rule in rules] for rules in (grounding.rules, grounding.later_rules)] == names
    assert grounding.rules[0] is first
