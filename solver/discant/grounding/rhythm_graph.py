"""Every way in which a voice can be divided into notes, chords and rests, as a graph through time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import groupby, pairwise
from math import lcm
from typing import NamedTuple

from discant.clock import applied_clock
from discant.errors import InputError
from discant.music.pitch import Pitch
from discant.music.score import FreeBar, Note, Score, Voice
from discant.prolog.rule_files import Cell

Rhythm = tuple[Cell, ...]
_BEFORE, _INSIDE, _AFTER = range(3)


class Shape(NamedTuple):
    """Where a note or a rest lies, whether it opens or closes its voice, and its pitch if that is given."""

    onset: Fraction
    end: Fraction
    """When its voice goes on."""
    rest: bool
    opens: bool
    closes: bool
    given: Pitch | None
    rank: int = 0
    """How many notes start with it and come before it in its voice."""
    overhang: Fraction | int = 0
    """How much longer it sounds, where the notes of one voice overlap."""
    mate: "Shape | None" = None
    """The next note that starts with it. If that is as long, it is the next higher one of a chord."""

    @property
    def release(self) -> Fraction:
        return self.end + self.overhang

    def with_mates(self) -> list["Shape"]:
        return [self, *self.mate.with_mates()] if self.mate else [self]


@dataclass(frozen=True)
class RhythmGraph:
    """Each path from node 0 to a node without edges is a different rhythm for the whole voice."""

    edges: dict[int, list[tuple[Shape, int]]]


_Struck = tuple[tuple[Pitch | None, Fraction | int], ...]
"""The pitch and overhang of each note that the score starts at one time. A free bar has none."""


class _Stretch(NamedTuple):
    """A free bar, or one given note, chord or rest."""

    onset: Fraction
    rhythms: Sequence[Rhythm]
    given: _Struck = ()


_Cells = tuple[tuple[str, int], ...]
"""A rhythm whose lengths are whole ticks, which are far quicker to add and compare than fractions."""
_Place = tuple[int, _Cells]
"""A stretch's index, and what is left of one of its rhythms."""
_Event = tuple[int, bool, _Struck]
"""A note or a rest: its length, whether it is a rest, and what is given."""


def rhythm_graph(voice: Voice, score: Score, rhythms_of_bar: Callable[[int], Sequence[Rhythm]],
                 struck: Sequence[Fraction] = (), unbroken: Container[int] = ()) -> RhythmGraph:  # fmt: skip
    """No note is held through a time in `struck`, which is in order.

    In the `unbroken` bars, the voice only rests before it has entered.
    """
    stretches, clock = list(_stretches(voice, score, rhythms_of_bar)), applied_clock()
    ticks = lcm(*{cell.length.denominator for each in stretches for own in each.rhythms for cell in own})
    openings = [[(n, _in_ticks(own, ticks)) for own in each.rhythms] for n, each in enumerate(stretches)]
    events = cache(partial(_events, [each.given for each in stretches], openings))
    quarters, strokes = cache(partial(Fraction, denominator=ticks)), [time * ticks for time in struck]
    start = (0, frozenset(openings[0]), _BEFORE)
    nodes, edges = [start], dict[int, list[tuple[Shape, int]]]()
    numbers = {start: 0}
    for number, (time, places, phase) in enumerate(clock.each(nodes, "laying out the rhythms")):
        onward: dict[_Event, set[_Place]] = {}
        for place in sorted(places):
            for event, after in events(place):
                onward.setdefault(event, set()).update(after)
        edges[number] = []
        for (length, rest, given), reached in onward.items():
            if not rest and bisect_right(strokes, time) < bisect_left(strokes, time + length):
                continue
            if rest and phase != _BEFORE and unbroken and score.bar_at(quarters(time)) in unbroken:
                continue
            for later in [phase] if rest else [] if phase == _AFTER else [_INSIDE, _AFTER]:
                node = (time + length, frozenset(reached), later)
                if node not in numbers:
                    numbers[node] = len(nodes)
                    nodes.append(node)
                opens, closes = not rest and phase == _BEFORE, not rest and later == _AFTER
                shape = Shape(quarters(time), quarters(node[0]), rest, opens, closes, None)
                edges[number].append((_holding(shape, given), numbers[node]))

    useful = {number for number, (_, places, phase) in enumerate(nodes) if not places and phase == _AFTER}
    for number in sorted(edges, key=lambda number: nodes[number][0], reverse=True):
        edges[number] = [edge for edge in edges[number] if edge[1] in useful]
        if edges[number]:
            useful.add(number)
    if 0 not in useful:
        raise InputError("no rhythm fits its free bars and the ties into and out of them")
    return RhythmGraph({number: edges[number] for number in sorted(useful)})


