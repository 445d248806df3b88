"""Figures and numerals as a score has them, and the chords that are heard in it. kb/ has their meaning."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from discant.music.keys import Key
from discant.music.pitch import Pitch


class Figure(NamedTuple):
    number: int
    """A bare accidental is on 3."""
    sign: str = ""
    """`#`, `b`, `n`, `##`, `bb`, or `+` for a stroke."""


class Figures(NamedTuple):
    """What stands under the bass at one time, from the top down."""

    onset: Fraction
    figures: tuple[Figure, ...]
    holds: bool = False
    """A line keeps the chord before, or what the figures leave of it."""


class Numeral(NamedTuple):
    onset: Fraction
    text: str
    """As in RomanText, without slashes between figures: `V65/V`, `iiø42`, `Ger65`."""
    key: Key | None = None
    """Where it changes."""


class Reading(NamedTuple):
    """One way to hear a chord."""

    key: Key
    numeral: str


class ChordPlace(NamedTuple):
    """The time of one chord. If it has several readings, the solver chooses."""

    onset: Fraction
    end: Fraction
    readings: tuple[Reading, ...]


class Chord(NamedTuple):
    onset: Fraction
    duration: Fraction
    key: Key
    numeral: str
    root: Pitch
    """In the octave of middle C."""


def numerals_of(places: Iterable[ChordPlace], onsets: Container[Fraction]) -> tuple[Numeral, ...]:
    """The first readings of the places that start at these times, with each change of key."""
    numerals, current = [], None
    for onset, _, ((key, text), *_) in places:
        if onset in onsets:
            numerals.append(Numeral(onset, text, None if key == current else key))
            current = key
    return tuple(numerals)


def place_at(places: Sequence[ChordPlace], time: Fraction, before: bool = False) -> ChordPlace | None:
    """The last that has started by that time, or `before` it."""
    started = (bisect_left if before else bisect_right)(places, time, key=lambda place: place.onset)
    return places[started - 1] if started else None
