"""`rules --profile`: what it takes to compile each rule for a score, and why."""

import time
from dataclasses import dataclass, replace
from typing import Literal, Unpack

from discant.clock import Clock, OutOfTime, Progress
from discant.engines.planning import plan_for
from discant.engines.problem import Automaton, Part, Pattern
from discant.formats.wording import plural
from discant.grounding.compiler import Compiler
from discant.grounding.rules import GroundRule
from discant.limits import TIME_LIMIT, check_numbers
from discant.prolog.rule_files import RuleSource
from discant.setting.options import Options, SettingOptions
from discant.setting.sources import ScoreSource
from discant.solving.task import prepare
from discant.tasks.rules.api import meaning_of, rules_named

_LEVELS = {
    "anywhere": "it is prepared once, for all bars",
    "bars": "it asks about time or another voice, so it is prepared for each bar",
    "slots": "it is prepared for each note, since it reads distant notes, several free voices or a choice",
    "values": "it computes with unknown notes, so it is worked out over the whole score",
}


@dataclass(frozen=True)
class RuleProfile:
    rule: str
    enforced: Literal["compiled", "lazy"]
    grounding_seconds: float
    """Prolog's, in finding the cases in which the rule holds."""
    compiling_seconds: float
    cases: int
    size: int
    """The steps of the automata that it became."""
    why: str

    @property
    def seconds(self) -> float:
        return self.grounding_seconds + self.compiling_seconds


def profile_rules(
    score: ScoreSource,
    name: RuleSource | None = None,
    *,
    voices: int | None = None,
    below: bool = False,
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> list[RuleProfile]:
    """Each rule as `solve` compiles it for this score: the lazy ones, and then the slowest first.

    `name` is a rule set, or one rule of the set `rules`.
    """
    check_numbers(time_limit=time_limit)
    clock = Clock(time_limit or TIME_LIMIT, progress)
    given = Options(**options)
    source, wanted = meaning_of(name, given.rules)
    shown = {rule.name for rule in rules_named(source, wanted)}
    grounding = prepare(score, replace(given, rules=source), voices, below, clock).grounding
    rules, compiler = [*grounding.rules, *grounding.later_rules], Compiler(grounding, clock)
    parts, seconds = {}, {}
    for rule in rules:
        since = time.process_time()
        parts[rule.name] = compiler.all_parts([rule])
        seconds[rule.name] = time.process_time() - since
    problem = compiler.problem([part for own in parts.values() for part in own])
    try:
        plan = plan_for(problem.with_rules(problem.rule_parts), clock)
    except OutOfTime:
        plan = None
    profiles = [
        RuleProfile(
            rule.name,
            "lazy" if rule.name in compiler.lazy else "compiled",
            rule.seconds,
            seconds[rule.name],
            sum(map(len, rule.findings.values())),
            sum(map(_size, parts[rule.name])),
            _why(rule, parts[rule.name], compiler, bool(plan and rule.name in plan.deferred)),
        )
        for rule in rules
        if rule.name in shown
    ]
    return sorted(profiles, key=lambda each: (each.enforced != "lazy", -each.seconds))


def _size(part: Part) -> int:
    if isinstance(part, Automaton):
        return sum(step.target.size for step in part.steps.values())
    return len(part.edges if isinstance(part, Pattern) else part.network)


def _why(rule: GroundRule, parts: list[Part], compiler: Compiler, is_deferred: bool) -> str:
    if lazy := compiler.lazy.get(rule.name):
        return f"{lazy.reason}, so each candidate is checked"
    if not parts:
        return "it can find nothing in this score"
    reasons = [_LEVELS[rule.level]]
    if guards := sum(isinstance(part, Pattern) and bool(part.guard) for part in parts):
        reasons.append(f"it has {plural(guards, 'version')} for a voice's highest or lowest note")
    if widths := [
        len(step.target) for part in parts if isinstance(part, Automaton) for step in part.steps.values()
    ]:
        reasons.append(f"it must tell up to {max(widths):,} ways to begin apart")
    if is_deferred:
        reasons.append("the search has to carry it along, which slows proofs")
    return "; ".join(reasons)
