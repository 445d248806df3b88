"""Spelled pitches, and how people and Prolog write them."""

import re
from dataclasses import dataclass
from functools import cache

from discant.errors import InputError

LETTERS = "CDEFGAB"
_SEMITONES = (0, 2, 4, 5, 7, 9, 11)
_SIGNS = {"#": 1, "♯": 1, "s": 1, "x": 2, "b": -1, "♭": -1, "-": -1, "♮": 0, "n": 0}
NAME = r"[a-g](?:[#♯s]{1,2}|[b♭-]{1,2}|[x♮n])?"


@dataclass(frozen=True, slots=True)
class Pitch:
    """A letter (0 is C), its alteration in semitones, and the octave in which middle C is C4."""

    letter: int
    alteration: int
    octave: int

    @staticmethod
    @cache
    def parse(text: str) -> "Pitch":
        """Read `F#4`, `bb3`, `B-3` or `fs4`."""
        if not re.fullmatch(NAME + "[0-9]", text, re.IGNORECASE | re.ASCII):
            raise InputError(f"{text!r} is not a pitch; write one like C4, F#4 or Bb3")
        alteration = sum(_SIGNS[sign] for sign in text[1:-1].lower())
        pitch = Pitch(LETTERS.index(text[0].upper()), alteration, int(text[-1]))
        if pitch.midi > 127:
            raise InputError(f"{text} is above G9, the highest pitch")
        return pitch

    @staticmethod
    def at(place: int, midi: int) -> "Pitch":
        """The pitch that lies `place` letter names above C0 and has that MIDI number."""
        octave, letter = divmod(place, 7)
        return Pitch(letter, midi - Pitch(letter, 0, octave).midi, octave)

    def moved(self, steps: int, semitones: int) -> "Pitch":
        return Pitch.at(self.place + steps, self.midi + semitones)

    @property
    def fifths(self) -> int:
        """Perfect fifths above C."""
        return (2 * self.letter + 1) % 7 - 1 + 7 * self.alteration

    @property
    def place(self) -> int:
        """Letter names above C0."""
        return 7 * self.octave + self.letter

    @property
    def midi(self) -> int:
        return 12 * (self.octave + 1) + _SEMITONES[self.letter] + self.alteration

    @property
    def height(self) -> tuple[int, int]:
        """Sorts pitches from low to high, and enharmonic ones by letter."""
        return self.midi, self.place

    @property
    def name(self) -> str:
        return LETTERS[self.letter] + ("#" * self.alteration or "b" * -self.alteration)

    @property
    def atom(self) -> str:
        """The pitch as the knowledge base spells it."""
        return str(self).lower().replace("#", "s")

    def __str__(self) -> str:
        return f"{self.name}{self.octave}"


def parse_name(text: str) -> Pitch:
    """Read a pitch without octave, such as a final or a note of a scale."""
    if not re.fullmatch(NAME, text, re.IGNORECASE | re.ASCII):
        raise InputError(f"{text!r} is not a note name; write one like D, F# or Bb")
    return Pitch.parse(text + "4")


def parse_range(text: str) -> tuple[Pitch, Pitch]:
    """Read `C4:C5`."""
    found = re.fullmatch(r"\s*(\S+?\d)\s*(?::|-|\.\.)\s*(\S+)\s*", text)
    if not found:
        raise InputError(f"{text!r} is not a range; write one like C4:C5")
    low, high = map(Pitch.parse, found.groups())
    if low.midi > high.midi:
        raise InputError(f"the range {text} runs downward; write the lowest pitch first")
    return low, high


def signature_alterations(sharps: int) -> dict[int, int]:
    """How a key signature alters each letter."""
    return {letter: (sharps + 5 - Pitch(letter, 0, 0).fifths) // 7 for letter in range(7)}


def usual_steps(semitones: int) -> int:
    """The letter names that a transposition by so many semitones usually spans."""
    return round(semitones * 7 / 12)
