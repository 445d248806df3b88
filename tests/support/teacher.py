"""First-species exercises with one known fault each, labelled by plain arithmetic on the written notes."""

from itertools import pairwise

import discant
from melodies import FUX

PLAIN = """
:- extends(fux).
:- weight(wide_spacing, hard).
"""


def lines(score):
    return [[note.pitch for note in voice.notes] for voice in score.voices]


def parallel_fifths(upper, lower):
    fifths = [abs(a.midi - b.midi) % 12 == 7 for a, b in zip(upper, lower, strict=True)]
    return any(a and b and upper[n] != upper[n + 1] for n, (a, b) in enumerate(pairwise(fifths)))


def _moves(line):
    return [b.place - a.place for a, b in pairwise(line)]


HOUSE_RULES = {
    "no leap of a fourth": (
        "forbid(house, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, S), abs(S) =:= 3.",
        lambda line: any(abs(move) == 3 for move in _moves(line)),
    ),
    "no two leaps in a row": (
        "forbid(house, [A, B, C]) :- counterpoint(A), next(A, B), next(B, C), leap(A, B), leap(B, C).",
        lambda line: any(min(abs(a), abs(b)) > 1 for a, b in pairwise(_moves(line))),
    ),
    "no leap down by more than a third": (
        "forbid(house, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, S), S < -2.",
        lambda line: min(_moves(line)) < -2,
    ),
}


def exercises(folder, house, each, seed):
    """So many good ones, and as many bad, half with parallel fifths and half against the house rule."""
    rule, breaks = HOUSE_RULES[house]
    lax = ":- drop(parallel_fifths). :- drop(direct_fifths). prefer(fifth, 2, [A, B]) :- together(A, B), interval(A, B, p5)."
    kinds = {
        "good": (rule, each, lambda upper, lower: True),
        "fifths": (rule + "\n" + lax, each // 2, parallel_fifths),
        "house": ("", each - each // 2, lambda upper, _: breaks(upper)),
    }
    found = {}
    for kind, (text, count, wanted) in kinds.items():
        (folder / "teacher.pl").write_text(PLAIN + text)
        drawn = [
            [
                s.score
                for s in discant.solve(
                    cantus, rules=folder / "teacher.pl", sample=2 * each, seed=seed, model="none"
                ).solutions
            ]
            for cantus in FUX
        ]
        own = {str(lines(s)): s for row in zip(*drawn, strict=True) for s in row[::-1] if wanted(*lines(s))}
        found[kind] = list(own.values())[:: max(1, len(own) // count)][:count]
    return found["good"], found["fifths"] + found["house"]
