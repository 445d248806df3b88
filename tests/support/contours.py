"""Random chant templates with a melody hidden in each, and a judge of melodies that shares no code with Discant."""

import operator
from dataclasses import dataclass

NAMES = "a3 b3 c4 d4 e4 f4 g4 a4 b4 c5 d5 e5 f5 g5 a5".split()  # noqa: SIM905
HOLDS = {
    "h": operator.gt,
    "l": operator.lt,
    "e": operator.eq,
    "b": operator.ge,
    "p": operator.le,
    "o": lambda *_: True,
}


@dataclass
class Plan:
    letters: list
    joints: list
    """The separator before each note."""
    fixed: dict
    stretches: list
    """Name, start and end."""
    low: int
    high: int

    @property
    def text(self):
        contour = ""
        for note, letter in enumerate(self.letters):
            contour += (
                self.joints[note]
                + "".join(f"[{name}: " for name, start, _ in self.stretches if start == note)
                + letter
            )
            contour += f"({NAMES[self.fixed[note]]})" if note in self.fixed else ""
            contour += "]" * sum(end == note + 1 for _, _, end in self.stretches)
        return f'range({NAMES[self.low]}, {NAMES[self.high]}).\ncontour("{contour.strip()}").\n'

    def fits(self, melody):
        sung = {}
        return (
            len(melody) == len(self.letters)
            and self.low <= min(melody) <= max(melody) <= self.high
            and all(
                HOLDS[letter](b, a)
                for letter, a, b in zip(self.letters[1:], melody, melody[1:], strict=False)
            )
            and all(melody[note] == pitch for note, pitch in self.fixed.items())
            and all(
                sung.setdefault(name, melody[start:end]) == melody[start:end]
                for name, start, end in self.stretches
            )
        )


def random_plan(random, notes=800, patterns=3, fixed=14, low=0, high=14, times=(2, 2, 3)):
    """Half of the notes lie in patterns, whose occurrences come in any order, and a third are `o`."""

    def line(length):
        pitches = [random.randint(low + (high - low) // 3, high - (high - low) // 3)]
        while len(pitches) < length:
            step = random.choice((-2, -1, -1, -1, 0, 1, 1, 1, 2))
            pitches += [pitches[-1] + step] * (low <= pitches[-1] + step <= high)
        return pitches[:length]

    order = [name for name in range(patterns) for _ in range(random.choice(times))]
    random.shuffle(order)
    length = notes // 2 // max(1, len(order))
    tunes = [line(length) for _ in range(patterns)]
    cuts = sorted(random.choices(range(notes - length * len(order) + 1), k=len(order)))
    melody, stretches = [], []
    for name, before, cut in zip(order, [0, *cuts], cuts, strict=False):
        melody += line(cut - before)
        stretches.append((f"p{name}", len(melody), len(melody) + length))
        melody += tunes[name]
    melody += line(notes - len(melody))
    opened = [random.random() < 1 / 3 for _ in melody]
    for name, start, end in stretches:
        first = next(own for other, own, _ in stretches if other == name)
        opened[start:end] = opened[first : first + length]
    letters = [
        "o"
        if opened[note] or not note
        else random.choice([k for k in "hhhhlllleeeeeeeebp" if HOLDS[k](melody[note], melody[note - 1])])
        for note in range(notes)
    ]
    joints = [random.choice("..- ") if letter == "o" else "" for letter in letters]
    return Plan(
        letters,
        joints,
        {note: melody[note] for note in random.sample(range(notes), fixed)},
        stretches,
        low,
        high,
    )


def indices(solution):
    """Of a solution in JSON."""
    return [NAMES.index(note["pitch"].lower()) for note in solution["voices"][0]]
