"""Ordinary Prolog over unknown notes is compiled, and counts what a formula or plain Python counts."""

from collections import Counter
from itertools import pairwise, product
from math import comb, factorial

import pytest

import discant
from brute_force import accepted, candidates, notes_of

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


@pytest.mark.parametrize(
    "rules",
    [
        "avoid(r, C, []) :- heights(Ms), max_list(Ms, Top), min_list(Ms, Foot), C is Top - Foot.",
        "avoid(r, C, []) :- highest_pitch(1, Top), lowest_pitch(1, Foot), semitones(Foot, Top, C).",
        "avoid(r, C, []) :- aggregate_all(sum(abs(S) * T), ( next(A, B), semitones(A, B, S), onset(B, T) ), C).",
        "prefer(r, C, [N]) :- note(N), aggregate_all(sum(abs(S) * T), ( onset(M, T), semitones(N, M, S) ), C).",
        "avoid(r, C, []) :- note(N), aggregate_all(sum(abs(S) * T), ( onset(M, T), semitones(N, M, S) ), C).",
        "forbid(r, []) :- heights(Ms), ord_subset([60, 62], Ms).",
        "forbid(r, []) :- heights(Ms), sort(Ms, Set), ord_subtract([60, 62], Set, [_]).",
        "forbid(r, []) :- heights(Ms), ord_memberchk(62, Ms).",
        "forbid(r, [A, B]) :- next(A, B), semitones(A, B, S), X #= 2 ^ S, X #< 2.",
        "forbid(r, []) :- heights(Ms), aggregate_all(count, permutation([60, 60, 64, 64, 62], Ms), 4).",
        "require(r, [], permutation([60, 60, 64, 64, 62], Ms)) :- heights(Ms).",
        "avoid(r, 1, [B]) :- findall(N, ( note(N), \\+ pitch(N, d4) ), Ns), append(Before, [_, B], Ns), Before = [_ | _].",
    ],
)
@pytest.mark.thorough
def test_meanings_that_are_easy_to_miss(rules):
    options = {"rules": WORDS + rules, "scale": "C D E", "range": "C4:E4", "key": "C major"}
    expected = accepted(candidates("C4 D4 E4", ["x x x x x"]), **options)
    solutions = discant.solve("?/1 " * 5, all=True, model=None, **options).solutions
    assert {notes_of(each.score): each.cost for each in solutions} == expected


def test_a_cost_summed_over_two_wide_chords_is_compiled():
    """Each note can stay but one, which must move a semitone at least."""
    rules = """
    chord(T, Ms) :- findall(M, ( onset(N, T), midi(N, M) ), Ms).
    gap(A, B, Gap) :- Gap is abs(A - B).
    avoid(motion, C, []) :- chord(4, Ms), chord(8, Ns), maplist(gap, Ms, Ns, Gaps), sum_list(Gaps, C).
    forbid(same, []) :- chord(4, [M | _]), chord(8, [M | _]).
    """
    score, options = "C4 [? ? ? ?] [? ? ? ?]", {"rules": rules, "scale": "chromatic", "range": "C4:B5"}
    assert {each.enforced for each in discant.profile_rules(score, **options)} == {"compiled"}
    assert discant.solve(score, top=1, model=None, **options).solutions[0].cost == 1


def test_why_not_takes_a_lone_melody_as_it_is():
    rules = "forbid(many, []) :- aggregate_all(count, note(_), Count), Count > 4."
    tried = discant.why_not("C4 E4 G4 C4", 3, rules=rules, cantus_voice="none")
    assert {(each.voice, each.completions) for each in tried} == {(1, 1)}
