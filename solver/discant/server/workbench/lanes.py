"""Helper processes for the workbench's jobs, so that a slow one holds up nobody else."""

import asyncio
import os
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from discant.errors import LimitReached
from discant.parallel import Helper
from discant.server.workbench.answers import completions, findings
from discant.server.workbench.drafts import Draft
from discant.server.workbench.picture import WIDTHS, picture

Outcome = TypeVar("Outcome")
MOST_HELPERS = 4
"""In one lane."""
SLOW = 0.7
"""Seconds after which an unwanted job is stopped, and one that holds up others gets company."""
WARM_UP, LONGEST = 15.0, 90.0
"""Seconds."""


class Lane:
    """Jobs of one kind, in the order of their coming. A higher `niceness` gives way to other lanes."""

    def __init__(self, module: str, niceness: int) -> None:
        self._module, self._niceness = module, niceness
        self._threads = ThreadPoolExecutor(3 * MOST_HELPERS)
        self._helpers: set[Helper] = set()
        self._idle: asyncio.LifoQueue[Helper] = asyncio.LifoQueue()
        self._since: dict[Helper, float] = {}
        """When each busy one began."""
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, warm_up: Callable[[], object]) -> None:
        """It adds a helper. Those that come by themselves skip `warm_up`, since a job waits for them."""
        self._add_helper(warm_up)

    async def run(self, job_now: Callable[[], Callable[[], Outcome]]) -> Outcome:
        """The job is asked for when its turn has come. If the caller is cancelled, a slow one is stopped."""
        helper = await self._turn()
        call = self._call(helper, job_now())
        try:
            return await asyncio.wait_for(asyncio.shield(call), LONGEST)
        except TimeoutError:
            raise LimitReached(f"that took more than {LONGEST:g} s") from None
        finally:
            self._release(helper, call, SLOW)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for helper in list(self._helpers):
            helper.close()
        self._threads.shutdown(wait=False)

    async def _turn(self) -> Helper:
        waiting, loop = asyncio.ensure_future(self._idle.get()), asyncio.get_running_loop()
        try:
            while not (await asyncio.wait([waiting], timeout=SLOW / 4))[0]:
                all_are_slow = all(loop.time() - since > SLOW for since in self._since.values())
                if all_are_slow and len(self._since) == len(self._helpers) < MOST_HELPERS:
                    self._add_helper()
        except asyncio.CancelledError:
            if not waiting.cancel():
                self._idle.put_nowait(waiting.result())
            raise
        self._since[waiting.result()] = loop.time()
        return waiting.result()

    def _call(self, helper: Helper, job: Callable[[], Outcome]) -> "asyncio.Future[Outcome]":
        return asyncio.get_running_loop().run_in_executor(self._threads, helper.call, pickle.dumps(job))

    def _add_helper(self, warm_up: Callable[[], object] = bool) -> None:
        self._helpers.add(helper := Helper(self._module))
        self._since[helper] = asyncio.get_running_loop().time() + 2 * SLOW  # starting is not being slow
        self._release(helper, self._call(helper, partial(_begin, self._niceness, warm_up)), WARM_UP)

    def _release(self, helper: Helper, call: "asyncio.Future[Outcome]", patience: float) -> None:
        async def when_done() -> None:
            now = asyncio.get_running_loop().time()
            await asyncio.wait([call], timeout=max(0, self._since.get(helper, now) + patience - now))
            self._since.pop(helper, None)
            call.add_done_callback(lambda done: done.cancelled() or done.exception())
            if call.done() and helper.is_alive:
                self._idle.put_nowait(helper)
                return
            self._helpers.discard(helper)
            self._threads.submit(helper.close)
            if not self._helpers:
                self._add_helper()

        self._tasks.add(task := asyncio.create_task(when_done()))
        task.add_done_callback(self._tasks.discard)


def _begin(niceness: int, warm_up: Callable[[], object]) -> None:
    """Prolog starts after this, and is as nice."""
    os.nice(niceness)
    warm_up()


class Lanes:
    def __init__(self, is_shared: bool) -> None:
        here, self._markers = __package__, 2 if is_shared else 1
        self.engraving = Lane(f"{here}.picture", 0)
        self.marking = Lane(f"{here}.answers", 0)
        self.counting = Lane(f"{here}.answers", 3)
        self.solving = Lane(f"{here}.actions", 12)

    def start(self, draft: Draft) -> None:
        """Each gets ready on this draft."""
        for _ in range(self._markers):
            self.engraving.start(partial(picture, draft, WIDTHS[0]))
            self.marking.start(partial(findings, draft))
        self.counting.start(partial(completions, draft))
        self.solving.start(partial(findings, draft))

    def close(self) -> None:
        for lane in (self.engraving, self.marking, self.counting, self.solving):
            lane.close()
