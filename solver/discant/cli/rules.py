"""`discant rules`."""

import shutil
import textwrap
from argparse import Namespace
from dataclasses import asdict

from discant.cli.terminal import say, say_json
from discant.formats.wording import plural
from discant.music.rule import Example, Rule
from discant.tasks.rules.api import Trial, rules, try_examples


def run_rules(options: Namespace) -> int:
    if options.test:
        return _test(try_examples(options.name, rules=options.rules or "fux"), options.json)
    found = rules(options.name, rules=options.rules or "fux")
    if options.json:
        say_json({"rules": [asdict(rule) for rule in found]})
    elif [rule.name for rule in found] == [options.name]:
        _show(found[0])
    else:
        names, effects = (
            max((len(getattr(r, column)) for r in found), default=0) for column in ("name", "effect")
        )
        width = max(shutil.get_terminal_size((120, 24)).columns, names + effects + 34)
        for rule in found:
            start = f"{rule.name:{names}}  {rule.effect:{effects}}  "
            say(
                textwrap.fill(
                    rule.description, width, initial_indent=start, subsequent_indent=" " * len(start)
                )
            )
    return 0


def _show(rule: Rule) -> None:
    say(f"{rule.name}: {rule.effect} ({rule.place})\n")
    say(f"{textwrap.fill(rule.description, 90)}\n\n{rule.source}\n")
    for example in rule.examples:
        say(_example(example))


def _example(example: Example) -> str:
    options = "".join(f' --{name.replace("_", "-")} "{value}"' for name, value in example.options.items())
    return f'{"breaks:" if example.breaks else "keeps: "} "{example.score}"{options}'


def _test(trials: list[Trial], as_json: bool) -> int:
    failed = [trial for trial in trials if not trial.passed]
    if as_json:
        say_json(
            {"examples": [{"rule": t.rule.name, "passed": t.passed, **asdict(t.example)} for t in trials]}
        )
    else:
        for trial in failed:
            outcome = "finds nothing in" if trial.example.breaks else "finds something in"
            say(f"{trial.example.place}: {trial.rule.name} {outcome} {_example(trial.example)}")
        say(f"{plural(len(trials), 'example')}: {len(trials) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))
