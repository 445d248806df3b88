"""Stochastic beam search for one clause."""

from dataclasses import dataclass

import numpy as np

from discant.clock import Clock
from discant.tasks.learn.frames import Clause, Frame, Words, ones

_WORDS_A_STEP = 2_000_000
"""Sets the beam's width."""
NARROWEST, WIDEST = 4, 30
_NOISE = 0.05
_PLAIN = 1.15
_CHOOSINESS = 8
"""In the information gain, all the negatives weigh so many times all the positives."""


@dataclass
class Search:
    negatives: Words
    strictness: float
    """How many positives a covered negative cancels."""
    literal: float
    """How many positives a literal costs."""
    random: np.random.Generator
    clock: Clock
    plain: bool = False
    """Only clauses without negation, and in which every variable occurs twice."""

    def value(self, clause: Clause, positives: Words) -> float:
        if self.plain and clause.loose_ends:
            return -np.inf
        wrong = ones(clause.covers & self.negatives)
        return ones(clause.covers & positives) - self.strictness * wrong - self.literal * clause.size

    def best(self, frame: Frame, positives: Words) -> Clause:
        """Grow a clause from nothing.

        Early tests are often poor in hindsight, so grow again from its parts.
        """
        width = int(np.clip(_WORDS_A_STEP // max(1, frame.tests.size), NARROWEST, WIDEST))
        best = self._grown([Clause(frame)], Clause(frame), positives, width)
        while len(best.tests) > 2:
            parts = sorted(
                (best.without(test) for test in best.tests), key=lambda c: -ones(c.covers & positives)
            )
            parts += [
                Clause(
                    frame, tuple(test for test in best.tests if test in part.tests and test in parts[0].tests)
                )
                for part in parts[1:3]
            ]
            if (better := self._grown([*parts[:3], *parts[-2:]], best, positives, NARROWEST)) == best:
                break
            best = better
        return best

    def _grown(self, beam: list[Clause], best: Clause, positives: Words, width: int) -> Clause:
        """Each step adds a test to each clause of the beam, and keeps those of most gain, with some noise."""
        frame, most, thrift = best.frame, self.value(best, positives), self.random.uniform(0, 0.4)
        weight = _CHOOSINESS * ones(positives) / max(1, ones(frame.rows & self.negatives[:, None]))
        while beam and frame.tests.size:
            self.clock.tick("searching for a clause")
            right = np.array([frame.counts(clause.state, positives)[0] for clause in beam])
            tests = np.flatnonzero(
                (right.max(axis=0) > max(most, 0)) & (frame.prices <= (_PLAIN if self.plain else np.inf))
            )
            wrong, wrong_rows = np.array([frame.counts(c.state, self.negatives) for c in beam]).transpose(
                1, 0, 2
            )[:, :, tests]
            needed = np.bitwise_count(frame.needs[tests] | np.array([[c.needs] for c in beam], np.uint64))
            sizes = needed + frame.prices[tests] + [[c.size - c.needs.bit_count()] for c in beam]
            spare = [[frame.longest - len(clause.tests) - 1] for clause in beam] - needed.astype(np.int64)
            narrower = wrong_rows < [[ones(clause.state & self.negatives[:, None])] for clause in beam]
            unfinished = np.array([[self.plain and clause.loose_ends > 0] for clause in beam])
            right, narrower = right[:, tests], narrower | unfinished
            at_best = np.where(narrower & (right > 0) & (spare >= 0), right - self.literal * sizes, -np.inf)
            values = at_best - self.strictness * wrong
            for clause in _first(
                beam, tests, np.where(values > most, values, -np.inf), 12 if self.plain else 2
            ):
                if (value := self.value(pruned := self._pruned(clause, positives), positives)) > most:
                    best, most = pruned, value
            precision = (right + 1e-9) / (right + weight * wrong_rows + 1e-9)
            gains = right * np.log2((_CHOOSINESS + 1) * precision) / sizes**thrift
            gains += _NOISE * abs(gains) * self.random.random(gains.shape)
            hopeful = (at_best - self.literal > most) & ((wrong > 0) | unfinished) & (spare > 0)
            beam = _first(beam, tests, np.where(hopeful, gains, -np.inf), width)
        return best

    def _pruned(self, clause: Clause, positives: Words) -> Clause:
        while clause.tests:
            shorter = max(
                (clause.without(test) for test in clause.tests), key=lambda c: self.value(c, positives)
            )
            if self.value(shorter, positives) < self.value(clause, positives):
                break
            clause = shorter
        return clause


def _first(beam: list[Clause], tests: np.ndarray, scores: np.ndarray, count: int) -> list[Clause]:
    """The refinements of highest score that fit the bias, no two with the same rows."""
    flat, found = scores.ravel(), dict[bytes, Clause]()
    top = np.flatnonzero(flat > -np.inf)
    for index in top[np.argsort(-flat[top], kind="stable")[: 30 * count]].tolist():
        clause = beam[index // len(tests)].adding(int(tests[index % len(tests)]))
        if clause.frame.fits(clause.tests):
            found.setdefault(clause.state.tobytes(), clause)
            if len(found) == count:
                break
    return list(found.values())
