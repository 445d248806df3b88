"""The subjects of book 1 of Bach's Well-Tempered Clavier, entered from memory by a model, so a slip may remain.

Each has its key, metre and notes, and the places (from 1) of the notes that Bach answers a fourth higher.
"""

SUBJECTS = {
    1: ("C major", "4/4", "r/8 C4/8 D4/8 E4/8 F4/8. G4/32 F4/32 E4/8 A4/8 | D4/8 G4/8~ G4/16 A4/16 G4/16 F4/16 E4/16", []),
    2: ("C minor", "4/4", "r/8 C5/16 B4/16 C5/8 G4/8 Ab4/8 C5/16 B4/16 C5/8 D5/8 | G4/8 C5/16 B4/16 C5/8 D5/8 F4/16 G4/16 Ab4/4 G4/16 F4/16 | Eb4/16", [4]),
    3: ("C# major", "4/4", "r/4 r/8 G#4/8 A#4/16 G#4/16 F#4/16 G#4/16 E#5/8 C#5/8 | G#4/8 F#4/16 E#4/16 F#4/8 D#5/8 E#4/8 C#5/8 D#4/8 B#4/8 | C#4/8", [1]),
    4: ("C# minor", "2/2", "C#3 | B#2/2 E3/2 | D#3 | C#3/2", []),
    5: ("D major", "4/4", "r/4 D3/32 E3/32 F#3/32 G3/32 F#3/32 E3/32 F#3/32 D3/32 B3/8. B3/16 A3/8. G3/16 | F#3/8.", []),
    6: ("D minor", "3/4", "r/8 D4/8 E4/8 F4/8 G4/8 E4/8 | F4/16 D4/16 C#4/16 D4/16 Bb4/4 G4/4 | A4/8", []),
    7: ("Eb major", "4/4", "Bb4/16 G4/16 F4/16 G4/16 Eb4/16 Ab4/16 G4/16 Ab4/16 C5/8 Bb4/8 r/8 A4/16 F4/16 | Eb5/8 D5/8 C5/4 Bb4/16", [1, *range(11, 17)]),
    8: ("D# minor", "4/4", "D#4/4 A#4/4. B4/8 A#4/8 G#4/8 | F#4/8 G#4/8 A#4/4 D#4/4 G#4/4~ | G#4/8 F#4/8 E#4/4 D#4/4", [2]),
    9: ("E major", "4/4", "r/4 r/8 E4/8 F#4/4 r/16 B3/16 C#4/16 D#4/16 | E4/16 D#4/16 E4/16 F#4/16 G#4/16", []),
    10: ("E minor", "3/4", "E4/16 G4/16 B4/16 E5/16 D#5/16 E5/16 D5/16 E5/16 C#5/16 E5/16 C5/16 E5/16 | B4/16 E5/16 D#5/16 E5/16 A#4/16 C#5/16 G4/16 F#4/16 G4/16 A#4/16 F#4/16 E4/16 | D4/8 B4/8", []),
    11: ("F major", "3/8", "r/4 C4/8 | D4/8 C4/8 Bb3/8 | C4/8 E3/16 F3/16 G3/16 A3/16 | Bb3/8 C4/16 Bb3/16 A3/16 G3/16 | A3/16", [1]),
    12: ("F minor", "4/4", "r/4 C4/4 Db4/4 C4/4 | B3/4 E4/4 F4/4 Bb3/4 | A3/4 Ab3/4 G3/2 | F3/4", [1]),
    13: ("F# major", "4/4", "r/8 C#5/8 F#5/8 E#5/16 F#5/16 E#5/8 D#5/32 C#5/32 D#5/16 C#5/4 | r/8 B4/16 C#5/16 D#5/8 C#5/16 B4/16 A#4/8 G#4/8 C#5/8 B4/8 | A#4/8", [1]),
    14: ("F# minor", "6/4", "r/4 F#3/4 G#3/4 A3/2.~ | A3/4 G#3/8 A#3/8 B3/2 A#3/8 G#3/8 A#3/8 B#3/8 | C#4/4 B3/8 A3/8 C#4/8 B3/8 A3/4 G#3/2 | F#3/4", []),
    15: ("G major", "6/8", "G4/8 A4/16 G4/16 F#4/16 G4/16 A4/8 B4/16 A4/16 G4/16 A4/16 | B4/8 A4/8 G4/8 D4/8 C5/4 | B4/8 A4/8 G4/8 F#4/8 E5/4 | D5/8 E5/16 D5/16 C5/16 B4/16 A4/8 C5/16 B4/16 A4/16 G4/16 | B4/8", []),
    16: ("G minor", "4/4", "r/8 D4/8 Eb4/8 G3/8 F#3/4 G3/4 | r/8 A3/16 Bb3/16 C4/8 Bb3/16 A3/16 Bb3/8", [1]),
    17: ("Ab major", "4/4", "r/4 Ab3/8 Eb4/8 C4/8 Ab3/8 F4/8 Db4/8 | Eb4/4", [2]),
    18: ("G# minor", "4/4", "r/4 G#3/4 F##3/8 G#3/16 A#3/16 B3/8 A#3/8 | G#3/8 C##3/8 D#3/8 F#3/8 G#3/8 G#3/8 A#3/8 A#3/8 | D#3/4", list(range(2, 16))),
    19: ("A major", "9/8", "A4/8 r/4 r/8 G#4/8 C#5/8 A4/8 D5/8 B4/8 | E5/8 C#5/8 F#5/8~ F#5/8 E5/8 D5/8 C#5/8", [2]),
    20: ("A minor", "4/4", "r/8 A3/16 G#3/16 A3/8 B3/8 C4/8 C4/16 B3/16 C4/8 D4/8 | E4/8 D4/16 C4/16 D4/16 E4/16 F4/8 G#3/8 E3/8 r/8 E4/8 | A3/8 B3/8 C4/8 A3/8 B3/16 C4/16 D4/8 C4/8 B3/8 | A3/8", []),
    21: ("Bb major", "3/4", "r/8 F4/8 G4/8 F4/8 Bb4/8 D4/8 | C4/8 A4/16 G4/16 Bb4/16 A4/16 G4/16 F4/16 C5/8 Eb4/8 | D4/8 Bb4/16 A4/16 C5/16 Bb4/16 A4/16 Bb4/16 C5/16 D5/16 Eb5/16 C5/16 | D5/16 Bb4/16 A4/16 Bb4/16 C5/16 Bb4/16 A4/16 Bb4/16 C5/16 D5/16 Eb5/16 C5/16 | D5/16", [1, 3]),
    22: ("Bb minor", "2/2", "Bb4/2 F4/2 | r/4 Gb5/4 F5/4 Eb5/4 | Db5/4", [2]),
    23: ("B major", "4/4", "r/8 B3/8 A#3/8 B3/8 C#4/4 F#3/8 G#3/16 A#3/16 | B3/8 C#4/16 D#4/16 E4/8 D#4/8 C#4/2 | B3/8", [2, 3, 4, 5]),
    24: ("B minor", "4/4", "r/8 F#4/8 D4/8 B3/8 G4/8 F#4/8 B4/8 A#4/8 | E4/8 D#4/8 C5/8 B4/8 F#4/8 E#4/8 D5/8 C#5/8 | B#4/8 C#5/8 A4/8 F#4/8 G#4/2 | F#4/8", [1, *range(5, 22)]),
}  # fmt: skip


def subject(number):
    """As a text score that does not name its key. Rests fill its last bar."""
    _, metre, notes, _ = SUBJECTS[number]
    return f"metre: {metre}\n{notes.replace('|', '')}"
