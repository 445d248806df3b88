"""Solving under rules that read chords: the chords on offer, and the notes that they leave each voice."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import PER_BIT, Automaton, Step
from discant.errors import InputError
from discant.grounding.view import OpenVoice, View
from discant.music.chords import ChordPlace, numerals_of
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.prolog.worker import Worker

if TYPE_CHECKING:
    from discant.harmony.hearing import Hearing

_EVERY_READING = 2000
_READINGS_IN_ALL, _FEWEST_READINGS = 240, 4
CHORD_COST = "style:chords"


class Breadth(NamedTuple):
    """How many readings of a chord the solver may choose from, and how much less likely than the best."""

    most: int = 24
    within_bits: float = math.inf
    wide_at: frozenset[Fraction] = frozenset()
    """The chords that start here are not held to these limits."""


class ChordBits(NamedTuple):
    """The model's cost of each reading of each chord, and of each two in a row."""

    alone: Sequence[NDArray[np.floating]]
    in_a_row: Sequence[NDArray[np.floating]]


def usual_breadth(hearing: "Hearing") -> Breadth:
    """The more chords there are to choose, the fewer readings each has."""
    free = sum(moment.is_free for moment in hearing.moments)
    return Breadth(min(max(_READINGS_IN_ALL // max(free, 1), _FEWEST_READINGS), Breadth().most))


def offered_chords(hearing: "Hearing", breadth: Breadth) -> tuple[ChordPlace, ...]:
    """They keep to the likeliest keys, or the same notes would be a solution in each of several."""
    usual = hearing.offers(_EVERY_READING, breadth.within_bits)
    every = hearing.offers(_EVERY_READING, math.inf) if breadth.wide_at else usual
    return tuple(
        _in_one_key(wide, Breadth().most)
        if place.onset in breadth.wide_at
        else _in_one_key(place, breadth.most)
        for place, wide in zip(usual, every, strict=True)
    )


def _in_one_key(place: ChordPlace, most: int) -> ChordPlace:
    return place._replace(readings=tuple(r for r in place.readings if r.key == place.readings[0].key)[:most])


def with_labelled_chords(score: Score, chords: Sequence[ChordPlace]) -> Score:
    """Wherever the solver writes, it writes the numeral too."""
    unknown = {note.onset for voice in score.voices for note in voice.notes if not note.pitch}
    unknown |= {bar.onset for voice in score.voices for bar in voice.free_bars}
    labelled = unknown | {numeral.onset for numeral in score.numerals}
    return replace(score, chords=tuple(chords), numerals=numerals_of(chords, labelled))


def within_chords(worker: Worker, score: Score, voice: OpenVoice) -> OpenVoice:
    """The worker holds the score with its chords."""
    spans = list(
        dict.fromkeys((s.onset, s.release) for s in voice.shapes.values() if not (s.rest or s.given))
    )
    pitches, names = worker.voicings(voice.number, spans)
    wanted: dict[Fraction, set[int]] = {}
    for (onset, _), own in zip(spans, names, strict=True):
        wanted.setdefault(onset, set()).update(own)
    needless: dict[Fraction, set[Pitch]] = {}
    for onset, fifths in wanted.items():
        needless[onset] = {pitch for pitch in pitches if pitch.fifths not in fifths}
        if len(needless[onset]) == len(pitches):
            place = f"voice {voice.number}, bar {score.bar_at(onset)}"
            raise InputError(f"{place}: no note of the chord lies in the voice's range")
    return voice.choosing(pitches, needless)


def chord_scorer(view: View, bits: ChordBits) -> Automaton:
    """Its state is the reading of the chord before. The likeliest chords cost nothing."""
    steps, variables = {}, view.chord_variables
    for place, variable in variables.items():
        cost = bits.alone[place][None, :] + (bits.in_a_row[place - 1] if place else 0)
        if place + 1 < len(bits.alone) and place + 1 not in variables:
            cost = cost + bits.in_a_row[place][:, 0]
        whole = np.rint((cost - cost[0, 0]) * PER_BIT).astype(np.int64)
        onward = np.arange(cost.shape[1]) * (place + 1 in variables)
        steps[variable] = Step(
            view.slots[variable].shape - 1, np.tile(onward.astype(np.int32), (len(cost), 1)), whole
        )
    return Automaton(CHORD_COST, steps)
