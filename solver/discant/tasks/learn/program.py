"""Learned clauses as Prolog."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from discant.tasks.learn.bindings import ANY, Bindings, Constant, Literal


def clause_text(
    head: str, arity: int, bindings: Bindings, body: Sequence[Literal], constant: Callable[[int], str]
) -> str:
    """Variables are named after their types, where the bias gives any."""
    arguments = (argument for literal in body for argument in literal.arguments)
    uses = Counter([*range(arity), *(a for a in arguments if isinstance(a, int) and a != ANY)])
    stems = {number: _stem(bindings.variables[number].type) for number in uses}
    kin, seen, names = Counter(stems.values()), Counter[str](), {ANY: "_"}
    for number, stem in stems.items():
        seen[stem] += 1
        if uses[number] == 1:
            names[number] = "_"
        elif stem:
            names[number] = f"{stem}{seen[stem]}" if kin[stem] > 1 else stem
        else:
            letter = ascii_uppercase[(seen[stem] - 1) % 26]
            names[number] = f"{letter}{seen[stem]}" if seen[stem] > 26 else letter

    def goal(name: str, arguments: Sequence[int | Constant]) -> str:
        shown = (constant(a.number) if isinstance(a, Constant) else names[a] for a in arguments)
        return f"{name}({', '.join(shown)})"

    goals = [("\\+ " if each.negated else "") + goal(each.relation.name, each.arguments) for each in body]
    neck = " :-\n    " if goals else ""
    return goal(head, range(arity)) + neck + ",\n    ".join(goals) + "."


def _stem(kind: str | None) -> str:
    stem = "".join(word.capitalize() for word in re.findall(r"[A-Za-z]+", kind or ""))
    return stem if len(stem) > 1 else ""
