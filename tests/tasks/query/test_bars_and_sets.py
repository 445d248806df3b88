"""The vocabulary across upbeats and changes of metre, and set classes."""

from fractions import Fraction

import pytest
from music21 import chord

import discant
from brute_force import accepted, candidates, notes_of
from thoroughness import sampled

SCORE = "upbeat: 1; G4/4 | C5/2 D5/2~; metre: 6/8; D5/4. E5/8 F5/4; metre: 3/4; G5/4 F5/4 E5/4 | C5/2"


def answers(goal, score=SCORE):
    return [tuple(answer.values()) for answer in discant.query(goal, score)]


def test_each_bar_has_its_own_metre():
    assert answers("metre(B, _Count/_Unit), M = [_Count, _Unit], bar_start(B, T), bar_length(B, Q), pulse(B, P)") == [
        (0, [4, 4], 0, 1, 1), (1, [4, 4], 1, 4, 1), (2, [6, 8], 5, 3, 1.5), (3, [3, 4], 8, 3, 1), (4, [3, 4], 11, 2, 1),
    ]  # fmt: skip
    assert answers("metre(C/U), bar_length(Q), pulse(P), bars(B)") == [(4, 4, 4, 1, 4)]
    assert answers("bar_start(B, 8)") == [(3,)]


@pytest.mark.parametrize(
    ("goal", "values"),
    [
        ("bar(_N, X)", [0, 1, 1, 2, 2, 3, 3, 3, 4]),
        ("beat(_N, X)", [4, 1, 3, 2.5, 3, 1, 2, 3, 1]),
        ("lasts(_N, X)", [1, 2, 4, Fraction(2, 3), Fraction(4, 3), 2, 2, 2, 4]),
        ("on_quarter(_N, X)", [4, 1, 3, 3, Fraction(11, 3), 1, 3, 5, 1]),
        ("( strong(_N) -> X = 1 ; X = 0 )", [0, 1, 0, 0, 0, 1, 0, 0, 1]),
        ("( on_pulse(_N) -> X = 1 ; X = 0 )", [1, 1, 1, 1, 0, 1, 1, 1, 1]),
        ("( tied(_N) -> X = 1 ; X = 0 )", [0, 0, 1, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_a_note_is_measured_by_its_own_bar(goal, values):
    assert [value for _, value in answers(f"onset(_N, T), {goal}")] == values


def test_a_cantus_and_a_species_are_recognised_across_a_change():
    setting = discant.check(
        "r/2 A4/2~ | A4/2 D5/2~ | D5/2 C5/2~ | C5/2 F5/2~; F4 A4 G4 F4; D4 F4 E4 D4; metre: 3/4;"
        "F5/4 E5/4 D5/4~ | D5/4 C5/4 F5/4~ | F5/4 E5/4 C#5/4 | D5/2.; B4/2. A4/2. G4/2. A4/2.; G4/2. F4/2. E4/2. D4/2."
    ).setting
    assert (setting.cantus_voice, setting.species, setting.key) == (3, (4, 1, 1), "D dorian")


@pytest.mark.thorough
def test_set_classes_agree_with_music21():
    found = discant.query(
        "between(1, 4095, Mask), findall(_P, ( nth0(_I, [c4, db5, d4, ds3, fb4, f4, fs4, g2, ab4, a4, bb4, cb5], _P),"
        " Mask >> _I /\\ 1 =:= 1 ), _Pitches), set_class(_Pitches, Form), interval_vector(_Pitches, Vector)"
    )
    assert (len(found), len({tuple(answer["Form"]) for answer in found})) == (4095, 223)
    for answer in sampled(found, 13):
        theirs = chord.Chord([number for number in range(12) if answer["Mask"] >> number & 1])
        assert (answer["Form"], answer["Vector"]) == (theirs.primeForm, theirs.intervalVector)


def test_a_set_may_mix_notes_and_pitches_and_repeat_them():
    assert answers("next(_A, _B), set_class([_A, _B, g4, g2], F)", "C4 E4 G5") == [([0, 3, 7],), ([0, 3],)]
    assert answers("set_class([], F)") == [([],)]


def test_set_classes_can_be_solved_for(rule_file):
    rules = rule_file(
        "forbid(no_triad, [A, B, C]) :- next(A, B), next(B, C), \\+ set_class([A, B, C], [0, 3, 7]).\n"
        "avoid(thirds, K, [A, B]) :- next(A, B), interval_vector([A, B, d4], [_, _, K | _])."
    )
    options = {"rules": rules, "scale": "C D E F G A", "range": "C4:A4"}
    solutions = discant.solve("? ? ?", all=True, model=None, **options).solutions
    expected = accepted(candidates("C4 D4 E4 F4 G4 A4", ["x x x"]), **options)
    assert {notes_of(each.score): each.cost for each in solutions} == expected
    assert len(expected) == 4 * 6  # C major, D minor, F major and A minor, in any order


@pytest.mark.parametrize(
    ("goal", "message"),
    [("set_class([c4, e4, g4], [0, 4, 7])", "a prime form"), ("set_class([c, e, g], F)", "a list of notes")],
)
def test_a_set_that_nothing_can_match_is_refused(goal, message):
    with pytest.raises(discant.RuleError, match=message):
        discant.query(goal)
