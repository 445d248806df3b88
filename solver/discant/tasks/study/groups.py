"""What a group of listeners found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev
from typing import NamedTuple

from discant.lazy import cached_property
from discant.tasks.study.answers import COMPUTER, HUMAN, Answer
from discant.tasks.study.listeners import Listener
from discant.tasks.study.significance import Concordance, TTest, concordance, two_sample_t


class Rating(NamedTuple):
    mean: float
    deviation: float | None
    """The sample's standard deviation. A single rating has none."""

    @staticmethod
    def of(values: Sequence[float]) -> "Rating":
        return Rating(fmean(values), stdev(values) if values[1:] else None)


@dataclass(frozen=True)
class Verdict:
    """The answers on one piece, or on all the pieces of one source."""

    name: str
    source: str
    answers: tuple[Answer, ...]

    @cached_property
    def success(self) -> Rating:
        return Rating.of([answer.success for answer in self.answers])

    @cached_property
    def pleasure(self) -> Rating:
        return Rating.of([answer.pleasure for answer in self.answers])

    @property
    def taken_for_human(self) -> float:
        return fmean(answer.guess == HUMAN for answer in self.answers)

    @property
    def faulted(self) -> float:
        """The share of answers that mark a bar."""
        return fmean(bool(answer.faulty_bars) for answer in self.answers)

    @property
    def faulty_bars(self) -> dict[int, int]:
        """How many listeners marked each."""
        return dict(sorted(Counter(bar for answer in self.answers for bar in answer.faulty_bars).items()))


@dataclass(frozen=True)
class Group:
    """Listeners who have all answered on the same pieces."""

    label: str
    listeners: tuple[Listener, ...]

    @cached_property
    def stimuli(self) -> list[Verdict]:
        """Those by people come first."""
        found: dict[tuple[str, str], list[Answer]] = {}
        for answer in sorted(self._answers, key=lambda answer: (answer.source != HUMAN, answer.stimulus)):
            found.setdefault((answer.stimulus, answer.source), []).append(answer)
        return [Verdict(name, source, tuple(own)) for (name, source), own in found.items()]

    @cached_property
    def sources(self) -> dict[str, Verdict]:
        return {
            source: Verdict(source, source, own)
            for source in (HUMAN, COMPUTER)
            if (own := tuple(answer for answer in self._answers if answer.source == source))
        }

    @property
    def _answers(self) -> Iterable[Answer]:
        return (answer for listener in self.listeners for answer in listener.answers)

    @property
    def above_chance(self) -> int:
        return sum(listener.is_above_chance for listener in self.listeners)

    @property
    def mean_right(self) -> float | None:
        return fmean(listener.right for listener in self.listeners) if self.listeners else None

    @property
    def mean_training(self) -> float | None:
        years = [listener.training for listener in self.listeners if listener.training is not None]
        return fmean(years) if years else None

    @property
    def usual_playing(self) -> str | None:
        said = Counter(listener.playing for listener in self.listeners if listener.playing)
        return said.most_common(1)[0][0] if said else None

    @cached_property
    def concordance(self) -> Concordance | None:
        """Of the ratings of stylistic success."""
        by_piece = ([answer.success for answer in piece.answers] for piece in self.stimuli)
        return concordance(list(zip(*by_piece, strict=True)))

    @cached_property
    def t_test(self) -> TTest | None:
        """On the pieces' mean stylistic success. It is positive when those by people are rated higher."""
        human, computer = (
            [piece.success.mean for piece in self.stimuli if piece.source == source]
            for source in (HUMAN, COMPUTER)
        )
        return two_sample_t(human, computer)

    @cached_property
    def unaveraged_t_test(self) -> TTest | None:
        """The same on the single ratings, for listeners who agree too little for means."""
        human, computer = (
            [answer.success for answer in self._answers if answer.source == source]
            for source in (HUMAN, COMPUTER)
        )
        return two_sample_t(human, computer)

    @property
    def kendall_w(self) -> float | None:
        return self.concordance.w if self.concordance else None

    @property
    def t(self) -> float | None:
        return self.t_test.t if self.t_test else None

    @cached_property
    def by_training(self) -> "list[Group]":
        """Two groups parted at the median, or none. The median joins the side that leaves them more even."""
        years = [(each, each.training) for each in self.listeners if each.training is not None]
        if len({own for _, own in years}) < 2:
            return []
        middle = median(own for _, own in years)
        below, above = (sum(own < middle for _, own in years), sum(own > middle for _, own in years))
        less = [(each, own) for each, own in years if own < middle or (own == middle and below <= above)]
        return [_trained(less), _trained([each for each in years if each not in less])]


def _trained(years: Sequence[tuple[Listener, float]]) -> Group:
    least, most = min(own for _, own in years), max(own for _, own in years)
    span = f"{least:g} to {most:g}" if least < most else f"{least:g}"
    return Group(f"{span} year{'s' * (span != '1')}", tuple(listener for listener, _ in years))
