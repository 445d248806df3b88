"""Doing one job for many files, in several processes when that pays."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.pool import IMapIterator
from pathlib import Path
from typing import TypeVar

from discant.clock import Progress, applied_clock
from discant.formats.inputs import note_input, one_job
from discant.prolog.worker import stop_prolog

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
WORTH_A_PROCESS = 12
"""Fewer files than this are done faster than a process starts."""
_ACTIVITY = "working through the files"


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each_of(
    job: Callable[[Item], Outcome],
    items: Sequence[Item],
    processes: int = 1,
    progress: Progress | None = None,
    worth_a_process: int = WORTH_A_PROCESS,
) -> Iterator[Outcome]:
    """The outcomes in order. With several processes, the job and the items must pickle."""
    for item in items:
        if isinstance(item, str | os.PathLike):
            note_input(Path(item))
    processes = min(processes, len(items) // worth_a_process)
    if processes < 2 or "-" in items:
        outcomes: Iterator[Outcome] = map(job, applied_clock().each(items, _ACTIVITY))
    else:
        outcomes = _in_helpers(job, items, processes)
    for number, outcome in enumerate(outcomes, 1):
        if progress:
            progress(f"{number:,} of {len(items):,} files")
        yield outcome


def _in_helpers(job: Callable[[Item], Outcome], items: Sequence[Item], processes: int) -> Iterator[Outcome]:
    with multiprocessing.get_context("spawn").Pool(processes, _become_helper) as pool:
        outcomes = pool.imap(partial(_with_inputs, job), items, chunksize=1)
        for _ in items:
            outcome, inputs = _awaited(outcomes)
            for path in inputs:
                note_input(path)
            yield outcome


def _with_inputs(job: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, list[Path]]:
    with one_job() as own:
        return job(item), list(own.inputs.values())


def _awaited(outcomes: "IMapIterator[Outcome]") -> Outcome:
    while True:
        applied_clock().check(_ACTIVITY)
        with suppress(multiprocessing.TimeoutError):
            return outcomes.next(timeout=0.1)


def _become_helper() -> None:
    """Ctrl-C is for the main process, which then ends its helpers. They take their Prolog with them."""

    def leave(*_: object) -> None:
        stop_prolog()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
