"""A rule file from scores: a revision of the given rules, then bans if some are bad, or else a style."""

from collections.abc import Sequence

from discant.errors import InputError
from discant.formats.wording import plural
from discant.prolog.rule_sources import name_of_rules
from discant.setting.sources import ScoreSource
from discant.tasks.learn.bans import learn_bans
from discant.tasks.learn.learned import Learned, Lesson
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.lightening import learn_lighter_weights
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.offering import learn_new_rhythms
from discant.tasks.learn.rhythm import learn_rhythm
from discant.tasks.learn.school import learn_school
from discant.tasks.learn.weights import learn_weights


def learn_from_scores(learner: Learner, good: Sequence[ScoreSource], bad: Sequence[ScoreSource]) -> Learned:
    """Each lesson builds on those before it."""
    accepted, rejected = learner.observed(good), learner.observed(bad) if bad else []
    _require_no_twins(accepted, rejected)
    lessons: list[Lesson] = []

    def taken(lesson: Lesson) -> Lesson:
        lessons.append(lesson)
        learner.learned += lesson.rules
        return lesson

    school = taken(learn_school(learner, accepted, rejected))
    passing = _passing(learner, accepted)
    taken(learn_lighter_weights(learner, passing, rejected))
    if rejected:
        contrast = taken(learn_bans(learner, accepted, rejected))
        _remark_on_freed(learner, rejected)
    else:
        contrast = taken(learn_weights(learner, passing or accepted))
        taken(learn_new_rhythms(learner, accepted))
        taken(learn_rhythm(learner, accepted))
    heading = [line for lesson in lessons for line in lesson.heading] or [
        f"Learned from {plural(len(accepted), 'good score')}."
    ]
    return Learned(
        learner.file(heading, [rule.text for rule in learner.learned], learner.output)
        if learner.learned
        else "",
        learner.learned,
        contrast.coverage,
        contrast.held_out,
        [*filter(None, (lesson.why_nothing for lesson in lessons)), *learner.remarks],
        contrast.ranked_higher,
        learner.skipped,
        school.rejected,
        school.rejected_held_out,
    )


def _require_no_twins(good: Sequence[Observed], bad: Sequence[Observed]) -> None:
    known = {tuple(voice.notes for voice in each.score.voices): each for each in good}
    for each in bad:
        if twin := known.get(tuple(voice.notes for voice in each.score.voices)):
            raise InputError(f"the same notes are given as good ({twin.name}) and as bad ({each.name})")


def _passing(learner: Learner, good: Sequence[Observed]) -> list[Observed]:
    """The solver cannot imitate what the rules forbid, so only these are compared with imitations."""
    doubted = [each for each in good if each.is_rejected]
    failed = [each for each, fails in zip(doubted, learner.rejects([], doubted), strict=True) if fails]
    if failed:
        named = ", ".join(dict.fromkeys(each.label for each in failed[:5])) + ", ..." * (len(failed) > 5)
        learner.remarks.append(f"errors remain in {len(failed)} of the good scores: {named}")
    return [each for each in good if not any(each is other for other in failed)]


def _remark_on_freed(learner: Learner, bad: Sequence[Observed]) -> None:
    once_rejected = [each for each in bad if each.is_rejected]
    if freed := learner.rejects([], once_rejected).count(False):
        learner.remarks.append(
            f"the revision passes {plural(freed, 'bad score')} that {name_of_rules(learner.options.rules)} "
            "rejects only for what the good ones do too"
        )
