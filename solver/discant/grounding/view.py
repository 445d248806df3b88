"""How a Problem's variables stand for notes.

An open voice has a variable, called a slot, for each time at which a note or a rest may start. Its
value is absent, or a shape with a pitch and the pitch just before it. With that in the value, a
melodic interval is a property of one variable. A (previous, pitch) pair is a cell of the voice's grid.
A voice with chords has a slot for each note of a chord, from the lowest up. Its values have no pitch before.
A choice has a slot too, whose shapes are the numbers of its values, and in which nothing sounds.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from discant.clock import applied_clock
from discant.engines.problem import Bools, Ints, Values
from discant.grounding.rhythm_graph import RhythmGraph, Shape
from discant.lazy import cached_property
from discant.music.chords import numerals_of
from discant.music.pitch import Pitch
from discant.music.rule import Chosen
from discant.music.score import Note, Score, pitch_of
from discant.prolog.requests.grounding import Offer

ABSENT = 0
"""The shape of a slot that an earlier note or rest is held through."""
Seat = Fraction | tuple[Fraction, int]
"""An onset, with the rank of a note that is not the first there."""
Needless = Mapping[Fraction, set[Pitch]] | Mapping[Seat, set[Pitch]]


def seat_of(onset: Fraction, rank: int) -> Seat:
    return (onset, rank) if rank else onset


class OpenVoice:
    """A voice whose notes the solver chooses."""

    def __init__(self, number: int, candidates: Sequence[Pitch], graph: RhythmGraph,
                 written: Sequence[Note] = (),
                 needless: Needless | None = None) -> None:  # fmt: skip
        """A `written` note may stay, even if its pitch is no candidate. `needless` ones go."""
        self.number = number
        self.candidates = candidates
        self.written = written
        self._needless = dict[Seat, set[Pitch]](needless.items() if needless else ())
        self.graph = graph
        distinct = dict.fromkeys(shape for edges in graph.edges.values() for shape, _ in edges)
        self.has_chords = any(shape.mate or shape.overhang for shape in distinct)
        if self.has_chords:
            distinct = dict.fromkeys(shape for first in distinct for shape in first.with_mates())
        self.shapes = dict(enumerate(sorted(distinct, key=lambda shape: shape[:5]), ABSENT + 1))
        self.index_of = {shape: index for index, shape in self.shapes.items()}
        given = {shape.given for shape in distinct if shape.given}
        self._written: dict[Fraction, list[Pitch]] = {}
        for note in written:
            self._written.setdefault(note.onset, []).append(pitch_of(note))
        self.pitches = sorted({*candidates, *given, *map(pitch_of, written)}, key=lambda pitch: pitch.height)
        self.silence = len(self.pitches)
        """The pitch index of a rest, and the previous pitch of a note that follows none."""
        self.width = self.silence + 1
        self.is_uneven = bool(given or self._needless)
        """Some of its notes cannot have all of its pitches."""
        self._free = sorted(self.pitches.index(pitch) for pitch in set(candidates))

    @cached_property
    def numbered_edges(self) -> dict[int, list[tuple[int, int]]]:
        """Those of the graph, with the number of each shape."""
        return {
            node: [(self.index_of[s], after) for s, after in own] for node, own in self.graph.edges.items()
        }

    @cached_property
    def first_spellings(self) -> Ints:
        """For each pitch index, the first that is the same key of the piano."""
        keys = [pitch.midi for pitch in self.pitches]
        return np.array([*map(keys.index, keys), self.silence])

    def choices(self, shape: Shape) -> list[int]:
        if shape.rest:
            return [self.silence]
        if shape.given:
            return [self.pitches.index(shape.given)]
        if not (self._needless or self._written):
            return self._free
        needless = self._needless.get(seat_of(shape.onset, shape.rank))
        free = (
            [index for index in self._free if self.pitches[index] not in needless] if needless else self._free
        )
        written = self._written.get(shape.onset)
        return sorted({*free, *map(self.pitches.index, written)}) if written else free

    def may_follow(self, shape: Shape) -> Bools:
        """For each pitch of a note, those that its mate may have. A chord rises, unless it was written so."""
        assert shape.mate
        keys = np.array([pitch.midi for pitch in self.pitches])
        allowed = (keys[:, None] < keys) | (shape.overhang != shape.mate.overhang)
        written = self._written.get(shape.onset, [])[shape.rank : shape.rank + 2]
        low, high = written or (shape.given, shape.mate.given)
        if low and high:
            allowed[self.pitches.index(low), self.pitches.index(high)] = True
        return allowed

    def rises(self, shape: Shape) -> bool:
        """Whether it has no mate, or one that is sure to be higher."""
        keys = np.array([pitch.midi for pitch in self.pitches])
        return not shape.mate or not (self.may_follow(shape) & (keys[:, None] >= keys)).any()

    def has_room(self, shape: Shape) -> bool:
        """Whether there are pitches enough for a note and its mates."""
        left = self.choices(shape)
        while shape.mate:
            allowed, shape = self.may_follow(shape)[left], shape.mate
            left = [pitch for pitch in self.choices(shape) if allowed[:, pitch].any()]
        return bool(left)

    def choosing(self, candidates: Sequence[Pitch], needless: Needless | None = None) -> "OpenVoice":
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
    rank: int = 0
    """In its chord."""

    @property
    def seat(self) -> Seat:
        return seat_of(self.onset, self.rank)

    @property
    def skipped(self) -> int:
        """How many shapes come before its own."""
        return self.shapes[0] - 1

    @cached_property
    def possible(self) -> int:
        """The mask of all that it can be."""
        return self.mask(self.shapes) | self.optional << ABSENT

    @property
    def is_given(self) -> bool:
        return all(self.voice.shapes[index].given for index in self.shapes)

    @property
    def fewer_pitches(self) -> int:
        """The mask of its pitches, or 0 if it can have all of its voice's."""
        voice = self.voice
        if not voice.is_uneven:
            return 0
        own = {pitch for index in self.shapes for pitch in voice.choices(voice.shapes[index])} - {
            voice.silence
        }
        return 0 if len(own) == voice.silence else sum(1 << pitch for pitch in own)

    def own_shapes(self) -> Ints:
        """For each value, the bit that its shape has in a mask."""
        return np.maximum(self.shape - self.skipped, ABSENT)

    def mask(self, shapes: Iterable[int]) -> int:
        """Bit k stands for the shape `skipped + k`."""
        skipped = self.skipped
        return sum(1 << shape - skipped for shape in shapes)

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
        self.variable_at = {(s.voice.number, s.seat): index for index, s in numbered if not s.choice}
        self.variable_of_choice = {s.choice.number: index for index, s in numbered if s.choice}

    @property
    def ranges(self) -> dict[int, tuple[Pitch, Pitch]]:
        return {number: (voice.pitches[0], voice.pitches[-1]) for number, voice in self.voices.items()}

    def with_choices(self, choices: Sequence[Choice]) -> "View":
        view = copy(self)
        view._arrange([*self.slots, *(_choice_slot(choice, self.score) for choice in choices)])
        return view

    def chosen(self, values: Values) -> dict[int, int]:
        """By the number of each choice, in order, that of its value. ABSENT is none."""
        places = sorted(self.variable_of_choice.items())
        return {number: int(self.slots[variable].shape[values[variable]]) for number, variable in places}

    def choices(self, values: Values) -> dict[str, Chosen]:
        """Those that the rules declare."""
        offers = {slot.choice.number: slot.choice.offer for slot in self.slots if slot.choice}
        made = ((offers[number], own) for number, own in self.chosen(values).items() if own)
        return {offer.key: offer.values[own - 1] for offer, own in made if not offer.is_chord}

    @cached_property
    def chord_variables(self) -> dict[int, int]:
        """By its place in the score's chords, the variable of each chord that has several readings."""
        choices = sorted((slot.choice.number, variable) for variable, slot in enumerate(self.slots)
                         if slot.choice and slot.choice.offer.is_chord)  # fmt: skip
        places = (index for index, place in enumerate(self.score.chords) if place.readings[1:])
        return dict(zip(places, (variable for _, variable in choices), strict=False))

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
        return slot.voice.first_spellings[slot.pitch]

    def successor(self, voice: OpenVoice, shape: Shape) -> int | None:
        """The slot whose values hold this shape's pitch as the one before."""
        return None if voice.has_chords else self.variable_at.get((voice.number, shape.end))

    def finished(self, values: Values) -> Score:
        """The score that a solution stands for."""
        notes: dict[int, list[Note]] = {number: [] for number in self.voices}
        for slot, value in zip(self.slots, values, strict=True):
            voice, pitch = slot.voice, slot.pitch[value]
            if pitch != voice.silence:
                duration = voice.shapes[slot.shape[value]].release - slot.onset
                notes[voice.number].append(Note(voice.pitches[pitch], slot.onset, duration))
        voices = [
            replace(voice, notes=tuple(notes[number]), free_bars=()) if number in notes else voice
            for number, voice in enumerate(self.score.voices, 1)
        ]
        score = replace(self.score, voices=tuple(voices))
        return self._with_chosen_chords(score, values) if self.chord_variables else score

    def _with_chosen_chords(self, score: Score, values: Values) -> Score:
        chords = list(score.chords)
        for index, variable in self.chord_variables.items():
            reading = chords[index].readings[self.slots[variable].shape[values[variable]] - 1]
            chords[index] = chords[index]._replace(readings=(reading,))
        labelled = {numeral.onset for numeral in score.numerals}
        return replace(score, chords=tuple(chords), numerals=numerals_of(chords, labelled))


