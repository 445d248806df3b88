"""`check`: every broken rule of a finished score."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Unpack

from discant.errors import InputError
from discant.jobs.settings import Options, SettingOptions, check_voice_count, settle
from discant.jobs.sources import ScoreSource, name_of
from discant.music.score import PlacedNote, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker, prolog

Severity = Literal["error", "warning", "gain"]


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


def check(score: ScoreSource, **options: Unpack[SettingOptions]) -> Report:
    """Run every rule on one finished score."""
    given = Options(**options)
    with prolog() as worker:
        rules = load_rules(worker, given.rules)
        music = given.read(score, rules)
        try:
            require_finished(music)
            check_voice_count(music, rules)
            setting = settle(worker, music, given, rules)
        except InputError as error:
            raise InputError(f"{name_of(score)}: {error}") from None
        return check_loaded(worker, music, setting, rules)


def require_finished(score: Score) -> None:
    for number, voice in enumerate(score.voices, 1):
        unknown = [bar.onset for bar in voice.free_bars] + [
            note.onset for note in voice.notes if not note.pitch
        ]
        if unknown:
            raise InputError(
                f"voice {number}, bar {score.bar_at(min(unknown))} has a ?; solve fills those in"
            )


def placed_notes(score: Score) -> list[PlacedNote]:
    """The notes of a finished score, by the ids that the worker gives them."""
    return [
        PlacedNote(v, score.bar_at(note.onset), note.onset, note.pitch)
        for v, note in score.in_order()
        if note.pitch
    ]


def check_loaded(worker: Worker, score: Score, setting: Setting, rules: RuleSet) -> Report:
    notes, found = placed_notes(score), []
    for name, weight, rows in worker.ask("check", patience=patience_for(score)):
        for severity, cost, ids in _verdicts(weight, rows):
            involved = tuple(notes[number] for number in dict.fromkeys(ids))
            message = _filled(rules.rules[name].message, [notes[number] for number in ids])
            found.append(Finding(name, severity, message, involved, round(cost * 1000) / 1000))
    found.sort(key=lambda f: (min((note.onset for note in f.notes), default=Fraction(0)), f.severity, f.rule))
    gains = tuple(finding for finding in found if finding.severity == "gain")
    return Report(score, setting, tuple(finding for finding in found if finding.severity != "gain"), gains)


def _verdicts(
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
