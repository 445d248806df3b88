"""`learn --good --rules`: the exceptions and warnings that let accepted exercises pass, written and tried."""

import math
from collections.abc import Sequence

from discant.formats.wording import plural, sentence
from discant.prolog.rule_sources import name_of_rules
from discant.prolog.worker import prolog
from discant.tasks.learn.learned import LearnedRule, Lesson, Rejected
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.licences import Notes, needs
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.revising import Allowance, Demotion, exercises_of, revise
from discant.tasks.learn.rule_text import clause, commented, example_of

FOLDS = 5
LEAST_COST, MOST_COST = 1.0, 8.0
"""Of an error that becomes a warning."""


def learn_school(learner: Learner, good: Sequence[Observed], bad: Sequence[Observed]) -> Lesson:
    if not (before := sum(each.is_rejected for each in good)):
        return Lesson()
    base, rules = name_of_rules(learner.options.rules), _revised(learner, good, bad)
    rejected = Rejected(len(good), before, sum(learner.rejects(rules, good)))
    held_out = _held_out(learner, good, bad) if len(good) >= FOLDS else None
    if not rules:
        why = (
            "its errors in the good scores are too rare to excuse"
            + ", or are what the bad scores do" * bool(bad)
        )
        return Lesson(
            why_nothing=f"{base} stays as it is: {why}", rejected=rejected, rejected_held_out=held_out
        )
    heading = [
        f"Of {plural(len(good), 'good score')}, {base} rejects {before}, and this file {rejected.after}."
    ]
    if held_out:
        heading.append(
            f"Held out, each fifth judged by what the rest teach: {held_out.before} of {held_out.of} "
            f"rejected before, and {held_out.after} after."
        )
    return Lesson(heading, rules, rejected=rejected, rejected_held_out=held_out)


def _held_out(learner: Learner, good: Sequence[Observed], bad: Sequence[Observed]) -> Rejected:
    """A revision only excuses, so a score that passed before needs no second check."""
    order, after = learner.random.permutation(len(good)).tolist(), 0
    for fold in range(FOLDS):
        unseen = order[fold::FOLDS]
        rules = _revised(learner, [each for n, each in enumerate(good) if n not in unseen], bad)
        after += sum(learner.rejects(rules, [good[n] for n in unseen if good[n].is_rejected]))
    return Rejected(len(good), sum(each.is_rejected for each in good), after)


def _revised(learner: Learner, good: Sequence[Observed], bad: Sequence[Observed]) -> list[LearnedRule]:
    learner.clock.tick("revising the rules")
    with prolog() as worker:
        known = needs(worker)
    allowances, demotions = revise([each.conduct for each in good], [each.conduct for each in bad], known)
    return [*(_allowed(each, good) for each in allowances), *(_demoted(each, good) for each in demotions)]


def _allowed(allowance: Allowance, good: Sequence[Observed]) -> LearnedRule:
    with prolog() as worker:
        words, notes, goals = worker.licence_text(allowance.licence, allowance.circumstances)
    place, use = allowance.support[0]
    count = exercises_of(place for place, _ in allowance.support)
    lines = [
        commented(sentence(f"Allowed: {words}")),
        commented(f"Needed by {_support(count, good, place.exercise, use.seen)}"),
        clause(f"allow({allowance.rule}", notes, goals),
    ]
    return LearnedRule(allowance.rule, "\n".join(lines), None)


def _demoted(demotion: Demotion, good: Sequence[Observed]) -> LearnedRule:
    """What happens once in 2, 4 or 8 notes costs 1, 2 or 3 bits."""
    notes = sum(len(each.score.voices[each.line - 1].notes) for each in good)
    cost = min(max(math.log2(notes / len(demotion.support)), LEAST_COST), MOST_COST)
    number, error = demotion.support[0]
    lines = [
        commented("Only a warning now: no short condition says when the good scores break this rule."),
        commented(f"Broken by {_support(exercises_of(demotion.support), good, number, error.notes)}"),
        f":- weight({demotion.rule}, {round(cost, 1):g}).",
    ]
    return LearnedRule(demotion.rule, "\n".join(lines), None)


def _support(count: int, good: Sequence[Observed], example: int, places: Notes) -> str:
    score, notes = good[example], good[example].score.placed_notes()
    shown = example_of(score, [notes[n] for n in places])
    return f"{count} of {plural(len(good), 'good score')}, as in {shown}."
