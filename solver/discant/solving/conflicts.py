"""Why a task has no solution: the fewest rules, and bars, that cannot all be kept."""

from discant.clock import Clock
from discant.engines.choice import is_solvable
from discant.engines.conflicts import minimal_conflict
from discant.errors import LimitReached
from discant.grounding.compiler import Compiler
from discant.music.rule import Conflict
from discant.solving.task import Task


def explain(task: Task, clock: Clock) -> tuple[Conflict, ...]:
    """Shrink to whole rules, then to their findings' bars. Nothing, if time runs out first."""

    try:
        hard = task.bans(clock)
        guilty = minimal_conflict(hard.rule_names, lambda some: is_solvable(hard.keeping(some), clock))
        compiler = Compiler(task.grounding, clock)
        rules = [rule for rule in task.grounding.rules if rule.name in guilty]
        parts = {
            (bars, rule.name): found for rule in rules for bars, found in compiler.bans_by_bars(rule).items()
        }
        parts |= {((), name): [] for name in compiler.lazy}
        divided = compiler.problem([])

        def solvable_with(some: list[tuple[tuple[int, ...], str]]) -> bool:
            lazy = (rule for rule in divided.lazy_rules if ((), rule.name) in some)
            kept = divided.with_rules([part for key in some for part in parts[key]], lazy)
            return is_solvable(kept.without_costs(), clock)

        needed = minimal_conflict(sorted(parts), solvable_with)
    except LimitReached:
        return ()
    bars_of: dict[str, set[int]] = {}
    for bars, name in needed:
        bars_of.setdefault(name, set()).update(bars)
    return tuple(Conflict(name, tuple(sorted(own)), task.describe(name)) for name, own in bars_of.items())
