"""Moving lines in time and pitch."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean

from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note, pitch_of

Line = Sequence[Note]


def moved(
    line: Iterable[Note], time: Fraction = Fraction(0), steps: int = 0, semitones: int = 0
) -> list[Note]:
    return [replace(n, pitch=n.pitch and n.pitch.moved(steps, semitones), onset=n.onset + time) for n in line]


def in_octave(line: Iterable[Note], octaves: int) -> list[Note]:
    return moved(line, steps=7 * octaves, semitones=12 * octaves) if octaves else list(line)


def height(line: Line) -> float:
    """Midway between its mean and the middle of its compass."""
    heights = [pitch_of(note).midi for note in line]
    return (fmean(heights) + (min(heights) + max(heights)) / 2) / 2


def nearest_octave(line: Line, wanted: float) -> list[Note]:
    return in_octave(line, round((wanted - height(line)) / 12))


def in_scale(place: int, scale: Sequence[int]) -> Pitch:
    """The first note of a scale, given in fifths above C, that lies so many letter names above C0."""
    octave, letter = divmod(place, 7)
    natural = Pitch(letter, 0, octave).fifths
    return Pitch(letter, next((each - natural) // 7 for each in scale if (each - natural) % 7 == 0), octave)


def in_key(place: int, key: Key) -> Pitch:
    return in_scale(place, range(key.sharps - 1, key.sharps + 6))


def plainly(pitch: Pitch) -> Pitch:
    """With no more than two sharps or flats."""
    while abs(pitch.alteration) > 2:
        pitch = pitch.moved(1 if pitch.alteration > 0 else -1, 0)
    return pitch
