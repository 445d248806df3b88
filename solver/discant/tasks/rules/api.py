"""`rules`: what a rule set says, and whether its examples bear it out."""

from dataclasses import dataclass

from discant.checking.report import check_loaded, require_finished, rules_of
from discant.errors import InputError, RuleError, suggestion
from discant.formats.text.reader import parse_score
from discant.music.rule import Example, Rule
from discant.prolog.rule_files import RuleSource, load_rules, name_of_rules, names_a_set, shipped_sets
from discant.prolog.worker import prolog
from discant.setting.options import Options, parse_cantus_voice
from discant.setting.settling import settle


@dataclass(frozen=True)
class Trial:
    rule: Rule
    example: Example
    passed: bool


def rules(name: RuleSource | None = None, *, rules: RuleSource = "fux") -> list[Rule]:
    """The rules of the set or file `name`; or the one rule called `name` in the set `rules`."""
    return rules_named(*meaning_of(name, rules))


def rules_named(source: RuleSource, wanted: str | None) -> list[Rule]:
    known = rules_of(source)
    if wanted is None:
        return list(known.values())
    if wanted not in known:
        hint = suggestion(wanted, [*known, *shipped_sets()])
        raise InputError(f"{name_of_rules(source)} has no rule named {wanted}{hint}")
    return [known[wanted]]


def try_examples(name: RuleSource | None = None, *, rules: RuleSource = "fux") -> list[Trial]:
    """Check each example of those rules: a rule must find something in `breaks`, and nothing in `keeps`."""
    source, wanted = meaning_of(name, rules)
    return [
        Trial(rule, example, _holds(rule, example, source) == example.breaks)
        for rule in rules_named(source, wanted)
        for example in rule.examples
    ]


def meaning_of(name: RuleSource | None, source: RuleSource) -> tuple[RuleSource, str | None]:
    if name is None:
        return source, None
    return (source, name) if isinstance(name, str) and not names_a_set(name) else (name, None)


def _holds(rule: Rule, example: Example, source: RuleSource) -> bool:
    given = example.options
    with prolog() as worker:
        rule_set = load_rules(worker, source)
        try:
            cantus = parse_cantus_voice(given["cantus_voice"]) if "cantus_voice" in given else None
            options = Options(source, given.get("species"), cantus, given.get("mode"))
            score = parse_score(example.score, "its score", default_metre=rule_set.metre)
            require_finished(score)
            setting = settle(worker, score, options, rule_set)
        except InputError as error:
            raise RuleError(f"{example.place}: the example of {rule.name}: {error}") from None
        report = check_loaded(worker, score, setting, rule_set)
    return any(finding.rule == rule.name for finding in (*report.findings, *report.gains))
