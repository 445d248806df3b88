"""Lighter weights for the warnings that good scores draw far more often than their rules expect.

What the rules expect is what they draw in imitations. A bit less doubles how often the solver does a thing,
so a warning that is drawn four times too often loses two bits.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from discant.checking.report import Report, check_loaded
from discant.formats.wording import plural
from discant.tasks.learn.imitating import imitate
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.revising import TELLING
from discant.tasks.learn.rule_text import commented, example_of

BLANKS, IMITATIONS = 24, 120
FEWEST_EXERCISES, FAR_MORE, CONVINCING = 3, 2, 7.0
"""A warning must be in so many scores, so many times as often as expected, and reach this chi-square."""
LEAST_COST = 0.1


def learn_lighter_weights(learner: Learner, good: Sequence[Observed], bad: Sequence[Observed]) -> Lesson:
    return Lesson(rules=list(_lightened(learner, good, bad)))


def _lightened(learner: Learner, good: Sequence[Observed], bad: Sequence[Observed]) -> Iterator[LearnedRule]:
    reports = learner.checked([], good) if learner.base_rules else []
    drawn_by = _drawn_by(reports)
    names = [
        name for name, count in drawn_by.items() if count >= FEWEST_EXERCISES and _only_warns(learner, name)
    ]
    if names and bad:
        in_bad = _drawn_by(learner.checked([], bad))
        names = [name for name in names if in_bad[name] / len(bad) < TELLING * drawn_by[name] / len(good)]
    if not names:
        return
    report_of = {id(each): report for each, report in zip(good, reports, strict=True)}
    imitated = imitate(learner, good, [], check_loaded, BLANKS, IMITATIONS)
    compared = [(each, imitations) for originals, imitations in imitated for each in originals]
    for name in sorted(names):
        drawn = [
            (each, found)
            for each, _ in compared
            for found in report_of[id(each)].warnings
            if found.rule == name
        ]
        seen = len(drawn)
        expected = sum(
            sum(found.rule == name for report in imitations for found in report.warnings) / len(imitations)
            for _, imitations in compared
        )
        chi_square = 2 * (seen - expected) ** 2 / (seen + expected + 2)
        if (
            len({id(each) for each, _ in drawn}) < FEWEST_EXERCISES
            or seen < FAR_MORE * expected
            or chi_square < CONVINCING
        ):
            continue
        costs = [found.cost for _, found in drawn]
        usual = sum(costs) / seen
        lighter = round(max(LEAST_COST, min(usual - math.log2((seen + 1) / (expected + 1)), *costs)), 1)
        if lighter < usual:
            scores, example = plural(len(compared), "good score"), example_of(drawn[0][0], drawn[0][1].notes)
            evidence = (
                f"Lighter than its {round(usual, 1):g} bits: the rules expect this {expected:.1f} times in "
                f"{scores}, and find it {seen} times, as in {example}."
            )
            lines = [commented(evidence), f":- weight({name}, {lighter:g})."]
            lines += [f":- quiet({name})."] * learner.base_rules[name].is_quiet_at(lighter)
            yield LearnedRule(name, "\n".join(lines), None)


def _drawn_by(reports: Sequence[Report]) -> Counter[str]:
    return Counter(name for report in reports for name in {found.rule for found in report.warnings})


def _only_warns(learner: Learner, name: str) -> bool:
    """A weight would turn a rule's errors into warnings too."""
    return "error" not in learner.base_rules[name].effect
