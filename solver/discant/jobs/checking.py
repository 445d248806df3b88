"""`check`: every broken rule of a finished score."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Literal, Unpack

from discant.clock import Progress
from discant.errors import InputError
from discant.formats.wording import bar_list, plural
from discant.jobs.assignments import Assignment
from discant.jobs.batches import each_of
from discant.jobs.gaps import Gap, blank_bars, gaps_in, open_bars, with_gaps_open, written_part
from discant.jobs.settings import Options, SettingOptions, settle
from discant.jobs.sources import ScoreSource, expand, file_of, name_of
from discant.jobs.stating import with_signature
from discant.music.exercises import without_empty_staves
from discant.music.score import PlacedNote, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import Rule, RuleSet, RuleSource, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker, prolog

if TYPE_CHECKING:
    from discant.plainsong.loading import TemplateSource
    from discant.style.chant_model import ChantModelSource

Severity = Literal["error", "warning", "gain"]
UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    notes: tuple[PlacedNote, ...]
    cost: float
    """In bits: 0 for an error, and negative for a gain."""

    @property
    def bars(self) -> list[int]:
        return sorted({note.bar for note in self.notes})


@dataclass(frozen=True)
class Report:
    score: Score
    setting: Setting
    findings: tuple[Finding, ...]
    """Errors and warnings, in score order."""
    gains: tuple[Finding, ...]
    rules: Mapping[str, Rule] = field(repr=False, compare=False)
    bits_per_note: float | None = None
    """Of a chant that was checked against a template."""
    unanswered_bars: tuple[int, ...] = ()
    """Those in which some voice has still to be written."""
    untouched: bool = False
    """Nothing has been written that could be marked."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def cost(self) -> float:
        """What the rules charge: the cost that `solve` gives this score without a style model."""
        return round(sum(finding.cost for finding in (*self.findings, *self.gains)), 3)

    @property
    def unfinished(self) -> str:
        """`unanswered`, `bars 6-11 unanswered`, or nothing."""
        if self.untouched:
            return UNANSWERED
        return f"{bar_list(self.unanswered_bars)} {UNANSWERED}" if self.unanswered_bars else ""

    @property
    def tally(self) -> str:
        counts = [plural(len(self.errors), "error"), plural(len(self.warnings), "warning")]
        return ", ".join(filter(None, [*([] if self.untouched else counts), self.unfinished]))

    def with_findings(self, more: Iterable[Finding]) -> "Report":
        return replace(self, findings=tuple(sorted((*more, *self.findings), key=_place)))

    def _repr_html_(self) -> str:
        from discant.pages import page, results

        return page.snippet(results.page_of(self))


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
    """Check each exercise of some files and folders. One that cannot be read does not stop the rest."""
    judging, sources, sheet = (
        _Judging(Options(**options), against, template, model, "rules" in options),
        list[ScoreSource](),
        file_of(against),
    )
    with prolog() as worker:
        judging.prepared(worker)
    for score in scores:
        try:
            found = list(expand(score))
        except InputError as error:
            yield Checked(name_of(score), None, error=str(error))
            continue
        sources += [
            each for each in found if not (sheet and (path := file_of(each)) and path.samefile(sheet))
        ] or found
    for outcomes in each_of(partial(_check_file, judging), sources, processes, progress):
        yield from outcomes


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
            from discant.jobs.fitting import judge_of

            if self.against is not None:
                raise InputError("check against an assignment or a template, not both")
            return judge_of(
                worker, self.template, self.options.rules if self.names_rules else None, self.model
            )
        rules = load_rules(worker, self.options.rules)
        if self.against is not None and not self.assignment:
            self.assignment = Assignment.read(worker, self.against, self.options, rules)
        return lambda score, name: _report(worker, score, name, self.assignment, self.options, rules), rules


def _check_file(judging: _Judging, source: ScoreSource) -> list[Checked]:
    name, outcomes = name_of(source), []
    with prolog() as worker:
        judge, rules = judging.prepared(worker)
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
                outcomes.append(replace(outcome, report=judge(score, outcome.label)))
            except InputError as error:
                outcomes.append(replace(outcome, error=str(error)))
    return outcomes


def _report(worker: Worker, score: Score, name: str, assignment: Assignment | None, options: Options,
            rules: RuleSet) -> Report:  # fmt: skip
    try:
        if assignment:
            report = _against(worker, assignment.imposed(score), assignment, options, rules)
        else:
            report = _by_itself(worker, score, options, rules)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    shown = with_signature(report.score, report.setting)
    if not rules.has_rules and rules.texts:
        shown = shown.remarking(f"{rules.name} has no rule, so nothing was checked")
    return replace(report, score=shown)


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


def rules_of(source: RuleSource) -> dict[str, Rule]:
    with prolog() as worker:
        return load_rules(worker, source).rules


def require_finished(score: Score) -> None:
    for number, voice in enumerate(score.voices, 1):
        if bars := open_bars(score, voice):
            raise InputError(f"voice {number}, bar {min(bars)} has a ?; solve fills those in")


def check_loaded(
    worker: Worker, score: Score, setting: Setting, rules: RuleSet, gaps: Sequence[Gap] = ()
) -> Report:
    notes, found = score.placed_notes(), []
    spans = [[gap.voice, gap.start.as_integer_ratio(), gap.end.as_integer_ratio()] for gap in gaps]
    for name, weight, rows in worker.ask("check", patience=patience_for(score), gaps=spans):
        for severity, cost, ids in verdicts(weight, rows):
            involved = tuple(notes[number] for number in dict.fromkeys(ids))
            message = _filled(rules.rules[name].message, [notes[number] for number in ids])
            found.append(Finding(name, severity, message, involved, round(cost * 1000) / 1000))
    found.sort(key=_place)
    gains = tuple(finding for finding in found if finding.severity == "gain")
    faults = tuple(finding for finding in found if finding.severity != "gain")
    return Report(score, setting, faults, gains, rules.rules)


def _place(finding: Finding) -> tuple[Fraction, str, str]:
    return min((note.onset for note in finding.notes), default=Fraction(0)), finding.severity, finding.rule


def verdicts(
    weight: str | float, rows: list[tuple[str, str | float, list[int]]]
) -> Iterator[tuple[Severity, Fraction, list[int]]]:
    if rows[0][0] == "at_most":
        if len(rows) > int(rows[0][1]):
            ids = list(dict.fromkeys(number for _, _, members in rows for number in members))
            yield (
                ("error", Fraction(0), ids)
                if weight in ("written", "hard")
                else ("warning", Fraction(weight), ids)
            )
        return
    for kind, amount, ids in rows:
        if kind == "forbid":
            yield "error", Fraction(0), ids
        else:
            yield ("warning", Fraction(amount), ids) if kind == "avoid" else ("gain", -Fraction(amount), ids)


def _filled(template: str, notes: list[PlacedNote]) -> str:
    """{1} is the pitch of the first note that the rule lists."""
    return re.sub(
        r"\{([1-9][0-9]?)\}",
        lambda m: str(notes[int(m[1]) - 1].pitch) if int(m[1]) <= len(notes) else m[0],
        template,
    )
