"""Imitations of good scores: the solver writes their counterpoint anew, at random, under some rules."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from discant.clock import Clock
from discant.errors import InputError, LimitReached
from discant.music.score import Score
from discant.music.setting import Setting
from discant.parallel import each_of
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options
from discant.solving.search import Search
from discant.solving.task import blank_of, load_model
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.observing import Observed

Seen = TypeVar("Seen")
Look = Callable[[Worker, Score, Setting, RuleSet], Seen]
"""Takes what is wanted from an imitation, which the worker holds."""
_SECONDS_A_SAMPLE = 60


class Imitated(NamedTuple, Generic[Seen]):
    originals: Sequence[Observed]
    """They leave the same blank."""
    imitations: Sequence[Seen]


def imitate(
    learner: Learner, good: Sequence[Observed], more: Sequence[str], look: Look[Seen], blanks: int, count: int
) -> list[Imitated[Seen]]:
    """About `count` imitations in all, of at most so many `blanks`. They keep the rhythm.

    They follow all that is learned so far, and `more`. A blank that the solver cannot fill is left out.
    """
    groups: dict[object, list[Observed]] = {}
    for each in good:
        groups.setdefault((tuple(voice.notes for voice in each.blank.voices), str(each.setting)), []).append(
            each
        )
    every = list(groups.values())
    chosen = [every[n] for n in learner.random.permutation(len(every))[:blanks]]
    given = [(group[0].blank, group[0].setting) for group in chosen]
    drawn = filled(learner, given, more, look, sampling(learner, count // max(1, len(chosen))))
    return [Imitated(group, own) for group, own in zip(chosen, drawn, strict=True) if own]


def sampling(learner: Learner, count: int) -> Search:
    return Search(sample=count, seed=int(learner.random.integers(2**31)))


def filled(learner: Learner, blanks: Sequence[tuple[Score, Setting]], more: Sequence[str], look: Look[Seen],
           search: Search, model: str = "none") -> list[list[Seen]]:  # fmt: skip
    job = partial(_samples, learner.rules_with(more), model, search, look)
    return list(each_of(job, blanks, learner.processes, learner.progress))


def _samples(
    rules: RuleSource, model: str, search: Search, look: Look[Seen], given: tuple[Score, Setting]
) -> list[Seen]:
    blank, setting = given
    options, clock, seen = Options(rules).fixing(setting), Clock(_SECONDS_A_SAMPLE), []
    try:
        opened = partial(blank_of, blank, options, None, False, clock)
        result = search.run(opened, options, load_model(model), clock)
    except (InputError, LimitReached):
        return []
    with prolog() as worker:
        rule_set = load_rules(worker, rules)
        for solution in result.solutions:
            worker.load_score(solution.score, setting)
            seen.append(look(worker, solution.score, setting, rule_set))
    return seen
