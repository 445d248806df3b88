"""Figures and numerals as a score has them, and the chords that are heard in it. kb/ has their meaning."""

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
