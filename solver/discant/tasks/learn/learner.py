"""What the ways of learning from scores share: reading scores, and wording and trying rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from discant.checking.report import Report, check_loaded
from discant.clock import Clock, Progress
from discant.engines.problem import Bools
from discant.errors import InputError
from discant.prolog.rule_files import RuleSource, load_rules
from discant.prolog.rule_sources import RuleText
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource
from discant.tasks.learn.extending import extending
from discant.tasks.learn.learned import LearnedRule
from discant.tasks.learn.observing import Observed, observe
from discant.tasks.learn.rule_text import Idea, Wording, example_fact, worded
from discant.tasks.learn.situations import situations


@dataclass
class Learner:
    options: Options
    output: Path | None
    seed: int
    processes: int
    clock: Clock
    progress: Progress | None
    remarks: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    learned: list[LearnedRule] = field(default_factory=list)
    """So far. What is learned next adds to these."""

    def __post_init__(self) -> None:
        with prolog() as worker:
            base = load_rules(worker, self.options.rules)
            self.base_rules, self.situations = base.rules, situations(worker)
        self.random = np.random.default_rng(self.seed)

    @property
    def taken(self) -> set[str]:
        return {*self.base_rules, *(rule.name for rule in self.learned)}

    def observed(self, sources: Sequence[ScoreSource]) -> list[Observed]:
        scores, skipped = observe(sources, self.options, self.processes, self.progress)
        self.skipped += skipped
        if not scores:
            raise InputError(skipped[0] if skipped else "no scores to learn from")
        return scores

    def worded(self, weights: Mapping[Idea, float | None]) -> list[Wording]:
        wordings: list[Wording] = []
        with prolog() as worker:
            for idea, weight in weights.items():
                wordings.append(worded(worker, idea, weight, self.taken | {each.name for each in wordings}))
        return wordings

    def found(self, wordings: Sequence[Wording], scores: Sequence[Observed]) -> np.ndarray:
        """Scores by rules: what `check` finds with the rules as written."""
        rows = []
        with prolog() as worker:
            rules = load_rules(worker, _as_rules("\n".join(each.text("") for each in wordings)))
            for each in scores:
                self.clock.tick("checking the learned rules")
                setting = settle(worker, each.score, self.options.fixing(each.setting), rules)
                report = check_loaded(worker, each.score, setting, rules)
                names = [finding.rule for finding in (*report.findings, *report.gains)]
                rows.append([names.count(wording.name) for wording in wordings])
        return np.array(rows)

    def rejects(self, more: Sequence[LearnedRule], scores: Sequence[Observed]) -> list[bool]:
        return [bool(report.errors) for report in self.checked(more, scores)]

    def checked(self, more: Sequence[LearnedRule], scores: Sequence[Observed]) -> list[Report]:
        """Under all that is learned so far, and some more."""
        if not scores:
            return []
        reports = []
        with prolog() as worker:
            rules = load_rules(worker, self.rules_with([rule.text for rule in more]))
            for each in scores:
                self.clock.tick("checking the learned rules")
                worker.load_score(each.score, each.setting)
                reports.append(check_loaded(worker, each.score, each.setting, rules))
        return reports

    def rules_with(self, more: Sequence[str]) -> RuleSource:
        """The base, all that is learned so far, and these texts."""
        texts = [*(rule.text for rule in self.learned), *more]
        return _as_rules(self.file([], texts, None)) if texts else self.options.rules

    def file(self, heading: Sequence[str], rules: Sequence[str], path: Path | None) -> str:
        parts = [
            "\n".join(f"% {line}" for line in heading),
            extending(self.options.rules, path and path.resolve().parent),
            *rules,
        ]
        return "\n\n".join(filter(None, parts)) + "\n"


def _as_rules(text: str) -> RuleText:
    return RuleText.written_in(Path.cwd(), text)


def shortest_example(scores: Sequence[Observed], among: Bools, wording: Wording) -> str:
    chosen = min(
        (scores[n] for n in np.flatnonzero(among).tolist()), key=lambda each: each.score.length, default=None
    )
    return example_fact(wording.name, chosen.score, chosen.setting) if chosen else ""
