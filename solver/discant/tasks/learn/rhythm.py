"""Gains for the rhythms of bars, so that the solver uses each about as often as good scores do.

The solver writes new lines, in rhythms of its own, to the other voices of some of the scores. Weights are
fitted to those lines by iterative scaling, and corrected by lines that are drawn under them. The best lines
would still harp on whatever is cheapest, so what they use far too often is then made dearer.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

import numpy as np

from discant.formats.wording import plural
from discant.music.score import FreeBar, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker, prolog
from discant.solving.search import Search
from discant.tasks.learn.contrast import Floats
from discant.tasks.learn.imitating import filled, sampling
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.rule_text import Wording, as_name, unused_name, weighted

ROUNDS, BLANKS, LINES = 3, 2, 80
CORRECTIONS, BEST_LINES = 4, 3
FEWEST_BARS, LONGEST = 20, 32
"""Bars: of all the scores of one species and metre, and of a score that is imitated."""
CONVINCING = 2.0
"""The chi-square, for each rhythm, by which the scores must differ from the solver."""
TOO_OFTEN = 0.12
"""The best lines may have a rhythm in such a share of their bars more than the scores do."""
LEAST_WEIGHT, LONGEST_STEP = 0.3, 4.0
_SCALINGS, _DAMPING, _SHRINKAGE = 60, 0.25, 0.1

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
            rules += _Fitting(learner, groups[key], tallies[key], {rule.name for rule in rules}).rules()
    return Lesson(rules=rules)


def _has_a_choice(score: Observed) -> bool:
    with prolog() as worker:
        worker.load_score(score.score, score.setting)
        return any(rhythms[1:] for _, (_, rhythms) in worker.candidates(score.line)[1])


class _Fitting:
    """Its arrays have a place for each rhythm of the scores, and a last one for all others."""

    def __init__(self, learner: Learner, scores: Sequence[Observed], school: Tally, taken: set[str]) -> None:
        self._learner, self._school, self._taken = learner, school, learner.taken | taken
        self._species, self._rhythms = scores[0].species, [rhythm for rhythm, _ in school.most_common()]
        self._blanks = cycle(each for each in scores if each.score.bars <= LONGEST)
        self._costs: Floats = np.zeros(len(school) + 1)
        self._wanted = np.array([*(school[rhythm] for rhythm in self._rhythms), 1], float)
        self._is_written = np.arange(len(school) + 1) == len(school)
        """Whether the solver has ever used the rhythm."""

    def rules(self) -> Iterator[LearnedRule]:
        tables = self._lines(sampling(self._learner, LINES), BLANKS)
        if not tables or not self._differs(habit := np.concatenate(tables).sum(axis=0)):
            return
        self._scale(tables)
        for _ in range(ROUNDS - 1):
            self._scale(self._lines(sampling(self._learner, LINES), BLANKS))
        for _ in range(CORRECTIONS):
            self._curb(self._lines(Search(top=BEST_LINES), 1))
        bars = self._school.total()
        for rhythm, wording in self._worded().items():
            own, place = self._school[rhythm], self._rhythms.index(rhythm)
            evidence = (
                f"In {own} of {plural(bars, 'bar')} of the good scores ({own / bars:.0%}), "
                f"and in {habit[place] / habit.sum():.0%} of the solver's before."
            )
            if self._is_written[place]:
                yield LearnedRule(wording.name, wording.text(evidence), None)

    def _lines(self, search: Search, blanks: int) -> list[Floats]:
        """For each blank, a table of lines by rhythms. They are found as by `solve`, with its style model."""
        more, tables = [wording.text("") for wording in self._worded().values()], []
        for each in islice(self._blanks, blanks):
            blank, look = (_freed(each), each.setting), partial(_tally, each.line)
            (lines,) = filled(self._learner, [blank], more, look, search, "palestrina")
            if any(lines):
                own = np.array([[line[rhythm] for rhythm in self._rhythms] for line in lines], float)
                tables.append(np.column_stack([own, [line.total() for line in lines] - own.sum(axis=1)]))
                self._is_written |= tables[-1].any(axis=0)
        return tables

    def _differs(self, habit: Floats) -> bool:
        hoped = habit * self._wanted.sum() / habit.sum()
        chi_squares = 2 * (self._wanted - hoped) ** 2 / (self._wanted + hoped + 2)
        return bool(chi_squares.mean() >= CONVINCING)

    def _scale(self, tables: Sequence[Floats]) -> None:
        """Until the lines, each counted as often as it would then be drawn, match the scores."""
        change, one_bar = np.zeros(len(self._costs)), 1 / max(1, sum(table.sum() for table in tables))
        wanted = self._wanted / self._wanted.sum()
        for _ in range(_SCALINGS if tables else 0):
            odds = (np.exp2(-table @ change) for table in tables)
            drawn = np.sum([own @ table / own.sum() for own, table in zip(odds, tables, strict=True)], axis=0)
            excess = np.log2((drawn / drawn.sum() + one_bar) / (wanted + one_bar))
            change = np.clip(change + _DAMPING * (excess - _SHRINKAGE * change), -LONGEST_STEP, LONGEST_STEP)
        self._costs += change

    def _curb(self, tables: Sequence[Floats]) -> None:
        for table in tables:
            excess = table.sum(axis=0) / table.sum() - self._wanted / self._wanted.sum()
            self._costs += np.where(excess > TOO_OFTEN, LONGEST_STEP * excess, 0)

    def _worded(self) -> dict[str, Wording]:
        """Every bar has one rhythm, so only differences count, and all other rhythms can cost nothing."""
        weights = (self._costs[:-1] - self._costs[-1]).round(1).tolist()
        wordings: dict[str, Wording] = {}
        with prolog() as worker:
            for rhythm, weight in zip(self._rhythms, weights, strict=True):
                if abs(weight) >= LEAST_WEIGHT:
                    body = worker.bar_rhythm_text(self._species, rhythm)
                    name = unused_name(
                        f"bar_{as_name(body.words)}", self._taken | {w.name for w in wordings.values()}
                    )
                    words = f"in {worker.in_words('species', self._species)}, a bar that goes {body.words}"
                    wordings[rhythm] = weighted(name, body._replace(words=words), weight)
        return wordings


def _freed(each: Observed) -> Score:
    score = each.score
    bars = tuple(FreeBar(score.music_span(bar)[0]) for bar in score.bar_numbers)
    voices = (
        replace(v, notes=(), free_bars=bars) if n == each.line else v for n, v in enumerate(score.voices, 1)
    )
    return replace(score, voices=tuple(voices), title="", slurs=())


def _tally(voice: int, worker: Worker, _score: Score, _setting: Setting, _rules: RuleSet) -> Tally:
    return Counter(rhythm for _, rhythm in worker.bar_rhythms(voice))
