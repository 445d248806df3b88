"""Telling the voices of one staff apart."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, groupby, pairwise
from statistics import fmean

from discant.music.score import Note, Voice
from discant.readers.sheet import Head

MOST_LINES = 4
STEADY = 0.6
"""A staff holds so many lines when that many notes sound for this share of its time, and never more."""


def voices_of(heads: list[Head], label: Voice) -> tuple[list[Voice], str]:
    """The staff's voices from the top, and a remark when it has several."""
    graces = [head for head in heads if not head.duration]
    heads = [head for head in heads if head.duration]
    layers = [[h for h in heads if h.layer == n] for n in sorted({head.layer for head in heads})]
    times = _thickness(heads)
    lines = max(times, default=1)
    steady = lines <= MOST_LINES and times[lines] >= STEADY * sum(times.values())
    remark = ""
    if lines == 1:
        parts = [heads]
    elif steady and (len(layers) != lines or any(max(_thickness(layer)) > 1 for layer in layers)):
        parts, unisons = _by_height(heads, lines)
        remark = f"holds {lines} voices as chords, taken not to cross"
        remark += "; a lone note counts as a unison" * unisons
    else:
        parts = sorted(layers, key=_height, reverse=True)
        remark = f"holds {len(parts)} voices" if len(parts) > 1 else ""
    if len(parts) > 1:
        label = Voice((), name="" if label.is_cantus else label.name, clef=None if steady else label.clef)
    homes = {head.layer: number for number, part in reversed(list(enumerate(parts))) for head in part}
    return [
        replace(
            label,
            notes=_notes(sorted(part, key=lambda head: (head.onset, head.duration, head.pitch.height))),
            graces=_notes([head for head in graces if homes.get(head.layer, 0) == number]),
            shares_staff=number > 0 and not steady,
        )
        for number, part in enumerate(parts)
    ], remark


def _notes(heads: list[Head]) -> tuple[Note, ...]:
    return tuple(Note(head.pitch, head.onset, head.duration) for head in heads)


def _height(heads: list[Head]) -> float:
    return fmean([head.pitch.midi for head in heads], [float(head.duration) for head in heads])


def _thickness(heads: list[Head]) -> Counter[int]:
    """For each number of notes, how long just that many sound."""
    changes: Counter[float] = Counter()
    for head in heads:
        changes[float(head.onset)] += 1
        changes[float(head.onset + head.duration)] -= 1
    times: Counter[int] = Counter()
    sounding = 0
    for time, later in pairwise(sorted(changes)):
        sounding += changes[time]
        if sounding:
            times[sounding] += max(1, round(1000 * (later - time)))
    return times


def _by_height(heads: list[Head], count: int) -> tuple[list[list[Head]], bool]:
    """Give new notes to the free lines that lie nearest, in order of height; and say if any is doubled.

    Where long notes show an exercise, a line that would rest under a whole chord joins its neighbour.
    """
    lines: list[list[Head]] = [[] for _ in range(count)]
    chords = [sorted(chord, key=lambda h: h.pitch.height, reverse=True)
              for _, chord in groupby(heads, lambda head: head.onset)]  # fmt: skip
    latest = _first_full_chord(chords, count)
    ends, doubled = [Fraction(0)] * count, False
    is_exercise = sum(head.duration for head in heads if head.duration >= 2) >= heads[-1].onset
    for chord, following in zip(chords, [*(chord[0].onset for chord in chords[1:]), None], strict=True):
        free = [line for line in range(count) if ends[line] <= chord[0].onset]
        takers = min(
            combinations(free, len(chord)),
            key=lambda some: sum(abs(latest[n] - h.pitch.midi) for n, h in zip(some, chord, strict=True)),
        )
        given = dict(zip(takers, chord, strict=True))
        if (
            is_exercise
            and len(free) == count
            and (following is None or following >= max(h.onset + h.duration for h in chord))
        ):
            for line in set(free) - set(takers):
                given[line], doubled = given[min(takers, key=lambda n: abs(n - line))], True
        for line, head in given.items():
            lines[line].append(head)
            latest[line], ends[line] = head.pitch.midi, head.onset + head.duration
    return lines, doubled


def _first_full_chord(chords: list[list[Head]], count: int) -> list[int]:
    sounding: list[Head] = []
    for chord in chords:
        sounding = [head for head in sounding if head.onset + head.duration > chord[0].onset] + chord
        if len(sounding) == count:
            break
    return sorted((head.pitch.midi for head in sounding), reverse=True)
