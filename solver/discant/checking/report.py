"""What the rules find in a score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from discant.checking.gaps import Gap, open_bars
from discant.checking.messages import Messages
from discant.display import ShownInNotebook
from discant.errors import InputError
from discant.formats.wording import bar_list, plural
from discant.music.rule import Chosen, Rule
from discant.music.score import PlacedNote, Score
from discant.music.setting import Setting
from discant.prolog.requests.scores import Severity
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker, prolog

if TYPE_CHECKING:
    from discant.harmony.model import ModelSource

UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    notes: tuple[PlacedNote, ...]
    cost: float
    """In bits: 0 for an error, and negative for a gain."""
    wording: str = field(default="", repr=False, compare=False)
    """The message before its fields were filled."""

    @property
    def bars(self) -> list[int]:
        return sorted({note.bar for note in self.notes})


@dataclass(frozen=True)
class Report(ShownInNotebook):
    score: Score
    setting: Setting
    findings: tuple[Finding, ...]
    """The errors and then the warnings, each in score order."""
    gains: tuple[Finding, ...]
    rules: Mapping[str, Rule] = field(repr=False, compare=False)
    bits_per_note: float | None = None
    """Of a chant that was checked against a template."""
    unanswered_bars: tuple[int, ...] = ()
    """Those in which some voice has still to be written."""
    untouched: bool = False
    """Nothing has been written that could be marked."""
    choices: Mapping[str, Chosen] = field(default_factory=dict, hash=False)
    """The value of each key of the rules' `choice/2`: those with the fewest errors and the least cost."""
    ranking_costs: tuple[Finding, ...] = ()
    """What quiet rules charge. These are no warnings."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def priced(self) -> tuple[Finding, ...]:
        return *self.findings, *self.ranking_costs, *self.gains

    @property
    def cost(self) -> float:
        """What the rules charge: the cost that `solve` gives this score without a style model."""
        return round(sum(finding.cost for finding in self.priced), 3)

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
        return replace(self, findings=tuple(sorted((*more, *self.findings), key=in_score_order)))


def bars_by_rule(findings: Sequence[Finding]) -> dict[str, tuple[int, ...]]:
    rules = dict.fromkeys(finding.rule for finding in findings)
    return {rule: tuple(sorted({b for f in findings if f.rule == rule for b in f.bars})) for rule in rules}


def rules_of(source: RuleSource) -> dict[str, Rule]:
    with prolog() as worker:
        return load_rules(worker, source).rules


def require_finished(score: Score) -> None:
    for number, voice in enumerate(score.voices, 1):
        if bars := open_bars(score, voice):
            raise InputError(f"voice {number}, bar {min(bars)} has a ?; solve fills those in")


def settle_choices(worker: Worker, score: Score, setting: Setting, rules: RuleSet,
                   given: Mapping[str, Chosen] | None = None) -> Mapping[str, Chosen]:  # fmt: skip
    """Make the rules' choices for the loaded score: those `given`, or else the best."""
    if not rules.has_choices:
        return {}
    from discant.checking.choosing import choose

    return choose(worker, score, setting, rules, given)


def with_heard_chords(
    worker: Worker, score: Score, setting: Setting, model: "ModelSource" = None, by_figures: bool = False
) -> Score:
    """From now on the worker holds the score with its likeliest chords.

    `by_figures`, the upper voices of a figured bass have no say in them.
    """
    from discant.harmony.figured import joined_over_the_bass, with_upper_voices_unknown
    from discant.harmony.hearing import hear

    if (audible := with_upper_voices_unknown(score) if by_figures and score.figures else score) is not score:
        worker.load_score(audible, setting)
    places = hear(worker, audible, setting, model, setting.is_key_named).best()
    heard = replace(score, chords=joined_over_the_bass(score, places))
    worker.load_score(heard, setting)
    return heard


def check_loaded(worker: Worker, score: Score, setting: Setting, rules: RuleSet, gaps: Sequence[Gap] = (),
                 choices: Mapping[str, Chosen] | None = None) -> Report:  # fmt: skip
    """Every finding by itself, in score order.

    While there are gaps no choice is made, and no finding that depends on one stands.
    """
    score = (
        with_heard_chords(worker, score, setting, by_figures=True)
        if rules.reads_chords and not score.chords
        else score
    )
    messages, found = Messages(worker, score, setting.cantus_voice), []
    chosen = {} if gaps else settle_choices(worker, score, setting, rules, choices)
    for rule, severity, cost, places, remark, special in worker.verdicts(patience_for(score), gaps):
        wording = special or rules.rules[rule].message
        message = messages.filled(wording, places) + remark * (wording == rules.rules[rule].description)
        own = tuple(messages.notes[n] for n in dict.fromkeys(places))
        found.append(Finding(rule, severity, message, own, _rounded(cost), wording))
    found.sort(key=in_score_order)
    gains = tuple(finding for finding in found if finding.severity == "gain")
    faults = tuple(finding for finding in found if finding.severity != "gain")
    return Report(score, setting, faults, gains, rules.rules, choices=chosen)


@lru_cache(maxsize=1024)
def _rounded(cost: float) -> float:
    """As the solver counts it."""
    return round(Fraction(cost) * 1000) / 1000


def in_score_order(finding: Finding) -> tuple[Fraction, str, str]:
    return min((note.onset for note in finding.notes), default=Fraction(0)), finding.severity, finding.rule
