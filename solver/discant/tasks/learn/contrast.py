"""Weighted rules from the contrast between real scores and alternatives to them.

Each real score competes with the alternatives of its group, in a conditional logit model whose features
count the occurrences of each idea. Ideas join one at a time, by how far their counts are off.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.problem import Bools, Ints
from discant.tasks.learn.rule_text import Idea
from discant.tasks.learn.situations import Observation, Occurrences, Situation, Test

Floats = NDArray[np.float64]
MOST_IDEAS = 30
CONVINCING = 9.0
"""The chi-square that an idea must reach, per literal."""
_SHRINKAGE = 0.5
_PAIRED = 120
"""So many of the most promising tests are tried in pairs."""


@dataclass
class Contrast:
    situations: Sequence[Situation]
    observations: Sequence[Observation]
    groups: Ints
    real: Bools

    def __post_init__(self) -> None:
        self._occurrences = {
            situation: Occurrences(situation, self.observations) for situation in self.situations
        }

    def counts(self, ideas: Sequence[Idea]) -> Floats:
        """Scores by ideas."""
        owners = (self._occurrences[s].owners[self._occurrences[s].passing(*tests)] for s, tests in ideas)
        return (
            np.array([np.bincount(own, minlength=len(self.real)) for own in owners], float)
            .reshape(-1, len(self.real))
            .T
        )

    def pairs(self) -> tuple[Ints, Ints]:
        """Each real score, with each score of its contest: itself, and the alternatives of its group."""
        reals = np.flatnonzero(self.real)
        rivals = (self.groups[reals, None] == self.groups) & ~self.real
        rivals[np.arange(len(reals)), reals] = True
        contests, scores = np.nonzero(rivals)
        return reals[contests], scores

    def extended(self, ideas: Sequence[Idea], most_new: int, clock: Clock) -> dict[Idea, float]:
        """The ideas and some new ones, each with the bits that it should cost more than it did for
        the alternatives.
        """
        chosen, tests = list(ideas), {situation: own.tests() for situation, own in self._occurrences.items()}
        weights, expected = self._fitted(chosen)
        while len(chosen) < min(MOST_IDEAS, len(ideas) + most_new):
            clock.tick("weighing rules")
            offers = (
                self._offer(situation, *tests[situation], expected, chosen) for situation in self.situations
            )
            merit, idea = max(offers, key=lambda offer: offer[0])
            if merit < CONVINCING or idea is None:
                break
            chosen.append(idea)
            weights, expected = self._fitted(chosen)
        return dict(zip(chosen, (weights / np.log(2)).tolist(), strict=True))

    def _fitted(self, ideas: Sequence[Idea]) -> tuple[Floats, Floats]:
        """By Newton's method: costs in nats, and how many contests each score is expected to win."""
        (contests, scores), counts = self.pairs(), self.counts(ideas)
        excess, weights = counts[scores] - counts[contests], np.zeros(len(ideas))
        for _ in range(40):
            odds = np.exp(np.clip(-excess @ weights, -50, 50))
            chances = odds / np.bincount(contests, odds)[contests]
            means = np.zeros((len(self.real), len(ideas)))
            np.add.at(means, contests, chances[:, None] * excess)
            curvature = (
                (chances[:, None] * excess).T @ excess - means.T @ means + _SHRINKAGE * np.eye(len(ideas))
            )
            step = np.linalg.solve(curvature, means.sum(axis=0) - _SHRINKAGE * weights)
            if (longest := abs(step).max(initial=0)) < 1e-3:
                break
            weights += step / max(1, 2 * longest)
        return weights, np.asarray(np.bincount(scores, chances, len(self.real)), float)

    def _offer(
        self, situation: Situation, tests: list[Test], holds: Bools, expected: Floats, chosen: Sequence[Idea]
    ) -> tuple[float, Idea | None]:
        """Its best new idea of one test or two."""
        if not tests:
            return 0, None
        owners = self._occurrences[situation].owners
        prices = np.array([situation.price_of(test) for test in tests])
        seen, hoped = self.real[owners].astype(np.float32), expected[owners].astype(np.float32)
        rows = holds.astype(np.float32)
        singles = _chi_square(rows @ seen, rows @ hoped)
        common = np.flatnonzero([situation.traits[test.trait].form == "holds" for test in tests])
        some = np.union1d(np.argsort(-singles, kind="stable")[:_PAIRED], common)
        pairs = _chi_square((rows[some] * seen) @ rows[some].T, (rows[some] * hoped) @ rows[some].T)
        merits = np.append(
            singles / (prices + situation.price),
            np.triu(pairs, 1) / (prices[some, None] + prices[some] + situation.price),
        )
        for index in np.argsort(-merits, kind="stable")[: len(chosen) + 1].tolist():
            own = (
                [index] if index < len(tests) else some[list(divmod(index - len(tests), len(some)))].tolist()
            )
            if (idea := Idea(situation, tuple(tests[n] for n in own))) not in chosen:
                return float(merits[index]), idea
        return 0, None


def _chi_square(seen: np.ndarray, hoped: np.ndarray) -> Floats:
    return np.asarray(2 * (seen - hoped) ** 2 / (seen + hoped + 2), float).round(3)
