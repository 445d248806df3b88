"""A piece in the making: the slices of each segment of its form, most nested first."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Ints
from discant.tasks.compose.bridging import Bridges, Gap, Path
from discant.tasks.compose.chain import OUTLINE, Chain, Floats
from discant.tasks.compose.corpus import MOST_STATES, passage
from discant.tasks.compose.joins import Joins, Placed
from discant.tasks.compose.layout import Layout
from discant.tasks.compose.penalties import Penalties, local_costs

_REVISIONS = (5, 1, 12)
"""At each level of back-off, how often a gap's neighbours are rewritten before the next level is tried."""
_FIXED_EFFORT = 20_000


class Surroundings(NamedTuple):
    """Of one copy of a gap, moved to the time and pitch of the first."""

    before: list[Placed]
    after: list[Placed]
    modulates: list[bool]
    """Whether the key changes at its start, and at its end."""
    edges: list[bool]
    """Whether it opens the piece, ends it, and leads to the last chord of a phrase."""


class NoBridge(Exception):
    def __init__(self, start: Fraction, end: Fraction) -> None:
        self.start, self.end = start, end


@dataclass
class Draft:
    layout: Layout
    penalties: Penalties
    random: np.random.Generator
    clock: Clock
    written: dict[int, list[Placed]] = field(default_factory=dict)
    """The first copy of each segment, as far as it is written."""
    backoffs: Counter[int] = field(default_factory=Counter)
    """The lowest level at which each segment is to be filled."""
    effort: int = 0
    """How many steps have been weighed: a measure of time that is the same on every run."""
    _backed_off: set[int] = field(default_factory=set)
    """Segments that once needed to back off, and now start so. Exact states are still preferred."""

    def slices(self) -> list[Placed]:
        order = self.layout.order
        return [each.moved(later, up) for _, n, later, up in order for each in self.written.get(n, ())]

    def complete(self) -> None:
        """Fill every gap. One that has no bridge is widened, and filled before its neighbours are."""
        failures = Counter(dict.fromkeys(self.written, _REVISIONS[0] - 2))
        for segment in self._backed_off:
            failures[segment] = _REVISIONS[0]
        queue = list(range(len(self.layout.spans)))
        while gap := self._next_gap(queue):
            segment, start, end = gap
            self.clock.tick(f"composing {self.layout.form.words(self.layout.quarters(start))}")
            backoff = int(np.searchsorted(np.cumsum(_REVISIONS), failures[segment], side="right"))
            if (backoff := max(backoff, self.backoffs[segment])) > OUTLINE:
                raise NoBridge(self.layout.quarters(start), self.layout.quarters(end))
            if self._fill(segment, start, end, backoff):
                continue
            failures[segment] += 1
            if backoff or failures[segment] == _REVISIONS[0]:
                self._backed_off.add(segment)
            reach = int(self.random.integers(1, 3)) * self.layout.bar // 2
            if not self.erase_around_copies(segment, (start, end), reach):
                failures[segment] = sum(_REVISIONS[: backoff + 1])
            queue.sort(key=lambda each: each != segment)

    def _next_gap(self, queue: Sequence[int]) -> tuple[int, int, int] | None:
        """Short segments may together copy a passage of the corpus, which is then erased to make a gap."""
        while not (gap := next((gap for segment in queue for gap in self._gaps(segment)), None)):
            whole = self.slices()
            runs = (whole[n : n + MOST_STATES + 1] for n in range(len(whole) - MOST_STATES))
            if not (run := next(filter(self.is_copied, runs), None)):
                break
            self.erase(run[0].time, run[-1].time + 1)
        return gap

    def erase(self, start: int, end: int) -> bool:
        """Clear this stretch in all its copies, out to where no note is held. Whether anything was there."""
        found = False
        for _, segment, later, _ in self.layout.order:
            own = self.written.get(segment, [])
            first = bisect_right(own, start - later, key=lambda each: each.time + each.length)
            after = bisect_left(own, end - later, key=lambda each: each.time)
            if first < after:
                while first and own[first - 1].holds:
                    first -= 1
                while own[after - 1].holds:
                    after += 1
                self.written[segment], found = own[:first] + own[after:], True
        return found

    def erase_around_copies(self, segment: int, times: Sequence[int], reach: int) -> bool:
        """Each copy of a segment has neighbours of its own, and any of them may be what is in the way."""
        places = [time + later for later, _ in self.layout.copies[segment] for time in times]
        erased = [self.erase(place - reach, place + reach) for place in places]
        return any(erased)

    def _gaps(self, segment: int) -> Iterator[tuple[int, int, int]]:
        time, end = self.layout.spans[segment]
        for each in (*self.written.get(segment, ()), Placed(end, 0, 0, 0, False)):
            if each.time > time:
                yield segment, time, each.time
            time = each.time + each.length

    def distinct_copies(self, segment: int, start: int, end: int) -> dict[int, Surroundings]:
        """Of a gap, by how much later each is. Copies in equal surroundings would weigh one join twice."""
        layout, whole = self.layout, self.slices()
        copies: dict[int, Surroundings] = {}
        for later, up in layout.copies[segment]:
            index = bisect_left(whole, start + later, key=lambda each: each.time)
            before = _touching(whole[max(0, index - MOST_STATES) : index][::-1], start + later)[::-1]
            after = _touching(whole[index : index + MOST_STATES], end + later)
            before, after = ([each.moved(-later, -up) for each in side] for side in (before, after))
            modulates = [layout.copy_at(time + later)[2] != up for time in (start - 1, end)]
            edges = [start + later == layout.start, end + later == layout.end, end + later in layout.closes]
            if (around := Surroundings(before, after, modulates, edges)) not in copies.values():
                copies[later] = around
        return copies

    def _fill(self, segment: int, start: int, end: int, backoff: int) -> bool:
        layout, distinct = self.layout, self.distinct_copies(segment, start, end)
        chain, joins, _ = layout.chain(backoff)
        entry, exit = np.ones(len(chain)), np.ones(len(chain))
        for later, around in distinct.items():
            entry *= self._entry(chain, joins, start, later, around)
            exit *= self._exit(chain, joins, end, later, around)
        firsts, lasts = chain.beat == start % chain.bar, chain.end_beat == end % chain.bar
        if not (entry[firsts].any() and exit[lasts].any()):
            return False
        self.effort += (end - start) * (len(chain) + _FIXED_EFFORT) // layout.bar
        gap = Gap(start, end, self._weights(backoff, segment, end), entry, exit)
        is_original = partial(self._is_original, chain, end, list(distinct.values()))
        path = Bridges(chain, gap).draw(self.random, is_original, self._uses(chain))
        if not path:
            return False
        new, copies = _placed(chain, path, end), {later for later, _ in layout.copies[segment]}
        if len(new) > 1 and any(later + end - start in copies for later in copies):
            # A gap that follows itself keeps only its start for now, so that its end can be led there.
            new = new[: 1 + next(n for n, each in enumerate(new) if not each.holds)]
            if len(new) == len(path):
                return False
        self.written[segment] = sorted([*self.written.get(segment, ()), *new])
        return True

    def _uses(self, chain: Chain) -> Ints:
        """How often the draft has each state, but for its repeats."""
        corpus, written = self.layout.model.corpus, [each for own in self.written.values() for each in own]
        times, _, rows, shifts, _ = np.array(written or np.zeros((0, 5)), np.int64).T
        keys = chain.state_key(times % chain.bar, corpus.shape[rows], corpus.pitches[rows, 0] + shifts)
        known = keys[np.isin(keys, chain.exact.keys)]
        return np.bincount(np.searchsorted(chain.exact.keys, known), minlength=chain.exact.count)

    def _entry(self, chain: Chain, joins: Joins, start: int, later: int, around: Surroundings) -> Floats:
        """The weight of each step as the first of a gap, in the copy that is so much `later`."""
        closes, time = self.layout.closes, start + later
        if time == self.layout.start:
            return chain.opening
        if around.before:
            left = around.before[-1]
            return joins.after(left, left.time + later in closes, time in closes, around.modulates[0])
        held = next((length for close, length in closes.items() if length and close + length == time), None)
        return joins.ways_in(time in closes, held)

    def _exit(self, chain: Chain, joins: Joins, end: int, later: int, around: Surroundings) -> Floats:
        closes, time = self.layout.closes, end + later
        if time == self.layout.end:
            return chain.ending
        closing = np.isin(time - chain.length, list(closes))

        def weights(ends_phrase: bool) -> Floats:
            if around.after:
                return joins.before(around.after[0], ends_phrase, time in closes, around.modulates[1])
            return joins.ways_on(end, ends_phrase, time in closes)

        return np.where(closing, weights(True), weights(False)) if closing.any() else weights(False)

    def _weights(self, backoff: int, segment: int, end: int) -> Callable[[int, slice], Floats]:
        layout = self.layout
        chain, _, weights = layout.chain(backoff)
        for up in {up for _, up in layout.copies[segment]} - {0}:
            weights = weights * layout.model.in_range(chain.row, chain.shift + up)
        plain, arriving = weights * 2 ** -self.penalties.general(chain)
        onward = plain * chain.suits(chain.arrives, False)
        table = np.array([onward, arriving * chain.suits(chain.arrives, True), weights])
        faults, stops = self.penalties.local(segment), [*sorted(layout.closes), layout.end]
        standing = {closes: chain.suits(chain.closes, closes) for closes in (False, True)}

        def at(time: int, steps: slice) -> Floats:
            ends, stop = time + chain.length[steps], stops[bisect_right(stops, time)]
            own = np.choose(np.where(ends == end, 2, ends == stop), table[:, steps]) * (ends <= stop)
            if held := layout.closes.get(time):
                own *= ends == time + held
            own *= standing[time in layout.closes][steps]
            return np.asarray(own * 2.0 ** -local_costs(chain, faults, time, steps))

        return at

    def _is_original(self, chain: Chain, end: int, copies: list[Surroundings], path: Path) -> bool:
        """Whether the path's last step leaves no long run from one source, in any copy."""
        recent = _placed(chain, path[-MOST_STATES - 1 :], end)
        is_whole = recent[-1].time + recent[-1].length == end
        for before, after, *_ in copies if len(path) <= MOST_STATES or is_whole else copies[:1]:
            run = [*before, *recent][-MOST_STATES - 1 :] + after * is_whole
            if any(self.is_copied(run[n : n + MOST_STATES + 1]) for n in range(len(run) - MOST_STATES)):
                return False
        return True

    def is_copied(self, run: Sequence[Placed]) -> bool:
        corpus = self.layout.model.corpus
        states = [(corpus.shape.item(s.row), corpus.pitches.item(s.row, 0) + s.shift) for s in run]
        return len({corpus.piece.item(s.row) for s in run}) == 1 or passage(states) in corpus.passages


def _placed(chain: Chain, path: Path, end: int) -> list[Placed]:
    return [
        Placed(time, length := chain.length.item(step), chain.row.item(step), chain.shift.item(step),
               bool(chain.holds[step]) and time + length < end)
        for time, step in path
    ]  # fmt: skip


def _touching(slices: Sequence[Placed], time: int) -> list[Placed]:
    """As many as lie in an unbroken row from that time, forward or backward."""
    row: list[Placed] = []
    for each in slices:
        if time not in (each.time, each.time + each.length):
            break
        row.append(each)
        time = each.time + each.length if time == each.time else each.time
    return row
