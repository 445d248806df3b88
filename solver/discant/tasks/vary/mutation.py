"""Choosing a device and a passage, so that a mutation is something that a composer might do."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from discant.errors import RuleError
from discant.prolog.rule_files import load_rules
from discant.prolog.rule_sources import RuleSource, name_of_rules
from discant.prolog.worker import prolog
from discant.tasks.vary import pitches, rhythms
from discant.tasks.vary.accents import Accents
from discant.tasks.vary.melody import Event, Melody, is_whole, tidied
from discant.tasks.vary.tune import Tune

_Span = tuple[int, int]
_Device = Callable[[Melody, float, Random], Melody]
"""The number is the chance that it treats the whole melody."""


class Mutator:
    def __init__(self, tune: Tune, rules: RuleSource) -> None:
        self._devices: dict[str, _Device] = {
            "neighbour": partial(self._of_pitch, pitches.neighbour),
            "transposition": partial(self._of_pitch, pitches.transposed),
            "inversion": partial(self._of_pitch, pitches.inverted),
            "retrograde": partial(self._of_pitch, pitches.retrograde),
            "rotation": partial(self._of_pitch, pitches.rotated),
            "division": partial(self._of_rhythm, rhythms.divided),
            "dotting": partial(self._of_rhythm, rhythms.dotted),
            "merging": partial(self._of_rhythm, rhythms.merged),
            "rest": partial(self._of_rhythm, rhythms.with_rests),
            "sequence": self._sequence,
            "original_bar": self._original_bar,
            "parallel_mode": self._parallel_mode,
        }
        with prolog() as worker:
            worker.load_score(tune.score, tune.scales[0].setting(load_rules(worker, rules)))
            self.tune, self.accents = tune, Accents(tune, worker, rules)
            self._like_bars_chance = worker.defined_number("like_bars_chance")
            self._uses = worker.defined("variation_device")
        self._weights = [w if name != "parallel_mode" or tune.scales[1:] else 0 for name, w, _ in self._uses]
        if not any(self._weights):
            raise RuleError(
                f"{name_of_rules(rules)}: variation_device gives no weight to a device that suits this melody"
            )
        self._bars = list(pairwise(self.accents.lines))
        triplets = [(a.time, b.time) for a, b in pairwise(tune.melody.events) if self._off_beat(a, b)]
        depth = 0 if len(self._bars) > 3 else 2
        self.cuts = [
            time
            for time in self.accents.between(tune.melody.events[0].time, tune.melody.events[-1].time)
            if self.accents.depths[time] <= depth and not any(a < time < b for a, b in triplets)
        ]
        """Where crossover may join two melodies."""
        self._spectrum = pitches.Spectrum(tune.melody.steps)

    def mutated(self, melody: Melody, random: Random) -> Melody:
        [(name, _, whole)] = random.choices(self._uses, self._weights)
        return self._in_like_bars(melody, self._devices[name](melody, whole, random), random)

    def seeded(self, random: Random) -> Melody:
        """The tune, with a passage drawn anew from its statistics or not, and some mutations."""
        melody = self.tune.melody
        if random.random() < 0.5:
            melody = self._in_like_bars(
                melody, self._of_pitch(self._spectrum.redrawn, melody, 0.1, random), random
            )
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

    def _of_pitch(self, device: pitches.Device, melody: Melody, whole: float, random: Random) -> Melody:
        passage, events = self._passage(melody, whole, random), list(melody.events)
        steps = device([events[i].step or 0 for i in passage], random) if passage else []
        for index, step in zip(passage, steps, strict=True):
            if step != events[index].step:
                events[index] = self.tune.note(events[index].time, step, melody.scale, random)
        return Melody(melody.scale, tuple(events))

    def _of_rhythm(self, device: rhythms.Device, melody: Melody, whole: float, random: Random) -> Melody:
        if not (passage := self._passage(melody, whole, random)):
            return melody
        events = device(melody.events, passage, self.accents, random)
        return tidied(melody.scale, sorted(events, key=lambda event: event.time))

    def _parallel_mode(self, melody: Melody, _whole: float, _: Random) -> Melody:
        events = tuple(Event(time, step) for time, step, _ in melody.events)
        return Melody((melody.scale + 1) % len(self.tune.scales), events)

    def _sequence(self, melody: Melody, _whole: float, random: Random) -> Melody:
        """A bar comes again one or two bars later, a little higher or lower."""
        pairs = [pair for gap in (1, 2) for pair in zip(self._bars, self._bars[gap:-1], strict=False)]
        if not pairs:
            return melody
        (model, place), distance = random.choice(pairs), random.choice((-2, -1, -1, 1, 1, 2))
        bar = [Event(t, None if s is None else s + distance) for t, s, _ in _content(melody, model)]
        return _with_bar(melody, place, bar) if model[1] - model[0] == place[1] - place[0] else melody

    def _original_bar(self, melody: Melody, _whole: float, random: Random) -> Melody:
        """A bar is again as the tune has it."""
        place = random.choice(self._bars)
        bar = [e._replace(alter=0) if melody.scale else e for e in _content(self.tune.melody, place)]
        return _with_bar(melody, place, bar)

    def _in_like_bars(self, old: Melody, new: Melody, random: Random) -> Melody:
        if random.random() >= self._like_bars_chance:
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
        Event(time - bar[0], step, alter) for time, step, alter in melody.events if bar[0] <= time < bar[1]
    ]


def _with_bar(melody: Melody, bar: _Span, content: list[Event]) -> Melody:
    """Unchanged where a note would be held into the bar or out of it."""
    start, end = bar
    before = [event for event in melody.events if event.time < start]
    after = [event for event in melody.events if event.time >= end]
    if not content or content[0].time or (after and after[0].time > end and content[-1].step is not None):
        return melody
    new = tidied(melody.scale, [*before, *(e._replace(time=e.time + start) for e in content), *after])
    return new if is_whole(new) else melody
