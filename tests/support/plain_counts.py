"""The counts of the classic problems, found in plain Python without Discant.

A white key is its number of steps above C0, so middle C is 28.
"""

from collections import Counter
from functools import cache
from itertools import accumulate, combinations, pairwise, permutations, product
from math import factorial

C4, D4, E4, F4, G4, A4, B4, C5, D5, E5 = range(28, 38)
OCTAVE = 7


def assignments(domains, conditions):
    """How many ways there are to give each name one of its values, so that all (names, test) hold.

    The names are taken in order, and each is forgotten once all its conditions have been tested.
    """
    ways, kept, given = Counter({(): 1}), [], set()
    for name, domain in domains.items():
        given.add(name)
        due = [(names, test) for names, test in conditions if given.issuperset(names)]
        conditions = [each for each in conditions if each not in due]
        known = [*kept, name]
        kept = [each for each in known if any(each in names for names, _ in conditions)]
        longer = Counter()
        for (state, number), value in product(ways.items(), domain):
            values = dict(zip(known, (*state, value), strict=True))
            if all(test(*map(values.get, names)) for names, test in due):
                longer[tuple(map(values.get, kept))] += number
        ways = longer
    return ways.total()


def semitones(low, high):
    return abs(midi(high) - midi(low))


def midi(key):
    return 12 * (key // 7 + 1) + (0, 2, 4, 5, 7, 9, 11)[key % 7]


def consonant(a, b):
    return semitones(a, b) % 12 in (0, 3, 4, 7, 8, 9)


def keys(lowest, highest):
    return range(lowest, highest + 1)


def line(lengths, notes, start=0):
    """Notes as (start, end, name, form), where form turns the named unknown's value into the note's key."""
    times = pairwise(accumulate(lengths, initial=start))
    return [(*time, *note) for time, note in zip(times, notes, strict=True)]


def about(notes, test):
    forms = [form for *_, form in notes]
    return (
        [name for _, _, name, _ in notes],
        cache(lambda *values: test(*(form(value) for form, value in zip(forms, values, strict=True)))),
    )


def two_parts(domains, upper, lower, lower_range):
    def singable(a, b):
        return semitones(a, b) in (1, 2, 3, 4, 5, 7)

    def passing(before, note, after, held):
        return consonant(note, held) or abs(note - before) == 1 == abs(after - note)

    def not_parallel(a, b, c, d):
        return b - a != d - c or semitones(b, d) % 12 not in (0, 7)

    conditions = [about([note], lambda key: key in lower_range) for note in lower]
    conditions += [about(pair, singable) for voice in (upper, lower) for pair in pairwise(voice)]
    for voice, other in permutations([upper, lower]):
        for (place, note), held in product(enumerate(voice), other):
            if held[0] < note[0] < held[1] and 0 < place < len(voice) - 1:
                conditions.append(about([*voice[place - 1 : place + 2], held], passing))
            elif held[0] <= note[0] < held[1]:
                conditions.append(about([note, held], consonant))
    for (a, b), (c, d) in product(pairwise(upper), pairwise(lower)):
        if b[0] == d[0]:
            conditions.append(about([a, b, c, d], not_parallel))
    return assignments(domains, conditions)


def tune(places, form=lambda key: key):
    return [(place, form) for place in places]


def given(key):
    return [(0, lambda _: key)]


def crab_canon():
    lengths = [3, 1, 1, 1, 2, 1, 3, 1, 1, 1, 1, 1, 1, 2, 1, 3]
    from_both_ends = sorted(range(16), key=lambda place: min(place, 15 - place))
    domains = dict.fromkeys(from_both_ends, keys(E4, E5)) | {0: [C5], 15: [C5]}
    backward = line(lengths[::-1], tune(reversed(range(16)), lambda key: key - OCTAVE))
    return two_parts(domains, line(lengths, tune(range(16))), backward, keys(E4 - OCTAVE, E4))


def mirror_canon():
    lengths = [2, 1, 1, 1, 1, 2] * 2
    domains = dict.fromkeys(range(15), keys(D4, E5)) | {0: [D4], 14: [D5]}
    follower = line([*lengths, 4], tune(range(12), lambda key: 2 * D4 - key) + given(D4 - OCTAVE), start=4)
    return two_parts(domains, line([*lengths, 2, 2, 4], tune(range(15))), follower, keys(C4 - OCTAVE, D4))


def mensuration_canon():
    quick = line([2, 1, 1, 1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 2, 2, 4], tune(range(16)))
    slow = line([4, 2, 2, 2, 2, 4, 4, 4], tune(range(7), lambda key: key - 11) + given(E4 - OCTAVE))
    domains = dict.fromkeys(range(16), keys(D4, E5)) | {0: [B4], 15: [E4]}
    return two_parts(domains, quick, slow, keys(G4 - 2 * OCTAVE, A4 - OCTAVE))


def chosen_canon():
    def canons(delay, steps):
        echo = tune(range(16 - delay), lambda key: key - steps)
        follower = line([1] * len(echo) + [4], echo + given(C4), start=delay)
        return two_parts(domains, line([1] * 16 + [4], tune(range(17))), follower, keys(C4 - OCTAVE, G4))

    domains = dict.fromkeys(range(17), keys(C4, C5)) | {0: [C4], 1: [E4], 2: [G4], 16: [C5]}
    return sum(canons(delay, steps) for delay, steps in product([1, 2, 3, 4], [3, 4, 7]))


def twelve_tone():
    """Bauer-Mengelberg and Ferentz's 1,928 rows (1965), and the inversion of each."""
    return 2 * 1928


def derived_row():
    cells = {
        frozenset((root + way * step) % 12 for step in (0, 1, 4)) for root in range(12) for way in (1, -1)
    }
    partitions = sum(len(frozenset.union(*four)) == 12 for four in combinations(cells, 4))
    return partitions * factorial(4) * factorial(3) ** 4 // 12


def tiling_canon():
    fours = [(0, *others) for others in combinations(range(1, 16), 3)]
    return sum(
        len({(beat + delay) % 16 for beat in rhythm for delay in delays}) == 16
        for rhythm, delays in product(fours, fours)
    )


def isorhythm():
    taleae = sum(sum(notes) == 6 for notes in product([1, 2, 2, 3], repeat=3))
    moves = [([place, (place + 1) % 8], lambda a, b: abs(a - b) in (1, 2)) for place in range(8)]
    return taleae * assignments(dict.fromkeys(range(7), keys(C4, C5)) | {7: [D4]}, moves)


def sorted_chords():
    first, *others = (
        set(chord.split())
        for chord in (
            "c4 g4 b4 e5", "a3 g4 c5 e5", "f3 c4 a4 e5", "d4 f4 a4 c5",
            "f3 d4 ab4 c5", "g3 f4 b4 d5", "e4 g4 b4 d5", "c4 e4 a4 c5",
        )
    )  # fmt: skip
    return sum(all(a & b for a, b in pairwise((first, *order))) for order in permutations(others))


def walking_bass():
    def chord(root, third=4):
        return {key for key in range(40, 61) if (key - root) % 12 in (0, third, 7, 10)}

    roots = [5, 10, 5, 5, 10, 10, 5, 2, 7, 0, 5, 0]
    domains, conditions = {}, []
    for bar, root in enumerate(roots):
        one, two, three, four, following = range(4 * bar, 4 * bar + 5)
        tones, any_key = chord(root, 3 if root == 7 else 4), range(40, 61)
        domains |= {
            one: [key for key in tones if key % 12 == root],
            two: any_key,
            three: tones,
            four: any_key,
        }
        conditions += [
            ([one, two, three], lambda a, b, c, tones=tones: b in tones or abs(a - b) <= 2 >= abs(b - c)),
            ([four, following], lambda a, b: abs(a - b) in (1, 2, 7)),
        ]
    conditions += [(pair, lambda a, b: 1 <= abs(a - b) <= 7) for pair in pairwise(range(49))]
    return assignments(domains | {0: [41], 48: [41]}, conditions)


def grammar():
    figures = [(1, 1, 1), (-1, -1, -1), (1, -1, -1), (2, 2, -2), (-2, 1, -2)]
    steps = [(1,), (-1,)]
    links = [*steps, (2,), (-2,)]
    ideas = [(*figure, *step, fall) for figure, step, fall in product(figures, steps, (-1, -2))]
    openings = [idea + a + idea + b for idea, a, b in product(ideas, links, links)]
    endings = [f + a + f + b + g + c for f, a, b, g, c in product(figures, links, links, figures, steps)]

    def within_range(moves, start):
        return all(D4 <= key <= G4 + OCTAVE for key in accumulate(moves, initial=start))

    middles = Counter(G4 + sum(moves) for moves in openings if within_range(moves, G4))
    return sum(middles[G4 - sum(moves)] for moves in endings if within_range(moves, G4 - sum(moves)))


def change_ringing():
    rounds = (1, 2, 3, 4)
    rows = list(permutations(rounds))
    after = {a: {b for b in rows if max(abs(a.index(bell) - b.index(bell)) for bell in a) == 1} for a in rows}

    @cache
    def extents(row, left):
        if not left:
            return rounds in after[row]
        ends = left | {row, rounds}
        if any(len(after[other] & ends) < 2 for other in left):
            return 0
        return sum(extents(other, left - {other}) for other in after[row] & left)

    return extents(rounds, frozenset(rows) - {rounds})


def near(a, b, most):
    return 1 <= abs(a - b) <= most


def free_canons():
    """The scores of cases/problems/free_canon, each once for every delay and interval that fits it."""
    for delay, steps in product([1, 2, 3, 4], [3, 4, 7]):
        pairs = [((C4,), (key,)) for key in keys(C4 - OCTAVE, C4) if (C4 - key) % 7 in (2, 5)]
        for place in range(1, 16):
            pairs = [
                ((*upper, high), (*lower, low))
                for upper, lower in pairs
                for low in ([upper[place - delay] - steps] if place >= delay else keys(C4 - OCTAVE, C4))
                if low <= C4 and near(lower[-1], low, 3)
                for high in keys(C4, C5)
                if near(upper[-1], high, 3) and (high - low) % 7 in (2, 5)
            ]
        yield from pairs


def motif():
    """The tunes of cases/problems/motif."""
    ways = Counter({((), (C4,), False): 1})
    for place in range(1, 16):
        longer = Counter()
        for ((opening, recent, echoed), number), key in product(ways.items(), keys(C4, C5)):
            if near(recent[-1], key, 2):
                four = (*recent, key)
                shape = tuple(each - four[0] for each in four)
                echo = place >= 7 and shape == opening and four[0] != C4
                longer[shape if place == 3 else opening, four[-3:], echoed or echo] += number
        ways = longer
    return sum(number for (_, recent, echoed), number in ways.items() if echoed and recent[-1] == C4)
