"""Marking a score by itself or against an assignment, as far as it is written."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from discant.checking.assignments import Assignment
from discant.checking.gaps import blank_bars, gaps_in, open_bars, with_gaps_open, written_part
from discant.checking.presenting import for_readers
from discant.checking.report import UNANSWERED, Finding, Report, check_loaded, require_finished
from discant.errors import blaming
from discant.formats.wording import bar_list
from discant.music.exercises import without_empty_staves
from discant.music.four_parts import with_chords_parted
from discant.music.rule import Chosen
from discant.music.score import Score
from discant.prolog.rule_files import RuleSet, load_rules
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options, with_word_of_its_rules
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, name_of
from discant.setting.stating import with_signature


def mark_solution(score: Score, options: Options, choices: Mapping[str, Chosen]) -> Report:
    """Under the choices that the solver has made."""
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        setting = settle(worker, score, options, rules)
        report = check_loaded(worker, score, setting, rules, choices=choices)
        return replace(for_readers(report), score=with_signature(score, setting))


def mark_so_far(score: Score, options: Options) -> Report:
    """A score that may have `?` in it, as far as it is written."""
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        bars = {number: open_bars(score, voice) for number, voice in enumerate(score.voices, 1)}
        if any(bars.values()):
            return for_readers(_as_far_as_it_goes(worker, score, bars, options, rules))
        return for_readers(check_loaded(worker, score, settle(worker, score, options, rules), rules))


class Marking(NamedTuple):
    report: Report
    assignment: Assignment | None
    options: Options
    """With the rules that were taken."""


def mark(source: ScoreSource, options: Options, against: "ScoreSource | None" = None) -> Marking:
    with prolog() as worker:
        assignment = None if against is None else Assignment.read(worker, against, options)
        rules = load_rules(worker, options.rules)
        score = options.read(source, rules)
        assignment = assignment and assignment.for_answer(worker, score)
        report = marked(worker, score, name_of(source), assignment, options, rules)
        return Marking(report, assignment, assignment.options if assignment else options.suited_to(score))


def marked(worker: Worker, score: Score, name: str, assignment: Assignment | None, options: Options,
            rules: RuleSet) -> Report:  # fmt: skip
    """Where the user has named no rules, it may take others that suit the score."""
    assignment = assignment and assignment.for_answer(worker, score)
    with blaming(name):
        suited = assignment.options if assignment else options.suited_to(score)
    score = replace(score, chords=(), rules=assignment.score.rules if assignment else score.rules)
    is_other = suited.rules != options.rules
    if is_other or worker.loaded is not rules:
        rules = load_rules(worker, suited.rules)
    score, options = with_word_of_its_rules(score) if is_other else score, suited
    score = with_chords_parted(score) if rules.reads_chords else score
    with blaming(name):
        if assignment:
            report = _against(worker, assignment.imposed(score), assignment, options, rules)
        else:
            report = _by_itself(worker, score, options, rules)
    shown = with_signature(report.score, report.setting)
    if not rules.has_rules and rules.texts:
        shown = shown.remarking(f"{rules.name} has no rule, so nothing was checked")
    return replace(for_readers(report), score=shown)


def _against(
    worker: Worker, score: Score, assignment: Assignment, options: Options, rules: RuleSet
) -> Report:
    bars = {n: assignment.unanswered_bars(score, n, rules) for n in range(1, len(score.voices) + 1)}
    options = replace(options, cantus_voice=assignment.cantus_voice or "none")
    report = _as_far_as_it_goes(worker, score, bars, options, rules)
    differences = assignment.differences(report.score)
    altered = (Finding(rule, "error", message, tuple(notes), 0) for rule, message, notes in differences)
    return replace(report.with_findings(altered), untouched=assignment.is_untouched(score))


def _by_itself(worker: Worker, score: Score, options: Options, rules: RuleSet) -> Report:
    """In a species exercise from a notation program, an empty bar is one that is still to be written."""
    require_finished(score)
    score = without_empty_staves(score)
    setting = settle(worker, score, options, rules)
    cantus = setting.cantus_voice
    bars = {
        number: blank_bars(score, number, cantus, rules)
        for number, voice in enumerate(score.voices, 1)
        if rules.is_species and cantus not in (None, number) and (score.may_have_blanks or voice.is_empty)
    }
    if not any(bars.values()):
        return check_loaded(worker, score, setting, rules)
    report = _as_far_as_it_goes(worker, score, bars, replace(options, cantus_voice=cantus), rules)
    return replace(report, untouched=all(score.voices[number - 1].is_empty for number in bars))


def _as_far_as_it_goes(
    worker: Worker, score: Score, unwritten: Mapping[int, set[int]], options: Options, rules: RuleSet
) -> Report:
    """The findings that stand whatever fills the `unwritten` bars, and an error for each voice with some."""
    gaps = [gap for number, bars in unwritten.items() for gap in gaps_in(score, number, bars)]
    score = written_part(score)
    setting = settle(worker, with_gaps_open(score, gaps), options, rules)
    report = check_loaded(worker, score, setting, rules, gaps)
    messages = [
        f"Voice {number} has not been written in {bar_list(sorted(bars))}."
        if score.voices[number - 1].notes
        else f"Voice {number} has not been written."
        for number, bars in unwritten.items()
        if bars
    ]
    report = report.with_findings(Finding(UNANSWERED, "error", message, (), 0) for message in messages)
    return replace(report, unanswered_bars=tuple(sorted(set[int]().union(*unwritten.values()))))
