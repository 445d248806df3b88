"""`learn --good`: weighted rules that tell good scores from sampled alternatives."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from discant.errors import InputError
from discant.formats.wording import plural
from discant.parallel import each_of
from discant.tasks.learn.contrast import Contrast
from discant.tasks.learn.learned import Learned, LearnedRule
from discant.tasks.learn.learner import Learner, shortest_example
from discant.tasks.learn.observing import Observed, alternatives
from discant.tasks.learn.rule_text import Idea

ROUNDS, NEW_A_ROUND = 6, 6
MOST_GROUPS, ALTERNATIVES = 40, 240
"""In one round."""
LEAST_WEIGHT, MOST_WEIGHT = 0.3, 12.0


def learn_weights(learner: Learner, good: list[Observed]) -> Learned:
    """Each round samples from the rules so far, and learns what still tells the samples from
    the good scores.
    """
    order = learner.random.permutation(len(good)).tolist()
    held = [good[n] for n in order[: len(good) // 5]] if len(good) >= 10 else []
    rest, weights = [good[n] for n in order[len(held) :]], dict[Idea, float]()
    seen: list[Observed] = []
    for _ in range(ROUNDS):
        contrast, scores = _contrast(learner, rest, weights)
        seen = seen or scores
        changes = contrast.extended(list(weights), NEW_A_ROUND, learner.clock)
        totals = {
            idea: round(float(np.clip(weights.get(idea, 0) + more, -MOST_WEIGHT, MOST_WEIGHT)), 1)
            for idea, more in changes.items()
        }
        weights = {idea: weight for idea, weight in totals.items() if abs(weight) >= LEAST_WEIGHT}
        if not weights:
            remark = "nothing short tells these scores from sampled alternatives; more scores may help"
            return Learned("", (), None, None, [remark])
    weights = dict(sorted(weights.items(), key=lambda item: -item[1]))
    scores = [*good, *(each for each in seen if not each.name)]
    wordings, real = learner.worded(weights), np.arange(len(scores)) < len(good)
    rules = []
    for wording, own in zip(wordings, learner.found(wordings, scores).T, strict=True):
        often, otherwise = own[real].mean(), own[~real].mean()
        evidence = f"Found {often:.2f} times in a good score, and {otherwise:.2f} in an alternative."
        text = wording.text(evidence, shortest_example(scores, own > 0, wording))
        rules.append(LearnedRule(wording.name, text, None))
    heading = [f"Learned from {plural(len(rest), 'good score')}, in contrast with sampled alternatives."]
    higher = None
    if held:
        contrast, _ = _contrast(learner, held, {})
        costs, (reals, rivals) = contrast.counts(list(weights)) @ list(weights.values()), contrast.pairs()
        higher = float((costs[reals] < costs[rivals])[reals != rivals].mean())
        heading.append(
            f"{len(held)} more were held out. They cost less than {higher:.1%} of their alternatives."
        )
    return Learned(
        learner.file(heading, [rule.text for rule in rules], learner.output), rules, None, None, [], higher
    )


def _contrast(
    learner: Learner, good: list[Observed], weights: Mapping[Idea, float]
) -> tuple[Contrast, list[Observed]]:
    """Scores that leave the same blank share their alternatives."""
    groups: dict[object, list[Observed]] = {}
    for each in good:
        blank = tuple(voice.notes for voice in each.blank.voices), str(each.setting)
        groups.setdefault(blank, []).append(each)
    chosen = [list(groups.values())[n] for n in learner.random.permutation(len(groups))[:MOST_GROUPS]]
    with learner.saved(learner.worded(weights)) as path:
        job = partial(alternatives, path, ALTERNATIVES // len(chosen), int(learner.random.integers(2**31)))
        blanks = [(group[0].blank, group[0].setting) for group in chosen]
        drawn = list(each_of(job, blanks, learner.processes, learner.progress))
    if not any(drawn):
        raise InputError(
            "the solver finds no alternative to any of these scores; add --bad ones, or use fewer --rules"
        )
    members = [(n, each) for n, own in enumerate(drawn) if own for each in (*chosen[n], *own)]
    scores, near = [each for _, each in members], [each for each in learner.situations if each.is_near]
    real = np.array([bool(each.name) for each in scores])
    observations = [each.observation for each in scores]
    return Contrast(near, observations, np.array([n for n, _ in members]), real), scores
