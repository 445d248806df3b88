"""Filling a gap exactly: every path of steps from one end to the other is weighed, and one is drawn."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from discant.clock import applied_clock
from discant.engines.problem import Ints
from discant.tasks.compose.chain import Chain, Floats
from discant.tasks.compose.corpus import MOST_STATES

RUN = MOST_STATES - 1
"""Steps in a row from one piece. They pass through one state more."""
_TRIES = 300
"""Dead ends after which a draw gives up, unless it has come far."""

Path = list[tuple[int, int]]
"""Times and steps."""


@dataclass(frozen=True)
class Gap:
    """Times are in ticks from a downbeat."""

    start: int
    end: int
    weights: Callable[[int, slice], Floats]
    """Of some steps, at a time."""
    entry: Floats
    """Of each step as the first; likewise `exit` as the last."""
    exit: Floats


class Bridges:
    """For each time, step and length of its run from one piece: the weight of all ways to the end."""

    def __init__(self, chain: Chain, gap: Gap) -> None:
        self._chain, self._gap = chain, gap
        self._ahead: dict[int, Floats] = {}
        self._log_scale = 0.0
        # A state has its beat, and no step but the last is longer than a bar, so one bar's sums are enough.
        sums = [(np.zeros(g.count), np.zeros((RUN, len(g.state_of_pair)))) for g, _ in chain.groupings]
        for time in applied_clock().each(range(gap.end - 1, gap.start - 1, -1), "composing"):
            steps = self._steps_at(time)
            if steps.start == steps.stop:
                continue
            lengths, ahead = chain.length[steps], np.zeros((RUN, steps.stop - steps.start))
            for (grouping, weight), (by_state, by_piece) in zip(chain.groupings, sums, strict=True):
                own = by_piece[:, grouping.target_pair[steps]]
                ahead += weight * (by_state[grouping.target[steps]] - own[0])
                ahead[:-1] += weight * own[1:]
            ahead *= (time + lengths < gap.end) & (lengths <= chain.bar) & ~chain.stops[steps]
            if (last := time + lengths == gap.end).any():
                ahead += last * gap.exit[steps] * math.exp(min(-self._log_scale, 600))
            self._ahead[time] = ahead = ahead * gap.weights(time, steps)
            for (grouping, _), (by_state, by_piece) in zip(chain.groupings, sums, strict=True):
                pairs = grouping.source_pair[steps]
                low, high = pairs.min(), pairs.max() + 1
                by_piece[:, low:high] = [np.bincount(pairs - low, row) for row in ahead]
                states = grouping.state_of_pair[low:high]
                by_state[states[0] : states[-1] + 1] = np.bincount(states - states[0], by_piece[0, low:high])
            if time % chain.bar == 0 and (most := max(by_state.max() for by_state, _ in sums)) > 0:
                self._ahead[time] = ahead / most
                self._log_scale += math.log(most)
                for each in itertools.chain(*sums):
                    each /= most

    def _steps_at(self, time: int) -> slice:
        beat = time % self._chain.bar
        return slice(*self._chain.at_beat[beat : beat + 2].tolist())

    def _firsts(self) -> Floats:
        start = self._gap.start
        if start not in self._ahead:
            return np.zeros(0)
        return np.asarray(self._ahead[start][0] * self._gap.entry[self._steps_at(start)])

    @property
    def log_weight(self) -> float:
        """Of all paths together."""
        total = float(self._firsts().sum())
        return math.log(total) + self._log_scale if total > 0 else -math.inf

    def draw(
        self, random: np.random.Generator, allows: Callable[[Path], bool], uses: Ints | None = None
    ) -> Path | None:
        """A path in proportion to its weight, taking back each step after which `allows` refuses it.

        `uses` counts how often the piece has each state so far, and those are shunned.
        """
        chain, start = self._chain, self._gap.start
        path: Path = []
        firsts = self._firsts()
        choices = [_shuffled(start, self._steps_at(start).start, firsts, np.zeros(len(firsts), int), random)]
        dead_ends: set[tuple[int, ...]] = set()
        visits = np.zeros(chain.exact.count, np.int64)

        def take_back() -> None:
            visits[chain.exact.source[path.pop()[1]]] -= 1

        def position() -> tuple[int, ...]:
            """Steps from different pieces often make the same music."""
            time, step = path[-1]
            states = (chain.exact.source.item(each) for _, each in path[-MOST_STATES:])
            return time, chain.length.item(step), chain.exact.target.item(step), *states

        while choices and len(dead_ends) < _TRIES + 8 * len(path):
            applied_clock().check("composing")
            if (choice := next(choices[-1], None)) is None:
                choices.pop()
                if path:
                    dead_ends.add(position())
                    take_back()
                continue
            time, step, run = choice
            path.append((time, step))
            visits[chain.exact.source[step]] += 1
            if (reached := position()) in dead_ends or not allows(path):
                dead_ends.add(reached)
                take_back()
            elif (time := time + int(chain.length[step])) == self._gap.end:
                return path
            else:
                steps = self._steps_at(time)
                runs = np.where(chain.piece[steps] == chain.piece[step], run + 1, 0)
                links = sum(weight * (g.source[steps] == g.target[step]) for g, weight in chain.groupings)
                ahead = self._ahead[time][runs % RUN, np.arange(len(runs))] * (runs < RUN)
                if uses is not None:
                    onward = chain.exact.target[steps]
                    ahead = ahead * chain.prefers.reused_chord ** np.minimum(uses[onward] + visits[onward], 8)
                choices.append(_shuffled(time, steps.start, ahead * links, runs, random))
        return None


def _shuffled(
    time: int, first: int, weights: Floats, runs: Ints, random: np.random.Generator
) -> Iterator[tuple[int, int, int]]:
    """Time, step and run, drawn without replacement by Gumbel's trick."""
    possible = np.flatnonzero(weights > 0)
    order = possible[np.argsort(-np.log(weights[possible]) - random.gumbel(size=len(possible)))]
    return ((time, first + int(index), int(runs[index])) for index in order)
