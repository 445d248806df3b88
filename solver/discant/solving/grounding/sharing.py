"""Doing part of the compiling on a second core."""

import os
import pickle
import select
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from discant.clock import Clock

Outcome = TypeVar("Outcome")
_TICKETS = 256


@contextmanager
def shared(
    jobs: int, work: Callable[[Iterator[int]], Outcome], clock: Clock
) -> Iterator[Callable[[], list[Outcome]]]:
    """A copy of this process starts on the jobs. The function given joins in, and returns both outcomes.

    `work` takes job numbers for as long as it gets any, and must leave no other trace. If the copy fails,
    its jobs are done here, and raise their error here.
    """
    tickets, dispenser = os.pipe()
    os.write(dispenser, bytes(range(min(jobs, _TICKETS))))
    os.close(dispenser)
    taken: set[int] = set()

    def numbers() -> Iterator[int]:
        while ticket := os.read(tickets, 1):
            for number in range(ticket[0], jobs, _TICKETS):
                taken.add(number)
                yield number

    def outcomes() -> list[Outcome]:
        own, watcher = work(numbers()), select.poll()
        watcher.register(reading)
        while not watcher.poll(20):
            clock.tick("compiling the rules")
        try:
            return [own, pickle.load(pipe)]
        except (EOFError, pickle.UnpicklingError):
            return [own, work(number for number in range(jobs) if number not in taken)]

    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # other threads only wait, and no lock of theirs is needed
        child = os.fork()
    if not child:
        with suppress(BaseException), os.fdopen(writing, "wb") as outlet:
            os.close(reading)
            clock.silence()
            pickle.dump(work(numbers()), outlet)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        try:
            yield outcomes
        finally:
            os.close(tickets)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
