"""Checking the drafts of a piece in a major or minor key."""

from discant.checking.report import Report, check_loaded
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker
from discant.setting.settling import declared_range

FLORID = 5


def declared_ranges(rules: RuleSet, voices: int) -> dict[int, tuple[Pitch, Pitch]]:
    return {voice: limits for voice in range(1, voices + 1) if (limits := declared_range(rules, voice))}


def setting_in_key(rules: RuleSet, key: Key, score: Score) -> Setting:
    count = len(score.voices)
    ranges = declared_ranges(rules, count)
    return Setting(None, (FLORID,) * count, key.tonic, key.mode, key.sharps, None, True, ranges)


def load_in_key(worker: Worker, rules: RuleSet, key: Key, score: Score) -> Setting:
    worker.load_score(score, setting := setting_in_key(rules, key, score))
    return setting


def judge_in_key(worker: Worker, rules: RuleSet, key: Key, score: Score) -> Report:
    """As `check`, but nothing is left to be read from the notes."""
    return check_loaded(worker, score, load_in_key(worker, rules, key, score), rules)
