"""Enforcing the rules that are not compiled: solve without them, judge, exclude what they blame, and go on.

Nothing is given or counted that the judge has not accepted. A solution is proved best when no candidate
that is left can cost less, so a rule that gives gains leaves it unproved until all have been judged.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock
from discant.engines.base import Engine, Found
from discant.engines.nogoods import apart_from, with_nogoods
from discant.engines.problem import PER_BIT, Judgement, Nogood, Problem, Values
from discant.engines.sweep import Sweep, Undecided, total_costs
from discant.errors import LimitReached

FIRST_BATCH, LAST_BATCH = 32, 2048
MOST_EXPLAINED = 256
MOST_NOGOODS = 20_000
MOST_BITS = 14
"""A nogood is kept if it bans one in 2 to this power of all candidates, or more."""
PATIENCE = 10_000
"""Candidates that are judged for a proof once there is a solution, unless the engine is patient."""
MOST_COUNTED = 5_000_000


class Lazy(Engine):
    USES = Engine.USES | {"judge"}

    def __init__(self, problem: Problem, clock: Clock, engine_for: Callable[[Problem], Engine],
                 patient: bool = True) -> None:  # fmt: skip
        """`engine_for` makes the engine that proposes candidates."""
        super().__init__(problem, clock)
        assert problem.judge
        self._judge, self._engine_for, self._patient = problem.judge, engine_for, patient
        self._relaxed = replace(problem, judge=None)
        """What is compiled, and the nogoods so far."""
        self._nogoods: dict[Nogood, None] = {}
        self._drawn: set[tuple[int, Values]] = set()
        """Accepted among random candidates, with their whole costs."""
        self._random = np.random.default_rng(0)
        self._sweep: Sweep | None = Sweep(self._relaxed, clock, patient=False)
        self._names = ", ".join(rule.name for rule in problem.lazy_rules)

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        has_gains = any(rule.gains for rule in self._judge.rules)
        waiting: list[tuple[int, Values]] = []
        given: set[Values] = set()
        judged = 0
        try:
            for batch in self._batches(most):
                for found, judgement in batch:
                    if judgement.accepted:
                        heapq.heappush(waiting, (found.cost + sum(judgement.costs.values()), found.values))
                last, judged = batch[-1][0], judged + len(batch)
                if last.proved and not has_gains:
                    self.bound = self.bound if given else min([last.cost, *(cost for cost, _ in waiting[:1])])
                    while waiting and waiting[0] <= last[:2]:
                        given.add(waiting[0][1])
                        yield Found(*heapq.heappop(waiting))
                if not self._patient and judged > PATIENCE and (waiting or self._drawn):
                    raise Undecided(self._too_many("prove which is best"))
        except LimitReached:
            spare = sorted({*waiting, *self._drawn})
            yield from (Found(c, values, c <= self.bound) for c, values in spare if values not in given)
            raise
        yield from (Found(*each) for each in sorted(waiting))

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        automata = [*self._relaxed.automata, *(apart_from(self.problem, other, distance) for other in others)]
        distant = replace(self._relaxed, automata=automata, judge=self._judge)
        try:
            return next(Lazy(distant, self.clock.share(0.5), self._engine_for, self._patient).ranked(1), None)
        except LimitReached:
            self.clock.check("looking for another solution")
            return None

    def solvable(self) -> bool:
        if self.problem.has_costs:
            return self._like(self.problem.without_costs()).solvable()
        self._learn_from_draws()
        return bool(self._drawn) or any(
            self._drawn or any(judgement.accepted for _, judgement in batch) for batch in self._batches(1)
        )

    def count(self) -> int:
        return sum(1 for _ in self._accepted())

    def marginals(self, variables: Sequence[int]) -> dict[int, NDArray[np.object_]]:
        counts = {variable: np.zeros(self.problem.variables[variable].size, object) for variable in variables}
        for values in self._accepted():
            for variable, totals in counts.items():
                totals[values[variable]] += 1
        return counts

    def sample(self, count: int, random: np.random.Generator) -> list[Values]:
        """By rejection, which needs a bound on the gains. Few candidates are quicker listed."""
        self._learn_from_draws()
        kept: list[Values] = []
        drawn = 0
        while self._sweep and len(kept) < count and not any(rule.gains for rule in self._judge.rules):
            if drawn >= PATIENCE * (1 + len(kept)) and self._candidates() <= drawn:
                break
            self.clock.tick(f"sampling ({len(kept)} of {count})")
            draws = self._sweep.sample(min(LAST_BATCH, max(FIRST_BATCH, count, drawn)), random)
            self.samples_exactly = self._sweep.samples_exactly
            chances = [
                each.accepted * 2 ** (-sum(each.costs.values()) / PER_BIT) for each in self._judge(draws)
            ]
            kept += [
                values for values, chance in zip(draws, chances, strict=True) if random.random() < chance
            ]
            if not draws:
                return []
            drawn += len(draws)
        return kept[:count] + (super().sample(count - len(kept), random) if len(kept) < count else [])

    def _like(self, problem: Problem) -> Engine:
        return (
            Lazy(problem, self.clock, self._engine_for, self._patient)
            if problem.judge
            else self._engine_for(problem)
        )

    def _accepted(self) -> Iterator[Values]:
        self._learn_from_draws()
        if MOST_COUNTED < self._candidates() < math.inf:
            raise Undecided(self._too_many("count them"))
        return (found.values for batch in self._batches() for found, judgement in batch if judgement.accepted)

    def _candidates(self) -> float:
        try:
            return Sweep(self._relaxed.without_costs(), self.clock).count()
        except Undecided:
            return math.inf

    def _too_many(self, purpose: str) -> str:
        reasons = "; ".join(f"{rule.name} is not compiled, since {rule.reason}" for rule in self._judge.rules)
        return f"there are too many candidates to {purpose} one by one: {reasons}"

    def _batches(self, most: int | None = None) -> Iterator[list[tuple[Found, Judgement]]]:
        """The candidates in the order of their compiled costs, but for some that a nogood excludes."""
        self._learn_from_draws()
        size, judged = FIRST_BATCH, set[Values]()
        candidates = self._proposed(most)
        while batch := list(islice(candidates, size)):
            self.clock.tick(f"judging candidate {len(judged) + 1:,} by {self._names}")
            judgements = self._judge([each.values for each in batch])
            yield list(zip(batch, judgements, strict=True))
            judged.update(each.values for each in batch)
            rejected = [each.values for each, own in zip(batch, judgements, strict=True) if not own.accepted]
            size = min(2 * size, LAST_BATCH)
            if most and len(rejected) == len(batch):
                self._draw(size)
            if 2 * len(rejected) > len(batch) and self._learn(rejected[:: 1 + len(rejected) // FIRST_BATCH]):
                candidates = (each for each in self._proposed(most) if each.values not in judged)

    def _proposed(self, most: int | None) -> Iterator[Found]:
        """An engine that is asked for a few answers sooner. It is asked again for more when they run out."""
        given: set[Values] = set()
        wanted = most and 2 * FIRST_BATCH
        while True:
            taken = 0
            for found in islice(self._engine_for(self._relaxed).ranked(wanted), wanted):
                taken += 1
                if found.values not in given:
                    given.add(found.values)
                    yield found
            if not wanted or taken < wanted:
                return
            wanted *= 16

    def _learn_from_draws(self) -> None:
        """Candidates in order share most of their notes. Random ones show what else the rules blame."""
        size = FIRST_BATCH
        while self._learn(self._draw(size)[:MOST_EXPLAINED]):
            size = min(2 * size, LAST_BATCH)

    def _draw(self, count: int) -> list[Values]:
        """Judge some random candidates, and return the rejected ones."""
        try:
            draws = list(dict.fromkeys(self._sweep.sample(count, self._random))) if self._sweep else []
        except Undecided:
            self._sweep, draws = None, []
        judged = list(zip(draws, total_costs(self._relaxed, draws), self._judge(draws), strict=True))
        self._drawn |= {
            (cost + sum(own.costs.values()), values) for values, cost, own in judged if own.accepted
        }
        return [values for values, _, own in judged if not own.accepted]

    def _learn(self, rejected: Sequence[Values]) -> bool:
        """Whether that gave nogoods worth keeping: those that exclude many candidates besides their own."""
        found = (nogood for each in self._judge(rejected, with_nogoods=True) for nogood in each.nogoods)
        short = (each for each in found if self._is_general(each) and each not in self._nogoods)
        new = dict.fromkeys(islice(short, MOST_NOGOODS - len(self._nogoods)))
        if new:
            self._nogoods |= new
            self._relaxed = with_nogoods(replace(self.problem, judge=None), list(self._nogoods))
            self._sweep = self._sweep and Sweep(self._relaxed, self.clock, patient=False)
        return bool(new)

    def _is_general(self, nogood: Nogood) -> bool:
        return sum(math.log2(len(values) / sum(values)) for _, values in nogood.values) <= MOST_BITS
