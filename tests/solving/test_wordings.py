"""Ordinary Prolog over unknown notes is compiled, and counts what a formula or plain Python counts."""

from collections import Counter
from itertools import pairwise, product
from math import comb, factorial

import pytest

import discant

pytestmark = pytest.mark.filterwarnings("ignore::discant.RuleWarning")
WORDS = """
heights(Ms) :- findall(M, ( note(N), midi(N, M) ), Ms).
classes(Cs) :- findall(C, pitch_class(_, C), Cs).
ways(Ws) :- findall(W, ( next(A, B), direction(A, B, W) ), Ws).
differ([], _).
differ([X | Xs], Seen) :- \\+ memberchk(X, Seen), differ(Xs, [X | Seen]).
uses_up([], _).
uses_up([X | Xs], Left) :- select(X, Left, Less), uses_up(Xs, Less).
"""
WHITE = {"scale": "C D E F G A B", "range": "C4:C5"}
FOUR = {"scale": "C D E F", "range": "C4:F4"}
HEIGHTS = (60, 62, 64, 65)


def compiled_count(score, rules, **options):
    options |= {"rules": WORDS + rules, "cantus_voice": "none"}
    assert {each.enforced for each in discant.profile_rules(score, **options)} == {"compiled"}
    return discant.count(score, **options)


@pytest.mark.parametrize(
    "demand",
    [
        "is_set(Cs)",
        "all_different(Cs)",
        "differ(Cs, [])",
        "sort(Cs, Set), length(Set, 12)",
        "msort(Cs, Sorted), numlist(0, 11, Sorted)",
        "numlist(0, 11, All), permutation(All, Cs)",
        "numlist(0, 11, All), subtract(All, Cs, [])",
        "numlist(0, 11, All), uses_up(Cs, All)",
        "list_to_set(Cs, Set), Set == Cs",
        "setof(C, member(C, Cs), Set), length(Set, 12)",
        "\\+ ( bagof(N, pitch_class(N, _), [_, _ | _]) )",
    ],
)
def test_twelve_tone_rows(demand):
    rules = f"require(row, [], ( {demand} )) :- classes(Cs), nonvar(Cs)."
    assert compiled_count("?/4 " * 12, rules, scale="chromatic", range="C4:B4") == factorial(12)


@pytest.mark.parametrize(
    ("demand", "expected"),
    [
        ("reverse(Ms, Ms)", 8**8),
        ("append(Half, Half, Ms)", 8**8),
        (
            "msort(Ms, Sorted), clumped(Sorted, Runs), forall(member(_-K, Runs), K =< 2)",
            factorial(16) // 2**8,
        ),
        ("chain(Ms, #=<)", comb(23, 7)),
        ("max_list(Ms, Top), min_list(Ms, Foot), Top - Foot =:= 12", 8**16 - 2 * 7**16 + 6**16),
    ],
)
def test_sixteen_notes(demand, expected):
    assert (
        compiled_count("?/4 " * 16, f"require(line, [], ( {demand} )) :- heights(Ms).", **WHITE) == expected
    )


def is_balanced(line):
    depths = [sum(1 if b > a else -1 for a, b in pairwise(line[: n + 1])) for n in range(len(line))]
    return all(a != b for a, b in pairwise(line)) and min(depths) == depths[-1] == 0


def longest_rise(line):
    return max((b - a for i, a in enumerate(line) for j, b in enumerate(line)
                if i < j and all(x < y for x, y in pairwise(line[i : j + 1]))), default=0)  # fmt: skip


@pytest.mark.parametrize(
    ("rules", "keeps"),
    [
        ("b --> []. b --> [up], b, [down], b.\nrequire(r, [], phrase(b, Ws)) :- ways(Ws).", is_balanced),
        (
            ":- table b//0.\nb --> b, [up], b, [down]. b --> [].\nrequire(r, [], phrase(b, Ws)) :- ways(Ws).",
            is_balanced,
        ),
        (
            ":- table rise/2.\nrise(A, C) :- rise(A, B), rise(B, C).\n"
            "rise(A, B) :- next(A, B), direction(A, B, up).\n"
            "forbid(r, [A, B]) :- rise(A, B), semitones(A, B, S), S > 4.",
            lambda line: longest_rise(line) <= 4,
        ),
        (
            "forbid(r, []) :- heights(Ms), append(A, B, Ms), A \\== [], B \\== [], append(B, A, Turned), Turned @=< Ms.",
            lambda line: all(line[n:] + line[:n] > line for n in range(1, len(line))),
        ),
        (
            "require(r, [], nth1(4, Sorted, 64)) :- heights(Ms), msort(Ms, Sorted).",
            lambda line: sorted(line)[3] == 64,
        ),
        (
            "require(r, [], Sum #> 1760) :- aggregate_all(sum(M * (T + 1)), ( onset(N, T), midi(N, M) ), Sum).",
            lambda line: sum(height * place for place, height in enumerate(line, 1)) > 1760,
        ),
        (
            "forbid(r, []) :- aggregate_all(max(K), aggregate(count, N^pitch(N, _), K), Most), Most > 2.",
            lambda line: max(Counter(line).values()) <= 2,
        ),
        (
            "name(A, B, X) :- pitch(A, P), pitch(B, Q), format(atom(X), '~w-~w', [P, Q]).\n"
            "forbid(r, [A, B]) :- next(A, B), name(A, B, 'c4-e4').",
            lambda line: (60, 64) not in pairwise(line),
        ),
    ],
)
def test_seven_notes_against_plain_python(rules, keeps):
    assert compiled_count("?/4 " * 7, rules, **FOUR) == sum(map(keeps, product(HEIGHTS, repeat=7)))


@pytest.mark.parametrize(
    ("demand", "keeps"),
    [
        ("length(Ms, 4)", lambda line: len(line) == 4),
        ("is_set(Ms)", lambda line: len(set(line)) == len(line)),
        ("reverse(Ms, Ms)", lambda line: line == line[::-1]),
        ("nth1(3, Ms, 64)", lambda line: line[2:3] == (64,)),
        ("sum_list(Ms, Sum), Sum mod 5 =:= 0", lambda line: sum(line) % 5 == 0),
        ("msort(Ms, [60, 62, 62])", lambda line: sorted(line) == [60, 62, 62]),
        (
            "foldl([M, A, B]>>(B is (3 * A + M) mod 7), Ms, 0, 2)",
            lambda line: sum(height * 3**place for place, height in enumerate(line[::-1])) % 7 == 2,
        ),
    ],
)
def test_free_rhythm(demand, keeps):
    """A bar has one, two or three notes, and two of its rhythms have three."""
    rules = f":- rhythms([[4], [2, 2], [2, 1, 1], [1, 1, 2]]).\nrequire(r, [], ( {demand} )) :- heights(Ms)."
    lengths = (sum(bars) for bars in product((1, 2, 3, 3), repeat=2))
    expected = sum(keeps(line) for length in lengths for line in product(HEIGHTS, repeat=length))
    assert compiled_count("? | ?", rules, **FOUR) == expected


def test_a_row_is_not_spelled_in_the_key_of_its_first_note():
    result = discant.solve("B4/4 ?/4 ?/4", rules="forbid(r, [N]) :- pitch_class(N, 11), \\+ first_note(N).",
                           scale="chromatic", range="C4:B4", all=True)  # fmt: skip
    names = {note.pitch.name for each in result.solutions for note in each.score.voices[0].notes}
    assert names >= set("CDEFGAB")
