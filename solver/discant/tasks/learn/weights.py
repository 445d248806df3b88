"""`learn --good`: weighted rules that tell good scores from sampled alternatives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from discant.formats.wording import plural
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker
from discant.tasks.learn.contrast import Contrast
from discant.tasks.learn.imitating import imitate
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner, shortest_example
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.rule_text import Idea


class Effort(NamedTuple):
    rounds: int
    blanks: int
    alternatives: int
    """In one round."""


FROM_NOTHING, ON_TOP_OF_RULES = Effort(6, 20, 240), Effort(2, 16, 128)
"""Rules give good alternatives from the start, and make each slower to draw."""
NEW_A_ROUND = 6
LEAST_WEIGHT, MOST_WEIGHT = 0.3, 12.0


def learn_weights(learner: Learner, good: Sequence[Observed]) -> Lesson:
    """Each round samples from the rules so far, and learns what still tells the samples from
    the good scores.
    """
    order = learner.random.permutation(len(good)).tolist()
    held = [good[n] for n in order[: len(good) // 5]] if len(good) >= 10 else []
    rest, weights = [good[n] for n in order[len(held) :]], dict[Idea, float]()
    seen: list[Observed] = []
    effort = ON_TOP_OF_RULES if learner.base_rules else FROM_NOTHING
    for _ in range(effort.rounds):
        if not (drawn := _contrast(learner, rest, weights, effort)):
            why = "the solver finds no alternative to any of these scores"
            return Lesson(why_nothing=f"no style was found: {why}; add --bad ones, or use fewer --rules")
        contrast, scores = drawn
        seen = seen or scores
        changes = contrast.extended(list(weights), NEW_A_ROUND, learner.clock)
        totals = {
            idea: round(float(np.clip(weights.get(idea, 0) + more, -MOST_WEIGHT, MOST_WEIGHT)), 1)
            for idea, more in changes.items()
        }
        weights = {idea: weight for idea, weight in totals.items() if abs(weight) >= LEAST_WEIGHT}
        if not weights:
            why = "nothing short tells these scores from sampled alternatives"
            return Lesson(why_nothing=f"no style was found: {why}; more scores may help")
    weights = dict(sorted(weights.items(), key=lambda item: -item[1]))
    scores = [*good, *(each for each in seen if not each.name)]
    wordings, real = learner.worded(weights), np.arange(len(scores)) < len(good)
    rules = []
    for wording, own in zip(wordings, learner.found(wordings, scores).T, strict=True):
        often, otherwise = own[real].mean(), own[~real].mean()
        evidence = f"Found {often:.2f} times in a good score, and {otherwise:.2f} in an alternative."
        text = wording.text(evidence, shortest_example(scores, own > 0, wording))
        rules.append(LearnedRule(wording.name, text, None))
    heading = [
        f"The style is learned from {plural(len(rest), 'good score')}, in contrast with sampled alternatives."
    ]
    higher = None
    if held and (drawn := _contrast(learner, held, {}, effort)):
        contrast, _ = drawn
        costs, (reals, rivals) = contrast.counts(list(weights)) @ list(weights.values()), contrast.pairs()
        higher = float((costs[reals] < costs[rivals])[reals != rivals].mean())
        heading.append(
            f"{len(held)} more were held out. They cost less than {higher:.1%} of their alternatives."
        )
    return Lesson(heading, rules, ranked_higher=higher)


def _contrast(
    learner: Learner, good: Sequence[Observed], weights: Mapping[Idea, float], effort: Effort
) -> tuple[Contrast, list[Observed]] | None:
    more = [wording.text("") for wording in learner.worded(weights)]
    if not (imitated := imitate(learner, good, more, _observed, effort.blanks, effort.alternatives)):
        return None
    members = [(n, each) for n, (originals, own) in enumerate(imitated) for each in (*originals, *own)]
    scores, near = [each for _, each in members], [each for each in learner.situations if each.is_near]
    real = np.array([bool(each.name) for each in scores])
    observations = [each.observation for each in scores]
    return Contrast(near, observations, np.array([n for n, _ in members]), real), scores


def _observed(worker: Worker, score: Score, setting: Setting, _rules: RuleSet) -> Observed:
    return Observed(score, setting, worker.observe(["near"], patience_for(score)))
