"""How a Problem's variables stand for notes.

An open voice has a variable, called a slot, for each time at which a note or a rest may start. Its
value is absent, or a shape with a pitch and the pitch just before it. With that in the value, a
melodic interval is a property of one variable. A (previous, pitch) pair is a cell of the voice's grid.
A choice has a slot too, whose shapes are the numbers of its values, and in which nothing sounds.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from discant.clock import applied_clock
from discant.engines.problem import BANNED, Automaton, Ints, Step, Values
from discant.grounding.rhythm_graph import RhythmGraph, Shape
from discant.music.pitch import Pitch
from discant.music.rule import Chosen
from discant.music.score import Note, Score
from discant.prolog.requests.grounding import Offer

ABSENT = 0
"""The shape of a slot that an earlier note or rest is held through."""


class OpenVoice:
    """A voice whose notes the solver chooses."""

    def __init__(self, number: int, candidates: Sequence[Pitch], graph: RhythmGraph,
                 written: Sequence[Note] = (),
                 needless: Mapping[Fraction, set[Pitch]] | None = None) -> None:  # fmt: skip
        """A `written` note may stay, even if its pitch is no candidate. `needless` ones go, by onset."""
        self.number = number
        self.candidates = candidates
        self.written = written
        self._needless = needless or {}
        self.graph = graph
        distinct = dict.fromkeys(shape for edges in graph.edges.values() for shape, _ in edges)
        self.shapes = dict(enumerate(sorted(distinct, key=lambda shape: shape[:5]), ABSENT + 1))
        self.index_of = {shape: index for index, shape in self.shapes.items()}
        given = {shape.given for shape in distinct if shape.given}
        self._written = {note.onset: note.pitch for note in written if note.pitch}
        self.pitches = sorted({*candidates, *given, *self._written.values()}, key=lambda pitch: pitch.height)
        self.silence = len(self.pitches)
        """The pitch index of a rest, and the previous pitch of a note that follows none."""
        self.width = self.silence + 1
        self._free = sorted(self.pitches.index(pitch) for pitch in set(candidates))

    def choices(self, shape: Shape) -> list[int]:
        if shape.rest:
            return [self.silence]
        if shape.given:
            return [self.pitches.index(shape.given)]
        needless = self._needless.get(shape.onset)
        free = (
            [index for index in self._free if self.pitches[index] not in needless] if needless else self._free
        )
        written = self._written.get(shape.onset)
        return sorted({*free, self.pitches.index(written)}) if written else free

    def choosing(
        self, candidates: Sequence[Pitch], needless: Mapping[Fraction, set[Pitch]] | None = None
    ) -> "OpenVoice":
        return OpenVoice(self.number, candidates, self.graph, self.written, needless)


_NO_VOICE = OpenVoice(0, (), RhythmGraph({}))


class Choice(NamedTuple):
    """An unknown that is no note, and where it stands among the notes."""

    offer: Offer
    number: int
    onset: Fraction
    track: int


@dataclass(frozen=True, eq=False)
class Slot:
    voice: OpenVoice
    onset: Fraction
    bar: int
    shapes: list[int]
    """All that start here, by length."""
    shape: Ints
    """For each value; likewise `previous` and `pitch`."""
    previous: Ints
    pitch: Ints
    optional: bool
    """Whether an earlier note or rest may be held through it."""
    choice: Choice | None = None

    @property
    def track(self) -> int:
        return self.choice.track if self.choice else self.voice.number

    def cells(self, shape: int) -> int:
        """The set of cells that this shape has among the values."""
        own, grid = self.shape == shape, np.zeros(self.voice.width**2, np.bool_)
        grid[self.previous[own] * self.voice.width + self.pitch[own]] = True
        return int.from_bytes(np.packbits(grid, bitorder="little").tobytes(), "little")


class View:
    def __init__(self, score: Score, voices: Sequence[OpenVoice]) -> None:
        self.score = score
        self.voices = {voice.number: voice for voice in voices}
        self._arrange([slot for voice in voices for slot in _slots(voice, score)])

    def _arrange(self, slots: list[Slot]) -> None:
        self.slots = sorted(slots, key=lambda slot: (slot.onset, slot.voice.number))
        numbered = list(enumerate(self.slots))
        self.variable_at = {(s.voice.number, s.onset): index for index, s in numbered if not s.choice}
        self.variable_of_choice = {s.choice.number: index for index, s in numbered if s.choice}

    def with_choices(self, choices: Sequence[Choice]) -> "View":
        view = copy(self)
        view._arrange([*self.slots, *(_choice_slot(choice, self.score) for choice in choices)])
        return view

    def chosen(self, values: Values) -> dict[int, int]:
        """By the number of each choice, in order, that of its value. ABSENT is none."""
        places = sorted(self.variable_of_choice.items())
        return {number: int(self.slots[variable].shape[values[variable]]) for number, variable in places}

    def choices(self, values: Values) -> dict[str, Chosen]:
        offers = {slot.choice.number: slot.choice.offer for slot in self.slots if slot.choice}
        return {offers[n].key: offers[n].values[own - 1] for n, own in self.chosen(values).items() if own}

    def narrowed(self, domains: Sequence[Ints]) -> "View":
        """The same view with only these values, in the same order, for each variable."""
        view = copy(self)
        view.slots = [
            replace(slot, shape=slot.shape[kept], previous=slot.previous[kept], pitch=slot.pitch[kept])
            for slot, kept in zip(self.slots, domains, strict=True)
        ]
        return view

    def slots_of(self, voice: OpenVoice) -> list[tuple[int, Slot]]:
        return [(index, slot) for index, slot in enumerate(self.slots) if slot.voice is voice]

    def labels(self, slot: Slot) -> Ints:
        """Equal for values that start the same key of the piano, so that bars differ when they sound so."""
        keys = [pitch.midi for pitch in slot.voice.pitches]
        first_spellings = np.array([*map(keys.index, keys), slot.voice.silence])
        return np.where(slot.shape == ABSENT, slot.voice.silence, first_spellings[slot.pitch])

    def structure(self, voice: OpenVoice) -> Automaton:
        """Accepts the values that make one line. A state is a rhythm graph's node and the latest pitch."""
        steps, nodes, width = {}, [0], voice.width
        pitches = np.roll(np.arange(width), 1)  # puts silence in state 0
        state_of = np.argsort(pitches)
        for variable, slot in self.slots_of(voice):
            target = np.full((len(nodes) * width, len(slot.shape)), BANNED, np.int32)
            onward: dict[int, int] = {}
            for row, node in enumerate(nodes):
                edges = voice.graph.edges[node]
                if not edges or edges[0][0].onset > slot.onset:
                    base = onward.setdefault(node, len(onward)) * width
                    target[row * width : (row + 1) * width, slot.shape == ABSENT] = (
                        base + np.arange(width)[:, None]
                    )
                    continue
                for shape, after in edges:
                    values = np.flatnonzero(slot.shape == voice.index_of[shape])
                    base = onward.setdefault(after, len(onward)) * width
                    target[row * width + state_of[slot.previous[values]], values] = (
                        base + state_of[slot.pitch[values]]
                    )
            steps[variable] = Step(np.arange(len(slot.shape)), target)
            nodes = list(onward)
        return Automaton(f"voice {voice.number}", steps)

    def finished(self, values: Values) -> Score:
        """The score that a solution stands for."""
        notes: dict[int, list[Note]] = {number: [] for number in self.voices}
        for slot, value in zip(self.slots, values, strict=True):
            voice, pitch = slot.voice, slot.pitch[value]
            if pitch != voice.silence:
                duration = voice.shapes[slot.shape[value]].end - slot.onset
                notes[voice.number].append(Note(voice.pitches[pitch], slot.onset, duration))
        voices = [
            replace(voice, notes=tuple(notes[number]), free_bars=()) if number in notes else voice
            for number, voice in enumerate(self.score.voices, 1)
        ]
        return replace(self.score, voices=tuple(voices))


