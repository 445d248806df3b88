"""Enforcing the rules that are not compiled: solve without them, judge, learn what they blame, and go on.

Nothing is given or counted that the judge has not accepted. A solution is proved best when no candidate
that is left can cost less, so a rule that gives gains leaves it unproved until all have been judged.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock, OutOfTime
from discant.engines.base import MOST_LISTED, Engine, Found
from discant.engines.problem import PER_BIT, Problem, Values
from discant.engines.proposing import FEW, Relaxation
from discant.engines.sweep import Sweep, Undecided, total_costs
from discant.engines.trials import FIRST_BATCH, LAST_BATCH, PATIENCE, Search, Trials

ENDURANCE = 6_000
"""Candidates that are tried for a solution at a distance."""


class Lazy(Engine):
    USES = Engine.USES | {"judge", "unfoldings"}

    def __init__(self, problem: Problem, clock: Clock, engine_for: Callable[[Problem], Engine],
                 patient: bool = True) -> None:  # fmt: skip
        """`engine_for` makes the engine that proposes candidates."""
        super().__init__(problem, clock)
        assert problem.judge
        self._patience = math.inf if patient else PATIENCE
        self._relaxation = Relaxation(problem, clock, engine_for)
        self._trials = Trials(problem.judge, self._relaxation.compiled)
        self._search = partial(Search, self._relaxation, self._trials)

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        search = self._search(most, self._patience if most else math.inf)
        for found in search.ranked():
            self.bound = min(found.cost, search.bound)
            yield found

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        try:
            return next(self._search(1, PATIENCE / 3, ENDURANCE, (others, distance)).ranked(), None)
        except Undecided:
            return None

    def solvable(self) -> bool:
        if self.problem.has_costs:
            hard, engine_for = self.problem.without_costs(), self._relaxation.engine_for
            return (Lazy(hard, self.clock, engine_for) if hard.judge else engine_for(hard)).solvable()
        return next(self._search(1, 0, 5 * ENDURANCE).ranked(), None) is not None

    def count(self) -> int:
        return len(self._every())

    def marginals(self, variables: Sequence[int]) -> dict[int, NDArray[np.object_]]:
        sizes = self.problem.sizes
        every = np.array([values for _, values in self._every()], np.int64).reshape(-1, len(sizes))
        return {v: np.bincount(every[:, v], minlength=sizes[v]).astype(object) for v in variables}

    def sample(self, count: int, random: np.random.Generator) -> list[Values]:
        search = self._search(None)
        rounds = search.rounds()
        if any(search.has_settled for _ in rounds) and (drawn := self._by_rejection(count, random)):
            return drawn
        for _ in rounds:
            pass
        self.samples_exactly = True
        return _by_weight(self._trials.accepted(), count, random)

    def _by_rejection(self, count: int, random: np.random.Generator) -> list[Values]:
        """Nothing if listing is quicker. Where costs would reject nearly all, the draws are weighed."""
        relaxed, trials, candidates = self._relaxation.problem(), self._trials, self._candidates()
        sweep, drawn = Sweep(relaxed, self.clock, patient=False), 0
        kept: list[Values] = []
        accepted: list[tuple[int, Values]] = []
        """Each with what the nogoods left out of its cost."""
        while len(kept) < count:
            if candidates < drawn + FEW:
                return []
            if len(accepted) > max(10 * count + FEW, 100 * len(kept)):
                self.samples_exactly = False
                return _by_weight(accepted, count, random)
            if not (draws := sweep.sample(min(LAST_BATCH, max(FIRST_BATCH, count, drawn)), random)):
                return []
            self.samples_exactly, drawn = sweep.samples_exactly, drawn + len(draws)
            trials.add(draws)
            for values, least in zip(draws, total_costs(relaxed, draws), strict=True):
                if (cost := trials.costs[values]) is not None:
                    accepted.append((cost - least, values))
                    if not trials.most_gain and random.random() < 2 ** ((least - cost) / PER_BIT):
                        kept.append(values)
        return kept[:count]

    def _every(self) -> list[tuple[int, Values]]:
        """It refuses as soon as the judge's pace shows that the time will not do."""
        search, trials, candidates, reviewed = self._search(None), self._trials, math.inf, 0
        in_time = f"count in {self.clock.limit:g} s"
        try:
            for _ in search.rounds():
                if search.has_settled and (judged := len(trials.costs)) > 2 * reviewed:
                    candidates, reviewed = self._candidates(), judged
                    if candidates > MOST_LISTED:
                        raise trials.too_many("count", candidates)
                    if (candidates - judged) * trials.pace > 1.5 * self.clock.remaining:
                        raise trials.too_many(in_time, candidates)
        except OutOfTime:
            raise trials.too_many(in_time, candidates) from None
        return trials.accepted()

    def _candidates(self) -> float:
        try:
            return Sweep(self._relaxation.problem().without_costs(), self.clock).count()
        except Undecided:
            return math.inf


def _by_weight(costs: Sequence[tuple[int, Values]], count: int, random: np.random.Generator) -> list[Values]:
    if not costs:
        return []
    bits = np.array([cost for cost, _ in costs]) / PER_BIT
    weights = np.exp2(bits.min() - bits)
    return [costs[index][1] for index in random.choice(len(costs), count, p=weights / weights.sum())]
