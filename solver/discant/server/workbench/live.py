"""Keeping one kind of answer fresh for a tab. An answer to an earlier question is never sent."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from discant.errors import DiscantError
from discant.formats.json_forms import Json
from discant.server.workbench.lanes import Lane

Question = partial[Json]


class LiveAnswer:
    def __init__(self, lane: Lane, question: Callable[[], Question | None], deliver: Callable[[Json], None],
                 patience: float, delay: float = 0) -> None:  # fmt: skip
        """`question` gives the job as things stand, or None if none is wanted.

        It is asked after a `delay`. A job whose question has changed may go on for `patience`.
        """
        self._lane, self._question, self._deliver, self._patience, self._delay = (
            lane,
            question,
            deliver,
            patience,
            delay,
        )
        self._changed = asyncio.Event()
        self._asked: Question | None = None
        self._answer: Json | None = None
        self._is_owed = False

    def refresh(self, again: bool = False) -> None:
        """With `again`, the page has forgotten the answer, and gets it even if the question is the same."""
        self._is_owed |= again
        self._changed.set()

    async def run(self) -> None:
        while True:
            await self._changed.wait()
            while self._changed.is_set():
                self._changed.clear()
                await asyncio.sleep(self._delay)
            if (question := self._question()) is None:
                continue
            if self._answer is None or not _is_same(question, self._asked):
                self._asked, self._answer, self._is_owed = None, None, True
                self._answer = await self._answered()
            if self._answer is None or not _is_same(self._question(), self._asked):
                self._changed.set()
            elif self._is_owed:
                self._is_owed = False
                self._deliver(self._answer)

    async def _answered(self) -> Json | None:
        """None if it was given up."""

        def ask() -> Callable[[], Json]:
            self._asked = self._question()
            return self._asked or dict

        job = asyncio.create_task(self._lane.run(ask))
        try:
            while not (await asyncio.wait([job], timeout=self._patience))[0]:
                if self._asked and not _is_same(self._question(), self._asked):
                    return None
            return job.result()
        except DiscantError as error:
            return {"trouble": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("the workbench could not answer")
            return {"trouble": "Discant failed on this score; its terminal has the details"}
        finally:
            job.cancel()


def _is_same(one: Question | None, other: Question | None) -> bool:
    return bool(one and other and (one.func, one.args) == (other.func, other.args))
