"""Scores, finished or with unknowns. Times are in quarters from 0; rests are the gaps between notes."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from discant.errors import InputError
from discant.music.pitch import Pitch

MOST_VOICES = 32
MOST_NOTES = 50_000


class Metre(NamedTuple):
    beats: int
    unit: int

    @staticmethod
    def parse(text: str) -> "Metre":
        found = re.fullmatch(r"\s*([1-9][0-9]?)\s*/\s*(1|2|4|8|16|32)\s*", text)
        if not found:
            raise InputError(f"{text.strip()!r} is not a metre; write one like 4/4 or 3/2")
        return Metre(int(found[1]), int(found[2]))

    @property
    def length(self) -> Fraction:
        return Fraction(4 * self.beats, self.unit)

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


COMMON_TIME = Metre(4, 4)


@dataclass(frozen=True, slots=True)
class Note:
    """Tied notes are one Note, and a chord is several. A pitch of None is for the solver to choose."""

    pitch: Pitch | None
    onset: Fraction
    duration: Fraction
    runs_on: bool = False
    """Tied into the free bar that follows."""

    @property
    def end(self) -> Fraction:
        return self.onset + self.duration


@dataclass(frozen=True, slots=True)
class FreeBar:
    """A bar whose rhythm and pitches the solver chooses."""

    onset: Fraction
    runs_on: bool = False
    """Its last note is tied into what follows."""


@dataclass(frozen=True)
class Voice:
    notes: tuple[Note, ...]
    free_bars: tuple[FreeBar, ...] = ()
    name: str = ""
    clef: str | None = None
    range: tuple[Pitch, Pitch] | None = None
    species: int | None = None

    @property
    def unknowns(self) -> int:
        return len(self.free_bars) + sum(note.pitch is None for note in self.notes)

    @property
    def is_cantus(self) -> bool:
        return bool(re.search(r"\b(cantus|c\.?f)\b", self.name.replace("_", " "), re.IGNORECASE))


@dataclass(frozen=True)
class Score:
    """Voices from the top down."""

    voices: tuple[Voice, ...]
    length: Fraction
    metre: Metre = COMMON_TIME
    metre_changes: tuple[tuple[Fraction, Metre], ...] = ()
    title: str = ""
    key: str | None = None
    """A mode with or without its final, such as `D dorian`."""
    sharps: int | None = None
    """The key signature, for writing; flats are negative."""

    @cached_property
    def barlines(self) -> tuple[Fraction, ...]:
        """Where each bar starts, and where the last one ends."""
        changes = list(self.metre_changes)
        lines, length = [Fraction(0)], self.metre.length
        while lines[-1] < self.length:
            while changes and changes[0][0] <= lines[-1]:
                length = changes.pop(0)[1].length
            lines.append(min([lines[-1] + length, *(time for time, _ in changes[:1])]))
        return tuple(lines)

    @property
    def bars(self) -> int:
        return len(self.barlines) - 1

    def bar_at(self, time: Fraction) -> int:
        """The number, from 1, of the bar in which a note that starts at `time` lies."""
        return bisect_right(self.barlines, time)

    def bar_before(self, time: Fraction) -> int:
        """The number of the bar in which a note that ends at `time` ends."""
        return bisect_left(self.barlines, time)

    def in_order(self) -> list[tuple[int, Note]]:
        """Each note with its voice number, by onset and then from the top voice down."""
        notes = [(number, note) for number, voice in enumerate(self.voices, 1) for note in voice.notes]
        return sorted(notes, key=lambda pair: (pair[1].onset, pair[0]))


@dataclass(frozen=True, slots=True)
class PlacedNote:
    """A note as findings and answers name it."""

    voice: int
    bar: int
    onset: Fraction
    pitch: Pitch
