"""The files that a command has read, so that it never writes over one.

A *job* is one command, or one call of a function that both reads and writes. What one job has read, a
later one is free to replace.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from discant.errors import InputError

Identity = tuple[int, int]


@dataclass
class Job:
    inputs: dict[Identity, Path] = field(default_factory=dict)
    outputs: dict[Identity, Path] = field(default_factory=dict)
    """The existing files that it is going to replace."""


class _OutputWasRead(Exception):
    """No InputError yet, since work on many files passes over those, and this must end the whole job."""


_jobs: ContextVar[tuple[Job, ...]] = ContextVar("jobs", default=())


@contextmanager
def one_job() -> Iterator[Job]:
    """What is read in here cannot be written in here. It also counts for any job around this one."""
    outer, job = _jobs.get(), Job()
    token = _jobs.set((*outer, job))
    try:
        yield job
    except _OutputWasRead as clash:
        if clash.args[0] in job.outputs.values():
            raise input_refusal(clash.args[0]) from None
        raise
    finally:
        _jobs.reset(token)


def identity_of(path: str | os.PathLike[str]) -> Identity | None:
    """The same under all of a file's names and links, and None when there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def note_input(path: Path) -> None:
    if identity := identity_of(path):
        for job in _jobs.get():
            job.inputs[identity] = path.absolute()
            if identity in job.outputs:
                raise _OutputWasRead(job.outputs[identity])


def note_output(path: Path) -> None:
    """From now on, reading this file ends the job."""
    if (jobs := _jobs.get()) and (identity := identity_of(path)):
        jobs[-1].outputs[identity] = path


def is_input(path: Path) -> bool:
    """An input that has since been deleted does not count: a new file may have taken its number."""
    identity = identity_of(path)
    return any(
        identity in job.inputs and identity_of(job.inputs[identity]) == identity for job in _jobs.get()
    )


def input_refusal(path: Path) -> InputError:
    return InputError(f"{path} is an input; write the result to another file")
