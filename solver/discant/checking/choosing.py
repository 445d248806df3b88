"""The choices under which a written score is judged: the solver's best, with nothing else unknown."""

from collections.abc import Mapping
from fractions import Fraction

from discant.clock import Clock, applied_clock
from discant.engines.choice import engine_for
from discant.engines.problem import MOST_LAZY_COST, PER_BIT, Values
from discant.errors import LimitReached
from discant.grounding.compiler import Compiler
from discant.grounding.proofs import Grounding
from discant.grounding.rules import to_cost
from discant.grounding.view import View
from discant.limits import TIME_LIMIT
from discant.music.rule import Chosen
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker


def choose(worker: Worker, score: Score, setting: Setting, rules: RuleSet,
           given: Mapping[str, Chosen] | None) -> dict[str, Chosen]:  # fmt: skip
    """From now on the worker holds the score with those choices."""
    clock = Clock(min(TIME_LIMIT, applied_clock().remaining))
    grounding = Grounding(worker, rules, View(score, ()), setting, clock, with_costs=True)
    view = grounding.view
    if given is None:
        values = _best(grounding, clock) if view.slots else ()
    else:
        offers = [slot.choice.offer for slot in view.slots if slot.choice]
        values = tuple(offer.values.index(given[offer.key]) for offer in offers)
    worker.load_unknowns(grounding.unknowns, clock)
    worker.make_choices(view.chosen(values).values())
    return view.choices(values)


def _best(grounding: Grounding, clock: Clock) -> Values:
    """An error is priced above all the costs together."""
    rules = [*grounding.rules, *grounding.later_rules]
    lazy_cost = MOST_LAZY_COST // PER_BIT * any(rule.level == "lazy" for rule in rules)
    error = Fraction(1 + lazy_cost + sum(rule.most_cost for rule in rules))
    compiler = Compiler(grounding, clock)
    problem = compiler.problem(
        compiler.all_parts(rule.with_errors_at(error) for rule in rules), to_cost(error)
    )
    best = next(engine_for("auto", problem, clock).ranked(1))
    if not best.proved:
        raise LimitReached(
            "the choices that suit this score best could not be found in time; offer fewer values"
        )
    return best.values
