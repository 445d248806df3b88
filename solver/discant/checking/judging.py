"""Checking the drafts of a piece in a major or minor key."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from discant.checking.gaps import Gap
from discant.checking.report import Report, check_loaded, settle_choices
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note, Score, Voice
from discant.music.setting import Setting
from discant.prolog.requests.scores import Verdict
from discant.prolog.rule_files import RuleSet, load_rules
from discant.prolog.scores import Timeline, patience_for
from discant.prolog.worker import Worker, prolog
from discant.setting.settling import declared_range

FLORID = 5


def declared_ranges(rules: RuleSet, voices: int) -> dict[int, tuple[Pitch, Pitch]]:
    return {voice: limits for voice in range(1, voices + 1) if (limits := declared_range(rules, voice))}


def hold(worker: Worker, rules: RuleSet) -> None:
    """For a caller that keeps the worker. A template's rules cannot be loaded from their source alone."""
    if worker.loaded is not rules:
        rules.reload = lambda _: rules


def setting_in_key(rules: RuleSet, key: Key, score: Score) -> Setting:
    count = len(score.voices)
    ranges = declared_ranges(rules, count)
    return Setting(None, (FLORID,) * count, key.tonic, key.mode, key.sharps, None, True, ranges)


def load_in_key(worker: Worker, rules: RuleSet, key: Key, score: Score) -> Setting:
    worker.load_score(score, setting := setting_in_key(rules, key, score))
    settle_choices(worker, score, setting, rules)
    return setting


def judge_in_key(worker: Worker, rules: RuleSet, key: Key, score: Score, gaps: Sequence[Gap] = ()) -> Report:
    """As `check`, but nothing is left to be read from the notes."""
    worker.load_score(score, setting := setting_in_key(rules, key, score))
    return check_loaded(worker, score, setting, rules, gaps)


class LineJudge:
    """Judges hundreds of melodies in a second. They share their bars, so each note's place is found once."""

    def __init__(self, rules: RuleSet, frame: Score, ticks: int) -> None:
        """`frame` has the bars, and is long enough for every melody. A quarter has so many `ticks`."""
        self._frame, self._ticks = frame, ticks
        timeline = Timeline(frame, [Fraction(1, ticks)])
        self._rules, self._bars, self._patience = rules, timeline.score_json(()), patience_for(frame)
        self._span = cache(lambda a, b, *ends: timeline.span(Fraction(a, ticks), Fraction(b, ticks), *ends))

    def verdicts(self, notes: Sequence[tuple[str, int, int]], setting: Setting) -> Iterator[Verdict]:
        """Each note is its pitch's atom, its start and its end."""
        rows = [
            [n, 1, pitch, *self._span(start, end, n == 0, n == len(notes) - 1)]
            for n, (pitch, start, end) in enumerate(notes)
        ]
        with prolog() as worker:
            if worker.loaded is not self._rules:  # a rater may have used other rules in between
                self._rules = load_rules(worker, self._rules.source)
            worker.load_score(self._bars | {"notes": json.dumps(rows)}, setting)
            if self._rules.has_choices:
                settle_choices(worker, self._score_of(notes), setting, self._rules)
            return worker.verdicts(self._patience)

    def _score_of(self, notes: Sequence[tuple[str, int, int]]) -> Score:
        line = (
            Note(Pitch.parse(p), Fraction(a, self._ticks), Fraction(b - a, self._ticks)) for p, a, b in notes
        )
        return replace(self._frame, voices=(Voice(tuple(line)),))
