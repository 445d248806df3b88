"""Doing one job for many files, in several processes when that pays."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from discant.clock import Progress
from discant.prolog.worker import stop_prolog

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
WORTH_A_PROCESS = 12
"""Fewer files than this are done faster than a process starts."""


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
    processes = min(processes, len(items) // worth_a_process)
    if processes < 2 or "-" in items:
        yield from _counted(map(job, items), len(items), progress)
        return
    with multiprocessing.get_context("spawn").Pool(processes, _become_helper) as pool:
        yield from _counted(pool.imap(job, items, chunksize=1), len(items), progress)


def _counted(outcomes: Iterator[Outcome], total: int, progress: Progress | None) -> Iterator[Outcome]:
    for number, outcome in enumerate(outcomes, 1):
        if progress:
            progress(f"{number:,} of {total:,} files")
        yield outcome


def _become_helper() -> None:
    """Ctrl-C is for the main process, which then ends its helpers. They take their Prolog with them."""

    def leave(*_: object) -> None:
        stop_prolog()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
