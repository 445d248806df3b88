"""A piece in the making: the slices of each segment of its form, most nested first."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from discant.clock import Clock
from discant.solving.problem import Ints
from discant.tasks.compose.bridging import Bridges, Gap
from discant.tasks.compose.chain import OUTLINE, Chain, Floats
from discant.tasks.compose.corpus import MOST_STATES, passage
from discant.tasks.compose.joins import Joins, Placed
from discant.tasks.compose.layout import Layout
from discant.tasks.compose.penalties import Penalties, local_costs

_REVISIONS = (5, 1, 12)
"""At each level of back-off, how often a gap's neighbours are rewritten before the next level is tried."""
_FIXED_EFFORT = 20_000
_Neighbours = tuple[list[Placed], list[Placed]]
"""The slices just before a gap, and just after it."""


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
            erased = [
                self.erase(edge - reach, edge + reach)
                for later, _ in self.layout.copies[segment]
                for edge in (start + later, end + later)
            ]
            if not any(erased):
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

    def _gaps(self, segment: int) -> Iterator[tuple[int, int, int]]:
        time, end = self.layout.spans[segment]
        for each in (*self.written.get(segment, ()), Placed(end, 0, 0, 0, False)):
            if each.time > time:
                yield segment, time, each.time
            time = each.time + each.length

    def _fill(self, segment: int, start: int, end: int, backoff: int) -> bool:
        layout, whole = self.layout, self.slices()
        chain, joins, _ = layout.chain(backoff)
        entry, exit, weighed = np.ones(len(chain)), np.ones(len(chain)), []
        for later, up in layout.copies[segment]:
            index = bisect_left(whole, start + later, key=lambda each: each.time)
            before = _touching(whole[max(0, index - MOST_STATES) : index][::-1], start + later)[::-1]
            after = _touching(whole[index : index + MOST_STATES], end + later)
            before, after = ([each.moved(-later, -up) for each in side] for side in (before, after))
            modulates = [layout.copy_at(time + later)[2] != up for time in (start - 1, end)]
            edges = start + later == layout.start, end + later == layout.end, end + later in layout.closes
            if (surroundings := (before, after, edges, modulates)) not in weighed:
                weighed.append(surroundings)
                entry *= self._entry(chain, joins, start, later, before, modulates[0])
                exit *= self._exit(chain, joins, end, later, after, modulates[1])
        firsts, lasts = chain.beat == start % chain.bar, chain.end_beat == end % chain.bar
        if not (entry[firsts].any() and exit[lasts].any()):
            return False
        self.effort += (end - start) * (len(chain) + _FIXED_EFFORT) // layout.bar
        gap = Gap(start, end, self._weights(backoff, segment, end), entry, exit)
        is_original = partial(self._is_original, chain, end, [each[:2] for each in weighed])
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

    def _entry(
        self, chain: Chain, joins: Joins, start: int, later: int, before: list[Placed], modulates: bool
    ) -> Floats:
        """For the copy that is so much `later`. `modulates` says that the key changes there."""
        closes, time = self.layout.closes, start + later
        if time == self.layout.start:
            return chain.opening
        if before:
            return joins.after(before[-1], before[-1].time + later in closes, time in closes, modulates)
        held = next((length for close, length in closes.items() if length and close + length == time), None)
        return joins.ways_in(time in closes, held)

    def _exit(
        self, chain: Chain, joins: Joins, end: int, later: int, after: list[Placed], modulates: bool
    ) -> Floats:
        closes, time = self.layout.closes, end + later
        if time == self.layout.end:
            return chain.ending
        closing = np.isin(time - chain.length, list(closes))

        def weights(ends_phrase: bool) -> Floats:
            if after:
                return joins.before(after[0], ends_phrase, time in closes, modulates)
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

    def _is_original(
        self, chain: Chain, end: int, contexts: list[_Neighbours], path: Sequence[tuple[int, int]]
    ) -> bool:
        """Whether the path's last step leaves no long run from one source, in any copy."""
        recent = _placed(chain, path[-MOST_STATES - 1 :], end)
        is_whole = recent[-1].time + recent[-1].length == end
        for before, after in contexts if len(path) <= MOST_STATES or is_whole else contexts[:1]:
            run = [*before, *recent][-MOST_STATES - 1 :] + after * is_whole
            if any(self.is_copied(run[n : n + MOST_STATES + 1]) for n in range(len(run) - MOST_STATES)):
                return False
        return True

    def is_copied(self, run: Sequence[Placed]) -> bool:
        corpus = self.layout.model.corpus
        states = [(corpus.shape.item(s.row), corpus.pitches.item(s.row, 0) + s.shift) for s in run]
        return len({corpus.piece.item(s.row) for s in run}) == 1 or passage(states) in corpus.passages


def _placed(chain: Chain, path: Sequence[tuple[int, int]], end: int) -> list[Placed]:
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
