"""Melodies as steps of a scale, and as genomes: a header, and each note's offset from the one before."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from discant.checking.judging import FLORID, declared_ranges
from discant.lazy import cached_property
from discant.music.pitch import Pitch
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet


@dataclass(frozen=True)
class Scale:
    names: tuple[Pitch, ...]
    """Their octaves do not count."""
    final: Pitch
    mode: str
    sharps: int

    @property
    def key(self) -> str:
        return f"{self.final.name} {self.mode}"

    def setting(self, rules: RuleSet) -> Setting:
        ranges = declared_ranges(rules, 1)
        return Setting(None, (FLORID,), self.final, self.mode, self.sharps, self.names, True, ranges)

    @cached_property
    def pitches(self) -> tuple[Pitch, ...]:
        """From C0 to G9. A step is an index into them."""
        every = {replace(name, octave=octave) for name in self.names for octave in range(10)}
        return tuple(sorted(every, key=lambda pitch: pitch.height))

    @cached_property
    def _steps(self) -> dict[Pitch, int]:
        return {pitch: step for step, pitch in enumerate(self.pitches)}

    def pitch(self, step: int, alter: int = 0) -> Pitch:
        return self.pitches[step].moved(0, alter) if alter else self.pitches[step]

    def find(self, pitch: Pitch) -> tuple[int, int]:
        """The step on the same line of the staff, and the accidental that it needs; or else the nearest."""
        if pitch in self._steps:
            return self._steps[pitch], 0
        distances = [(own.place != pitch.place, abs(own.midi - pitch.midi)) for own in self.pitches]
        own = self.pitches[step := distances.index(min(distances))]
        return (step, pitch.midi - own.midi) if own.place == pitch.place else (step, 0)


class Event(NamedTuple):
    """A note or a rest, which lasts until the next event. So no change to one can upset the bars."""

    time: int
    step: int | None
    """None for a rest."""
    alter: int = 0
    """An accidental: semitones away from the scale."""


class Melody(NamedTuple):
    scale: int
    events: tuple[Event, ...]
    """The first is a note, and the last is a rest."""

    @property
    def steps(self) -> list[int]:
        return [step for _, step, _ in self.events if step is not None]

    @property
    def notes(self) -> list[tuple[int, int, int, int]]:
        """The start, end, step and alteration of each."""
        spans = pairwise(self.events)
        return [(time, after.time, step, alter) for (time, step, alter), after in spans if step is not None]

    @property
    def lengths(self) -> list[int]:
        return [after.time - event.time for event, after in pairwise(self.events) if event.step is not None]


def tidied(scale: int, events: Iterable[Event]) -> Melody:
    """Without the rests that follow no note."""
    kept: list[Event] = []
    for event in events:
        if event.step is not None or (kept and kept[-1].step is not None):
            kept.append(event)
    return Melody(scale, tuple(kept))


class Header(NamedTuple):
    step: int
    scale: int


Cell = tuple[tuple[int, int | None, int], ...]
"""The events of a stretch of time, with offsets in place of steps."""
Gene = Header | Cell
Genome = tuple[Gene, ...]


def encoded(melody: Melody, cuts: Sequence[int]) -> Genome:
    """A cell starts at each cut, so that crossover joins two melodies at the same place in the bar."""
    cells: list[list[tuple[int, int | None, int]]] = [[] for _ in range(len(cuts) + 1)]
    first = latest = melody.events[0].step or 0
    for time, step, alter in melody.events:
        cells[bisect_right(cuts, time)].append((time, None if step is None else step - latest, alter))
        latest = latest if step is None else step
    return (Header(first, melody.scale), *map(tuple, cells))


def decoded(genome: Genome) -> Melody:
    header = genome[0]
    assert isinstance(header, Header)
    step, events = header.step, []
    for cell in genome[1:]:
        assert not isinstance(cell, Header)
        for time, offset, alter in cell:
            step += offset or 0
            events.append(Event(time, None if offset is None else step, alter))
    return tidied(header.scale, events)


def is_whole(melody: Melody) -> bool:
    """Crossover may leave a melody with no notes, or with no end."""
    return bool(melody.events) and melody.events[-1].step is None
