"""A piece in the making: the slices of each segment of its form, most nested first."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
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
from discant.tasks.compose.penalties import Lessons, local_costs

_REVISIONS = (5, 1, 12)
"""For each grain, how often a gap's neighbours are revised before the states become coarser."""
_FIXED_EFFORT = 20_000


class NoBridge(Exception):
    def __init__(self, start: Fraction, end: Fraction) -> None:
        self.start, self.end = start, end


@dataclass
class Draft:
    layout: Layout
    lessons: Lessons
    random: np.random.Generator
    clock: Clock
    written: dict[int, list[Placed]] = field(default_factory=dict)
    """The first copy of each segment, as far as it is written."""
    grains: Counter[int] = field(default_factory=Counter)
    """The finest with which each segment is to be filled."""
    effort: int = 0
    """How many steps have been weighed: a measure of time that is the same on every run."""
    _hard: set[int] = field(default_factory=set)
    """Segments that once needed coarser states, and start with them. The exact are still preferred."""

    def slices(self) -> list[Placed]:
        order = self.layout.order
        return [each.moved(later, up) for _, n, later, up in order for each in self.written.get(n, ())]

    def complete(self) -> None:
        """Fill every gap. One that has no bridge is widened, and filled before its neighbours are."""
        failures = Counter(
            dict.fromkeys(self.written, _REVISIONS[0] - 2) | dict.fromkeys(self._hard, _REVISIONS[0])
        )
        turns = list(range(len(self.layout.spans)))
        while gap := self._next_gap(turns):
            segment, start, end = gap
            self.clock.tick(f"composing {self.layout.form.words(self.layout.quarters(start))}")
            grain = int(np.searchsorted(np.cumsum(_REVISIONS), failures[segment], side="right"))
            if (grain := max(grain, self.grains[segment])) > OUTLINE:
                raise NoBridge(self.layout.quarters(start), self.layout.quarters(end))
            if self._fill(segment, start, end, grain):
                continue
            failures[segment] += 1
            self._hard |= {segment} if grain or failures[segment] == _REVISIONS[0] else set()
            reach = int(self.random.integers(1, 3)) * self.layout.bar // 2
            erased = [
                self.erase(edge - reach, edge + reach)
                for later, _ in self.layout.copies[segment]
                for edge in (start + later, end + later)
            ]
            if not any(erased):
                failures[segment] = sum(_REVISIONS[: grain + 1])
            turns.sort(key=lambda each: each != segment)

    def _next_gap(self, turns: Sequence[int]) -> tuple[int, int, int] | None:
        """When there is none, one is made in any copied run that short segments have put together."""
        while not (gap := next((gap for segment in turns for gap in self._gaps(segment)), None)):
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

    def _fill(self, segment: int, start: int, end: int, grain: int) -> bool:
        layout, whole = self.layout, self.slices()
        chain, joins, _ = layout.chain(grain)
        entry, exit, contexts = np.ones(len(chain)), np.ones(len(chain)), []
        for later, up in layout.copies[segment]:
            index = bisect_left(whole, start + later, key=lambda each: each.time)
            before = _touching(whole[max(0, index - MOST_STATES) : index][::-1], start + later)[::-1]
            after = _touching(whole[index : index + MOST_STATES], end + later)
            context = (
                [each.moved(-later, -up) for each in before],
                [each.moved(-later, -up) for each in after],
            )
            turns = [layout.copy_at(time + later)[2] != up for time in (start - 1, end)]
            edges = start + later == layout.start, end + later == layout.end, end + later in layout.closes
            if (known := (*context, edges, turns)) in contexts:
                continue
            contexts.append(known)
            entry *= self._entry(chain, joins, start, later, context[0], turns[0])
            exit *= self._exit(chain, joins, end, later, context[1], turns[1])
        if not (
            entry[chain.beat == start % chain.bar].any() and exit[chain.end_beat == end % chain.bar].any()
        ):
            return False
        self.effort += (end - start) * (len(chain) + _FIXED_EFFORT) // layout.bar
        gap = Gap(start, end, self._weights(grain, segment, end), entry, exit)
        path = Bridges(chain, gap).draw(
            self.random, partial(self._is_original, chain, end, [c[:2] for c in contexts]), self._wear(chain)
        )
        if path:
            copies = {later for later, _ in layout.copies[segment]}
            # What follows itself must have its start before its end can be led there.
            loops = any(later + end - start in copies for later in copies) and len(path) > 1
            new = _placed(chain, path, end)
            new = new[: 1 + next(n for n, each in enumerate(new) if not each.holds)] if loops else new
            if loops and len(new) == len(path):
                return False
            self.written[segment] = sorted([*self.written.get(segment, ()), *new])
        return bool(path)

    def _wear(self, chain: Chain) -> Ints:
        """How often the draft has each state, but for its repeats."""
        corpus, written = self.layout.material.corpus, [each for own in self.written.values() for each in own]
        times, _, rows, shifts, _ = np.array(written or np.zeros((0, 5)), np.int64).T
        keys = chain.state_key(times % chain.bar, corpus.shape[rows], corpus.pitches[rows, 0] + shifts)
        known = keys[np.isin(keys, chain.exact.keys)]
        return np.bincount(np.searchsorted(chain.exact.keys, known), minlength=chain.exact.count)

    def _entry(
        self, chain: Chain, joins: Joins, start: int, later: int, before: list[Placed], turns: bool
    ) -> Floats:
        """For the copy that is so much `later`. `turns` says that the key changes there."""
        closes, time = self.layout.closes, start + later
        if time == self.layout.start:
            return chain.opening
        if before:
            return joins.after(before[-1], before[-1].time + later in closes, time in closes, turns)
        held = next((length for close, length in closes.items() if length and close + length == time), None)
        return joins.ways_in(time in closes, held)

    def _exit(
        self, chain: Chain, joins: Joins, end: int, later: int, after: list[Placed], turns: bool
    ) -> Floats:
        closes, time = self.layout.closes, end + later
        if time == self.layout.end:
            return chain.ending
        closing = np.isin(time - chain.length, list(closes))

        def weights(ends_phrase: bool) -> Floats:
            if after:
                return joins.before(after[0], ends_phrase, time in closes, turns)
            return joins.ways_on(end, ends_phrase, time in closes)

        return np.where(closing, weights(True), weights(False)) if closing.any() else weights(False)

    def _weights(self, grain: int, segment: int, end: int) -> "partial[Floats]":
        layout = self.layout
        chain, _, weights = layout.chain(grain)
        for up in {up for _, up in layout.copies[segment]} - {0}:
            weights = weights * layout.material.in_range(chain.row, chain.shift + up)
        plain, arriving = weights * 2 ** -self.lessons.general(chain)
        table = np.array(
            [plain * chain.suits(chain.arrives, False), arriving * chain.suits(chain.arrives, True), weights]
        )
        faults, stops = self.lessons.local(segment), sorted(layout.closes)
        standing = {closes: chain.suits(chain.closes, closes) for closes in (False, True)}

        def at(time: int, steps: slice) -> Floats:
            ends, stop = time + chain.length[steps], [*stops[bisect_right(stops, time) :][:1], layout.end][0]
            own = np.choose(np.where(ends == end, 2, ends == stop), table[:, steps]) * (ends <= stop)
            if held := layout.closes.get(time):
                own *= ends == time + held
            return np.asarray(
                own * standing[time in layout.closes][steps] * 2.0 ** -local_costs(chain, faults, time, steps)
            )

        return partial(at)

    def _is_original(
        self,
        chain: Chain,
        end: int,
        contexts: list[tuple[list[Placed], list[Placed]]],
        path: Sequence[tuple[int, int]],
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
        corpus = self.layout.material.corpus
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
