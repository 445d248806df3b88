"""A piece as slices: one at each onset, with every note that sounds then.

Times are in ticks. A pitch is a code that keeps its spelling, and that a transposition adds to.
"""

from bisect import bisect_left
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from discant.engines.problem import Ints
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Score
from discant.prolog.worker import prolog
from discant.templates.form.pieces import (
    FERMATA,
    PLAIN,
    key_of,
    notes_within,
    phrase_marks,
    staff_numbers,
)

TICKS = 24
"""To a quarter."""
SEMITONE = 128
OCTAVE = 12 * SEMITONE + 7
THICKEST = 12
"""The most notes in a slice."""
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
        section = replace(notes_within(score, [(start, end)]), sharps=sharps, key_hint=None)
        if sharps != score.sharps and sum(len(voice.notes) for voice in section.voices) >= _SHORTEST_SECTION:
            first, after = bisect_left(onsets, start), bisect_left(onsets, end)
            with prolog() as worker:
                keys[first:after] = [worker.find_key(section)] * (after - first)
    return keys
