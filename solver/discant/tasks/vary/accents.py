"""The accents of a tune's bars, which tell where a note may be parted or moved."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from math import prod
from operator import floordiv
from statistics import median_low

from discant.errors import RuleError
from discant.music.score import Metre
from discant.prolog.rule_sources import RuleSource, name_of_rules
from discant.prolog.worker import Worker
from discant.tasks.vary.tune import Tune


class Accents:
    """Times are in ticks. Depth 0 is a downbeat, and each division of the bar lies one deeper."""

    def __init__(self, tune: Tune, worker: Worker, rules: RuleSource) -> None:
        score, self._ticks = tune.score, tune.ticks
        self.end = int(score.length * tune.ticks)
        self.lines = [int(min(line, score.length) * tune.ticks) for line in score.barlines]
        self.downbeats = [self.lines[0] - int(score.pickup * tune.ticks), *self.lines[1:-1]]
        self.depths: dict[int, int] = {}
        strides = cache(lambda metre: _strides(worker, rules, metre, tune.ticks))
        for downbeat, (start, stop) in zip(self.downbeats, pairwise(self.lines), strict=True):
            for depth, stride in enumerate(strides(score.metre_at(Fraction(start, tune.ticks)))):
                for time in range(downbeat, stop + 1, stride):
                    self.depths[time] = min(depth, self.depths.get(time, depth))
        self._times = sorted(self.depths)
        self.split_points = cache(self._split_points)
        usual = f"{median_low(tune.melody.lengths)}r{tune.ticks}"
        [shortest] = worker.defined("shortest_new_note", usual)[0]
        self.shortest = int(shortest * tune.ticks)

    def offset(self, time: int) -> int:
        """Since the downbeat."""
        return time - self.downbeats[max(0, bisect_right(self.downbeats, time) - 1)]

    def between(self, start: int, end: int) -> list[int]:
        return self._times[bisect_right(self._times, start) : bisect_left(self._times, end)]

    def is_plain(self, start: int, end: int) -> bool:
        """One note value, at most dotted, that hides no accent stronger than its own."""
        if start not in self.depths or end not in self.depths or end - start < self.shortest:
            return False
        parts = 8 * (end - start) // self._ticks
        depth = max(1, self.depths[start])
        return parts // (parts & -parts) <= 3 and all(
            self.depths[t] >= depth for t in self.between(start, end)
        )

    def _split_points(self, start: int, end: int) -> list[int]:
        """The times that part this span into two plain notes."""
        inside = self.between(start, end)
        weakest = min((self.depths[time] for time in inside), default=0) + 1
        return [
            time
            for time in inside
            if self.depths[time] <= weakest and self.is_plain(start, time) and self.is_plain(time, end)
        ]


def _strides(worker: Worker, rules: RuleSource, metre: Metre, ticks: int) -> list[int]:
    """The distance from accent to accent at each depth."""
    bar = int(metre.length * ticks)
    [parts] = worker.defined("bar_division", metre)[0]
    if prod(parts) % metre.beats or bar % prod(parts):
        wanted = f"a list that divides {metre} into its beats"
        raise RuleError(f"{name_of_rules(rules)}: bar_division gives {parts!s:.40}, and not {wanted}")
    strides = list(accumulate(parts, floordiv, initial=bar))
    while strides[-1] > ticks // 8:
        strides.append(strides[-1] // 2)
    return strides
