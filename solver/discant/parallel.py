"""Using several cores: helper processes, which take files from a batch or share one long piece of work."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.pool import ThreadPool
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from discant.clock import Progress, applied_clock
from discant.errors import LimitReached
from discant.formats.inputs import note_input, one_job
from discant.prolog.worker import stop_prolog

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
WORTH_A_PROCESS = 12
"""Fewer files than this are done faster than a process starts."""
_ACTIVITY = "working through the files"


class Helper:
    """A new Python process that does one job at a time.

    It is no fork, which is unsafe beside threads. Nor is it spawned by `multiprocessing`, which would run
    the user's script again in it. Ctrl-C does not reach it: it ends when it is closed or forgotten.
    """

    def __init__(self, module: str = __name__) -> None:
        """It imports the `module` at once, so that it is ready when a job comes."""
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-Pc", f"import {module}, {__name__}; {__name__}._serve({theirs.fileno()})"],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.close = weakref.finalize(self, _end, process)

    def call(self, pickled_job: bytes) -> Any:
        """Return what the job returns there, or raise what it raises."""
        try:
            self._connection.send_bytes(pickled_job)
            outcome, error = self._connection.recv()
        except (EOFError, OSError):
            raise LimitReached("a helper process was stopped, perhaps for lack of memory") from None
        if error:
            raise error
        return outcome


def _serve(descriptor: int) -> None:
    """The life of a helper. When it leaves, it takes its Prolog with it."""

    def leave(*_: object) -> None:
        stop_prolog()
        os._exit(0)

    signal.signal(signal.SIGTERM, leave)
    gc.set_threshold(200_000)  # jobs make many small objects and few cycles
    with suppress(EOFError, OSError), Connection(descriptor) as connection:
        while job := connection.recv_bytes():
            try:
                connection.send((pickle.loads(job)(), None))
            except Exception as error:
                connection.send((None, error))
    leave()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    process.wait()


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
    idle: SimpleQueue[Helper] = SimpleQueue()

    def in_a_helper(item: Item) -> Any:
        helper = idle.get()
        try:
            return helper.call(pickle.dumps(partial(_with_inputs, job, item)))
        finally:
            idle.put(helper)

    with ExitStack() as stack:
        for _ in range(processes):
            idle.put(stack.enter_context(closing(Helper())))
        outcomes = stack.enter_context(ThreadPool(processes)).imap(in_a_helper, items)
        for _ in items:
            outcome, inputs = _awaited(outcomes.next, partial(applied_clock().check, _ACTIVITY))
            for path in inputs:
                note_input(path)
            yield outcome


def _with_inputs(job: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, list[Path]]:
    with one_job() as own:
        return job(item), list(own.inputs.values())


def _awaited(get: Callable[[float], Outcome], watch: Callable[[], None]) -> Outcome:
    while True:
        watch()
        with suppress(multiprocessing.TimeoutError):
            return get(0.1)


@contextmanager
def shared(
    work: Callable[[Iterable[int]], Outcome], parts: int, helper: Helper, watch: Callable[[], None]
) -> Iterator[Callable[[], list[Outcome]]]:
    """The helper starts on a copy of the work. The function given joins in, and returns both outcomes.

    `work` does the parts whose numbers it gets. If the helper fails, its parts are done here after all.
    `watch` is called while waiting, and may raise.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as claims, closing(helper), ThreadPool(1) as thread:
        job = pickle.dumps(partial(work, _Unclaimed(Path(claims), parts)))
        theirs = thread.apply_async(helper.call, [job])

        def outcomes() -> list[Outcome]:
            own = work(numbers := _Unclaimed(Path(claims), parts))
            try:
                return [own, _awaited(theirs.get, watch)] if numbers.missed else [own]
            except LimitReached:
                return [own, work(numbers.missed)]

        yield outcomes


class _Unclaimed:
    """The numbers that this process is the first to claim, by making a file of that name in the folder."""

    def __init__(self, folder: Path, count: int) -> None:
        self._folder, self._count, self.missed = folder, count, list[int]()

    def __iter__(self) -> Iterator[int]:
        for number in range(self._count):
            try:
                (self._folder / str(number)).touch(exist_ok=False)
            except FileExistsError:
                self.missed.append(number)
            else:
                yield number
