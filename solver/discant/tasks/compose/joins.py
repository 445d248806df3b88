"""Where music that is already written meets a gap. No note is held over such a join."""

from typing import NamedTuple

import numpy as np

from discant.engines.problem import Bools, Ints
from discant.tasks.compose.chain import OUTLINE, Chain, Floats
from discant.tasks.compose.slices import SEMITONE

_WIDEST = 128


class Placed(NamedTuple):
    """A slice of the corpus in the new piece."""

    time: int
    length: int
    row: int
    shift: int
    holds: bool
    """Whether notes that it held over in the corpus are held into the next."""

    def moved(self, time: int, shift: int) -> "Placed":
        return self._replace(time=self.time + time, shift=self.shift + shift)


class Joins:
    """Weights for all steps of a chain. A join of transposed spans may have been seen in any key."""

    def __init__(self, chain: Chain) -> None:
        self._chain, self._corpus = chain, chain.model.corpus
        self._clean = ~chain.holds & ~chain.stops
        self._next_shape = self._corpus.shape[chain.following]
        self._rise = self._corpus.pitches[chain.following, 0] + chain.shift - chain.top
        self._keys = chain.exact.keys[chain.exact.source]
        if chain.backoff == OUTLINE:
            moves = self._rise, self._corpus.lowest[chain.following] + chain.shift - chain.bass
            self._outlines = np.zeros((2 * _WIDEST, 2 * _WIDEST))
            np.add.at(self._outlines, tuple(move[self._clean] // SEMITONE for move in moves), 1 / len(chain))

    def after(self, left: Placed, closes: bool, arrives: bool, transposed: bool) -> Floats:
        """Of each step as the one after `left`. One of the two may end a phrase."""
        chain, corpus = self._chain, self._corpus
        beat, top = left.time % chain.bar, corpus.pitches[left.row, 0] + left.shift
        seen = self._seen(beat, left.length, closes, arrives) * (chain.shape == corpus.shape[left.row])
        seen *= np.where(chain.top == top, 1, 1 if transposed else chain.last_resort)
        ways, onward = np.flatnonzero(seen), (beat + left.length) % chain.bar
        states = chain.state_key(onward, self._next_shape[ways], top + self._rise[ways])
        weights = _looked_up(self._keys, states, seen[ways])
        for grouping, weight in chain.groupings[1:]:
            reached = np.bincount(grouping.target, seen * (chain.top == top), grouping.count)
            weights += weight * reached[grouping.source]
        return weights + self._outline(chain.top - top, chain.bass - corpus.lowest[left.row] - left.shift)

    def before(self, right: Placed, closes: bool, arrives: bool, transposed: bool) -> Floats:
        """Of each step as the one before `right`."""
        chain, corpus = self._chain, self._corpus
        top = corpus.pitches[right.row, 0] + right.shift
        seen = self._seen(right.time - chain.length, chain.length, closes, arrives)
        exact = seen * (self._next_shape == corpus.shape[right.row])
        exact *= np.where(chain.top + self._rise == top, 1, 1 if transposed else chain.last_resort)
        ways = np.flatnonzero(exact)
        states = chain.state_key(chain.beat[ways], chain.shape[ways], top - self._rise[ways])
        weights = _looked_up(self._keys, states, exact[ways])
        own = self._keys == chain.state_key(right.time % chain.bar, corpus.shape[right.row], top)
        for grouping, weight in chain.groupings[1:]:
            alike = np.isin(grouping.target, grouping.source[own])
            leaving = np.bincount(chain.exact.source, seen * alike, chain.exact.count)
            weights += weight * leaving[chain.exact.source]
        return weights + self._outline(top - chain.top, corpus.lowest[right.row] + right.shift - chain.bass)

    def ways_in(self, arrives: bool, held: int | None) -> Floats:
        """For each step, how easily a gap before it can be filled, which may end in a `held` chord."""
        chain = self._chain
        seen = self._seen(chain.beat, held or chain.length, held is not None, arrives)
        ease = np.full(len(chain), chain.last_resort**3, float)
        for each, weight in chain.groupings:
            ease += weight * _ease(np.bincount(each.target, seen > chain.unseen, each.count))[each.source]
        return ease

    def ways_on(self, time: int, closes: bool, arrives: bool) -> Floats:
        """For each step, how easily a gap after it, from that time, can be filled."""
        chain, exact = self._chain, self._chain.exact
        seen = self._seen(time - chain.length, chain.length, closes, arrives)
        ease = _ease(np.bincount(exact.source, seen > chain.unseen, exact.count))
        return np.asarray(ease[exact.source] + chain.last_resort**3)

    def _seen(self, time: Ints | int, length: Ints | int, closes: bool, arrives: bool) -> Floats:
        chain = self._chain
        fitting: Bools = self._clean & (chain.beat == time % chain.bar) & (chain.length == length)
        weights = fitting * chain.weight * chain.suits(chain.closes, closes)
        return weights * chain.suits(chain.arrives, arrives)

    def _outline(self, rises: Ints, bass_rises: Ints) -> Floats | float:
        """The last resort: the outer voices move as they often do."""
        if self._chain.backoff < OUTLINE:
            return 0
        return np.asarray(self._chain.unseen**2 * self._outlines[rises // SEMITONE, bass_rises // SEMITONE])


def _ease(ways: Floats | Ints) -> Floats:
    """A state that one piece alone has would force a gap to copy it."""
    return np.asarray((np.minimum(ways, 8) / 8) ** 2)


def _looked_up(wanted: Ints, keys: Ints, weights: Floats) -> Floats:
    distinct, numbers = np.unique(np.append(keys, np.iinfo(np.int64).max), return_inverse=True)
    places = np.searchsorted(distinct, wanted)
    return np.where(distinct[places] == wanted, np.bincount(numbers, np.append(weights, 0))[places], 0)
