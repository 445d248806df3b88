"""Choosing a device and a passage, so that a mutation is something that a composer might do."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

from discant.tasks.vary import pitches, rhythms
from discant.tasks.vary.accents import Accents
from discant.tasks.vary.melody import Event, Melody, is_whole, tidied
from discant.tasks.vary.tune import Tune

_Span = tuple[int, int]
_Mutation = Callable[[Melody, Random], Melody]
_ECHO = 0.8
"""The chance that a changed bar changes wherever the melody has it."""


class Mutator:
    def __init__(self, tune: Tune) -> None:
        self.tune, self.accents = tune, Accents(tune)
        self._bars = list(pairwise(self.accents.lines))
        triplets = [(a.time, b.time) for a, b in pairwise(tune.melody.events) if self._off_beat(a, b)]
        depth = 0 if len(self._bars) > 3 else 2
        self.cuts = [
            time
            for time in self.accents.between(tune.melody.events[0].time, tune.melody.events[-1].time)
            if self.accents.depths[time] <= depth and not any(a < time < b for a, b in triplets)
        ]
        """Where crossover may join two melodies."""
        self._redrawn = self._of_pitch(pitches.Spectrum(tune.melody.steps).redrawn, whole=0.1)
        self._mutations: dict[_Mutation, float] = {
            self._of_pitch(pitches.neighbour, whole=0): 2,
            self._of_pitch(pitches.transposed, whole=0.2): 2,
            self._of_pitch(pitches.inverted, whole=0.3): 2,
            self._of_pitch(pitches.retrograde, whole=0.1): 1.5,
            self._of_pitch(pitches.rotated, whole=0.05): 1,
            self._of_rhythm(rhythms.divided): 4,
            self._of_rhythm(rhythms.dotted): 2.5,
            self._of_rhythm(rhythms.merged): 2.5,
            self._of_rhythm(rhythms.breathing): 0.4,
            self._sequence: 1,
            self._recalled: 1.5,
            self._rescaled: 0.5 * (len(tune.scales) > 1),
        }

    def mutated(self, melody: Melody, random: Random) -> Melody:
        [mutation] = random.choices(list(self._mutations), list(self._mutations.values()))
        return self._echoed(melody, mutation(melody, random), random)

    def seeded(self, random: Random) -> Melody:
        """The tune, with a passage drawn anew from its statistics or not, and some mutations."""
        melody = self.tune.melody
        if random.random() < 0.5:
            melody = self._echoed(melody, self._redrawn(melody, random), random)
        for _ in range(random.randint(2, 4)):
            melody = self.mutated(melody, random)
        return melody

    def _off_beat(self, *events: Event) -> bool:
        return any(event.time not in self.accents.depths for event in events)

    def _passage(self, melody: Melody, whole: float, random: Random) -> list[int]:
        """The indices of the notes of a bar, a few bars or the whole. The last note mostly stays out."""
        start, end = 0, self.accents.end
        if random.random() >= whole:
            size = random.choice([n for n in (1, 1, 2, 2, 4, 8) if n == 1 or 2 * n <= len(self._bars)])
            upbeat = self.accents.downbeats[0] < 0
            first = random.randrange(upbeat, len(self._bars), size)
            start = self._bars[first - (upbeat and first == 1)][0]
            end = self._bars[min(first + size, len(self._bars)) - 1][1]
        events = melody.events[: -1 if random.random() < 0.1 else -2]
        return [i for i, event in enumerate(events) if start <= event.time < end and event.step is not None]

    def _of_pitch(self, change: Callable[[list[int], Random], list[int]], whole: float) -> _Mutation:
        def mutation(melody: Melody, random: Random) -> Melody:
            passage, events = self._passage(melody, whole, random), list(melody.events)
            steps = change([events[i].step or 0 for i in passage], random) if passage else []
            for index, step in zip(passage, steps, strict=True):
                if step != events[index].step:
                    events[index] = self.tune.note(events[index].time, step, melody.scale, random)
            return Melody(melody.scale, tuple(events))

        return mutation

    def _of_rhythm(self, device: rhythms.Device) -> _Mutation:
        def mutation(melody: Melody, random: Random) -> Melody:
            if not (passage := self._passage(melody, 0.65, random)):
                return melody
            events = device(melody.events, passage, self.accents, random)
            return tidied(melody.scale, sorted(events, key=lambda event: event.time))

        return mutation

    def _rescaled(self, melody: Melody, _: Random) -> Melody:
        events = tuple(Event(time, step) for time, step, _ in melody.events)
        return Melody((melody.scale + 1) % len(self.tune.scales), events)

    def _sequence(self, melody: Melody, random: Random) -> Melody:
        """A bar comes again one or two bars later, a little higher or lower."""
        pairs = [pair for gap in (1, 2) for pair in zip(self._bars, self._bars[gap:-1], strict=False)]
        if not pairs:
            return melody
        (model, place), distance = random.choice(pairs), random.choice((-2, -1, -1, 1, 1, 2))
        bar = [Event(t, None if s is None else s + distance) for t, s, _ in _content(melody, model)]
        return _with_bar(melody, place, bar) if model[1] - model[0] == place[1] - place[0] else melody

    def _recalled(self, melody: Melody, random: Random) -> Melody:
        """A bar is again as the tune has it."""
        place = random.choice(self._bars)
        bar = [e._replace(shade=0) if melody.scale else e for e in _content(self.tune.melody, place)]
        return _with_bar(melody, place, bar)

    def _echoed(self, old: Melody, new: Melody, random: Random) -> Melody:
        if random.random() >= _ECHO:
            return new
        twins: dict[tuple[int, tuple[Event, ...]], list[_Span]] = {}
        for bar in self._bars:
            if len(content := _content(old, bar)) > 1:
                twins.setdefault((bar[1] - bar[0], tuple(content)), []).append(bar)
        for (_, before), places in twins.items():
            after = [tuple(_content(new, place)) for place in places] if places[1:] else []
            if changed := next((bar for bar in after if bar != before), None):
                for place in places:
                    new = _with_bar(new, place, list(changed))
        return new


def _content(melody: Melody, bar: _Span) -> list[Event]:
    """Timed from the start of the bar."""
    return [
        Event(time - bar[0], step, shade) for time, step, shade in melody.events if bar[0] <= time < bar[1]
    ]


def _with_bar(melody: Melody, bar: _Span, content: list[Event]) -> Melody:
    """Unchanged where a note would be held into the bar or out of it."""
    start, end = bar
    following = next((event for event in melody.events if event.time >= end), None)
    if (
        not content
        or content[0].time
        or (following and following.time > end and content[-1].step is not None)
    ):
        return melody
    before, after = (
        [e for e in melody.events if e.time < start],
        [e for e in melody.events if e.time >= end],
    )
    new = tidied(melody.scale, [*before, *(e._replace(time=e.time + start) for e in content), *after])
    return new if is_whole(new) else melody
