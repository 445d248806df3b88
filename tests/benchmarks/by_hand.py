"""The gallery's problems as CP-SAT models: `by_hand.py PROBLEM SETTING SECONDS` counts one.

Each function yields models whose solutions add up to the count. They have only the variables that they need: a canon has
one line of unknowns, and an order is a circuit. A white key is its number of steps above C0, so middle C is 28.
"""

import json
import sys
import time
from itertools import accumulate, pairwise, permutations, product

from ortools.sat.python.cp_model import (
    INFEASIBLE,
    OPTIMAL,
    CpModel,
    CpSolver,
    CpSolverSolutionCallback,
    Domain,
)

_LIGHT = {"linearization_level": 0, "cp_model_probing_level": 0, "symmetry_level": 0}
SETTINGS = {
    "default": {},
    "no LP": {"linearization_level": 0},
    "light": _LIGHT,
    "no presolve": _LIGHT | {"cp_model_presolve": False},
    "fixed search": _LIGHT | {"search_branching": "FIXED_SEARCH"},
}


def twelve_tone():
    """The intervals add up to 66, so the row ends on F sharp."""
    model = CpModel()
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(12), 2) if a != 6 and b != 0]
    model.add_circuit([*arcs, (6, 0, True)])
    for interval in range(1, 12):
        model.add_exactly_one(taken for a, b, taken in arcs if (b - a) % 12 == interval)
    yield model


def derived_row():
    """Each bar has a set of three notes, and one of their six orders. The first note is given."""
    model = CpModel()
    cells = [[(root + way * step) % 12 for step in (0, 1, 4)] for root in range(12) for way in (1, -1)]
    places = [(bar, cell, model.new_bool_var("")) for bar in range(4) for cell in cells if bar or 0 in cell]
    for bar in range(4):
        model.add_exactly_one(taken for place, _, taken in places if place == bar)
        model.new_int_var(1, 6 if bar else 2, "order")
    for pitch in range(12):
        model.add_exactly_one(taken for _, cell, taken in places if pitch in cell)
    yield model


