"""Telling the voices of one staff apart."""

import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise, product
from statistics import fmean
from typing import NamedTuple

from discant.formats.sheets.sheet import Head, Staff, in_time
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.score import Note, Voice

MOST_LINES = 4
_KEPT = 12
_QUICK_LINE = 25
STEADY = 0.6
"""A staff holds so many lines when that many notes sound for this share of its time, and never more."""


def voices_of(heads: list[Head], staff: Staff, in_short_score: bool) -> tuple[list[Voice], str]:
    """The staff's voices from the top, and a remark when it has several.

    A short score has four parts on two staves, and writes a unison as one note.
    """
    label = staff.label
    graces = [head for head in heads if not head.duration]
    heads = [head for head in heads if head.duration]
    by_layer = sorted(heads, key=lambda head: head.layer)
    layers = [list(layer) for _, layer in groupby(by_layer, lambda head: head.layer)]
    times = _thickness(heads)
    lines = max(times, default=1)
    steady = lines <= MOST_LINES and times[lines] >= STEADY * sum(times.values())
    remark = ""
    if lines == 1 or staff.is_one_voice:
        parts = [heads]
    elif steady and (len(layers) != lines or any(max(_thickness(layer)) > 1 for layer in layers)):
        parts, unisons = _by_height(heads, lines, in_short_score)
        remark = f"holds {lines} voices as chords, parted so as to move and cross least"
        remark += "; a lone note counts as a unison" if unisons else ""
    else:
        parts = sorted(layers, key=_height, reverse=True)
        remark = f"holds {len(parts)} voices" if len(parts) > 1 else ""
    if staff.blank_voices and len(parts) == 1:
        parts, steady = [[], heads] if staff.blank_voices == "upper" else [heads, []], True
    refuse_oversize(voices=len(parts))
    names = _singers(label.name, len(parts))
    if len(parts) > 1:
        label = Voice((), name="" if label.is_cantus else label.name, clef=None if steady else label.clef)
    homes = {head.layer: number for number, part in reversed(list(enumerate(parts))) for head in part}
    return [
        replace(
            label,
            name=names[number] if names else label.name,
            notes=_notes(
                sorted(part, key=lambda head: (in_time(head.onset), head.duration, head.pitch.height))
            ),
            graces=_notes([head for head in graces if homes.get(head.layer, 0) == number]),
            shares_staff=number > 0 and not steady,
        )
        for number, part in enumerate(parts)
    ], remark


def holds_two_lines(heads: list[Head]) -> bool:
    times = _thickness([head for head in heads if head.duration])
    return max(times, default=0) == 2 and times[2] >= STEADY * sum(times.values())


def _singers(name: str, count: int) -> list[str]:
    """The names in `Soprano Alto` or `T/B`, if there is one for each voice."""
    names = re.split(r"\s+and\s+|[\s,/&+]+", name) if count > 1 else []
    is_each_a_singer = all(re.fullmatch(r"(?i)(s(oprano?)?|a(lto?)?|t(enor)?|b(ass)?)\.?", n) for n in names)
    return names if len(names) == count and is_each_a_singer else []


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


class _Reading(NamedTuple):
    """One way to share out the notes so far."""

    cost: float
    sounding: tuple[Head | None, ...]
    latest: tuple[Head | None, ...]
    quick: tuple[bool, ...]
    """Whether each line has left the pace of a cantus."""
    earlier: "_Reading | None" = None


def _by_height(heads: list[Head], count: int, in_short_score: bool) -> tuple[list[list[Head]], bool]:
    """The lines that move and cross least, and whether two of them share a note.

    They may share one only in a short score, or in an exercise, which has long notes. In that, as many lines
    as can keep to whole notes.
    """
    times = sorted({time for head in heads for time in (head.onset, head.onset + head.duration)})
    is_exercise = sum(head.duration for head in heads if head.duration >= 2) >= heads[-1].onset
    may_share = is_exercise or in_short_score
    starting = {time: list(chord) for time, chord in groupby(heads, lambda head: head.onset)}
    silence = (None,) * count
    readings, chord = [_Reading(0, silence, silence, (not is_exercise,) * count)], list[Head]()
    for time, end in pairwise(times):
        chord = [head for head in chord if head.onset + head.duration > time] + starting.get(time, [])
        best: dict[tuple[object, ...], _Reading] = {}
        for choice, before in product(_choices(len(chord), count, may_share), readings):
            sounding = tuple(chord[index] if index >= 0 else None for index in choice)
            moves = zip(before.quick, before.sounding, sounding, strict=True)
            quick = tuple(was or (then is now) != bool(time % 4) for was, then, now in moves)
            cost = before.cost + _strain(before, sounding, time, end, may_share)
            cost += _QUICK_LINE * (sum(quick) - sum(before.quick))
            if (key := (choice, quick)) not in best or cost < best[key].cost:
                latest = tuple(now or then for now, then in zip(sounding, before.latest, strict=True))
                best[key] = _Reading(cost, sounding, latest, quick, before)
        readings = sorted(best.values(), key=lambda reading: reading.cost)[:_KEPT]

    slices, reading = [], readings[0]
    while reading.earlier:
        slices.append(reading.sounding)
        reading = reading.earlier
    lines: list[list[Head]] = [[] for _ in range(count)]
    for number, line in enumerate(lines):
        spans = zip((each[number] for each in reversed(slices)), times[:-1], times[1:], strict=True)
        for _, same in groupby(spans, lambda span: id(span[0])):
            held, starts, ends = zip(*same, strict=True)
            if held[0]:
                line.append(held[0]._replace(onset=starts[0], duration=ends[-1] - starts[0]))
    return lines, sum(map(len, lines)) > len(heads)


@cache
def _choices(notes: int, lines: int, may_share: bool) -> list[tuple[int, ...]]:
    """For each line a note, or -1 for none, so that every note has a line."""
    every = (c for c in product(range(-1, notes), repeat=lines) if set(c) >= set(range(notes)))
    return [choice for choice in every if may_share or lines - choice.count(-1) == notes]


def _strain(
    before: _Reading, sounding: tuple[Head | None, ...], time: Fraction, end: Fraction, may_share: bool
) -> float:
    heard = [head for head in sounding if head]
    kept = [now for then, now in zip(before.sounding, sounding, strict=True) if now is then]
    if any(head.onset < time and id(head) not in map(id, kept) for head in heard):
        return math.inf  # a held note stays in one of its lines
    crossings = sum(upper.pitch.midi < lower.pitch.midi for upper, lower in pairwise(heard))
    unisons = len(heard) - len(set(map(id, heard)))
    cost = 0.75 * float(end - time) * crossings + unisons
    for now, then in zip(sounding, before.latest, strict=True):
        if now and then:
            cost += 0.3 * abs(now.pitch.midi - then.pitch.midi)
        elif not now and heard and may_share:
            opening_rest = not then and any(head.onset + head.duration > end for head in heard)
            cost += 0.5 if opening_rest else 12
    return cost
