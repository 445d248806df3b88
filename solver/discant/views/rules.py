"""Rules, and the trials of their examples, as text and JSON."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from discant.formats.json_forms import Json
from discant.formats.tables import aligned
from discant.formats.wording import plural
from discant.music.rule import Example, Rule
from discant.tasks.rules.api import Trial

if TYPE_CHECKING:
    from discant.tasks.rules.profiling import RuleProfile


def json_form(rules: Sequence[Rule]) -> Json:
    return {"rules": [asdict(rule) for rule in rules]}


def lines(rules: Sequence[Rule], columns: int) -> Iterator[str]:
    names = max((len(rule.name) for rule in rules), default=0)
    effects = max((len(rule.effect) for rule in rules), default=0)
    width = max(columns, names + effects + 34)
    for rule in rules:
        start = f"{rule.name:{names}}  {rule.effect:{effects}}  "
        yield textwrap.fill(rule.description, width, initial_indent=start, subsequent_indent=" " * len(start))


def rule_lines(rule: Rule) -> Iterator[str]:
    yield f"{rule.name}: {rule.effect} ({rule.place})\n"
    yield f"{textwrap.fill(rule.description, 90)}\n\n{rule.source}\n"
    yield from map(_example, rule.examples)


def _example(example: Example) -> str:
    options = "".join(f' --{name.replace("_", "-")} "{value}"' for name, value in example.options.items())
    return f'{"breaks:" if example.breaks else "keeps: "} "{example.score}"{options}'


def trials_json(trials: Sequence[Trial]) -> Json:
    return {"examples": [{"rule": t.rule.name, "passed": t.passed, **asdict(t.example)} for t in trials]}


def trial_lines(trials: Sequence[Trial]) -> Iterator[str]:
    failed = [trial for trial in trials if not trial.passed]
    for trial in failed:
        outcome = "finds nothing in" if trial.example.breaks else "finds something in"
        yield f"{trial.example.place}: {trial.rule.name} {outcome} {_example(trial.example)}"
    yield f"{plural(len(trials), 'example')}: {len(trials) - len(failed)} passed, {len(failed)} failed"


def profile_json(profiles: Sequence["RuleProfile"]) -> Json:
    return {"rules": [asdict(each) | {"name": each.rule, "seconds": each.seconds} for each in profiles]}


def profile_lines(profiles: Sequence["RuleProfile"]) -> Iterator[str]:
    rows = [(p.rule, p.enforced, f"{p.seconds:.3f}", p.cases, p.size, p.why) for p in profiles]
    yield from aligned([("rule", "enforced", "seconds", "cases", "size", "why"), *rows])
    lazy = sum(each.enforced == "lazy" for each in profiles)
    total = sum(each.seconds for each in profiles)
    yield f"{plural(len(profiles), 'rule')} in {total:.2f} s; {lazy or 'none'} enforced lazily"
