from fractions import Fraction
from itertools import product

import pytest
from music21 import interval, pitch, scale

import discant

SUSPENSIONS = "r/2 D5/2~ | D5/4 C5/8 B4/8 C5/2~ | C5/2 B4/2 | C5; F4 E4 G4 C4"
QUALITIES = {"P": "p", "m": "min", "M": "maj", "A": "aug", "d": "dim", "AA": "aaug", "dd": "ddim"}


def values(goal, score=None, **options):
    return [
        tuple(str(getattr(v, "pitch", v)) for v in row.values())
        for row in discant.query(goal, score, **options)
    ]


def test_relations_run_in_every_direction():
    assert values("interval(d4, X, p5)") == values("interval(X, d4, p5)") == [("g3",), ("a4",)]
    assert values("midi(P, 61)") == [("bss3",), ("cs4",), ("db4",)]
    assert values("signature(F, dorian, -1)") == [("g",)]
    assert values("degree(P, 7, 1), midi(P, 73)", mode="dorian") == [("cs5",)]


def test_intervals_agree_with_music21():
    names = [f"{letter}{sign}{octave}" for letter, sign, octave in product("cdefgab", ("b", "", "s"), (3, 5))]
    goal = f"member(A, [c4, fs4, bb3]), member(B, [{', '.join(names)}]), interval(A, B, I)"
    rows = discant.query(goal)
    assert len(rows) == 3 * len(names)
    for row in rows:
        ends = [pitch.Pitch(row[end][0] + row[end][1:].replace("s", "#").replace("b", "-")) for end in "AB"]
        name = interval.Interval(*sorted(ends, key=lambda p: (p.diatonicNoteNum, p.ps))).name
        quality = name.rstrip("0123456789")
        assert row["I"] == QUALITIES[quality] + name[len(quality) :]


@pytest.mark.parametrize("mode", ["Dorian", "Phrygian", "Lydian", "Mixolydian", "Locrian", "Major", "Minor"])
def test_modes_agree_with_music21(mode):
    for final in ("d", "bb", "fs"):
        theirs = getattr(scale, f"{mode}Scale")(final[0] + final[1:].replace("s", "#").replace("b", "-"))
        expected = [p.name.lower().replace("#", "s").replace("-", "b") for p in theirs.pitches[:7]]
        assert discant.query(f"mode_scale({final}, {mode.lower()}, S)") == [{"S": expected}]


def test_answers_come_once_in_score_order():
    assert values("note(N) ; note(N)", "A4/2 B4/2 C5; D4 E4") == [("A4",), ("D4",), ("B4",), ("C5",), ("E4",)]
    assert values("together(L, U)", "A4/2 B4/2; D4") == [("D4", "A4"), ("D4", "B4")]


def test_times_are_integers_or_rationals():
    rows = discant.query("onset(_N, T), duration(_N, D), beat(_N, Q)", "C4/4. D4/8 E4/2")
    assert [tuple(row.values()) for row in rows] == [
        (0, Fraction(3, 2), 1),
        (Fraction(3, 2), Fraction(1, 2), Fraction(5, 2)),
        (2, 2, 3),
    ]


def test_suspensions_decorated_or_not():
    expected = [("E4", "D5", "C5", "7-6"), ("G4", "C5", "B4", "4-3")]
    assert values("suspension(A, H, R, F)", SUSPENSIONS) == expected
    assert values("cantus(A), suspension(A, H, R, F)", SUSPENSIONS) == expected


def test_motion_between_successive_sonorities():
    score = "A4 B4 D5 C5 C5; F4 G4 A4 C5 A4"
    goal = "motion(_A, _B, L, _C, K)"
    assert values(goal, score) == [
        ("G4", "parallel"),
        ("A4", "similar"),
        ("C5", "contrary"),
        ("A4", "oblique"),
    ]
    assert values("motion(c4, g4, d4, a4, K)") == [("parallel",)]


def test_lowest_follows_the_sound_not_the_staff():
    assert values("lowest(T, N)", "A4 C4 [B3 G4]; D4 E4 E4") == [("0", "D4"), ("4", "C4"), ("8", "B3")]


def test_a_rule_sets_findings_and_helpers_can_be_asked():
    assert values("forbid(R, _)", "A4 C5 C#5 D5; D4 F4 E4 D4") == [("parallel_fifths",), ("dissonant_leap",)]
    assert values("fifth(c4, X), midi(X, M), M > 60, M < 72") == [("g4", "67")]


@pytest.mark.parametrize(
    ("goal", "error", "message"),
    [
        ("intervall(d4, X, p5)", discant.RuleError, "Did you mean interval/3"),
        ("interval(d4, X", discant.RuleError, "syntax error"),
        ("true. halt", discant.RuleError, "one goal at a time"),
        ("shell(ls)", discant.RuleError, "not allowed"),
        ("between(1, inf, X), X < 0", discant.LimitReached, "was stopped"),
    ],
)
def test_bad_goals(goal, error, message):
    with pytest.raises(error, match=message):
        discant.query(goal)
