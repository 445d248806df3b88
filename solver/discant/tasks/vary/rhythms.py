"""Mutations of rhythm. Each takes one note as its model, and treats all like it in the passage alike."""

from collections.abc import Callable, Sequence
from random import Random

from discant.tasks.vary.accents import Accents
from discant.tasks.vary.melody import Event

Device = Callable[[Sequence[Event], list[int], Accents, Random], list[Event]]
"""From a melody's events and the indices of the passage's notes, to new events in any order."""


def divided(events: Sequence[Event], passage: list[int], accents: Accents, random: Random) -> list[Event]:
    """Notes give up part of their length to passing, neighbouring or repeated notes."""
    options = {i: accents.split_points(events[i].time, events[i + 1].time) for i in passage}
    if not (possible := [index for index in passage if options[index]]):
        return list(events)
    model = random.choices(possible, [_length(events, index) for index in possible])[0]
    strongest = min(accents.depths[time] for time in options[model])
    times = [
        random.choices(options[model], [1 + (accents.depths[t] == strongest) for t in options[model]])[0]
    ]
    if random.random() < 0.5:
        inside = accents.between(events[model].time, events[model + 1].time)
        even = [time for time in inside if accents.depths[time] == strongest]
        edges = (events[model].time, *even, events[model + 1].time)
        times = even if len(even) == 2 and all(map(accents.is_plain, edges, edges[1:])) else times
    delays = [time - events[model].time for time in times]
    side, figure, new = random.choice((-1, 1)), random.randrange(4), []
    for index in _alike(events, possible, model, accents, random):
        start, step, _ = events[index]
        if step is not None and start + delays[-1] in options[index]:
            goal = next((event.step for event in events[index + 1 :] if event.step is not None), step)
            for left, delay in zip(range(len(delays), 0, -1), delays, strict=True):
                step = _way(step, goal, left, side, figure)
                new.append(Event(start + delay, step))
    return [*events, *new]


def _way(step: int, goal: int, left: int, side: int, figure: int) -> int:
    """The next of so many notes that lead from a step to a goal."""
    gap, toward = abs(goal - step), 1 if goal > step else -1
    if gap == left + 1:
        return step + toward
    if gap > left + 1:
        return goal - toward * left if figure % 2 else step + 2 * toward
    if gap == 0 or left > 1:
        return step + (side if gap < 2 else -toward)
    return (step - toward, goal + toward, goal + toward, step)[figure]


def merged(events: Sequence[Event], passage: list[int], accents: Accents, random: Random) -> list[Event]:
    """Notes are held through the note or the rest that follows them."""
    last = len(events) - 2
    possible = [i for i in passage if i + 1 < last and accents.is_plain(events[i].time, events[i + 2].time)]
    if not possible:
        return list(events)
    model = random.choices(possible, [1 / _length(events, index + 1) for index in possible])[0]
    gone: set[int] = set()
    for index in _alike(events, possible, model, accents, random):
        if index not in gone and (events[index + 1].step is None) == (events[model + 1].step is None):
            gone.add(index + 1)
    return [event for index, event in enumerate(events) if index not in gone]


def dotted(events: Sequence[Event], passage: list[int], accents: Accents, random: Random) -> list[Event]:
    """Pairs of notes share their time in another way: even ones become dotted, and dotted ones even."""
    options = {
        i: [
            time
            for time in accents.split_points(events[i].time, events[i + 2].time)
            if time != events[i + 1].time
        ]
        for i in passage
        if i + 1 in passage and events[i + 1].time in accents.depths
    }
    if not (possible := [index for index, times in options.items() if times]):
        return list(events)
    model = random.choice(possible)
    delay, new = random.choice(options[model]) - events[model].time, list(events)
    for index in _alike(events, possible, model, accents, random):
        if new[index] == events[index] and (time := events[index].time + delay) in options[index]:
            new[index + 1] = events[index + 1]._replace(time=time)
    return new


def with_rests(events: Sequence[Event], passage: list[int], accents: Accents, random: Random) -> list[Event]:
    """The longest notes end in a rest."""
    model = max(passage, key=lambda index: _length(events, index))
    alike, rests = _alike(events, passage, model, accents, random), []
    for index in alike if 3 * len(alike) <= len(passage) else []:
        if times := accents.split_points(events[index].time, events[index + 1].time):
            rests.append(Event(min(reversed(times), key=accents.depths.__getitem__), None))
    return [*events, *rests]


def _length(events: Sequence[Event], index: int) -> int:
    return events[index + 1].time - events[index].time


def _alike(
    events: Sequence[Event], among: list[int], model: int, accents: Accents, random: Random
) -> list[int]:
    """Those as long as the model; half of the time, only on its beat of the bar."""
    beat = accents.offset(events[model].time) if random.random() < 0.5 else None
    return [
        index
        for index in among
        if _length(events, index) == _length(events, model)
        and beat in (None, accents.offset(events[index].time))
    ]
