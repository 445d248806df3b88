"""Learned clauses as Prolog."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from discant.tasks.learn.bindings import ANY, Bindings, Constant, Literal


def clause_text(
    head: str, arity: int, bindings: Bindings, body: Sequence[Literal], constant: Callable[[int], str]
) -> str:
    """Variables are named after their types, where the bias gives any."""
    uses = Counter(
        [
            *range(arity),
            *(a for literal in body for a in literal.arguments if isinstance(a, int) and a != ANY),
        ]
    )
    stems = {number: _stem(bindings.variables[number].type) for number in uses}
    kin, seen, names = Counter(stems.values()), Counter[str](), {ANY: "_"}
    for number, stem in stems.items():
        seen[stem] += 1
        letter = chr(ord("A") + (seen[stem] - 1) % 26) + str(seen[stem]) * (seen[stem] > 26)
        names[number] = (
            "_" if uses[number] == 1 else stem + str(seen[stem]) * (kin[stem] > 1) if stem else letter
        )

    def goal(name: str, arguments: Sequence[int | Constant]) -> str:
        shown = (constant(a.number) if isinstance(a, Constant) else names[a] for a in arguments)
        return f"{name}({', '.join(shown)})"

    goals = ["\\+ " * literal.negated + goal(literal.relation.name, literal.arguments) for literal in body]
    return goal(head, range(arity)) + " :-\n    " * bool(goals) + ",\n    ".join(goals) + "."


def _stem(kind: str | None) -> str:
    stem = "".join(word.capitalize() for word in re.findall(r"[A-Za-z]+", kind or ""))
    return stem if len(stem) > 1 else ""
