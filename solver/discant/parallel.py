"""Using several cores: helper processes, which take files from a batch."""

import os
import pickle
import signal
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from discant.clock import Progress, applied_clock
from discant.errors import LimitReached
from discant.formats.inputs import note_input, one_job
from discant.memory import collect_seldom, keep_freed_arrays
from discant.prolog.process import start_prolog_early
from discant.prolog.worker import stop_prolog

if TYPE_CHECKING:
    from subprocess import Popen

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

    def __init__(self, module: str = __name__, with_prolog: bool = False) -> None:
        """It imports the `module` at once, and may start Prolog, so that it is ready when a job comes.

        A group of its own keeps Ctrl-C from it. In a session of its own, Linux would ignore how nice it is.
        """
        import multiprocessing
        import subprocess

        self._connection, theirs = multiprocessing.Pipe()
        life = f"import {__name__}; {__name__}._serve({theirs.fileno()}, {module!r}, {with_prolog})"
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-Pc", life],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )
        self.close, self._process = weakref.finalize(self, _end, process), process

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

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


def _serve(descriptor: int, module: str, with_prolog: bool) -> None:
    """The life of a helper. When it leaves, it takes its Prolog with it."""

    def leave(*_: object) -> None:
        stop_prolog()
        os._exit(0)

    collect_seldom()
    if with_prolog:
        start_prolog_early(may_fork=True)
    signal.signal(signal.SIGTERM, leave)
    keep_freed_arrays()
    import_module(module)
    from multiprocessing.connection import Connection

    with suppress(EOFError, OSError), Connection(descriptor) as connection:
        while job := connection.recv_bytes():
            try:
                connection.send((pickle.loads(job)(), None))
            except Exception as error:
                connection.send((None, error))
    leave()


def _end(process: "Popen[bytes]") -> None:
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
    prolog_is_ready: bool = False,
) -> Iterator[Outcome]:
    """The outcomes in order. With several processes, the job and the items must pickle.

    If the job needs Prolog and this process has that ready, it is one of the `processes`.
    """
    for item in items:
        if isinstance(item, str | os.PathLike):
            note_input(Path(item))
    processes = min(processes, len(items) // worth_a_process)
    if processes < 2 or "-" in items:
        outcomes: Iterator[Outcome] = map(job, applied_clock().each(items, _ACTIVITY))
    else:
        outcomes = _in_helpers(job, items, processes, prolog_is_ready)
    for number, outcome in enumerate(outcomes, 1):
        if progress:
            progress(f"{number:,} of {len(items):,} files")
        yield outcome


def _in_helpers(
    job: Callable[[Item], Outcome], items: Sequence[Item], processes: int, here_too: bool
) -> Iterator[Outcome]:
    waiting, watch = deque(enumerate(items)), partial(applied_clock().check, _ACTIVITY)
    arriving: SimpleQueue[tuple[int, _Attempt]] = SimpleQueue()
    arrived: dict[int, _Attempt] = {}

    def take_one(run: Callable[[Callable[[], Any]], Any]) -> bool:
        try:
            number, item = waiting.popleft()
        except IndexError:
            return False
        arriving.put((number, _Attempt(partial(run, partial(_with_inputs, job, item)))))
        return True

    def keep_busy(helper: Helper) -> None:
        while take_one(lambda work: helper.call(pickle.dumps(work))):
            pass

    with ExitStack() as stack:
        for _ in range(processes - here_too):
            helper = stack.enter_context(closing(Helper(with_prolog=here_too)))
            Thread(target=keep_busy, args=[helper], daemon=True).start()
        stack.callback(waiting.clear)
        for number in range(len(items)):
            while number not in arrived:
                if here_too and arriving.empty():
                    watch()
                    take_one(lambda work: work())
                arrived.update([_awaited(arriving, watch)])
            outcome, inputs = arrived.pop(number).outcome()
            for path in inputs:
                note_input(path)
            yield outcome


class _Attempt:
    """What some work has returned or raised, kept until it is asked for."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._error: Exception | None = None
        try:
            self._value = work()
        except Exception as error:
            self._error = error

    def outcome(self) -> Any:
        if self._error:
            raise self._error
        return self._value


def _with_inputs(job: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, list[Path]]:
    with one_job() as own:
        return job(item), list(own.inputs.values())


def _awaited(arriving: SimpleQueue[Outcome], watch: Callable[[], None]) -> Outcome:
    while True:
        watch()
        with suppress(Empty):
            return arriving.get(timeout=0.1)