def _in_ticks(rhythm: Rhythm, ticks: int) -> _Cells:
    return tuple([(kind, length.numerator * ticks // length.denominator) for kind, length in rhythm])


def _holding(plain: Shape, notes: _Struck) -> Shape:
    shape = None
    for rank, (pitch, overhang) in reversed(list(enumerate(notes))):
        shape = plain._replace(given=pitch, rank=rank, overhang=overhang, mate=shape)
    return shape or plain


def rhythm_in_bar(voice: Voice, score: Score, bar: int) -> Rhythm:
    """The rhythm that a written voice has there. Of notes that overlap, the first one counts."""
    return rhythm_between(voice, *score.music_span(bar))


def rhythm_between(voice: Voice, time: Fraction, end: Fraction) -> Rhythm:
    cells = list[Cell]()
    first, last = (bisect_left(voice.notes, each, key=_onset) for each in (time, end))
    for note in voice.notes[max(0, first - 1) : last]:
        if note.end <= time or (cells and note.onset < time):
            continue
        if note.onset > time:
            cells.append(Cell("rest", note.onset - time))
        cells.append(Cell("tie" if note.end > end else "note", min(note.end, end) - max(note.onset, time)))
        time = min(note.end, end)
    return (*cells, Cell("rest", end - time)) if time < end else tuple(cells)


def _stretches(
    voice: Voice, score: Score, rhythms_of_bar: Callable[[int], Sequence[Rhythm]]
) -> Iterator[_Stretch]:
    starting = {onset: list(notes) for onset, notes in groupby(sorted(voice.notes, key=_onset), _onset)}
    events: list[Note | FreeBar] = [*(notes[0] for notes in starting.values()), *voice.free_bars]
    events.sort(key=_onset)
    free = {bar.onset for bar in voice.free_bars}
    time = Fraction(0)
    for event, following in zip(events, [*map(_onset, events[1:]), score.length], strict=False):
        if event.onset > time:
            yield _Stretch(time, [(Cell("rest", event.onset - time),)])
        if isinstance(event, Note):
            time = min(following, max(note.end for note in starting[event.onset]))
            given = tuple((note.pitch, note.end - time or 0) for note in starting[event.onset])
            yield _Stretch(
                event.onset, [(Cell("tie" if event.runs_on else "note", time - event.onset),)], given
            )
            continue
        bar = score.bar_at(event.onset)
        time, rhythms = score.music_span(bar)[1], rhythms_of_bar(bar)
        if event.runs_on:
            rhythms = [(*r[:-1], Cell("tie", r[-1].length)) for r in rhythms if r[-1].kind != "rest"]
        elif time not in free:
            rhythms = [rhythm for rhythm in rhythms if rhythm[-1].kind != "tie"]
        yield _Stretch(event.onset, rhythms)
    if time < score.length:
        yield _Stretch(time, [(Cell("rest", score.length - time),)])


def _onset(event: Note | FreeBar) -> Fraction:
    return event.onset


def _tied(before: _Struck, after: _Struck) -> _Struck | None:
    """What both sides of a tie give, unless they disagree."""
    if not before or not after or before == after:
        return before or after
    pairs = [(a, b) for (a, _), (b, _) in zip(before, after, strict=False)]
    if len(before) != len(after) or any(a and b and a != b for a, b in pairs):
        return None
    keys = [pitch.midi for a, b in pairs if (pitch := a or b)]
    return tuple((a or b, 0) for a, b in pairs) if all(a < b for a, b in pairwise(keys)) else None


def _events(
    givens: list[_Struck], openings: list[list[_Place]], start: _Place
) -> list[tuple[_Event, list[_Place]]]:
    """Those that can begin at a place, each with the places after it. `openings` begin each stretch."""
    rest = start[1][0][0] == "rest"
    pending: list[tuple[_Place, int, _Struck]] = [(start, 0, ())]
    seen, events = set(), []
    while pending:
        state = pending.pop()
        (index, cells), length, before = state
        if state in seen or (given := _tied(before, givens[index])) is None:
            continue
        seen.add(state)
        kind, own = cells[0]
        length += own
        at_end = len(cells) == 1 and index + 1 == len(openings)
        after = [(index, cells[1:])] if len(cells) > 1 else [] if at_end else openings[index + 1]
        notes = [place for place in after if place[1][0][0] != "rest"]
        if kind == "tie":
            pending += [(place, length, given) for place in notes]
            continue
        if rest:  # rests in a row are one rest
            pending += [(place, length, given) for place in after if place[1][0][0] == "rest"]
            after = notes
        if after or at_end:
            events.append(((length, rest, given), after))
    return events
