"""A fugue in the making: its voices, the chords that they are to follow, and what each stretch is."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import attrgetter
from random import Random
from typing import NamedTuple

from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note, pitch_of
from discant.prolog.requests.fugue import Chord
from discant.tasks.fugue.lines import Line, height, plainly
from discant.tasks.fugue.planning import chords_under
from discant.tasks.fugue.rules import FugueRules

FIXED = float("inf")
"""The firmness of a subject's notes."""
_onset = attrgetter("note.onset")


class DraftNote(NamedTuple):
    note: Note
    """It has no pitch until the solver has chosen one."""
    firmness: float = 0
    """The bits that it costs to change its pitch."""


class Passage(NamedTuple):
    """A labelled stretch."""

    kind: str
    """subject, answer, inversion, augmentation, countersubject 1 or 2, episode, pedal, stretto or cadence."""
    voice: int | None
    """From 1 at the top."""
    start: Fraction
    end: Fraction
    detail: str = ""
    part: str = ""
    """The name of its voice."""

    def __str__(self) -> str:
        where = f" in the {self.part}" if self.part else ""
        return self.kind + where + (f", {self.detail}" if self.detail else "")


@dataclass
class Draft:
    rules: FugueRules
    random: Random
    voices: list[list[DraftNote]] = field(init=False)
    chords: list[Chord] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    length: Fraction | None = None
    """Once the close is written."""

    def __post_init__(self) -> None:
        self.voices = [[] for _ in self.rules.voices]

    def label(self, kind: str, voice: int, line: Line, detail: str = "") -> None:
        part = self.rules.voices[voice]
        self.passages.append(Passage(kind, voice + 1, line[0].onset, line[-1].end, detail, part))

    def put(self, voice: int, line: Iterable[Note], firmness: float = 0) -> list[Note]:
        """Add what there is room for, and return that. A note replaces any that is no firmer."""
        notes, added = self.voices[voice], []
        for note in line:
            note = replace(note, pitch=note.pitch and plainly(note.pitch))
            there = notes[self._sounding(voice, note.onset, note.end)]
            for part in _room_for(note, [each.note for each in there if each.firmness > firmness]):
                self.clear(voice, part.onset, part.end)
                insort(notes, DraftNote(part, firmness), key=_onset)
                added.append(part)
        return added

    def _sounding(self, voice: int, start: Fraction, end: Fraction) -> slice:
        """No two notes of a voice overlap."""
        notes = self.voices[voice]
        first = bisect_left(notes, start, key=_onset)
        is_held = first > 0 and notes[first - 1].note.end > start
        return slice(first - is_held, bisect_left(notes, end, first - is_held, key=_onset))

    def clear(self, voice: int, start: Fraction, end: Fraction) -> None:
        notes, there = self.voices[voice], self._sounding(voice, start, end)
        earlier = (each for each in notes[there] if each.note.onset < start)
        notes[there] = [DraftNote(replace(n, duration=start - n.onset), firmness) for n, firmness in earlier]

    def remove(self, voice: int, onset: Fraction) -> None:
        del self.voices[voice][bisect_left(self.voices[voice], onset, key=_onset)]

    def firmness_at(self, voice: int, onset: Fraction) -> float:
        """Of the note that starts there. If none does, there is nothing to change."""
        there = self.voices[voice][bisect_left(self.voices[voice], onset, key=_onset) :][:1]
        return there[0].firmness if there and there[0].note.onset == onset else FIXED

    def set_pitch(self, voice: int, onset: Fraction, pitch: Pitch | None) -> None:
        notes = self.voices[voice]
        index = bisect_left(notes, onset, key=_onset)
        notes[index] = notes[index]._replace(note=replace(notes[index].note, pitch=pitch))

    def notes(self, voice: int, start: Fraction, end: Fraction) -> list[Note]:
        """Those with a pitch that sound in that time."""
        return [note for note, _ in self.voices[voice][self._sounding(voice, start, end)] if note.pitch]

    def is_taken(self, voice: int, time: Fraction) -> bool:
        latest = bisect_right(self.voices[voice], time, key=_onset) - 1
        return latest >= 0 and time < self.voices[voice][latest].note.end

    def lines(self, start: Fraction, end: Fraction) -> list[list[Note]]:
        return [self.notes(voice, start, end) for voice in range(len(self.voices))]

    def onsets(self, start: Fraction, end: Fraction) -> set[Fraction]:
        """Of all notes that sound in that time, with a pitch or without."""
        there = (notes[self._sounding(voice, start, end)] for voice, notes in enumerate(self.voices))
        return {note.onset for notes in there for note, _ in notes}

    def free_from(self, voice: int, before: Fraction) -> Fraction | None:
        """When the last of its notes that start before that time ends."""
        return max((note.end for note, _ in self.voices[voice] if note.onset < before), default=None)

    def register_cost(self, voice: int, line: Line, before: Line, after: Line, out_of_range: float) -> float:
        """How badly a line lies in a voice, between the notes before and after it."""
        rules, (low, high) = self.rules, self.rules.ranges[voice]
        widest, leap_cost = rules["joining_leap_cost"]
        joins = [*((note, line[0]) for note in before[-1:]), *((line[-1], note) for note in after[:1])]
        excess = sum(max(0, abs(pitch_of(a).midi - pitch_of(b).midi) - widest) for a, b in joins)
        outside = sum(not low.midi <= pitch_of(note).midi <= high.midi for note in line)
        off_centre: float = rules["off_centre_cost"] * (height(line) - rules.middle(voice)) ** 2
        return off_centre + float(leap_cost * excess) + out_of_range * outside

    def harmonise(self, lines: Sequence[Line], key: Key) -> None:
        self.plan_chords(chords_under(self.rules, lines, key))

    def plan_chords(self, chords: Sequence[Chord]) -> None:
        """They replace what was planned from their start on."""
        start = chords[0].start
        self.chords = [c._replace(end=min(c.end, start)) for c in self.chords if c.start < start] + [*chords]

    def chord_at(self, time: Fraction) -> Chord:
        return next((chord for chord in reversed(self.chords) if chord.start <= time), self.chords[0])


def _room_for(note: Note, firmer: Sequence[Note]) -> list[Note]:
    """A free note that must start late runs up to its end in lengths that double."""
    start, end = note.onset, note.end
    for rival in firmer:
        if rival.onset <= start < rival.end:
            start = rival.end
        elif start < rival.onset < end:
            end = rival.onset
    if start == note.onset:
        return [replace(note, duration=end - start)]
    parts: list[Note] = []
    while start < end and not note.pitch:
        parts.append(Note(None, start, min(start - note.onset, end - start)))
        start = parts[-1].end
    return parts
