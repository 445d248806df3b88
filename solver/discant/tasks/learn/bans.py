"""`learn --good --bad`: bans that tell bad scores from good ones."""

from collections.abc import Sequence

import numpy as np

from discant.errors import InputError
from discant.prolog.rule_sources import name_of_rules
from discant.tasks.learn.covering import Coverage, Examples, held_out_trial, theory
from discant.tasks.learn.frames import Clause, Frame, layered
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner, shortest_example
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.rule_text import Idea
from discant.tasks.learn.situations import Occurrences, Situation, Test

MOST_TESTS = 4
"""In a ban."""
MOST_OVERLOOKED = 0.1
_MOST_CELLS = 200_000_000


def learn_bans(learner: Learner, good: list[Observed], bad: list[Observed]) -> Lesson:
    rejected = learner.rejects([], bad) if learner.learned else [each.is_rejected for each in bad]
    if explained := sum(rejected):
        learner.remarks.append(
            f"{name_of_rules(learner.options.rules)} already rejects {explained} of the {len(bad)} bad scores"
        )
    scores = [each for each, is_rejected in zip(bad, rejected, strict=True) if not is_rejected] + good
    labels = np.arange(len(scores)) < len(scores) - len(good)
    if not labels.any():
        return Lesson(why_nothing="the rules already reject every bad score")
    frames = dict(filter(None, (_frame(situation, scores) for situation in learner.situations)))
    examples = Examples.of(labels)
    if not (clauses := _clauses(learner, list(frames), examples)):
        why = "no short rule tells the bad scores from the good; more scores with each fault may help"
        return Lesson(why_nothing=why, coverage=examples.coverage([]))
    unseen = held_out_trial(
        labels, learner.random, lambda among: _clauses(learner, list(frames), Examples.of(labels, among))
    )
    ideas = [Idea(frames[c.frame][0], tuple(frames[c.frame][1][test] for test in c.tests)) for c in clauses]
    wordings = learner.worded(dict.fromkeys(ideas))
    rules, found = [], learner.found(wordings, scores) > 0
    for wording, own in zip(wordings, found.T, strict=True):
        coverage, example = Coverage.of(own, labels), shortest_example(scores, own & labels, wording)
        rules.append(
            LearnedRule(wording.name, wording.text(f"Found in {_counted(coverage)}.", example), coverage)
        )
    coverage = Coverage.of(found.sum(axis=1) > 0, labels)
    heading = [f"Learned from examples. These rules reject {_counted(coverage)}."]
    heading += (
        [f"Learned again without a fifth of them, the rules reject {_counted(unseen)} of that fifth."]
        if unseen
        else []
    )
    return Lesson(heading, rules, coverage=coverage, held_out=unseen)


def _clauses(learner: Learner, frames: list[Frame], examples: Examples) -> list[Clause]:
    """A teacher may have overlooked a fault now and then, but what good scores often do is no fault."""
    clauses = theory(frames, examples, learner.random, learner.clock)
    coverages = ((clause, examples.coverage([clause])) for clause in clauses)
    return [c for c, (right, bad, wrong, good) in coverages if wrong / good <= MOST_OVERLOOKED * right / bad]


def _frame(
    situation: Situation, scores: Sequence[Observed]
) -> tuple[Frame, tuple[Situation, list[Test]]] | None:
    occurrences = Occurrences(situation, [each.observation for each in scores])
    if not len(owners := occurrences.owners):
        return None
    tests, holds = occurrences.tests()
    if len(tests) * np.bincount(owners).max() * len(scores) > _MOST_CELLS * 4:
        raise InputError("these scores are too many for the length of the longest; cut it into exercises")
    rows, passing = layered(holds, owners, len(scores))
    prices, needs = np.array([situation.price_of(test) for test in tests]), np.zeros(len(tests), np.uint64)
    return Frame(rows, passing, prices, needs, 0, situation.price, MOST_TESTS), (situation, tests)


def _counted(coverage: Coverage) -> str:
    return "{} of {} bad scores and {} of {} good ones".format(*coverage)
