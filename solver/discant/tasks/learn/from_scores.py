"""A rule file from scores: bans if some are bad, and weights if all are good."""

from collections.abc import Sequence
from dataclasses import replace

from discant.prolog.rule_sources import name_of_rules
from discant.setting.sources import ScoreSource
from discant.tasks.learn.bans import learn_bans
from discant.tasks.learn.learned import Learned
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.weights import learn_weights


def learn_from_scores(learner: Learner, good: Sequence[ScoreSource], bad: Sequence[ScoreSource]) -> Learned:
    accepted = learner.observed(good)
    if refused := sum(each.is_rejected for each in accepted):
        rules = name_of_rules(learner.options.rules)
        learner.remarks.append(f"{rules} finds errors in {refused} of the good scores")
    if bad:
        learned = learn_bans(learner, accepted, learner.observed(bad))
    else:
        learned = learn_weights(learner, accepted)
    return replace(learned, remarks=[*learned.remarks, *learner.remarks], skipped=learner.skipped)
