"""An oracle for the solver: write out every candidate as text, and ask `check` about each."""

from itertools import product

import discant

FIFTH_SPECIES_ENDINGS = ["x/2 x/2", "x/2 x/4 x/4", "x/4 x/4 x/2", "x/4 x/4 x/4 x/4", "x/2 x/4 x/8 x/8",
                         "x/4 x/8 x/8 x/2", "x/4 x/4 x/4 x/8 x/8", "x/4 x/8 x/8 x/4 x/4"]  # fmt: skip

# What to solve, its options, the pitches in its range, and every rhythm that it may take. An x is a free note.
CASES = [
    ("? ? ? ?; D4 F4 E4 D4", {"species": 1, "range": "G4:Bb4"}, "G4 A4 Bb4", ["x x x x; D4 F4 E4 D4"]),
    ("? | ?/2 A4/2 | ?; D4 F4 E4", {"species": 2, "range": "G4:A4"}, "G4 A4",
     [f"{start} x/2 x/2 A4/2 x; D4 F4 E4" for start in ("r/2", "x/2")]),
    ("? ? ? ?; F4 E4 G4 D4", {"species": 4, "range": "C#5:D5"}, "C#5 D5",
     [f"r/2 x/2{a} x/2{b} x/2 x; F4 E4 G4 D4" for a in ("~ =/2", " x/2") for b in ("~ =/2", " x/2")]),
    ("? ? D4; D4 A4 F4", {"species": 5, "range": "G4:A4", "cantus_voice": 2}, "G4 A4",
     [f"r/2 x/2{join} D4; D4 A4 F4" for bar in FIFTH_SPECIES_ENDINGS for join in (f" {bar}", f"~ ={bar[1:]}")]),
    ("A4 F4 E4; ?/2 r/4 ?/4 | ?/2. F4/4~ | F4/2 ?/2", {"species": 5, "range": "G4:Bb4", "cantus_voice": 1}, "G4 A4 Bb4",
     ["A4 F4 E4; x/2 r/4 x/4 x/2. F4/4~ F4/2 x/2"]),
    ("? ? ? ?", {"species": 1, "range": "G4:Bb4"}, "G4 A4 Bb4", ["x x x x"]),
    ("? ?; ?/2 ?/2~ ?/2 G4/2; D4 E4", {"species": "2,4", "range": "G4:A4", "cantus_voice": 3}, "G4 A4",
     [f"{start} x/2 x; x/2 x/2~ =/2 G4/2; D4 E4" for start in ("r/2", "x/2")]),
]  # fmt: skip


def candidates(pitches, rhythms):
    """Each rhythm with each choice of pitches. An = continues the note before."""
    for rhythm in rhythms:
        for choice in product(pitches.split(), repeat=rhythm.count("x")):
            chosen, latest, text = iter(choice), "", ""
            for letter in rhythm:
                latest = next(chosen) if letter == "x" else latest
                text += latest if letter in "x=" else letter
            yield text


def notes_of(score):
    return tuple(voice.notes for voice in score.voices)


def accepted(texts, **options):
    """The cost of each text in which `check` finds no error."""
    reports = (discant.check(text, **options) for text in texts)
    return {notes_of(report.score): report.cost for report in reports if not report.errors}
