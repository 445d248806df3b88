"""Traditional tunes to vary, goals to reach, and measures that share no code with `vary`."""

from itertools import combinations, pairwise
from random import Random
from statistics import fmean

MARY = "E4/4 D4/4 C4/4 D4/4 | E4/4 E4/4 E4/2 | D4/4 D4/4 D4/2 | E4/4 G4/4 G4/2 | E4/4 D4/4 C4/4 D4/4 | E4/4 E4/4 E4/4 E4/4 | D4/4 D4/4 E4/4 D4/4 | C4"
SHORT = "E4/4 D4/4 C4/4 D4/4 | E4/4 E4/4 E4/2 | D4/4 D4/4 D4/2 | C4"
GREENSLEEVES = "metre: 6/8; r/2 r/8 A4/8 | C5/4 D5/8 E5/8. F5/16 E5/8 | D5/4 B4/8 G4/8. A4/16 B4/8 | C5/8. B4/16 A4/8 G#4/8. F#4/16 G#4/8 | A4/4. r/4."
BIRTHDAY = "metre: 3/4; r/2 D4/8. D4/16 | E4/4 D4/4 G4/4 | F#4/2 D4/8. D4/16 | E4/4 D4/4 A4/4 | G4/2 r/4"
TUNES = {"Mary": MARY, "Greensleeves": GREENSLEEVES, "Birthday": BIRTHDAY, "Fux": "fux_dorian"}
KINDS = ("diatonic", "whole notes", "far register", "chromatic", "rests", "mixed rhythm")


def random_goal(kind, seed):
    """Twelve notes."""
    random = Random(f"{kind} {seed}")
    names = {"chromatic": "C C# D Eb E F F# G Ab A Bb B", "far register": "C# D# E F# G# A B"}
    names = names.get(kind, "C D E F G A B").split()
    pitches = [
        f"{name}{octave}" for octave in ((2, 3) if kind == "far register" else (4, 5)) for name in names
    ]
    lengths = {"whole notes": [""], "mixed rhythm": ["/2", "/4.", "/4", "/8", "/8.", "/16"]}.get(
        kind, ["/4", "/4", "/2"]
    )
    place, words = random.randrange(len(names)), []
    for _ in range(12):
        place = min(len(pitches) - 1, abs(place + random.randint(-len(names) // 2, len(names) // 2)))
        words += ["r/4"] * (kind == "rests" and random.random() < 0.3) + [
            pitches[place] + random.choice(lengths)
        ]
    return " ".join(words)


def notes_of(score):
    return [(note.pitch, note.onset, note.duration) for note in score.voices[0].notes]


def rising(score):
    """The share of its intervals that go up."""
    return fmean(b.pitch.midi > a.pitch.midi for a, b in pairwise(score.voices[0].notes))


def likes_rising(score):
    return min(5, max(1, round(10 * rising(score) - 1.5)))


def difference(scores):
    """Over all pairs, the share of notes, by onset and pitch, that only one of the two has."""
    sets = [{(note.onset, note.pitch.midi) for note in score.voices[0].notes} for score in scores]
    return fmean(len(a ^ b) / (len(a) + len(b)) for a, b in combinations(sets, 2))
