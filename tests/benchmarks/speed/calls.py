"""What is timed: a call that can be made as a command or from Python."""

from collections.abc import Callable
from typing import NamedTuple

PYTHON, COMMAND = WAYS = ("python", "command")


class Call(NamedTuple):
    command: str
    arguments: list[str]
    options: dict[str, object]
    """By the keywords of the command's function."""

    @property
    def words(self):
        words = [self.command, *self.arguments, "--json"]
        for name, value in self.options.items():
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return words


Run = list[Call]
"""Calls that are timed together."""


def run_of(command, *arguments, **options) -> Run:
    return [Call(command, list(map(str, arguments)), options)]


class Case(NamedTuple):
    name: str
    fresh: Callable[[], Run]
    """Gives a run on new input each time."""
    warm_up: Callable[[], Run]
    """Like work on other input, which comes first and is not timed."""
    ways: tuple[str, ...] = WAYS
    repeats: int = 1
    """Quick cases take several runs."""
    time_needed: float = 0
    """A cap lies at least so far off."""
    series: str = ""
    """The cases of one series differ only in their number of `bars`."""
    bars: int = 0
