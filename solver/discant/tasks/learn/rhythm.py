"""Costs and gains for the rhythms of bars, so that the solver uses each as often as good scores do.

The solver writes new lines, in rhythms of its own, to some of the scores' other voices. Weights are fitted to
those lines by iterative scaling. Lines drawn under the new weights then correct them, a few times over.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from discant.formats.wording import plural
from discant.music.score import FreeBar, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker, prolog
from discant.tasks.learn.imitating import filled
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.rule_text import Wording, unused_name, weighted

ROUNDS, BLANKS, LINES = 4, 2, 100
FEWEST_BARS, LONGEST = 20, 32
"""Bars: of all the scores of one species and metre, and of a score that is imitated."""
CONVINCING = 2.0
"""The chi-square, for each rhythm, by which the scores must differ from the solver."""
PRIOR_BARS = 3
"""The solver's own habits count as so many bars more, so no rhythm is ruled out."""
LEAST_WEIGHT, LONGEST_STEP = 0.3, 3.0
_SCALINGS, _DAMPING = 60, 0.25

Tally = Counter[str]
"""Bars, by their rhythm."""


def learn_rhythm(learner: Learner, good: Sequence[Observed]) -> Lesson:
    """Each species is a matter of its own, and so are duple and triple time."""
    groups: dict[tuple[int, int], list[Observed]] = {}
    tallies: dict[tuple[int, int], Tally] = {}
    with prolog() as worker:
        for each in good:
            worker.load_score(each.score, each.setting)
            if bars := worker.bar_rhythms(each.line):
                groups.setdefault(key := (each.species, bars[0][0]), []).append(each)
                tallies.setdefault(key, Counter()).update(rhythm for _, rhythm in bars)
    rules: list[LearnedRule] = []
    for key in sorted(groups):
        if tallies[key].total() >= FEWEST_BARS and _has_a_choice(groups[key][0]):
            rules += _rules(learner, groups[key], tallies[key], {rule.name for rule in rules})
    return Lesson(rules=rules)


def _has_a_choice(score: Observed) -> bool:
    with prolog() as worker:
        worker.load_score(score.score, score.setting)
        return any(rhythms[1:] for _, (_, rhythms) in worker.candidates(score.line)[1])


def _rules(learner: Learner, scores: Sequence[Observed], school: Tally, taken: set[str]) -> Iterator[LearnedRule]:
    blanks = [(_freed(each), each.setting, each.line) for each in scores if each.score.bars <= LONGEST]
    species, weights, habit, written = scores[0].species, dict[str, float](), Tally(), set[str]()
    for number in range(ROUNDS):
        wordings = _worded(weights, species, learner.taken | taken)
        lines = _lines(learner, blanks, number, [wording.text("") for wording in wordings.values()])
        every = [line for own in lines for line in own]
        habit = habit or sum(every, Tally())
        if not lines or not _differs(school, habit):
            break
        written.update(*every)
        weights = _refitted(weights, lines, school, habit, written if number else written | school.keys())
    for rhythm, wording in _worded(weights, species, learner.taken | taken).items():
        evidence = (
            f"In {school[rhythm]} of {plural(school.total(), 'bar')} of the good scores ({school[rhythm] / school.total():.0%}), "
            f"and in {habit[rhythm] / habit.total():.0%} of the solver's before."
        )
        yield LearnedRule(wording.name, wording.text(evidence), None)


def _freed(each: Observed) -> Score:
    score = each.score
    bars = tuple(FreeBar(score.music_span(bar)[0]) for bar in score.bar_numbers)
    voices = (replace(v, notes=(), free_bars=bars) if n == each.line else v for n, v in enumerate(score.voices, 1))
    return replace(score, voices=tuple(voices), title="", slurs=())


def _lines(
    learner: Learner, blanks: Sequence[tuple[Score, Setting, int]], turn: int, more: Sequence[str]
) -> list[list[Tally]]:
    """For each of the blanks whose turn it is. They are drawn as `solve` draws them, with its style model."""
    lines = []
    for index in range(turn * BLANKS, (turn + 1) * BLANKS) if blanks else ():
        score, setting, voice = blanks[index % len(blanks)]
        lines += filled(learner, [(score, setting)], more, partial(_tally, voice), LINES, "palestrina")
    return [own for own in lines if own]


def _tally(voice: int, worker: Worker, _score: Score, _setting: Setting, _rules: RuleSet) -> Tally:
    return Counter(rhythm for _, rhythm in worker.bar_rhythms(voice))


def _differs(school: Tally, habit: Tally) -> bool:
    hoped = {rhythm: habit[rhythm] * school.total() / habit.total() for rhythm in school | habit}
    chi_square = sum(2 * (school[rhythm] - own) ** 2 / (school[rhythm] + own + 2) for rhythm, own in sorted(hoped.items()))
    return chi_square >= CONVINCING * sum(max(school[rhythm], own) >= 1 for rhythm, own in hoped.items())


def _refitted(
    weights: Mapping[str, float], lines: Sequence[Sequence[Tally]], school: Tally, habit: Tally, possible: set[str]
) -> dict[str, float]:
    """The weights under which these lines, each counted as often as it would then be drawn, match the school."""
    rhythms = sorted(possible)
    wanted = np.array([school[each] + PRIOR_BARS * habit[each] / habit.total() for each in rhythms])
    tables = [np.array([[line[each] for each in rhythms] for line in own], float) for own in lines]
    change, one_bar = np.zeros(len(rhythms)), 1 / sum(table.sum() for table in tables)
    for _ in range(_SCALINGS):
        odds = (np.exp2(-table @ change) for table in tables)
        drawn = np.sum([own @ table / own.sum() for own, table in zip(odds, tables, strict=True)], axis=0)
        excess = np.log2((drawn / drawn.sum() + one_bar) / (wanted / wanted.sum() + one_bar))
        change = np.clip(change + _DAMPING * (excess - change / 10), -LONGEST_STEP, LONGEST_STEP)
    totals = {each: round(weights.get(each, 0) + more, 1) for each, more in zip(rhythms, change.tolist(), strict=True)}
    return {each: weight for each, weight in totals.items() if abs(weight) >= LEAST_WEIGHT}


def _worded(weights: Mapping[str, float], species: int, taken: set[str]) -> dict[str, Wording]:
    wordings: dict[str, Wording] = {}
    with prolog() as worker:
        for rhythm in sorted(weights, key=weights.__getitem__):
            body = worker.bar_rhythm_text(species, rhythm)
            stem = "_".join(["bar", *re.findall(r"[a-z\d]+", re.sub(r" over| on", "", body.words))])
            name = unused_name(stem, taken | {each.name for each in wordings.values()})
            words = f"in {worker.in_words('species', species)}, a bar that goes {body.words}"
            wordings[rhythm] = weighted(name, body._replace(words=words), weights[rhythm])
    return wordings
