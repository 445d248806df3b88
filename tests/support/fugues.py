"""Seeded three-part fugues with known entries, among free counterpoint and sequences."""

import random
from fractions import Fraction

from discant import Note, Pitch
from pattern_scoring import ontime

SIXTEENTH = Fraction(1, 4)


def _line(chance, sixteenths, lengths, leaps):
    """Triples of time, length and degree."""
    line, time, degree = [], 0, 0
    while time < sixteenths:
        length = min(sixteenths - time, chance.choice([n for n in lengths if n == 1 or time % 2 == 0]))
        line.append((time, length, degree))
        time += length
        degree += chance.choice([n for n in leaps if abs(degree + n) <= 5])
    return line


def fugue(seed, entries=8):
    """The notes with their voices from 0, and the points of the subject's and the countersubject's entries."""
    chance = random.Random(seed)
    subject = _line(chance, 32, (1, 1, 2, 2, 4), (-4, -3, -1, -1, 1, 1, 2, 3))
    counter = _line(chance, 32, (1, 1, 1, 2), (-1, -1, -1, 1, 1, 5))
    notes, planted, time = [], [[], []], 0

    def sing(voice, line, degree):
        places = [(t, n, divmod(35 - 6 * voice + degree + step, 7)) for t, n, step in line]
        own = [Note(Pitch(p[1], 0, p[0]), (time + t) * SIXTEENTH, n * SIXTEENTH) for t, n, p in places]
        notes.extend((voice, note) for note in own)
        return {(ontime(note.onset), note.pitch.midi) for note in own}

    def free(sixteenths):
        return _line(chance, sixteenths, (1, 1, 2, 2, 4), (-2, -1, -1, -1, 1, 1, 1, 3))

    for number in range(entries):
        voice, other = (1, 0, 2)[number] if number < 3 else chance.randrange(3), None
        answer = [(t, n, step - (index == 1)) for index, (t, n, step) in enumerate(subject)]
        degree = chance.randrange(-2, 3)
        planted[0].append(sing(voice, answer if number % 3 == 1 else subject, degree))
        singing = [(1,), (1, 0), (0, 1, 2)][min(number, 2)]
        others = [each for each in singing if each != voice]
        if others and number != 5:
            other = others[0]
            planted[1].append(sing(other, counter, degree))
        for each in set(others) - {other}:
            sing(each, free(32), 0)
        time += 32
        if number:
            figures = {each: free(8) for each in singing}
            for step in range(3):
                for each, figure in figures.items():
                    sing(each, figure[: -1 if step == 2 else None], -step)
                time += 8
    return notes, planted
