"""The measures by which our lines are compared with Fux's."""

from itertools import pairwise

# Least and most over his 46 two-voice solutions, by species.
FUX_RANGES = {
    "steps": {1: (0.44, 0.73), 2: (0.32, 0.84), 3: (0.70, 0.85), 4: (0.55, 0.70), 5: (0.65, 0.91)},
    "degrees": {1: (5, 7), 2: (6, 11), 3: (8, 11), 4: (5, 8), 5: (5, 10)},
    "seesaw": {1: (2, 4), 2: (2, 3), 3: (3, 4), 4: (3, 3), 5: (3, 4)},
    "rhythms": {5: (6, 10)},
    "ties": {5: (1 / 3, 2 / 3)},
    "eighths": {5: (1, 2)},
}


def measures(score, voice):
    """Share of steps, distinct degrees, longest a-b-a-b run, bar rhythms, share of bars tied into, pairs of eighths."""
    notes = score.voices[voice].notes
    places = [note.pitch.place for note in notes]
    longest = run = 2
    for a, b, c in zip(places, places[1:], places[2:], strict=False):
        run = run + 1 if a == c != b else 2
        longest = max(longest, run)
    rhythms = {
        tuple(
            min(note.end, end) - max(note.onset, start)
            for note in notes
            if note.onset < end and note.end > start
        )
        for start, end in pairwise(score.barlines)
    }
    return {
        "steps": sum(abs(a - b) == 1 for a, b in pairwise(places)) / (len(places) - 1),
        "degrees": len(set(places)),
        "seesaw": longest,
        "rhythms": len(rhythms),
        "ties": sum(score.bar_before(note.end) > score.bar_at(note.onset) for note in notes) / score.bars,
        "eighths": sum(note.duration == 0.5 for note in notes) / 2,
    }
