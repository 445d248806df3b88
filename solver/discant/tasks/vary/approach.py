"""Evolving a melody into a goal, on position and pitch-mix similarity.

A child may take the lead only by a small change that undoes no match, so the leaders make a path.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

from discant.clock import Clock, OutOfTime
from discant.solving.evolution import Breeding
from discant.tasks.vary.judging import Judge
from discant.tasks.vary.melody import Event, Gene, Genome, Melody, decoded, encoded, is_whole, tidied
from discant.tasks.vary.tune import Tune

POPULATION = 16
SMALL_CHANGE = 3
"""Notes and rests that a step may add, drop or alter, unless it transposes the whole."""
_MIX = 0.2
"""The weight of pitch mix. At the paper's half, a right note in a wrong place holds the search up."""
_PATIENCE = 8
"""Generations for each note of the goal, without a step, before one may break rules."""


class Step(NamedTuple):
    melody: Melody
    distance: float
    generation: int
    broken: tuple[str, ...] = ()


class GoalSimilarity:
    """To a goal, from 0 to 1. Position is in time, so a missing note does not displace those after it."""

    def __init__(self, goal: Melody) -> None:
        self._events = {time: (step, alter) for time, step, alter in goal.events}
        self._mix = Counter(sound for sound in self._events.values() if sound[0] is not None)
        self._notes = self._mix.total()

    def __call__(self, melody: Melody) -> float:
        position, strays, notes, shared, left = 0.0, 0, 0, 0, dict(self._mix)
        for time, step, alter in melody.events:
            wanted = self._events.get(time)
            if wanted is None:
                strays += 1
            elif wanted == (step, alter):
                position += 1
            elif step is None or wanted[0] is None:
                position += 0.1
            else:
                position += 0.3 + 1.2 / (4 + abs(step - wanted[0]))
            notes += step is not None
            if left.get((step, alter)):
                left[step, alter] -= 1
                shared += 1
        return (1 - _MIX) * position / (len(self._events) + strays) + _MIX * shared / max(notes, self._notes)


def is_small(one: Melody, other: Melody, most: int = SMALL_CHANGE) -> bool:
    if len({event.time for event in set(one.events) ^ set(other.events)}) <= most:
        return True
    rhythms = [[(time, step is None) for time, step, _ in melody.events] for melody in (one, other)]
    return rhythms[0] == rhythms[1] and len({a - b for a, b in zip(one.steps, other.steps, strict=True)}) == 1


def thinned(path: Sequence[Step]) -> list[Step]:
    """Without the steps that only lead a note or two part of their way."""
    kept = list(path[:1])
    for step, after in pairwise(path[1:]):
        if not is_small(kept[-1].melody, after.melody, 2):
            kept.append(step)
    return kept + list(path[1:][-1:])


