"""Choices of engraving: clefs, colours and the figures between the staves."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from discant.music.pitch import Pitch
from discant.music.score import Score, Voice

COLOURS = {"error": "#c62828", "warning": "#b26a00", "change": "#1565c0", "join": "#5c5c5c"}
PATTERN_COLOURS = ("#1565c0", "#c62828", "#2e7d32", "#8e24aa", "#b26a00", "#00838f", "#d81b60", "#5d4037")
DOUBT_COLOURS = ((0.5, "#d98324"), (0.8, "#1565c0"))
"""For the pitches of a restored chant that are less sure than this."""
_LOWEST_LINES = {
    "treble": "E4", "soprano": "C4", "mezzo": "A3", "alto": "F3",
    "treble8": "E3", "tenor": "D3", "baritone": "B2", "bass": "G2",
}  # fmt: skip
_SINGERS_CLEFS = {"soprano": "treble", "alto": "treble", "tenor": "treble8", "bass": "bass"}
_MOST_LEDGER_LINES = 2
"""For a note, on average, in a singer's usual clef."""
_OCTAVE_CLEF = 0.6
"""The ledger lines a note that the treble clef an octave down must save to be chosen."""


@dataclass(frozen=True)
class Appearance:
    colours: Mapping[tuple[int, Fraction, Pitch], str] = field(default_factory=dict)
    """By voice, onset and pitch."""
    intervals: bool = False
    blanks: bool = False
    """Leave unknown notes blank, to be written in by hand."""
    bits: Sequence[float] = ()
    """The information content of each note of a chant."""
    confidence: Sequence[float] = ()
    """The probability that each pitch of a restored chant is right. It is shown instead of the bits."""
    labels: Mapping[tuple[int, Fraction], Sequence[tuple[str, str]]] = field(default_factory=dict)
    """By voice and onset, words to stand above the staff, each with its colour."""
    slots: bool = False
    """Each unknown note and free bar is a rest of its own, and every rest has an id."""
    for_verovio: bool = False
    """Write figures and numerals as plain letters, in the elements that it draws."""


PLAIN = Appearance()


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(letter for letter in " ".join(text.split()) if letter.isprintable())


def percent_sure(confidence: float) -> int:
    """Rounded down, so that only what is certain has 100."""
    return int(round(100 * confidence, 6))


def note_id(voice: int, onset: Fraction, pitch: Pitch) -> str:
    return f"n{voice}-{onset.numerator}-{onset.denominator}-{pitch.atom}"


def rest_id(voice: int, onset: Fraction) -> str:
    return f"r{voice}-{onset.numerator}-{onset.denominator}"


def is_a_hand(voice: Voice) -> bool:
    """No singer holds two notes at once."""
    return voice.shares_staff or any(a.end > b.onset for a, b in pairwise(voice.notes))


def fitting_clef(voices: Sequence[Voice]) -> str:
    """The usual clef of the singer who is named, if it fits; or else the one with the fewest ledger lines."""
    pitches = [note.pitch for voice in voices for note in voice.notes if note.pitch]
    pitches += voices[0].range or ()
    words = re.findall("[a-z]+", voices[0].name.lower())
    usual = next((_SINGERS_CLEFS[word] for word in words if word in _SINGERS_CLEFS), None)
    if usual and ledger_lines(pitches, usual) <= _MOST_LEDGER_LINES:
        return usual
    handicaps = {"treble": 0.0, "bass": 0.0}
    if not any(map(is_a_hand, voices)):
        handicaps["treble8"] = _OCTAVE_CLEF
    return min(handicaps, key=lambda clef: ledger_lines(pitches, clef) + handicaps[clef])


def lowest_line(score: Score, number: int) -> Pitch:
    """Of the staff on which that voice starts."""
    voice = score.voices[number - 1]
    return Pitch.parse(_LOWEST_LINES[voice.clef or fitting_clef([voice])])


def ledger_lines(pitches: Sequence[Pitch], clef: str) -> float:
    """How many a note needs, on average."""
    low = Pitch.parse(_LOWEST_LINES[clef]).place
    lines = [max(0, low - each.place, each.place - low - 8) // 2 for each in pitches]
    return sum(lines) / len(lines) if lines else 0


def vertical_intervals(score: Score) -> dict[tuple[int, Fraction], int]:
    """By voice and time, each upper voice's interval with the bottom one; past a tenth, less its octaves.

    Of two voices, the one with more notes bears the figures. A tied note gets one again in each bar.
    """
    *uppers, (bottom, lowest) = enumerate(score.voices, 1)
    pairs = [(number, voice, lowest) for number, voice in uppers]
    if (
        len(pairs) == 1
        and not lowest.is_cantus
        and (len(lowest.notes) > len(pairs[0][1].notes) or pairs[0][1].is_cantus)
    ):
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
