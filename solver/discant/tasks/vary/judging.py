"""Having the rules judge the variations of a tune, hundreds in a second.

They share their bars, so each note's place is worked out once, and findings are only tallied.
"""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

from discant.checking.judging import FLORID, declared_ranges
from discant.music.setting import Setting
from discant.prolog.rule_files import load_rules
from discant.prolog.scores import Timeline, patience_for
from discant.prolog.worker import prolog
from discant.tasks.vary.melody import Melody
from discant.tasks.vary.tune import Tune
from discant.tasks.vary.verdicts import Judge, Verdict


def judge_of(source: str, tune: Tune) -> Judge:
    with prolog() as worker:
        rules = load_rules(worker, source)
    if not rules.texts:
        return lambda _: Verdict(Counter(), {})
    ranges = declared_ranges(rules, 1)
    settings = [
        Setting(None, (FLORID,), each.final, each.mode, each.sharps, each.names, True, ranges)
        for each in tune.scales
    ]

    @cache
    def frame(end: int) -> tuple[Timeline, dict[str, object]]:
        timeline = Timeline(replace(tune.score, length=Fraction(end, tune.ticks)), [Fraction(1, tune.ticks)])
        return timeline, timeline.score_json(())

    @cache
    def span(start: int, end: int, opens: bool, closes: bool) -> list[object]:
        times = Fraction(start, tune.ticks), Fraction(end, tune.ticks)
        return frame(max(end, length))[0].span(*times, opens, closes)

    @cache
    def atom(scale: int, step: int, shade: int) -> str:
        return tune.scales[scale].pitch(step, shade).atom

    def judge(melody: Melody) -> Verdict:
        nonlocal rules
        scale, events = melody
        notes = [(t, after.time, s, shade) for (t, s, shade), after in pairwise(events) if s is not None]
        rows = [
            [n, 1, atom(scale, step, shade), *span(start, end, n == 0, n == len(notes) - 1)]
            for n, (start, end, step, shade) in enumerate(notes)
        ]
        score = frame(max(events[-1].time, length))[1] | {"notes": json.dumps(rows)}
        with prolog() as worker:
            if worker.loaded is not rules:  # a rater may have used other rules in between
                rules = load_rules(worker, source)
            worker.load_score(score, settings[scale])
            found = worker.verdicts(patience_for(tune.score))
        errors, costs = Counter[str](), defaultdict[str, float](float)
        for rule, severity, cost, _ in found:
            if severity == "error":
                errors[rule] += 1
            else:
                costs[rule] += cost
        return Verdict(errors, costs)

    length = int(tune.score.length * tune.ticks)
    return judge
