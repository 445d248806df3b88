"""Templates, their rules and a model as one Problem. Notes that must be alike share a variable."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.constraints import constraints_of, run
from discant.engines.problem import (
    FORBIDDEN,
    PER_BIT,
    Bools,
    Ints,
    Pattern,
    Problem,
    Table,
    Variable,
    shared_variables,
)
from discant.errors import InputError
from discant.grounding.compiler import Compiler
from discant.grounding.proofs import Grounding
from discant.grounding.rhythm_graph import rhythm_graph
from discant.grounding.tabling import Tabler
from discant.grounding.view import OpenVoice, View
from discant.lazy import cached_property
from discant.music.chant import ALPHABET, chant_score
from discant.music.underlay import NEUME
from discant.prolog.rule_files import RuleSet, RuleSource
from discant.prolog.worker import Worker
from discant.style.chant_model import ChantModel
from discant.templates.contour.loading import (
    TemplateSource,
    chant_setting,
    load_template,
    tell_template,
)
from discant.templates.contour.notation import Contour
from discant.templates.contour.template import Suite, Template

MODEL, TESSITURA = "model", "tessitura"
HIGH = 0.05
"""So much of its range above the corpus's mean height, a melody is said to drift."""
FEWEST_TO_LEVEL = 40
"""Notes in one range. Fewer may well lie high."""


class Test(NamedTuple):
    """A rule that is run on whole melodies."""

    name: str
    run: Callable[[Ints], tuple[Bools, Ints]]
    """Which of them it accepts, and what it charges for each."""
    least: int
    """It never charges less."""


@dataclass(frozen=True)
class Rules:
    """A template's rules: tables over its notes, and tests for what no small table can hold."""

    tables: Sequence[Table] = ()
    tests: Sequence[Test] = ()
    tabler: Tabler | None = None

    @staticmethod
    def ground(worker: Worker, rule_set: RuleSet, template: Template, clock: Clock) -> "Rules":
        score = chant_score([None] * len(template), template.underlay)
        view = View(score, [OpenVoice(1, ALPHABET, rhythm_graph(score.voices[0], score, lambda _: ()))])
        grounding = Grounding(worker, rule_set, view, chant_setting(template), clock, with_costs=True)
        compiler = Compiler(grounding, clock)
        problem = compiler.problem(compiler.all_parts([*grounding.rules, *grounding.later_rules]))
        tabler, tables, tests = Tabler(problem, view, clock), list[Table](), list[Test]()
        for part in problem.rule_parts:
            if (own := tabler.tables(part) if isinstance(part, Pattern) else None) is None:
                (constraint,) = constraints_of(problem, [part])
                tests.append(Test(part.name, partial(run, [constraint]), int(constraint.floor[0])))
            tables += own or ()
        for rule in problem.lazy_rules:
            tests.append(
                Test(rule.name, partial(_judged, problem.keeping([rule.name])), -FORBIDDEN * rule.gains)
            )
        return Rules(tables, tests, tabler)


def _judged(problem: Problem, melodies: Ints) -> tuple[Bools, Ints]:
    assert problem.judge
    judgements = problem.judge(list(map(tuple, melodies.tolist())))
    costs = [sum(each.costs.values()) for each in judgements]
    return np.array([each.accepted for each in judgements]), np.array(costs, np.int64)


def grounded(
    worker: Worker,
    source: TemplateSource,
    under: RuleSource | None,
    patterns: dict[str, Contour],
    clock: Clock,
) -> tuple[Template, Rules]:
    earlier = dict(patterns)
    template, rule_set = load_template(worker, source, under, patterns)
    if rule_set.has_choices:
        raise InputError(
            f"{rule_set.name}: a chant has no unknowns but its notes, so choice/2 cannot be used"
        )
    if not rule_set.rules:
        return template, Rules()
    tell_template(worker, template)

    def reload(worker: Worker) -> RuleSet:
        loaded = load_template(worker, source, under, dict(earlier))[1]
        tell_template(worker, template)
        return loaded

    rule_set.reload = reload
    return template, Rules.ground(worker, rule_set, template, clock)


@dataclass(frozen=True)
class Compiled:
    suite: Suite
    rules: Sequence[Rules]
    model: ChantModel | None
    once: bool = True
    """A repeated stretch's probability counts once. Otherwise it counts at each occurrence."""

    @cached_property
    def variables(self) -> list[int]:
        """Of each note."""
        pairs = (demand.table.variables for demand in self.suite.demands if demand.table.name == "pattern")
        return shared_variables(len(self.suite), pairs)

    @cached_property
    def rule_tables(self) -> list[Table]:
        return [
            table.moved(span.start)
            for own, span in zip(self.rules, self.suite.spans, strict=True)
            for table in own.tables
        ]

    @cached_property
    def problem(self) -> Problem:
        demanded = (demand.table for demand in self.suite.demands if demand.table.name != "pattern")
        tables = [table.renamed(self.variables) for table in (*demanded, *self.rule_tables)]
        note = Variable(np.arange(len(ALPHABET)), 0, np.zeros((0, len(ALPHABET)), np.bool_))
        return Problem([note] * (max(self.variables) + 1), (), tables=[*tables, *self._model_tables()])

    def judged(self, values: Ints) -> Iterator[tuple[Bools, Ints, int]]:
        """For each rule that is no table: which solutions it accepts, their costs, and the least
        that it can charge.
        """
        for rules, span in zip(self.rules, self.suite.spans, strict=True):
            if rules.tabler and rules.tests:
                own = rules.tabler.values(values[:, self.variables[span.start : span.stop]])
                yield from ((*test.run(own), test.least) for test in rules.tests)

    def _model_tables(self) -> Iterator[Table]:
        if not (model := self.model):
            return
        costs: dict[tuple[int, bool], Ints] = {}
        seen = set()
        for template, span in zip(self.suite.templates, self.suite.spans, strict=True):
            for index, sign in enumerate(template.contour.signs):
                key = known, _ = min(index, model.order), sign.starts >= NEUME
                if key not in costs:
                    costs[key] = np.rint(model.bits(*key) * PER_BIT).astype(np.int64)
                notes = span[index - known : index + 1]
                if (window := tuple(self.variables[note] for note in notes)) not in seen or not self.once:
                    seen.add(window)
                    yield Table(MODEL, tuple(notes), costs[key]).renamed(self.variables)

    def levelled(self, melodies: Ints) -> Problem | None:
        """The problem with a small cost for height in each range where these melodies lie high, if any.

        The cost is one Newton step: the excess of their mean height over the corpus's, by its variance.
        """
        tilts = []
        for template, span in zip(self.suite.templates, self.suite.spans, strict=True):
            for low, high in dict.fromkeys(template.ranges):
                notes = [note for note, own in zip(span, template.ranges, strict=True) if own == (low, high)]
                if not self.model or len(notes) < FEWEST_TO_LEVEL or high - low < 4:
                    continue
                totals = melodies[:, notes].sum(axis=1)
                usual = low + (self.model.height + HIGH) * (high - low)
                bits = min((totals.mean() - usual * len(notes)) / (totals.var() + 1) / np.log(2), 0.5)
                costs = np.rint(bits * PER_BIT * (np.arange(len(ALPHABET)) - usual)).astype(np.int64)
                tilts += [Table(TESSITURA, (self.variables[note],), costs) for note in notes if bits > 0.002]
        return replace(self.problem, tables=[*self.problem.tables, *tilts]) if tilts else None
