"""The accents of a tune's bars, which tell where a note may be parted or moved."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import pairwise
from statistics import median_low

from discant.tasks.vary.tune import Tune


class Accents:
    """Times are in ticks. Depth 0 is a downbeat, and each division of the bar lies one deeper."""

    def __init__(self, tune: Tune) -> None:
        score, self._ticks = tune.score, tune.ticks
        self.end = int(score.length * tune.ticks)
        self.lines = [int(min(line, score.length) * tune.ticks) for line in score.barlines]
        self.downbeats = [self.lines[0] - int(score.pickup * tune.ticks), *self.lines[1:-1]]
        self.depths: dict[int, int] = {}
        for downbeat, (start, stop) in zip(self.downbeats, pairwise(self.lines), strict=True):
            metre = score.metre_at(Fraction(start, tune.ticks))
            for depth, stride in enumerate(_strides(int(metre.length * tune.ticks), metre.beats, tune.ticks)):
                for time in range(downbeat, stop + 1, stride):
                    self.depths[time] = min(depth, self.depths.get(time, depth))
        self._times = sorted(self.depths)
        usual = median_low(tune.melody.lengths)
        self.shortest = max(tune.ticks // 4, usual // (4 if usual >= 4 * tune.ticks else 3))
        """Of a new note: a tune in quarters gets eighths, but no sixteenths."""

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

    def partings(self, start: int, end: int) -> list[int]:
        """The times that part this span into two plain notes."""
        inside = self.between(start, end)
        weakest = min((self.depths[time] for time in inside), default=0) + 1
        return [
            time
            for time in inside
            if self.depths[time] <= weakest and self.is_plain(start, time) and self.is_plain(time, end)
        ]


def _strides(bar: int, beats: int, ticks: int) -> list[int]:
    """Twos divide before threes, so that 6/8 has two beats and 3/4 has three."""
    strides = [bar]
    for factor in range(2, beats + 1):
        while beats % factor == 0:
            beats //= factor
            strides.append(strides[-1] // factor)
    while strides[-1] > ticks // 8:
        strides.append(strides[-1] // 2)
    return strides
