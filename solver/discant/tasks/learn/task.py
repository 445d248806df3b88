"""A task in Popper's layout: bk.pl, exs.pl and bias.pl."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Bools, Ints
from discant.errors import InputError, RuleError
from discant.formats.files import read_text
from discant.prolog.worker import Worker
from discant.tasks.learn.background import Relation
from discant.tasks.learn.bias import Modes, as_prolog
from discant.tasks.learn.covering import MOST_CLAUSES

MOST_BYTES, MOST_EXAMPLES, MOST_ARGUMENTS = 20_000_000, 200_000, 12
DEFAULT_LIMITS = {"max_vars": 12, "max_body": 12, "max_clauses": MOST_CLAUSES}
_CAPITAL_CALL = re.compile(r"\b[A-Z]\w*(?=\()")
_CAPITAL = "{0} starts with a capital, and a capital makes a variable; write {1}, or '{0}' in quotes"


@dataclass(frozen=True)
class Task:
    head: str
    types: tuple[str | None, ...]
    outputs: frozenset[int]
    """The arguments that the program must work out, if the bias gives the head a direction."""
    examples: Ints
    """Their arguments, as numbered constants. The positive ones come first; otherwise they are shuffled."""
    labels: Bools
    relations: Sequence[Relation]
    limits: dict[str, int]
    remarks: Sequence[str]


def load_task(worker: Worker, folder: Path, clock: Clock) -> Task:
    paths = [folder / name for name in ("bk.pl", "bias.pl", "exs.pl")]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise InputError(
            f"{folder}: no {' or '.join(missing)} here. To learn from scores, use --good and --bad"
        )
    background, bias, examples = (read_text(path, MOST_BYTES) for path in paths)
    bias = as_prolog(bias, paths[1])
    worker.loaded, worker.file_names = None, [*map(str, paths), "the learned program"]
    try:
        heads, bodies, signatures, limits, rows, doubtful = worker.load_learning_task(
            background, bias, examples, clock
        )
    except RuleError as error:
        _explain_capitals(error, paths, [background, bias, examples])
        raise
    remarks = [f"{paths[0]}:{line}: {_CAPITAL.format(name, name.lower())}" for line, name in doubtful[:5]]
    for name, count, _ in (body for body in bodies if body[:2] in heads):
        raise InputError(
            f"{paths[1]}: {name}/{count} is both a head_pred and a body_pred, but learn finds no recursive "
            "programs; remove the body_pred"
        )
    modes = Modes(paths[1], signatures)
    head, arity = _head(paths, heads, rows)
    relations = [
        Relation(name, number, modes.types(name, count), modes.inputs(name, count), worker, clock)
        for name, count, number in bodies
        if count
    ]
    for name in {name for name, _ in limits}:
        if len({value for own, value in limits if own == name}) > 1:
            raise InputError(f"{paths[1]}: {name} is given twice; keep one")
    if not relations:
        raise InputError(f"{paths[1]}: no body_pred(Name, Arity) says what clauses may use")
    for name, value in limits:
        if not isinstance(value, int) or value < (arity if name == "max_vars" else 1):
            raise InputError(f"{paths[1]}: {name}({value}) leaves no room for a clause of {head}/{arity}")
    if max(arity, *(len(relation.types) for relation in relations)) > MOST_ARGUMENTS or not arity:
        raise InputError(f"{paths[1]}: a predicate has from 1 to {MOST_ARGUMENTS} arguments")
    types = modes.types(head, arity)
    if types[0] and not any({*relation.types} & {*types, None} for relation in relations):
        raise InputError(
            f"{paths[1]}: no body_pred takes an argument of {head}'s types ({', '.join(map(str, types))})"
        )
    table, labels = _examples(worker, paths[2], head, rows)
    return Task(
        head,
        types,
        modes.outputs(head, arity),
        table,
        labels,
        relations,
        DEFAULT_LIMITS | dict(limits),
        remarks,
    )


def _explain_capitals(error: RuleError, paths: list[Path], texts: list[str]) -> None:
    """To Prolog, `Brass(horn)` only lacks an operator."""
    for path, text in zip(paths, texts, strict=True):
        place = re.match(rf"{re.escape(str(path))}:(\d+): syntax error", str(error))
        if place and (name := _CAPITAL_CALL.search("".join(text.split("\n")[int(place[1]) - 1 :][:1]))):
            raise InputError(f"{path}:{place[1]}: {_CAPITAL.format(name[0], name[0].lower())}") from None


def _head(paths: list[Path], heads: list[Any], rows: list[Any]) -> tuple[str, int]:
    if not heads:
        raise InputError(f"{paths[1]}: no head_pred(Name, Arity) says what to learn")
    if not rows:
        raise InputError(f"{paths[2]}: no examples; write pos(...) and neg(...)")
    for line, _, name, arguments in rows:
        if [name, len(arguments)] not in heads:
            declared = [f"{own}/{count}" for own, count in heads]
            raise InputError(
                f"{paths[2]}:{line}: this is an example of {name}/{len(arguments)}, "
                f"but the head_pred of {paths[1]} is {', '.join(declared)}"
            )
        if (name, len(arguments)) != (rows[0][2], len(rows[0][3])):
            raise InputError(f"{paths[2]}:{line}: {name} and {rows[0][2]} each need a folder of their own")
    return rows[0][2], len(rows[0][3])


def _examples(worker: Worker, path: Path, head: str, rows: list[Any]) -> tuple[Ints, Bools]:
    firsts: dict[tuple[int, ...], tuple[int, int]] = {}
    clashes = []
    for line, positive, _, arguments in rows:
        if (first := firsts.setdefault(tuple(arguments), (line, positive)))[1] != positive:
            clashes.append((line, first[0], arguments))
    for line, other, arguments in clashes:
        example = f"{head}({', '.join(worker.constants(arguments))})"
        more = f", and {len(clashes) - 1} more contradict" if len(clashes) > 1 else ""
        raise InputError(f"{path}:{line}: {example} is both positive and negative (see line {other}){more}")
    if len(firsts) > MOST_EXAMPLES:
        raise InputError(f"{path}: more than {MOST_EXAMPLES:,} examples")
    labels = np.array([positive for _, positive in firsts.values()], np.bool_)
    if labels.all() or not labels.any():
        kind = "neg" if labels.any() else "pos"
        raise InputError(
            f"{path}: no {kind}(...) examples. Both are needed: what is not listed is unknown, not false"
        )
    order = np.lexsort((np.random.default_rng(0).random(len(labels)), ~labels))
    return np.array(list(firsts), np.int64)[order], labels[order]