class Approach:
    def __init__(self, start: Melody, goal: Tune, judge: Judge, mutation: float) -> None:
        self._goal, self._mutation = goal, mutation
        self._times = sorted({event.time for melody in (start, goal.melody) for event in melody.events})
        self._similarity = lru_cache(maxsize=4096)(GoalSimilarity(goal.melody))
        self._errors = lru_cache(maxsize=4096)(lambda m: judge(m).errors)
        self._allowed = self._errors(start) | self._errors(goal.melody)
        self._decoded = lru_cache(maxsize=1024)(decoded)
        self._wanted = set(goal.melody.events)
        self._alphabet = sorted({(step, alter) for _, step, alter in self._wanted if step is not None})
        self._generation = 0
        self.path = [self._step(start)]
        self.stopped = ""

    @property
    def arrived(self) -> bool:
        return self.path[-1].melody == self._goal.melody

    def run(self, population: int, generations: int | None, clock: Clock, random: Random) -> None:
        start = self.path[0].melody
        places = clock.each(range(population - 1), "evolving")
        seeds = (self._encoded(self._changed(start, random)) for _ in places)
        first = [self._encoded(start)]
        breeding: Breeding[Gene] = Breeding(self._mutate, 2, 0.2, self._decoded, self._admits)
        try:
            first += [genome if self._admits(genome) else first[0] for genome in seeds]
            for _ in breeding.generations(first, lambda g: self._similarity(self._decoded(g)), random):
                self._generation += 1
                if self.arrived:
                    return
                if generations is not None and self._generation >= generations:
                    self.stopped = f"the limit on generations, {generations}, was reached"
                    return
                clock.tick(f"evolving; the distance is {self.path[-1].distance:.3f}")
        except OutOfTime:
            self.stopped = clock.expiry

    def _step(self, melody: Melody) -> Step:
        broken = tuple(self._errors(melody) - self._allowed)
        distance = 0.0 if melody == self._goal.melody else max(0.001, round(1 - self._similarity(melody), 3))
        return Step(melody, distance, self._generation, broken)

    def _admits(self, genome: Genome) -> bool:
        """Only those that would lead are worth the time that the rules take."""
        melody, leader = self._decoded(genome), self.path[-1]
        if not is_whole(melody):
            return False
        if self._similarity(melody) <= self._similarity(leader.melody):
            return True
        if not (is_small(leader.melody, melody) and self._goal.can_write(melody)):
            return False
        if not self._wanted.intersection(leader.melody.events) <= set(melody.events):
            return False
        stuck = self._generation - leader.generation > _PATIENCE * len(self._goal.melody.events)
        if not stuck and self._errors(melody) - (self._allowed | self._errors(leader.melody)):
            return False
        self.path.append(self._step(melody))
        return True

    def _encoded(self, melody: Melody) -> Genome:
        return encoded(melody, self._times[3::3])

    def _mutate(self, genome: Genome, random: Random) -> Genome:
        if random.random() >= self._mutation or not is_whole(melody := self._decoded(genome)):
            return genome
        return self._encoded(self._changed(melody, random))

    def _changed(self, melody: Melody, random: Random) -> Melody:
        """Small mutations only, as the paper ends with, and transposition for another register.

        Most fall where the position does not match, for late in a run a blind one nearly always does harm.
        """
        events, kind = {event.time: event for event in melody.events}, random.random()
        times = self._times[: bisect_right(self._times, melody.events[-1].time)]
        wrong = sorted(
            {time for time, _, _ in self._wanted.symmetric_difference(melody.events) if time <= times[-1]}
        )
        time = random.choice(wrong if wrong and random.random() < 0.85 else times)
        if kind < 0.06:
            shift = random.choice((-1, 1)) * random.choice((1, 2, 3, 4, len(self._goal.scales[0].names)))
            events = {t: e if e.step is None else Event(t, e.step + shift) for t, e in events.items()}
        elif kind < 0.2:
            events.pop(time, None)
        elif kind < 0.25:
            events[time] = Event(time, None)
        elif kind < 0.3:
            cut = melody.events[-random.randint(2, min(SMALL_CHANGE, len(events)))].time
            events = {t: event for t, event in events.items() if t < cut} | {cut: Event(cut, None)}
        elif kind < 0.36 and time in events:
            other = self._times[(bisect_left(self._times, time) + random.choice((-1, 1))) % len(self._times)]
            events[other] = events.pop(time)._replace(time=other)
        elif kind < 0.55:
            before = [step for start, step, _ in melody.events if start <= time and step is not None]
            step = (before or melody.steps[:1])[-1] + random.randint(-2, 2)
            events[time] = self._goal.note(time, step, 0, random)
        else:
            for each in self._run_from(time, 1 if random.random() < 0.8 else 2):
                events[each] = Event(each, *random.choice(self._alphabet))
        last = max(events, default=0)
        if events and events[last].step is not None:
            events |= {after: Event(after, None) for after in self._run_from(last, 2)[1:]}
        changed = tidied(0, (events[time] for time in sorted(events)))
        return changed if is_whole(changed) else melody

    def _run_from(self, time: int, count: int) -> Sequence[int]:
        return self._times[bisect_left(self._times, time) :][:count]
