"""Cantus firmi for tests and benchmarks."""

FUX = ["fux_dorian", "fux_phrygian", "fux_lydian", "fux_mixolydian", "fux_aeolian", "fux_ionian"]

# Written for these tests, in several modes, transpositions, registers and lengths.
OTHERS = [
    "D4 A4 G4 F4 E4 D4 F4 E4 D4",
    "D4 E4 F4 D4 A4 B4 C5 A4 G4 F4 G4 E4 D4",
    "G3 A3 C4 Bb3 D4 C4 F4 E4 D4 C4 Bb3 A3 G3",
    "E4 D4 E4 F4 G4 A4 D4 F4 E4",
    "A3 C4 Bb3 A3 F4 E4 D4 C4 D4 Bb3 A3",
    "F4 A4 G4 F4 C5 D5 C5 A4 G4 F4",
    "G3 D4 C4 A3 B3 C4 B3 A3 G3",
    "D4 F#4 G4 A4 D4 C4 E4 G4 F#4 E4 D4",
    "A3 E4 D4 C4 F4 E4 C4 D4 C4 B3 A3",
    "C3 D3 Eb3 G3 F3 Ab3 G3 Eb3 F3 D3 C3",
    "C4 D4 F4 E4 F4 G4 A4 G4 E4 D4 C4",
    "Bb3 D4 C4 G4 F4 D4 Eb4 D4 C4 Bb3",
    "E4 F#4 A4 G#4 C#5 B4 G#4 A4 F#4 E4",
    "B3 F#4 E4 D4 G4 F#4 E4 D4 C#4 B3",
    "C4 E4 D4 G4 F4 D4 C4",
    "D4 F4 E4 D4 G4 F4 A4 G4 C5 B4 A4 F4 G4 F4 E4 D4",
]
LONGEST = OTHERS[-1]
