"""Asking for the weights and choices that the vocabulary defines, and that a rule file may define anew."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from discant.clock import OutOfTime
from discant.errors import LimitReached, RuleError
from discant.prolog.worker import Worker


class Wanted(NamedTuple):
    """An argument for the predicate to fill in."""

    description: str
    accepts: Callable[[Any], bool]


def number(least: float, most: float) -> Wanted:
    return Wanted(
        f"a number from {least:g} to {most:g}",
        lambda value: isinstance(value, int | float | Fraction) and least <= value <= most,
    )


def one_of(*choices: object) -> Wanted:
    return Wanted(f"one of {', '.join(map(str, choices))}", lambda value: value in choices)


class Definitions(NamedTuple):
    """Of the rule set that the worker holds. Arguments that are not `Wanted` are written into the goal."""

    worker: Worker
    file: str

    def every(self, name: str, *arguments: object) -> list[list[Any]]:
        wanted = {f"X{n}": each for n, each in enumerate(arguments) if isinstance(each, Wanted)}
        terms = (f"X{n}" if isinstance(each, Wanted) else str(each) for n, each in enumerate(arguments))
        try:
            answers = self.worker.query(f"{name}({', '.join(terms)})")
        except OutOfTime:
            raise
        except (RuleError, LimitReached) as error:
            raise RuleError(f"{self.file}: in {name}: {str(error).removeprefix('query:1: ')}") from None
        for answer in answers:
            for variable, kind in wanted.items():
                if not kind.accepts(value := answer[variable]):
                    raise RuleError(f"{self.file}: {name} gives {value!s:.40}, and not {kind.description}")
        return [[answer[variable] for variable in wanted] for answer in answers]

    def first(self, name: str, *arguments: object) -> list[Any]:
        if answers := self.every(name, *arguments):
            return answers[0]
        shown = ", ".join("_" if isinstance(each, Wanted) else str(each) for each in arguments)
        raise RuleError(f"{self.file}: {name}({shown}) has no answer; a new definition must cover every case")

    def number(self, name: str, *given: object, least: float = 0, most: float = 1) -> float:
        return float(self.first(name, *given, number(least, most))[0])
