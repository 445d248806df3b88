"""Choices of engraving: clefs, colours and the figures between the staves."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import fmean

from discant.music.pitch import Pitch
from discant.music.score import Score, Voice

COLOURS = {"error": "#c62828", "warning": "#b26a00", "change": "#1565c0", "join": "#5c5c5c"}
PATTERN_COLOURS = ("#1565c0", "#c62828", "#2e7d32", "#8e24aa", "#b26a00", "#00838f", "#d81b60", "#5d4037")
_STAVES = {"treble": ("E4", "F5", 0.0), "bass": ("G2", "A3", 0.0), "treble8": ("E3", "F4", 0.6)}
"""The lowest and highest line of each clef, and the ledger lines a note that it must save to be chosen."""


@dataclass(frozen=True)
class Appearance:
    colours: Mapping[tuple[int, Fraction, Pitch], str] = field(default_factory=dict)
    """By voice, onset and pitch."""
    intervals: bool = False
    blanks: bool = False
    """Leave unknown notes blank, to be written in by hand."""
    bits: Sequence[float] = ()
    """The information content of each note of a chant."""


PLAIN = Appearance()


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(letter for letter in " ".join(text.split()) if letter.isprintable())


def note_id(voice: int, onset: Fraction, pitch: Pitch) -> str:
    return f"n{voice}-{onset.numerator}-{onset.denominator}-{pitch.atom}"


def fitting_clef(voices: Sequence[Voice]) -> str:
    """The clef that needs the fewest ledger lines."""
    pitches = [note.pitch for voice in voices for note in voice.notes if note.pitch]
    places = [pitch.place for pitch in (*pitches, *(voices[0].range or ()))]

    def ledger_lines(name: str) -> float:
        low, high = (Pitch.parse(line).place for line in _STAVES[name][:2])
        return fmean(max(0, low - place, place - high) // 2 for place in places) + _STAVES[name][2]

    return min(_STAVES, key=ledger_lines) if places else "treble"


def vertical_intervals(score: Score) -> dict[tuple[int, Fraction], int]:
    """By voice and time, each upper voice's interval with the bottom one; past a tenth, less its octaves.

    Of two voices, the one with more notes bears the figures. A tied note gets one again in each bar.
    """
    *uppers, (bottom, lowest) = enumerate(score.voices, 1)
    pairs = [(number, voice, lowest) for number, voice in uppers]
    if len(pairs) == 1 and (len(lowest.notes) > len(pairs[0][1].notes) or pairs[0][1].is_cantus):
        pairs = [(bottom, lowest, pairs[0][1])]
    if any(voice.shares_staff for voice in score.voices):
        return {}
    figures = {}
    for number, voice, other in pairs:
        for note in voice.notes:
            for time in (note.onset, *score.barlines[bisect_right(score.barlines, note.onset) :][:2]):
                index = bisect_right(other.notes, time, key=lambda each: each.onset) - 1
                against = other.notes[index] if index >= 0 else None
                if note.pitch and against and against.pitch and time < min(note.end, against.end):
                    steps = abs(note.pitch.place - against.pitch.place)
                    if time in (note.onset, against.onset):
                        figures[number, time] = steps + 1 if steps < 10 else (steps - 1) % 7 + 2
    return figures