def two_parts(domains, upper, lower, start=0):
    """A voice is its lengths, and for each note a place in the tune and the function from there to its key."""
    model = CpModel()
    tune = [model.new_int_var(min(keys), max(keys), "") for keys in domains]

    def table(notes, holds):
        places = sorted({place for _, _, place, _ in notes})
        rows = product(*(domains[place] for place in places))
        rows = [row for row in rows if not holds(*(form(row[places.index(p)]) for _, _, p, form in notes))]
        model.add_forbidden_assignments([tune[place] for place in places], rows)

    def gap(a, b):
        return abs(12 * (a // 7 - b // 7) + (0, 2, 4, 5, 7, 9, 11)[a % 7] - (0, 2, 4, 5, 7, 9, 11)[b % 7])

    def consonant(a, b):
        return gap(a, b) % 12 in (0, 3, 4, 7, 8, 9)

    def timed(lengths, notes, start):
        return [(*t, *n) for t, n in zip(pairwise(accumulate(lengths, initial=start)), notes, strict=True)]

    upper, lower = timed(*upper, 0), timed(*lower, start)
    for voice, other in ((upper, lower), (lower, upper)):
        for pair in pairwise(voice):
            table(pair, lambda a, b: gap(a, b) in (1, 2, 3, 4, 5, 7))
        for (i, note), held in product(enumerate(voice), other):
            if held[0] < note[0] < held[1] and 0 < i < len(voice) - 1:
                for neighbour in (voice[i - 1], voice[i + 1]):
                    table([note, held, neighbour], lambda n, h, m: consonant(n, h) or abs(n - m) == 1)
            elif held[0] <= note[0] < held[1]:
                table([note, held], consonant)
    for (a, b), (c, d) in product(pairwise(upper), pairwise(lower)):
        if b[0] == d[0]:
            table([a, b, c, d], lambda a, b, c, d: b - a != d - c or gap(b, d) % 12 not in (0, 7))
    return model


def crab_canon():
    lengths = [3, 1, 1, 1, 2, 1, 3, 1, 1, 1, 1, 1, 1, 2, 1, 3]
    forward, backward = [(i, int) for i in range(16)], [(15 - i, lambda key: key - 7) for i in range(16)]
    yield two_parts([[35], *[range(30, 38)] * 14, [35]], (lengths, forward), (lengths[::-1], backward))


def mirror_canon():
    lengths = [2, 1, 1, 1, 1, 2] * 2
    leader = [*lengths, 2, 2, 4], [(i, int) for i in range(15)]
    follower = [*lengths, 4], [(i, lambda key: 58 - key) for i in [*range(12), 14]]
    yield two_parts([[29], *[range(29, 38)] * 13, [36]], leader, follower, start=4)


def mensuration_canon():
    quick = [2, 1, 1, 1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 2, 2, 4], [(i, int) for i in range(16)]
    slow = [4, 2, 2, 2, 2, 4, 4, 4], [(i, lambda key: key - 11) for i in [*range(7), 0]]
    yield two_parts([[34], *[range(29, 38)] * 14, [30]], quick, slow)


def chosen_canon():
    domains, leader = [[28], [30], [32], *[range(28, 36)] * 13, [35]], [(i, int) for i in range(17)]
    for delay, steps in product((1, 2, 3, 4), (3, 4, 7)):
        echo = [(i, lambda key, steps=steps: key - steps) for i in range(16 - delay)]
        yield two_parts(domains, ([1] * 16 + [4], leader), ([1] * len(echo) + [4], [*echo, (0, int)]), delay)


def tiling_canon():
    model = CpModel()
    rhythm, entries = ([model.new_bool_var("") for _ in range(16)] for _ in range(2))
    for beats in (rhythm, entries):
        model.add(beats[0] == 1)
        model.add(sum(beats) == 4)
    for beat in range(16):
        strokes = [model.new_bool_var("") for _ in range(16)]
        for delay, stroke in enumerate(strokes):
            model.add_min_equality(stroke, [entries[delay], rhythm[beat - delay]])
        model.add_exactly_one(strokes)
    yield model


def isorhythm():
    model = CpModel()
    talea = [model.new_int_var(0, 3, "") for _ in range(3)]
    notes = (1, 2, 2, 3)
    taleae = [bars for bars in product(range(4), repeat=3) if sum(notes[bar] for bar in bars) == 6]
    model.add_allowed_assignments(talea, taleae)
    color = [*(model.new_int_var(28, 35, "") for _ in range(7)), 29]
    for place in range(8):
        model.add_linear_expression_in_domain(
            color[place] - color[place - 1], Domain.from_values([-2, -1, 1, 2])
        )
    yield model


def sorted_chords():
    chords = [{60, 67, 71, 76}, {57, 67, 72, 76}, {53, 60, 69, 76}, {62, 65, 69, 72}]
    chords += [{53, 62, 68, 72}, {55, 65, 71, 74}, {64, 67, 71, 74}, {60, 64, 69, 72}]
    model = CpModel()
    arcs = [(a, b) for a, b in permutations(range(8), 2) if b == 0 or chords[a] & chords[b]]
    model.add_circuit([(a, b, model.new_bool_var("")) for a, b in arcs])
    yield model


def walking_bass():
    model = CpModel()
    line = [model.new_int_var(*((41, 41) if i in (0, 48) else (40, 60)), "") for i in range(49)]
    moves = {a: [b for b in range(40, 61) if 1 <= abs(a - b) <= 7] for a in range(40, 61)}
    approaches = [(a, b) for a in moves for b in moves[a] if abs(a - b) in (1, 2, 7)]
    for bar, root in enumerate([5, 10, 5, 5, 10, 10, 5, 2, 7, 0, 5, 0]):
        tones = {key for key in moves if (key - root) % 12 in (0, 3 if root == 7 else 4, 7, 10)}
        starts = [
            (a, b, c) for a in moves if a % 12 == root for b in moves[a] for c in moves[b] if c in tones
        ]
        starts = [(a, b, c) for a, b, c in starts if b in tones or max(abs(a - b), abs(b - c)) <= 2]
        model.add_allowed_assignments(line[4 * bar :][:4], [(*s, d) for s in starts for d in moves[s[2]]])
        model.add_allowed_assignments(line[4 * bar + 3 :][:2], approaches)
    yield model


def grammar():
    model = CpModel()

    def one_of(*rows):
        moves = [model.new_int_var(-2, 2, "") for _ in rows[0]]
        model.add_allowed_assignments(moves, rows)
        return moves

    figures = [(1, 1, 1), (-1, -1, -1), (1, -1, -1), (2, 2, -2), (-2, 1, -2)]
    steps, links = [[1], [-1]], [[1], [-1], [2], [-2]]
    idea, figure = one_of(*figures) + one_of(*steps) + one_of([-1], [-2]), one_of(*figures)
    moves = [move for part in (idea, idea, figure, figure) for move in part + one_of(*links)]
    moves += one_of(*figures) + one_of(*steps)
    for height in accumulate(moves):
        model.add_linear_constraint(height, -3, 7)
    model.add(sum(moves) == 0)
    yield model


def change_ringing():
    model = CpModel()
    pairs = permutations(enumerate(permutations(range(4))), 2)
    arcs = [(i, j) for (i, a), (j, b) in pairs if all(abs(a.index(bell) - b.index(bell)) <= 1 for bell in a)]
    model.add_circuit([(i, j, model.new_bool_var("")) for i, j in arcs])
    yield model


class _Counter(CpSolverSolutionCallback):
    found = 0

    def on_solution_callback(self):
        self.found += 1


def count(problem, setting, limit):
    """The solutions listed within the limit, and whether those are all."""
    counter, deadline = _Counter(), time.perf_counter() + limit
    for model in globals()[problem]():
        solver = CpSolver()
        left = max(deadline - time.perf_counter(), 0)
        listing = {"enumerate_all_solutions": "true", "num_workers": 1, "max_time_in_seconds": left}
        text = " ".join(f"{name}: {value}" for name, value in (SETTINGS[setting] | listing).items())
        if not solver.parameters.parse_text_format(text):
            raise SystemExit(f"CP-SAT does not know the parameters {text}")
        if solver.solve(model, counter) not in (OPTIMAL, INFEASIBLE):
            return counter.found, False
    return counter.found, True


if __name__ == "__main__":
    print(json.dumps(count(sys.argv[1], sys.argv[2], float(sys.argv[3]))))
