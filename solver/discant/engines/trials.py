"""Trying candidates on the lazy rules, and learning nogoods from what those find."""

import heapq
import math
import time
from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

import numpy as np

from discant.engines.base import Found
from discant.engines.constraints import Constraint, constraints_of, run
from discant.engines.mending import Fault, Judged, Mender
from discant.engines.problem import MOST_LAZY_COST, Judge, Nogood, Problem, Values
from discant.engines.proposing import Distance, Proposer, Relaxation
from discant.engines.sweep import Undecided
from discant.errors import LimitReached
from discant.lazy import cached_property

FIRST_BATCH, LAST_BATCH = 32, 512
PATIENCE = 40_000
"""In units of effort, each of which is one variable of a judged candidate."""
_MOVES_IN_EFFORT = 100
_TRACING = 4
"""The effort of tracing a candidate's proofs, if judging it takes 1."""
_GENERAL_BITS = 14
"""A nogood that fits one in 2 to this power of all candidates is kept at once, and others if they return."""


class Trials:
    """What the judge has said of each candidate."""

    def __init__(self, judge: Judge, compiled: Problem) -> None:
        self._judge, self._compiled = judge, compiled
        self.names = ", ".join(rule.name for rule in judge.rules)
        self.most_gain = MOST_LAZY_COST * any(rule.gains for rule in judge.rules)
        self.costs: dict[Values, int | None] = {}
        """The whole cost, or None for a candidate that is rejected."""
        self.effort = 0
        self.pace = 0.0
        """The seconds that a candidate took lately."""

    def add(self, candidates: Sequence[Values], with_nogoods: bool = False) -> list[Nogood]:
        if not (new := list(dict.fromkeys(filterfalse(self.costs.__contains__, candidates)))):
            return []
        started = time.monotonic()
        judgements = dict(zip(new, self._judge(new, with_nogoods), strict=True))
        if len(new) >= FIRST_BATCH and not with_nogoods:
            self.pace = (time.monotonic() - started) / len(new)
        self.costs |= dict.fromkeys(new)
        if accepted := [values for values in new if judgements[values].accepted]:
            for values, cost in zip(accepted, run(self._charges, np.array(accepted))[1], strict=True):
                self.costs[values] = int(cost) + sum(judgements[values].costs.values())
        nogoods = [nogood for each in judgements.values() for nogood in dict.fromkeys(each.nogoods)]
        self.effort += len(new) * len(new[0]) * (1 + _TRACING * bool(nogoods))
        if any(rule.costs or rule.gains for rule in self._judge.rules):
            return nogoods
        return [nogood for nogood in nogoods if nogood.limit is not None and nogood.penalty is None]

    def accepted(self) -> list[tuple[int, Values]]:
        return sorted((cost, values) for values, cost in self.costs.items() if cost is not None)

    def too_many(self, purpose: str, number: float = math.inf) -> Undecided:
        reasons = "; ".join(f"{rule.name} is not compiled, since {rule.reason}" for rule in self._judge.rules)
        many = f"{number:,} candidates are too many" if number < 10**9 else "there are too many candidates"
        return Undecided(f"{many} to {purpose} one by one: {reasons}")

    @cached_property
    def _charges(self) -> list[Constraint]:
        problem = self._compiled
        return constraints_of(problem, [*problem.scorers, *(p for p in problem.rule_parts if not p.hard)])


