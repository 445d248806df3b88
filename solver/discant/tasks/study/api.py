"""`study`: the statistics of a listening test, after Collins and Laney (2017)."""

import os
from dataclasses import dataclass
from pathlib import Path

from discant.errors import InputError
from discant.tasks.study.answers import Answer, read_answers
from discant.tasks.study.groups import Group
from discant.tasks.study.listeners import Listener, listeners_of


@dataclass(frozen=True)
class Study(Group):
    """`listeners` are those who count, and every statistic is theirs."""

    excluded: tuple[Listener, ...]
    answers: tuple[Answer, ...]
    """All that the file holds."""


def study(answers: str | os.PathLike[str], *, exclusions: bool = True) -> Study:
    """The statistics of a CSV file of answers, such as `serve_study` writes.

    Listeners who did not finish are set aside. With `exclusions`, so are those who recognised a piece by a
    person, or gave the same rating throughout.
    """
    path = Path(answers)
    read, _ = read_answers(path)
    if not read:
        raise InputError(f"{path} holds no answers yet")
    everyone = listeners_of(read, exclusions)
    return Study(
        path.name,
        tuple(listener for listener in everyone if not listener.excluded),
        tuple(listener for listener in everyone if listener.excluded),
        tuple(read),
    )
