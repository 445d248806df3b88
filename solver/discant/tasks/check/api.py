"""`check`: every broken rule of a finished score."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Unpack

from discant.checking.assignments import Assignment
from discant.checking.marking import marked
from discant.checking.milder_rules import with_word_of_textbook
from discant.checking.report import Report
from discant.clock import Progress
from discant.errors import InputError
from discant.music.score import Score
from discant.parallel import each_of
from discant.prolog.rule_files import RuleSet, load_rules
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.sources import ScoreSource, expand, file_of, name_of

if TYPE_CHECKING:
    from discant.style.chant_model import ChantModelSource
    from discant.templates.contour.loading import TemplateSource


@dataclass(frozen=True)
class Checked:
    """One score of many: its report, or why it has none."""

    file: str
    report: Report | None
    exercise: int | None = None
    """Its number, when the file holds several."""
    error: str = ""

    @property
    def label(self) -> str:
        return f"{self.file}#{self.exercise}" if self.exercise else self.file


def check(
    score: ScoreSource,
    *,
    against: "ScoreSource | None" = None,
    template: "TemplateSource | None" = None,
    model: "ChantModelSource" = "offertories",
    **options: Unpack[SettingOptions],
) -> Report:
    """Run every rule on one finished score.

    An assignment gives the setting, and its notes must be kept. A melody held against a chant template
    has only the template's rules, unless `rules` names more, and gets its bits per note under the `model`.
    """
    given = Options(**options)
    with prolog() as worker:
        judge, rules = _Judging(given, against, template, model, "rules" in options).prepared(worker)
        return judge(given.read(score, rules), name_of(score))


def check_all(
    *scores: ScoreSource,
    against: "ScoreSource | None" = None,
    template: "TemplateSource | None" = None,
    model: "ChantModelSource" = "offertories",
    processes: int = 1,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> Iterator[Checked]:
    """Check each exercise of some files and folders. One that cannot be read does not stop the rest.

    The first that `textbook` would judge more kindly than `fux` gets a remark about that.
    """
    judging = _Judging(Options(**options), against, template, model, "rules" in options)
    sources: list[ScoreSource] = []
    sheet = file_of(against)
    with prolog() as worker:
        described = judging.prepared(worker)[1].rules
    for score in scores:
        try:
            found = list(expand(score))
        except InputError as error:
            yield Checked(name_of(score), None, error=str(error))
            continue
        sources += [
            each for each in found if not (sheet and (path := file_of(each)) and path.samefile(sheet))
        ] or found
    check_file = partial(_check_file, judging)
    has_named_textbook = False
    for outcomes in each_of(check_file, sources, processes, progress, prolog_is_ready=True):
        for each in outcomes:
            report = each.report and replace(each.report, rules=each.report.rules or described)
            if report and not has_named_textbook:
                plain, report = report, with_word_of_textbook(report, judging.options)
                has_named_textbook = report is not plain
            yield replace(each, report=report)


@dataclass
class _Judging:
    """What scores are held against."""

    options: Options
    against: "ScoreSource | None"
    template: "TemplateSource | None"
    model: "ChantModelSource"
    names_rules: bool
    assignment: Assignment | None = None

    def prepared(self, worker: Worker) -> tuple[Callable[[Score, str], Report], RuleSet]:
        if self.template is not None:
            from discant.templates.contour.fitting import judge_of

            if self.against is not None:
                raise InputError("check against an assignment or a template, not both")
            return judge_of(
                worker, self.template, self.options.rules if self.names_rules else None, self.model
            )
        if self.against is not None and not self.assignment:
            self.assignment = Assignment.read(worker, self.against, self.options)
        rules = load_rules(worker, self.options.rules)
        return lambda score, name: marked(worker, score, name, self.assignment, self.options, rules), rules


def _check_file(judging: _Judging, source: ScoreSource) -> list[Checked]:
    """Its reports lack the options' rules, which take longer to send to another process than the findings."""
    name, outcomes = name_of(source), []
    with prolog() as worker:
        judge, rules = judging.prepared(worker)
        usual = rules.rules
        try:
            scores = judging.options.read_pieces(source, rules)
        except InputError as error:
            return [Checked(name, None, error=str(error))]
        for number, score in enumerate(scores, 1):
            outcome = Checked(name, None, number if scores[1:] else None)
            if isinstance(score, str):
                outcomes.append(replace(outcome, error=score))
                continue
            try:
                report = judge(score, outcome.label)
                is_usual = report.rules is usual
                outcomes.append(replace(outcome, report=replace(report, rules={}) if is_usual else report))
            except InputError as error:
                outcomes.append(replace(outcome, error=str(error)))
    return outcomes
