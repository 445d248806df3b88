"""Why a task has no solution: the fewest rules, and bars, that cannot all be kept."""

from dataclasses import dataclass, replace

from discant.clock import Clock, OutOfTime
from discant.solving.engines.choice import Automatic
from discant.solving.engines.conflicts import minimal_conflict
from discant.solving.grounding.compiler import Compiler
from discant.solving.problem import Pattern, Problem
from discant.solving.task import Task


@dataclass(frozen=True)
class Conflict:
    """One rule of a conflict, and the bars in which it takes part."""

    rule: str
    bars: tuple[int, ...]
    description: str


def explain(task: Task, clock: Clock) -> tuple[Conflict, ...]:
    """Shrink to whole rules, then to their findings' bars. Nothing, if time runs out first."""

    def solvable(base: Problem, patterns: list[Pattern]) -> bool:
        return Automatic(replace(base, patterns=patterns), clock).solvable()

    try:
        hard = task.bans(clock)
        names = list(dict.fromkeys(pattern.name for pattern in hard.patterns))
        guilty = minimal_conflict(
            names, lambda some: solvable(hard, [p for p in hard.patterns if p.name in some])
        )
        compiler = Compiler(task.grounding, clock)
        rules = [rule for rule in task.grounding.rules if rule.name in guilty]
        parts = {
            (bars, rule.name): found for rule in rules for bars, found in compiler.bans_by_bars(rule).items()
        }
        divided = compiler.problem([])
        needed = minimal_conflict(
            sorted(parts), lambda some: solvable(divided, [p for key in some for p in parts[key]])
        )
    except OutOfTime:
        return ()
    return tuple(
        Conflict(
            name,
            tuple(sorted({b for bars, rule in needed if rule == name for b in bars})),
            task.describe(name),
        )
        for name in dict.fromkeys(rule for _, rule in needed)
    )
