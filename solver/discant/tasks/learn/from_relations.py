"""`learn DIR`: a Prolog program from examples, background and bias."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Bools
from discant.formats.wording import plural
from discant.prolog.worker import prolog
from discant.tasks.learn.background import Relation
from discant.tasks.learn.bindings import Literal
from discant.tasks.learn.covering import (
    BITS_A_LITERAL,
    FEWEST_TO_DOUBT,
    Coverage,
    Examples,
    held_out_trial,
    theory,
)
from discant.tasks.learn.frames import Clause, Frame
from discant.tasks.learn.learned import Learned, LearnedRule
from discant.tasks.learn.literals import Space, sources_among
from discant.tasks.learn.program import clause_text
from discant.tasks.learn.task import Task, load_task

_CONVINCING = 0.5
"""A nearly right theory that shortens the description of many examples so much is not worth a
deeper search.
"""
_WITH_SOURCES = (3, 5)
"""The most literals of a clause with a predicate such as `two(2)`, at the first try and at the second."""


class _Found(NamedTuple):
    space: Space
    frames: list[Frame]
    clauses: list[Clause]
    bodies: list[list[Literal]]
    """In an order that keeps the head's direction."""


def induce(folder: Path, seed: int, clock: Clock) -> Learned:
    with prolog() as worker:
        task, random = load_task(worker, folder, clock), np.random.default_rng(seed)
        examples = Examples.of(task.labels, None, task.limits["max_clauses"])
        space, frames, clauses, bodies = _best_found(task, examples, random, clock)

        def again(among: Bools) -> list[Clause]:
            return _shortest(frames, Examples.of(task.labels, among, examples.most_clauses), random, clock)

        unseen = held_out_trial(task.labels, random, again) if clauses else None
        constant = cache(lambda number: worker.constants([number])[0])
        rules = [
            LearnedRule(
                task.head,
                clause_text(task.head, len(task.types), space.bindings[c.frame], body, constant),
                examples.coverage([c]),
            )
            for c, body in zip(clauses, bodies, strict=True)
        ]
        remarks = [*task.remarks, *_unused(task)]
        if not rules:
            return Learned(
                "", (), examples.coverage([]), None, [_why_nothing(task, frames, constant), *remarks]
            )
        proved = worker.covered_examples("\n".join(rule.text for rule in rules), clock)
    coverage = Coverage.of(
        np.array([tuple(example) in proved for example in task.examples.tolist()]), task.labels
    )
    heading = [
        f"% {task.head}/{len(task.types)}, to be loaded with its background. It covers {_counted(coverage)}."
    ]
    heading += (
        [f"% Learned again without a fifth of the examples, it covers {_counted(unseen)} of that fifth."]
        if unseen
        else []
    )
    text = "\n\n".join(
        [
            "\n".join(heading),
            *(f"% Covers {_counted(rule.coverage)}.\n{rule.text}" for rule in rules if rule.coverage),
        ]
    )
    return Learned(text + "\n", rules, coverage, unseen, remarks)


def _counted(coverage: Coverage) -> str:
    return "{:,} of {:,} positives and {:,} of {:,} negatives".format(*coverage)


def _best_found(task: Task, examples: Examples, random: np.random.Generator, clock: Clock) -> _Found:
    """Constants out of nothing multiply the literals, so they get short searches of their own."""

    def searched(relations: Sequence[Relation], longest: int, sources: Sequence[Relation]) -> _Found:
        limits = task.limits["max_vars"], min(longest, task.limits["max_body"])
        unbound = frozenset[int]()
        while True:
            space = Space(relations, task.examples, task.types, *limits, clock, unbound, sources)
            clauses, frames = _deepening(space, examples, random, clock)
            bodies = [space.bindings[c.frame].directed_body(c.tests, task.outputs) for c in clauses]
            if None not in bodies:
                return _Found(space, frames, clauses, [body for body in bodies if body is not None])
            assert not unbound, "such clauses keep the head's direction in any order"
            unbound = task.outputs

    def is_enough(found: _Found) -> bool:
        return len(found.clauses) == 1 and not examples.coverage(found.clauses).errors

    tries: list[_Found] = []
    for longest in _WITH_SOURCES:
        relations = [relation.afresh() for relation in task.relations]
        if sources := list(sources_among(relations)):
            tries.append(searched(relations, longest, sources))
            if is_enough(tries[-1]):
                return tries[-1]
    plain = searched(task.relations, task.limits["max_body"], ())
    return min([plain, *tries], key=lambda found: examples.bits(found.clauses))


def _deepening(
    space: Space, examples: Examples, random: np.random.Generator, clock: Clock
) -> tuple[list[Clause], list[Frame]]:
    """The shortest theory, and the frames that were searched for it."""
    best, frames, was_right = list[Clause](), list[Frame](), False
    for depth, level in enumerate(space.levels()):
        frames += level
        best = min(best, _shortest(frames, examples, random, clock), key=examples.bits)
        is_right = not examples.coverage(best).errors
        if (
            examples.bits(best) < _CONVINCING * examples.bits([])
            and len(space.examples) >= FEWEST_TO_DOUBT
            and examples.coverage(best).accuracy > 0.99
        ):
            break
        if is_right and (was_right or sum(clause.size for clause in best) <= depth + 2):
            break
        was_right = is_right
    return best, frames


def _shortest(
    frames: list[Frame], examples: Examples, random: np.random.Generator, clock: Clock
) -> list[Clause]:
    """Covering takes the widest clause at any price, so a small task is also tried with plain
    literals alone.
    """
    ways = [True, False] if examples.literal_bits < BITS_A_LITERAL else [False]
    return min((theory(frames, examples, random, clock, plain) for plain in ways), key=examples.bits)


def _unused(task: Task) -> list[str]:
    return [
        f"{each.name} was not used: it {each.trouble}"
        for each in task.relations
        if each.trouble and not each.has_held
    ]


def _why_nothing(task: Task, frames: list[Frame], constant: Callable[[int], str]) -> str:
    known = {
        value for each in task.relations for n in range(len(each.types)) for value in each.values(n).tolist()
    }
    if known.isdisjoint(task.examples.ravel().tolist()):
        first = constant(int(task.examples[0, 0]))
        return f"no body_pred holds of {first}, or of anything else that the examples name"
    if len(frames) == 1 and not frames[0].tests.size:
        return (
            "no body_pred tells any two examples apart. Do the types and directions fit "
            f"the order of the arguments in bk.pl, and those of {task.head}?"
        )
    limits = f"{plural(task.limits['max_body'], 'literal')} and {plural(task.limits['max_vars'], 'variable')}"
    return f"no clause within {limits} tells the positives from the negatives better than chance would"
