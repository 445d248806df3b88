"""What the rules say of a melody, and how that compares with what they say of the user's own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from discant.checking.judging import LineJudge
from discant.prolog.rule_files import RuleSource, load_rules
from discant.prolog.worker import prolog
from discant.tasks.vary.melody import Melody
from discant.tasks.vary.tune import Tune


class Tally(NamedTuple):
    errors: Counter[str]
    costs: Mapping[str, float]
    """By rule; a gain is negative."""

    @property
    def cost(self) -> float:
        return round(sum(self.costs.values(), 0.0), 3)

    def excess(self, own: "Tally") -> float:
        """A fault costs nothing as long as the user's melody has as much of it."""
        return sum(
            max(0, cost - max(0, own.costs.get(rule, 0))) if cost > 0 else cost
            for rule, cost in self.costs.items()
        )


Judge = Callable[[Melody], Tally]


def judge_of(source: RuleSource, tune: Tune) -> Judge:
    with prolog() as worker:
        rules = load_rules(worker, source)
    settings, length = [scale.setting(rules) for scale in tune.scales], int(tune.score.length * tune.ticks)
    atom = cache(lambda scale, step, alter: tune.scales[scale].pitch(step, alter).atom)

    @cache
    def judge_until(end: int) -> LineJudge:
        return LineJudge(rules, replace(tune.score, length=Fraction(end, tune.ticks)), tune.ticks)

    def judge(melody: Melody) -> Tally:
        notes = [(atom(melody.scale, step, alter), start, end) for start, end, step, alter in melody.notes]
        errors, costs = Counter[str](), defaultdict[str, float](float)
        line_judge = judge_until(max(melody.events[-1].time, length))
        for verdict in line_judge.verdicts(notes, settings[melody.scale]) if rules.has_rules else ():
            if verdict.severity == "error":
                errors[verdict.rule] += 1
            else:
                costs[verdict.rule] += round(verdict.cost * 1000) / 1000
        return Tally(errors, costs)

    return judge
