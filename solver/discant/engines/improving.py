"""Improving a solution that no beam can prove best: some of its values stay, and the rest are swept again.

With most variables fixed, a narrow beam sees nearly all that the others can do. What is free goes from round
to round: one track throughout, or several in some stretches. Where narrow beams run into dead ends, such
rounds find a first solution, from a candidate that pays for each ban that it breaks.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from discant.clock import Clock
from discant.engines.constraints import Constraint, following_steps
from discant.engines.diagram import Diagram
from discant.engines.problem import BANNED, Automaton, Bools, Problem, Step, Values
from discant.engines.product import Budget, product

BEAM = 250
MOST_TRACKS_AT_ONCE = 4
STRETCHES, GAPS = range(2, 7), range(1, 3)
"""How many groups of variables in a row are free, and how many then stay."""
MENDING_ROUNDS = 60
"""Rounds in a row that may fail to mend a ban."""
BAN_COST = 2**44
_ONLY_THE_SECOND = np.array([[BANNED, 0]], np.int32)


class Improver:
    def __init__(
        self, problem: Problem, lanes: Sequence[Diagram], constraints: Sequence[Constraint], clock: Clock
    ) -> None:
        self._problem, self._lanes, self._constraints, self._clock = problem, lanes, constraints, clock
        self._random = Random(0)
        self._tracks = np.array([variable.track for variable in problem.variables])
        self._groups = np.array([variable.group for variable in problem.variables])
        self.moves = 0

    def fresh(self, beam: int) -> Diagram | None:
        """The best that a beam of this width finds, with its broken bans mended; None if that fails."""
        activity = f"searching {beam:,} wide"
        if not (diagram := self._swept(self._lanes, activity, math.inf, beam, BAN_COST)):
            return None
        (cost, values), failures = next(diagram.ranked()), 0
        while _broken(cost):
            if failures == MENDING_ROUNDS:
                return None
            diagram = self._swept(self._around(values, self._free()), activity, cost, BEAM, BAN_COST)
            failures = 0 if diagram and _broken(diagram.least) < _broken(cost) else failures + 1
            cost, values = next(diagram.ranked()) if diagram else (cost, values)
        return self._swept(self._around(values, np.zeros(len(values), np.bool_)), activity, math.inf, 1)

    def better(self, cost: int, values: Values, patience: int, effort: float) -> Iterator[Diagram]:
        """Each has a solution that costs less than any before.

        It ends after so many rounds in a row without one, or moves in all; or to leave time for other work.
        """
        failures, effort, reserve = 0, self.moves + effort, self._clock.remaining / 4
        while failures < patience and self.moves < effort and self._clock.remaining >= reserve:
            diagram = self._swept(self._around(values, self._free()), "improving the answer", cost, BEAM)
            failures += 1
            if diagram and diagram.least < cost:
                (cost, values), failures = next(diagram.ranked()), 0
                yield diagram

    def _free(self) -> Bools:
        random, tracks = self._random, list(self._problem.tracks)
        chosen = random.sample(tracks, random.randint(1, min(len(tracks), MOST_TRACKS_AT_ONCE)))
        stretch, gap = random.choice(STRETCHES), random.choice(GAPS) * (len(chosen) > 1)
        is_in_stretch = (self._groups + random.randrange(stretch + gap)) % (stretch + gap) < stretch
        return np.asarray((self._tracks[:, None] == chosen).any(axis=1) & is_in_stretch)

    def _around(self, values: Values, free: Bools) -> list[Diagram]:
        """The lanes' paths that have these values, but for the free variables."""
        lanes, sizes = [], self._problem.sizes
        for lane in self._lanes:
            steps = {
                v: Step((np.arange(sizes[v]) == values[v]).astype(np.int64), _ONLY_THE_SECOND)
                for v in lane.scope
                if not free[v]
            }
            staying = [following_steps(Automaton("staying", steps), len(values))]
            kept = (
                product([lane], staying, self._clock, "improving the answer", Budget()).diagram
                if steps
                else lane
            )
            assert kept
            lanes.append(kept)
        return lanes

    def _swept(
        self, lanes: Sequence[Diagram], activity: str, bound: float, beam: int, ban_cost: int = 0
    ) -> Diagram | None:
        outcome = product(lanes, self._constraints, self._clock, activity, Budget(), bound, beam, ban_cost)
        self.moves += outcome.moves
        return outcome.diagram


def _broken(cost: int) -> int:
    return round(cost / BAN_COST)