def _choice_slot(choice: Choice, score: Score) -> Slot:
    shapes = list(range(1, len(choice.offer.values) + 1))
    shape = np.array([*([ABSENT] if choice.offer.optional else []), *shapes])
    silence, bar = np.zeros(len(shape), np.int64), score.bar_at(choice.onset)
    return Slot(_NO_VOICE, choice.onset, bar, shapes, shape, silence, silence, choice.offer.optional, choice)


def _slots(voice: OpenVoice, score: Score) -> list[Slot]:
    starting: dict[Fraction, list[int]] = {}
    before: dict[Fraction, set[int]] = {Fraction(0): {voice.silence}}
    for index, shape in voice.shapes.items():
        starting.setdefault(shape.onset, []).append(index)
        before.setdefault(shape.end, set()).update(voice.choices(shape))
    slots, reach = [], Fraction(0)
    for onset, indices in applied_clock().each(starting.items(), "laying out the notes"):
        previous = sorted(before[onset])
        pairs = [(ABSENT, voice.silence)] + [(i, p) for i in indices for p in voice.choices(voice.shapes[i])]
        shapes, pitches = np.repeat(np.array(pairs), [1] + [len(previous)] * (len(pairs) - 1), axis=0).T
        befores = np.concatenate([[voice.silence], np.tile(previous, len(pairs) - 1)])
        slots.append(
            Slot(voice, onset, score.bar_at(onset), indices, shapes, befores, pitches, reach > onset)
        )
        reach = max(reach, voice.shapes[indices[-1]].end)
    return slots
