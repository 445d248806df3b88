"""Why a task has no solution: the fewest rules, and bars, that cannot all be kept."""

from dataclasses import replace

from discant.clock import Clock, OutOfTime
from discant.music.rule import Conflict
from discant.solving.engines.choice import Automatic
from discant.solving.engines.conflicts import minimal_conflict
from discant.solving.grounding.compiler import Compiler
from discant.solving.problem import Problem
from discant.solving.task import Task


def explain(task: Task, clock: Clock) -> tuple[Conflict, ...]:
    """Shrink to whole rules, then to their findings' bars. Nothing, if time runs out first."""

    def solvable(problem: Problem) -> bool:
        return Automatic(problem, clock).solvable()

    try:
        hard = task.bans(clock)
        guilty = minimal_conflict(hard.rule_names, lambda some: solvable(hard.keeping(some)))
        compiler = Compiler(task.grounding, clock)
        rules = [rule for rule in task.grounding.rules if rule.name in guilty]
        parts = {
            (bars, rule.name): found for rule in rules for bars, found in compiler.bans_by_bars(rule).items()
        }
        divided = compiler.problem([])

        def solvable_with(some: list[tuple[tuple[int, ...], str]]) -> bool:
            return solvable(replace(divided, patterns=[pattern for key in some for pattern in parts[key]]))

        needed = minimal_conflict(sorted(parts), solvable_with)
    except OutOfTime:
        return ()
    bars_of: dict[str, set[int]] = {}
    for bars, name in needed:
        bars_of.setdefault(name, set()).update(bars)
    return tuple(Conflict(name, tuple(sorted(own)), task.describe(name)) for name, own in bars_of.items())
