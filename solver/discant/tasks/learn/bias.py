"""Popper's bias.pl, which is written for clingo."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from discant.errors import InputError

_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*", re.DOTALL)
_WITHOUT_EFFECT = re.compile(r"#(?:show|defined)\b[^.]*+\.")
_COUNT = re.compile(r"#count\s*+\{([^:{}]++):([^{}]++)\}\s*+(?=[<>=!])")
_SPELLINGS = {r",(?=\s*\))": "", r"\bnot(?=\s)": r"\\+", "!=": r"\\=", "<=": "=<"}


def as_prolog(bias: str, path: Path) -> str:
    """Line for line."""
    numbers = count()

    def blank(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    def counted(found: re.Match[str]) -> str:
        members, size = (f"_{name}{next(numbers)}" for name in ("Members", "Size"))
        return (
            f"aggregate_all(set(({found[1]})), ({found[2]}), {members}), length({members}, {size}), {size} "
        )

    text = _COUNT.sub(counted, _WITHOUT_EFFECT.sub(blank, _COMMENT.sub(blank, bias)))
    if other := re.search(r"(?<![\w'\"])#[a-z]+", text):
        line = text.count("\n", 0, other.start()) + 1
        raise InputError(f"{path}:{line}: learn cannot honour this {other[0]}; leave it out")
    for clingo, prolog in _SPELLINGS.items():
        text = re.sub(clingo, prolog, text)
    return text


@dataclass(frozen=True)
class Modes:
    path: Path
    signatures: list[Any]
    """Type or direction, a predicate's name, and a word for each argument."""

    def _words(self, kind: str, name: str, arity: int) -> list[str]:
        given = [words for own, predicate, words in self.signatures if (own, predicate) == (kind, name)]
        if given and all(len(words) != arity for words in given):
            raise InputError(
                f"{self.path}: the {kind} of {name} has {len(given[0])} entries, but {name} has {arity}"
            )
        return next((words for words in given if len(words) == arity), [])

    def types(self, name: str, arity: int) -> tuple[str | None, ...]:
        return tuple(self._words("type", name, arity)) or (None,) * arity

    def inputs(self, name: str, arity: int) -> tuple[bool, ...]:
        words = self._words("direction", name, arity) or ["out"] * arity
        for word in {*words} - {"in", "out"}:
            raise InputError(f"{self.path}: a direction of {name} is in or out, not {word}")
        return tuple(word == "in" for word in words)

    def outputs(self, name: str, arity: int) -> frozenset[int]:
        """The positions that are said to be out."""
        is_said = bool(self._words("direction", name, arity))
        return frozenset(n for n, is_input in enumerate(self.inputs(name, arity)) if is_said and not is_input)