class Search(Mender[Values, Nogood]):
    """Candidates in order give the proof, but share most of their notes. Random ones show other faults."""

    def __init__(self, relaxation: Relaxation, trials: Trials, most: int | None, patience: float = math.inf,
                 endurance: float = math.inf, distance: Distance | None = None) -> None:  # fmt: skip
        """`endurance` is how many candidates it tries at most."""
        super().__init__(relaxation.clock, f"trying candidates on {trials.names}")
        self._relaxation, self._trials, self._most, self._distance = relaxation, trials, most, distance
        self._patience, self._endurance, self._effort = patience, endurance, 0.0
        self._random = np.random.default_rng(0)
        self._seen: set[Values] = set()
        self._accepted: list[int] = []
        """The costs of those that were, in order. They are kept only if there is a `most`."""
        self._frontier: tuple[float, Values] = -math.inf, ()
        self._blamed: list[Nogood] = []
        self._stalled = 0
        """Rounds since something was learned."""

    @property
    def has_settled(self) -> bool:
        """It has learned what it quickly can."""
        return self._stalled > 1 or self._effort > 3 * PATIENCE

    @property
    def bound(self) -> float:
        return -math.inf if self._trials.most_gain else min([self._frontier[0], *self._accepted[:1]])

    def ranked(self) -> Iterator[Found]:
        waiting: list[tuple[int, Values]] = []
        gain = self._trials.most_gain
        try:
            for latest in self.rounds():
                for errors, cost, values in latest:
                    if not errors:
                        heapq.heappush(waiting, (int(cost), values))
                while waiting and (waiting[0][0] + gain, waiting[0][1]) <= self._frontier:
                    yield Found(*heapq.heappop(waiting))
            if self._frontier[0] < math.inf:
                raise self._trials.too_many("try them")
        except LimitReached:
            yield from (Found(cost, own, cost + gain <= self._frontier[0]) for cost, own in sorted(waiting))
            raise
        yield from (Found(*each) for each in sorted(waiting))

    def attempt(self, is_mended: bool) -> list[Judged[Values]]:
        """While nothing is learned, the batches grow and fewer of them are traced."""
        if len(self._seen) > self._endurance:
            return []
        if is_mended:
            self._proposer = Proposer(self._relaxation, self._dearest, self._distance, self._may_widen)
        self._stalled = 0 if is_mended else self._stalled + 1
        proposer, trials, doublings = self._proposer, self._trials, min(self._stalled, 4)
        self._effort -= trials.effort + proposer.moves / _MOVES_IN_EFFORT
        batch = self._batch(min(LAST_BATCH, (FIRST_BATCH + len(self._seen) // 16) << doublings))
        self._blamed = trials.add(batch[:: 1 + (len(batch) << doublings) // 128], with_nogoods=True)
        trials.add(batch)
        self._effort += trials.effort + proposer.moves / _MOVES_IN_EFFORT
        self._seen.update(batch)
        self._frontier = max(self._frontier, proposer.frontier)
        latest = [Judged(trials.costs[own] is None, trials.costs[own] or 0, own) for own in batch]
        for errors, cost, _ in latest if self._most else ():
            if not errors:
                insort(self._accepted, int(cost))
        return latest

    def _batch(self, size: int) -> list[Values]:
        """The random ones lie near the best. Until there is one, they stray ever further from the cheap."""
        in_order = filterfalse(self._seen.__contains__, self._proposer.in_order)
        batch = list(islice(in_order, size * (3 if self._stalled else 1) // 4))
        near = self.best.candidate if self._most and self.best and not self.best.errors else None
        heat = 1 if near else 2 ** (self._stalled % 5)
        drawn = self._proposer.drawn(size, self._random, near, heat) if batch else ()
        return list(dict.fromkeys([*batch, *filterfalse(self._seen.__contains__, drawn)]))[:size]

    def faults(self, latest: Sequence[Judged[Values]]) -> list[Fault[Nogood]]:
        return [Fault(nogood, nogood, tries=2) for nogood in self._blamed]

    def mend(self, blame: Nogood, times: int) -> bool:
        bits = sum(math.log2(len(values) / values.count(1)) for _, values in blame.values)
        return (times > 1 or bits <= _GENERAL_BITS) and self._relaxation.nogoods.add(blame)

    def is_late(self) -> bool:
        """Where solutions are scarce, the first ones may be lucky draws that cost much."""
        are_scarce = len(self._accepted) < (self._most or 0) + 2
        return self._effort > self._patience * (10 if are_scarce else 1)

    def _dearest(self) -> float:
        """No candidate that costs more can be among the best."""
        if not self._most or len(self._accepted) < self._most:
            return math.inf
        return self._accepted[self._most - 1] + self._trials.most_gain

    def _may_widen(self, moves: int) -> bool:
        if self._dearest() == math.inf:
            return True
        return not self._distance and self._effort + moves / _MOVES_IN_EFFORT < self._patience
