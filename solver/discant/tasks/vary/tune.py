"""The user's melody with its bars and scales: what turns steps into scores, and back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from random import Random

from discant.formats.engraving.appearance import fitting_clef
from discant.lazy import cached_property
from discant.music.score import Note, Score, Voice
from discant.tasks.vary.melody import Event, Melody, Scale, tidied

_LOWEST, _HIGHEST = 12, 127


def ticks_for(*scores: Score) -> int:
    """The parts of a quarter in which all their times, and 32nd notes, are whole numbers."""
    times = [time for s in scores for n in s.voices[0].notes for time in (n.onset, n.end, s.length)]
    return lcm(8, *(time.denominator for time in (*times, *(t for s in scores for t in s.barlines))))


@dataclass(frozen=True)
class Tune:
    score: Score
    """One line of single notes."""
    scales: tuple[Scale, ...]
    """Its own comes first."""
    ticks: int
    strict: bool = False
    """Variations have only the notes of the scale."""

    @cached_property
    def melody(self) -> Melody:
        return self.melody_of(self.score.voices[0].notes)

    @cached_property
    def clef(self) -> str:
        """All its variations have this one, so that they can be compared at a glance."""
        return self.score.voices[0].clef or fitting_clef(self.score.voices)

    def melody_of(self, notes: Sequence[Note], scale: int = 0) -> Melody:
        events: dict[int, Event] = {}
        for note in notes:
            assert note.pitch
            start, end = int(note.onset * self.ticks), int(note.end * self.ticks)
            step, alter = self.scales[scale].find(note.pitch)
            events[start] = Event(start, step, 0 if self.strict else alter)
            events[end] = Event(end, None)
        return tidied(scale, events.values())

    def score_of(self, melody: Melody) -> Score:
        scale, frame = self.scales[melody.scale], self.score
        notes = tuple(
            Note(scale.pitch(step, alter), Fraction(start, self.ticks), Fraction(end - start, self.ticks))
            for start, end, step, alter in melody.notes
        )
        if notes[-1].end > frame.length:
            longer = replace(frame, length=notes[-1].end)
            frame = replace(frame, length=longer.barlines[-1])
        voice = Voice(notes, clef=self.clef)
        return replace(frame, voices=(voice,), key=scale.key, sharps=scale.sharps, key_hint=None, remarks=())

    @cached_property
    def _alters(self) -> dict[int, list[int]]:
        alters = defaultdict(list)
        for _, step, alter in self.melody.events:
            if step is not None:
                alters[step % len(self.scales[0].names)].append(alter)
        return {degree: own for degree, own in alters.items() if any(own)}

    def note(self, time: int, step: int, scale: int, random: Random) -> Event:
        """A new note bears an accidental as often as the melody's own notes of that name do."""
        alters = None if scale else self._alters.get(step % len(self.scales[0].names))
        return Event(time, step, random.choice(alters) if alters else 0)

    def has_accidentals_of(self, melody: Melody) -> bool:
        """Crossover and transposition may carry an accidental to a note on which the tune has none."""
        size = len(self.scales[0].names)
        return all(
            not melody.scale and alter in self._alters.get((step or 0) % size, ())
            for _, step, alter in melody.events
            if alter
        )

    def can_write(self, melody: Melody) -> bool:
        pitches = self.scales[melody.scale].pitches
        return all(
            step is None
            or (
                0 <= step < len(pitches)
                and _LOWEST - 2 <= pitches[step].midi + alter <= _HIGHEST
                and abs(pitches[step].alteration + alter) <= 2
            )
            for _, step, alter in melody.events
        )