def _choice_slot(choice: Choice, score: Score) -> Slot:
    shapes = list(range(1, len(choice.offer.values) + 1))
    shape = np.array([*([ABSENT] if choice.offer.optional else []), *shapes])
    silence, bar = np.zeros(len(shape), np.int64), score.bar_at(choice.onset)
    return Slot(_NO_VOICE, choice.onset, bar, shapes, shape, silence, silence, choice.offer.optional, choice)


def _slots(voice: OpenVoice, score: Score) -> list[Slot]:
    choices = {index: tuple(voice.choices(shape)) for index, shape in voice.shapes.items()}
    before: dict[Fraction, set[int]] = {}
    for index, shape in () if voice.has_chords else voice.shapes.items():
        before.setdefault(shape.end, set()).update(choices[index])
    values = cache(partial(_values, voice.silence))
    slots: list[Slot] = []
    reach = Fraction(0)
    for onset, rank, indices in applied_clock().each(_seats(voice), "laying out the notes"):
        previous = tuple(sorted(before.get(onset, [voice.silence])))
        places, befores, pitches = values(previous, *(choices[index] for index in indices))
        shapes = np.array([ABSENT, *indices])[places]
        optional = reach > onset
        if rank:
            optional = slots[-1].optional or not all(voice.shapes[i].mate for i in slots[-1].shapes)
        bar = score.bar_at(onset)
        slots.append(Slot(voice, onset, bar, indices, shapes, befores, pitches, optional, rank=rank))
        reach = max(reach, voice.shapes[indices[-1]].end)
    return slots


def _seats(voice: OpenVoice) -> Iterator[tuple[Fraction, int, list[int]]]:
    """Each onset and rank in order, with the shapes that start there."""
    for onset, starting in groupby(voice.shapes.items(), lambda item: item[1].onset):
        by_rank: dict[int, list[int]] = {}
        for index, shape in starting:
            by_rank.setdefault(shape.rank, []).append(index)
        yield from ((onset, rank, by_rank[rank]) for rank in sorted(by_rank))


def _values(silence: int, previous: tuple[int, ...], *choices: tuple[int, ...]) -> tuple[Ints, Ints, Ints]:
    """For each value of a slot: which of its shapes, from 1, the pitch before, and the pitch."""
    pairs = [(ABSENT, silence)] + [(place, pitch) for place, own in enumerate(choices, 1) for pitch in own]
    places, pitches = np.repeat(np.array(pairs).T, [1] + [len(previous)] * (len(pairs) - 1), axis=1)
    return places, np.concatenate([[silence], np.tile(previous, len(pairs) - 1)]), pitches
