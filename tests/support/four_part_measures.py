"""Measures of a four-part setting, from its notes alone. They use none of Discant's rules."""

from fractions import Fraction
from itertools import combinations, pairwise


def sounding(voice, time):
    return next((note for note in voice.notes if note.onset <= time < note.end), None)


def beats(score):
    start = -score.pickup % 1
    times = (start + count for count in range(int(score.length - start + Fraction(99, 100))))
    return [time for time in times if all(sounding(voice, time) for voice in score.voices)]


def classes_at(score, time):
    return frozenset(sounding(voice, time).pitch.midi % 12 for voice in score.voices)


def is_root_position_triad(score, time):
    bass = sounding(score.voices[-1], time).pitch.midi
    return {(each - bass) % 12 for each in classes_at(score, time)} in ({0, 4, 7}, {0, 3, 7})


def habits(score):
    """Each as a count and the total that it is a share of."""
    lower = [note for voice in score.voices[1:] for note in voice.notes]
    moves = [abs(b.pitch.midi - a.pitch.midi) for a, b in pairwise(score.voices[-1].notes)]
    times = beats(score)
    return {
        "lower notes off the beat": (sum(score.offset(note.onset) % 1 != 0 for note in lower), len(lower)),
        "steps in the bass": (sum(move in (1, 2) for move in moves), len(moves)),
        "beats that are no root-position triad": (
            sum(not is_root_position_triad(score, t) for t in times),
            len(times),
        ),
        "distinct chords to a beat": (len({classes_at(score, time) for time in times}), len(times)),
    }


def parallels(score):
    """The times at which two voices arrive in parallel fifths or octaves, and the number of chords."""
    times = sorted({note.onset for voice in score.voices for note in voice.notes})
    chords = [[note and note.pitch for note in (sounding(v, time) for v in score.voices)] for time in times]
    found = [
        time
        for time, (before, after) in zip(times[1:], pairwise(chords), strict=True)
        for (a, b), (c, d) in combinations(zip(before, after, strict=True), 2)
        if a and b and c and d and (b.midi - a.midi) * (d.midi - c.midi) > 0
        if _perfect(a, c) is not None and _perfect(a, c) == _perfect(b, d)
    ]
    return found, len(times)


def _perfect(one, other):
    low, high = sorted((one, other), key=lambda pitch: pitch.midi)
    return high.fifths - low.fifths if high.fifths - low.fifths in (0, 1) else None
