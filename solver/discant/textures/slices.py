"""A piece as slices: one at each onset, with every note that sounds then.

Times are in ticks. A pitch is a code that keeps its spelling, and that a transposition adds to.
"""

from bisect import bisect_left
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from statistics import fmean

import numpy as np

from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Score
from discant.problem import Ints
from discant.prolog.keys import find_key

TICKS = 24
"""To a quarter."""
SEMITONE = 128
OCTAVE = 12 * SEMITONE + 7
THICKEST = 12
"""The most notes in a slice."""
PLAIN, SLUR_END, FERMATA = range(3)
_CHORDAL = 0.8
"""A voice with fewer onsets than this for each note is a hand."""
_SHORTEST_SECTION = 40
"""Fewer notes under one signature keep the key of the piece."""


def code_of(pitch: Pitch) -> int:
    return pitch.midi * SEMITONE + pitch.place


def pitch_of(code: int) -> Pitch:
    midi, place = divmod(code, SEMITONE)
    return Pitch.at(place, midi)


def ticks(time: Fraction) -> int:
    return round(time * TICKS)


def metre_code(metre: Metre) -> int:
    return 100 * metre.beats + metre.unit


@dataclass(frozen=True)
class Slices:
    """Columns, with a row for each slice."""

    bar: Ints
    """From 0."""
    beat: Ints
    """Since the downbeat."""
    length: Ints
    """Until the next slice."""
    metre: Ints
    tonic: Ints
    minor: Ints
    closes: Ints
    """How it ends a phrase, if it does."""
    regular: Ints
    """Whether it fits the grid of ticks, the bar and THICKEST."""
    pitches: Ints
    """A column for each note, by voice and then from the top. The rest is 0."""
    voices: Ints
    lasting: Ints
    """How much longer each note sounds."""
    struck: Ints

    @property
    def columns(self) -> dict[str, Ints]:
        return {field.name: getattr(self, field.name) for field in fields(Slices)}


def staff_numbers(score: Score) -> list[int]:
    """For each voice, from 1. Piano music has one for each hand, however its file parts the notes."""
    voices = score.voices
    own = list(accumulate(int(not voice.shares_staff or n == 0) for n, voice in enumerate(voices)))
    written = [voice.staff for voice in voices]
    if own[-1] <= 2 or (own == [1, 2, 3, 4] and written == [1, 1, 2, 2]):
        return own
    if set(written) == {1, 2}:
        return [staff or 1 for staff in written]
    if not any(len({note.onset for note in voice.notes}) < _CHORDAL * len(voice.notes) for voice in voices):
        return own
    heights = [fmean(note.pitch.midi for note in voice.notes if note.pitch) for voice in voices]
    return [1 if height > (min(heights) + max(heights)) / 2 else 2 for height in heights]


def key_of(score: Score) -> Key:
    """The key of what stands under its first signature, unless the score was given one."""
    if score.key and score.key.endswith(("major", "minor")) and " " in score.key:
        return Key.parse(score.key)
    signatures = [(Fraction(0), score.sharps), *score.signature_changes, (score.length, None)]
    home = [(a, b) for (a, sharps), (b, _) in pairwise(signatures) if sharps == score.sharps]
    passage = _within(score, home)
    return find_key(passage if any(voice.notes for voice in passage.voices) else score)


def _within(score: Score, spans: list[tuple[Fraction, Fraction]]) -> Score:
    voices = (
        replace(voice, notes=tuple(n for n in voice.notes if any(a <= n.onset < b for a, b in spans)))
        for voice in score.voices
    )
    return replace(score, voices=tuple(voices))


def phrase_marks(score: Score) -> dict[Fraction, int]:
    """Fermatas, and the ends of the melody's slurs that are longer than a bar."""
    staves = staff_numbers(score)
    long = (b for voice, a, b in score.slurs if staves[voice - 1] == 1 and b - a > score.metre_at(a).length)
    return dict.fromkeys(long, SLUR_END) | dict.fromkeys(score.fermatas, FERMATA)


def slices_of(score: Score) -> Slices:
    staves = staff_numbers(score)
    notes = [(staves[v - 1], n.pitch, n) for v, n in score.in_order() if n.pitch]
    onsets = sorted({note.onset for _, _, note in notes})
    chords: list[dict[tuple[int, int], tuple[int, bool]]] = [{} for _ in onsets]
    for staff, pitch, note in notes:
        for index in range(bisect_left(onsets, note.onset), bisect_left(onsets, note.end)):
            chords[index][staff, -code_of(pitch)] = (
                ticks(note.end - onsets[index]),
                note.onset == onsets[index],
            )
    table = np.zeros((4, len(onsets), THICKEST), np.int64)
    for index, chord in enumerate(chords):
        for column, ((staff, depth), rest) in enumerate(sorted(chord.items())[:THICKEST]):
            table[:, index, column] = -depth, staff, *rest

    marks, keys, rows = phrase_marks(score), _local_keys(score, onsets), []
    for chord, key, (time, after) in zip(chords, keys, pairwise([*onsets, score.length]), strict=True):
        metre, beat, is_last = score.metre_at(time), score.offset(time), after == score.length
        regular = (beat * TICKS).denominator == (after * TICKS).denominator == 1 and len(chord) <= THICKEST
        regular &= beat < metre.length and (
            is_last or (beat + after - time) % metre.length == score.offset(after)
        )
        bar, closes = score.bar_at(time) - score.first_bar, FERMATA if is_last else marks.get(time, PLAIN)
        place = bar, ticks(beat), ticks(after - time), metre_code(metre)
        rows.append((*place, code_of(key.tonic), key.mode == "minor", closes, regular))
    return Slices(*np.array(rows, np.int64).T, *table)


def _local_keys(score: Score, onsets: list[Fraction]) -> list[Key]:
    """A section under another signature, such as a trio, has a tonic of its own."""
    home = key_of(score)
    keys = [home] * len(onsets)
    for (start, sharps), (end, _) in pairwise([*score.signature_changes, (score.length, 0)]):
        section = replace(_within(score, [(start, end)]), sharps=sharps, key_hint=None)
        if sharps != score.sharps and sum(len(voice.notes) for voice in section.voices) >= _SHORTEST_SECTION:
            first, after = bisect_left(onsets, start), bisect_left(onsets, end)
            keys[first:after] = [find_key(section)] * (after - first)
    return keys
