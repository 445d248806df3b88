"""Measures of composed pieces that share no code with the composer. A note is (onset, end, midi)."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise


def lines_of(score):
    """One list of notes for each staff."""
    lines = []
    for voice in score.voices:
        lines += [] if voice.shares_staff and lines else [[]]
        lines[-1] += [(note.onset, note.end, note.pitch.midi) for note in voice.notes]
    return lines


def chords(score):
    """At each onset, what each staff sounds."""
    lines = lines_of(score)
    onsets = sorted({note[0] for line in lines for note in line})
    sounding = {time: [set() for _ in lines] for time in onsets}
    place = {time: n for n, time in enumerate(onsets)}
    for number, line in enumerate(lines):
        for start, end, midi in line:
            for time in onsets[place[start] : place[start] + 64]:
                if time >= end:
                    break
                sounding[time][number].add(midi)
    return {time: tuple(tuple(sorted(own)) for own in chord) for time, chord in sounding.items()}


def runs(score, length):
    """Every run of so many chords, moved so that it starts on 0."""
    every = list(chords(score).values())
    found = []
    for start in range(len(every) - length + 1):
        base = max(max(own, default=0) for own in every[start])
        found.append(
            tuple(
                tuple(tuple(m - base for m in own) for own in chord)
                for chord in every[start : start + length]
            )
        )
    return found


def parallels(score):
    """Fifths and octaves in similar motion from one chord to the next, and the number of chords."""
    every, count = list(chords(score).values()), 0
    for one, other in pairwise(every):
        moving = [(a[0], b[0]) for a, b in zip(one, other, strict=True) if a and b and a != b]
        for (a, b), (c, d) in combinations(moving, 2):
            count += abs(a - c) % 12 == abs(b - d) % 12 in (0, 7) and (b - a) * (d - c) > 0
    return count, len(every)


def repeats_exactly(score, spans):
    """The last chord may be held longer."""
    seen = {}
    for span in spans:
        content = {
            (voice, start - span.start, min(end, span.end) - span.start, midi - span.semitones)
            for voice, line in enumerate(lines_of(score))
            for start, end, midi in line
            if start < span.end and end > span.start
        }
        if not content or seen.setdefault(span.name, content) != content:
            return False
    return True


def cadence_roots(score):
    """At each fermata the pitch class of the bass, or None unless it has just moved to the root of a triad."""
    every, roots = chords(score), []
    times = list(every)
    for time in score.fermatas:
        heard, before = ([m for own in every[t] for m in own] for t in (time, times[times.index(time) - 1]))
        above = {(midi - min(heard)) % 12 for midi in heard}
        is_triad = above <= {0, 4, 7} or above <= {0, 3, 7}
        roots.append(min(heard) % 12 if is_triad and (min(heard) - min(before)) % 12 else None)
    return roots


def is_four_part(score):
    return all(len(own) == 1 for chord in chords(score).values() for own in chord) and len(score.voices) == 4


def cardinality(score, first, bars, others):
    """Of the window that starts at the `first` bar line, by counting every vector from its notes to others."""
    start, end = score.barlines[first], score.barlines[first + bars]
    window, best = {note for note in _points(score) if start <= note[0] < end}, 0
    for notes in map(_points, others):
        onsets = sorted(onset for onset, _ in notes)
        for (later, _), shared in Counter((t - u, p - q) for t, p in notes for u, q in window).items():
            if shared > best * len(window):
                under = bisect_left(onsets, end + later) - bisect_left(onsets, start + later)
                best = max(best, shared / max(len(window), under))
    return best


def _points(score):
    return {(start, midi) for line in lines_of(score) for start, _, midi in line}


def melody_measures(score, start=Fraction(0), bars=16):
    """Notes in a bar, the melody's mean interval in semitones, and the share of its leaps beyond a fifth."""
    end = start + bars * score.metre.length
    lines = [[note for note in line if start <= note[0] < end] for line in lines_of(score)]
    tops = {}
    for onset, _, midi in lines[0]:
        if not any(a < onset < b and higher > midi for a, b, higher in lines[0]):
            tops[onset] = max(midi, tops.get(onset, 0))
    moves = [abs(tops[b] - tops[a]) for a, b in pairwise(sorted(tops))]
    notes = len({(onset, midi) for line in lines for onset, _, midi in line})
    return notes / bars, sum(moves) / max(1, len(moves)), sum(move > 7 for move in moves) / max(1, len(moves))


def consonant_beats(score):
    """Among the beats on which two voices or more sound, the share with no second or seventh."""
    beat = Fraction(4, score.metre.unit) * (3 if score.metre.beats % 3 == 0 and score.metre != (3, 4) else 1)
    heard = [[m for own in chord for m in own] for time, chord in chords(score).items() if time % beat == 0]
    clean = [all((a - b) % 12 not in (1, 2, 10, 11) for a, b in combinations(c, 2)) for c in heard if c[1:]]
    return sum(clean) / len(clean)
