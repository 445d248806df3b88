"""Every way in which a voice can be divided into notes and rests, as a graph through time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, takewhile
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
    rest: bool
    opens: bool
    closes: bool
    given: Pitch | None


@dataclass(frozen=True)
class RhythmGraph:
    """Each path from node 0 to a node without edges is a different rhythm for the whole voice."""

    edges: dict[int, list[tuple[Shape, int]]]


class _Stretch(NamedTuple):
    """A free bar, or one given note or rest."""

    onset: Fraction
    rhythms: Sequence[Rhythm]
    given: Pitch | None = None


_Place = tuple[int, Rhythm]
"""A stretch's index, and what is left of one of its rhythms."""


def rhythm_graph(voice: Voice, score: Score, rhythms_of_bar: Callable[[int], Sequence[Rhythm]],
                 struck: Sequence[Fraction] = ()) -> RhythmGraph:  # fmt: skip
    """No note is held through a time in `struck`, which is in order."""
    stretches = list(_stretches(voice, score, rhythms_of_bar))
    start = (Fraction(0), frozenset((0, rhythm) for rhythm in stretches[0].rhythms), _BEFORE)
    nodes, edges = [start], dict[int, list[tuple[Shape, int]]]()
    numbers = {start: 0}
    for number, (time, places, phase) in enumerate(nodes):
        applied_clock().check("laying out the rhythms")
        onward: dict[tuple[Fraction, bool, Pitch | None], set[_Place]] = {}
        for place in sorted(places):
            for length, rest, given, after in _events(stretches, place):
                onward.setdefault((length, rest, given), set()).update(after)
        edges[number] = []
        for (length, rest, given), reached in onward.items():
            if not rest and bisect_right(struck, time) < bisect_left(struck, time + length):
                continue
            for later in [phase] if rest else [] if phase == _AFTER else [_INSIDE, _AFTER]:
                node = (time + length, frozenset(reached), later)
                if node not in numbers:
                    numbers[node] = len(nodes)
                    nodes.append(node)
                opens, closes = not rest and phase == _BEFORE, not rest and later == _AFTER
                edges[number].append((Shape(time, node[0], rest, opens, closes, given), numbers[node]))

    useful = {number for number, (_, places, phase) in enumerate(nodes) if not places and phase == _AFTER}
    for number in sorted(edges, key=lambda number: nodes[number][0], reverse=True):
        edges[number] = [edge for edge in edges[number] if edge[1] in useful]
        if edges[number]:
            useful.add(number)
    if 0 not in useful:
        raise InputError("no rhythm fits its free bars and the ties into and out of them")
    return RhythmGraph({number: edges[number] for number in sorted(useful)})


def rhythm_in_bar(voice: Voice, score: Score, bar: int) -> Rhythm:
    """The rhythm that a written voice has there."""
    (time, end), cells = score.music_span(bar), list[Cell]()
    first = bisect_right(voice.notes, time, key=lambda note: note.onset)
    for note in takewhile(lambda note: note.onset < end, islice(voice.notes, max(0, first - 2), None)):
        if note.end <= score.bar_span(bar)[0]:
            continue
        if cells and note.onset < time:
            raise InputError(f"bar {bar} has a chord, but the solver writes single lines")
        if note.onset > time:
            cells.append(Cell("rest", note.onset - time))
        cells.append(Cell("tie" if note.end > end else "note", min(note.end, end) - max(note.onset, time)))
        time = min(note.end, end)
    return (*cells, Cell("rest", end - time)) if time < end else tuple(cells)


def _stretches(
    voice: Voice, score: Score, rhythms_of_bar: Callable[[int], Sequence[Rhythm]]
) -> Iterator[_Stretch]:
    events: list[Note | FreeBar] = sorted([*voice.notes, *voice.free_bars], key=lambda event: event.onset)
    free = {bar.onset for bar in voice.free_bars}
    time = Fraction(0)
    for event in events:
        if event.onset < time:
            raise InputError(
                f"bar {score.bar_at(event.onset)} has a chord, but the solver writes single lines"
            )
        if event.onset > time:
            yield _Stretch(time, [(Cell("rest", event.onset - time),)])
        if isinstance(event, Note):
            time = event.end
            yield _Stretch(
                event.onset, [(Cell("tie" if event.runs_on else "note", event.duration),)], event.pitch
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


def _events(
    stretches: list[_Stretch], start: _Place
) -> Iterator[tuple[Fraction, bool, Pitch | None, list[_Place]]]:
    """The notes or rests that can begin at a place: length, whether a rest, given pitch, places after."""
    rest = start[1][0].kind == "rest"
    pending: list[tuple[_Place, Fraction, Pitch | None]] = [(start, Fraction(0), None)]
    seen = set()
    while pending:
        state = pending.pop()
        (index, cells), length, given = state
        own = stretches[index].given
        if state in seen or (given and own and given != own):
            continue
        seen.add(state)
        length, given = length + cells[0].length, given or own
        at_end = len(cells) == 1 and index + 1 == len(stretches)
        if len(cells) > 1:
            after = [(index, cells[1:])]
        else:
            after = [] if at_end else [(index + 1, rhythm) for rhythm in stretches[index + 1].rhythms]
        rests = [place for place in after if place[1][0].kind == "rest"]
        notes = [place for place in after if place[1][0].kind != "rest"]
        if cells[0].kind == "tie":
            pending += [(place, length, given) for place in notes]
            continue
        if rest:  # rests in a row are one rest
            pending += [(place, length, given) for place in rests]
            after = notes
        if after or at_end:
            yield length, rest, given, after
