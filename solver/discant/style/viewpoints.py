"""Viewpoints: the ways in which the style model hears a line, each as a sequence of symbols."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from discant.music.pitch import Pitch
from discant.music.score import Score, Voice


class Event(NamedTuple):
    """A note in its surroundings."""

    pitch: Pitch
    previous: Pitch | None
    """The note just before; None after a rest, where every context starts afresh."""
    final: Pitch
    against: Pitch | None
    """The lowest note that another voice has when this one starts."""
    offset: Fraction | None
    """From the last whole-note beat; None outside duple metre."""
    duration: Fraction


class Viewpoint(NamedTuple):
    order: int
    symbol: Callable[[Event], str | None]
    reads: tuple[str, ...]
    """The fields of an event that its symbol depends on."""
    weight: float
    floor: float
    """A note costs `weight` times its bits above `floor`, so likely notes all cost alike."""


def _interval(event: Event) -> str | None:
    return str(event.pitch.place - event.previous.place) if event.previous else None


def _degree(event: Event) -> str:
    return str((event.pitch.letter - event.final.letter) % 7 + 1)


def _vertical(event: Event) -> str | None:
    return str(abs(event.pitch.place - event.against.place) % 7 + 1) if event.against else None


def _rhythm(event: Event) -> str | None:
    return None if event.offset is None else f"{event.offset}+{event.duration}"


VIEWPOINTS = {
    "interval": Viewpoint(2, _interval, ("pitch", "previous"), weight=0.4, floor=2.0),
    "degree": Viewpoint(1, _degree, ("pitch", "final"), weight=0.1, floor=2.0),
    "vertical": Viewpoint(1, _vertical, ("pitch", "against"), weight=0.2, floor=2.5),
    "rhythm": Viewpoint(1, _rhythm, ("offset", "duration"), weight=0.2, floor=2.0),
}


class Surroundings:
    """What a voice's events need to know about the rest of a score."""

    def __init__(self, score: Score, others: Sequence[Voice]) -> None:
        self._score = score
        self._others = [
            (
                [float(note.onset) for note in voice.notes],
                [(float(note.end), note.pitch) for note in voice.notes],
            )
            for voice in others
        ]

    def against(self, time: Fraction, own: int | None = None) -> Pitch | None:
        """The voice at the index `own` is left out."""
        now = float(time)  # fractions are slow to compare
        others = (voice for number, voice in enumerate(self._others) if number != own)
        latest = [notes[index - 1] for onsets, notes in others if (index := bisect_right(onsets, now))]
        sounding = [pitch for end, pitch in latest if pitch and end > now]
        return min(sounding, key=lambda pitch: pitch.height, default=None)

    def offset(self, time: Fraction) -> Fraction | None:
        return self._score.offset(time) % 4 if self._score.metre_at(time).length in (4, 8) else None


def phrases(score: Score) -> Iterator[list[Event]]:
    """Each voice's notes from rest to rest. The final is the lowest note of the last chord."""
    notes = [note for voice in score.voices for note in voice.notes if note.pitch]
    end = max(note.end for note in notes)
    final = min((note.pitch for note in notes if note.pitch and note.end == end), key=lambda p: p.height)
    around = Surroundings(score, score.voices)
    for own, voice in enumerate(score.voices):
        phrase: list[Event] = []
        time = None
        for note in voice.notes:
            if phrase and note.onset != time:
                yield phrase
                phrase = []
            if note.pitch:
                previous = phrase[-1].pitch if phrase else None
                phrase.append(
                    Event(
                        note.pitch,
                        previous,
                        final,
                        around.against(note.onset, own),
                        around.offset(note.onset),
                        note.duration,
                    )
                )
                time = note.end
        if phrase:
            yield phrase
