"""One open page: it takes commands in order, and is sent the state and each answer as it comes."""

import asyncio
import json
import logging
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from fractions import Fraction
from functools import partial
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from discant.errors import DiscantError, InputError
from discant.formats.json_forms import Json
from discant.formats.wording import sentence
from discant.music.pitch import Pitch
from discant.server.serving import Allowance
from discant.server.workbench import actions
from discant.server.workbench.commands import done, with_notes
from discant.server.workbench.cursor import Cursor
from discant.server.workbench.drafts import Draft
from discant.server.workbench.live import Question
from discant.server.workbench.opening import started, usual_length
from discant.server.workbench.picture import WIDTHS, picture
from discant.server.workbench.questions import Questions
from discant.server.workbench.reloading import take
from discant.server.workbench.rule_switches import base_of
from discant.server.workbench.seat import Seat
from discant.server.workbench.state import state_of

COMMANDS_A_SECOND, MOST_AT_ONCE = 40, 300
_MOST_UNSENT = 1000
_TOO_MANY = 1008
"""The code with which a WebSocket is closed for breaking a policy."""
_ACTIONS = {"hint": actions.hint, "fill": actions.fill, "others": actions.others, "repair": actions.repair}
_NOT_OURS = "the request is not one that the page makes"


class Tab:
    def __init__(self, socket: WebSocket, seat: Seat) -> None:
        self._socket, self._seat, self._work = socket, seat, seat.work
        self._name, self._number = "", 0
        """Of its latest command."""
        self._cursor, self._openings = self._first_cursor(), self._work.notes.get("openings")
        self._outbox: asyncio.Queue[Json] = asyncio.Queue(_MOST_UNSENT)
        self._action: asyncio.Task[None] | None = None
        self._proposals: tuple[Draft, list[actions.Proposal]] | None = None
        self._told: Json = {}
        self._is_obeying, self._remark = False, ""
        self._questions = Questions(seat, lambda: self._cursor, self._answer)

    async def run(self) -> None:
        await self._socket.accept()
        self._work.listeners.add(self._hear)
        tasks = [
            asyncio.create_task(job)
            for job in (
                self._receive(),
                self._send(),
                *(each.run() for each in self._questions.live.values()),
            )
        ]
        try:
            for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                with suppress(WebSocketDisconnect, asyncio.QueueFull):
                    ended.result()
        finally:
            self._work.listeners.discard(self._hear)
            for task in filter(None, (*tasks, self._action)):
                task.cancel()

    async def _send(self) -> None:
        with suppress(RuntimeError):  # it has been closed
            while True:
                await self._socket.send_text(json.dumps(await self._outbox.get()))

    async def _receive(self) -> None:
        allowance = Allowance(COMMANDS_A_SECOND, MOST_AT_ONCE)
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            if not allowance.take(1 + len(text) / 10_000):
                await self._socket.close(_TOO_MANY, "too many commands")
                return
            self._is_obeying = True
            try:
                outcome: Json = {"sounds": [pitch.midi for pitch in self._obey(_command_in(text))]}
            except DiscantError as error:
                outcome = {"trouble": sentence(str(error))}
            self._is_obeying = False
            self._tell(outcome)
            await asyncio.sleep(0)

    def _obey(self, command: Mapping[str, Any]) -> tuple[Pitch, ...]:
        """Returns the pitches that are to sound. A command that comes a second time is passed over."""
        match command:
            case {"do": "hello", "tab": str(name), "seen": int(seen), "cursor": cursor} if (
                not self._name and 0 < len(name) <= 40
            ):
                self._greet(name, seen, cursor)
                return ()
            case {"number": int(number)} if self._name:
                if number <= self._number:
                    return ()
                self._number = number
            case _:
                raise InputError(_NOT_OURS)
        if self._is_about_the_tab(command):
            return ()
        draft, self._cursor, sounds = done(
            before := self._work.draft, self._cursor, command, self._seat.rights
        )
        if draft != before:
            self._work.change(draft, self._as_kept(), typist=self._name if command["do"] == "rules" else None)
        if command["do"] == "species" and not self._action:
            self._begin(self._suit_length(draft))
        return sounds

    def _greet(self, name: str, seen: int, cursor: Any) -> None:
        kept = self._work.tabs.get(name, {"number": 0})
        self._name, self._number = name, max(seen, kept["number"])
        if cursor := kept["cursor"] if kept["number"] > seen else cursor:
            self._cursor = Cursor.of(cursor)
        elif not self._work.can_undo:
            self._remark = self._work.notes.get("remarks", "")
        self._remark = self._work.greeting or self._remark

    def _is_about_the_tab(self, command: Mapping[str, Any]) -> bool:
        rights = self._seat.rights
        match command:
            case {"do": "view", "width": int(width), "pitches": bool(pitches)}:
                self._questions.width = min(max(width, WIDTHS[0]), WIDTHS[-1])
                self._questions.shows_pitches = pitches
            case {"do": "undo" | "redo" as way}:
                self._work.step(-1 if way == "undo" else 1, self._as_kept())
                cursor = self._cursor.selecting(self._work.draft.score, self._cursor.voice, self._cursor.time)
                self._cursor = replace(cursor, anchor=self._cursor.anchor)
            case {"do": "hand_in"} if self._seat.hand_in:
                self._seat.hand_in()
            case {"do": "query", "goal": str(goal)} if rights.owns_task:
                self._questions.goal = goal.strip()
                self._questions.live["query"].refresh(again=True)
            case {"do": "start"} if rights.owns_task:
                self._begin(self._start(command))
            case {"do": "hint" | "fill" | "others" | "repair" | "take"} if not rights.hints:
                raise InputError("your teacher has switched hints off")
            case {"do": "repair"} if not rights.findings:
                raise InputError("your teacher has switched findings off")
            case {"do": "hint" | "fill" | "others" | "repair" as name}:
                self._begin(self._act(name, self._work.draft, self._cursor))
            case {"do": "take", "index": int(index)} if self._proposals and 0 <= index < len(
                self._proposals[1]
            ):
                self._adopt(self._proposals[0], self._proposals[1][index])
            case {"do": "stop"}:
                if self._action:
                    self._action.cancel()
                self._action = None
            case _:
                return False
        return True

    def _begin(self, action: Coroutine[None, None, None]) -> None:
        async def attended() -> None:
            trouble = ""
            try:
                await action
            except DiscantError as error:
                trouble = sentence(str(error))
            except Exception:
                logging.getLogger(__name__).exception("the workbench could not act")
                trouble = "Discant failed on this score; its terminal has the details."
            self._action = None
            self._tell({"trouble": trouble})

        if self._action:
            action.close()
            raise InputError("the solver is still at work; wait for it, or stop it")
        self._action = asyncio.create_task(attended())

    async def _start(self, asked: Mapping[str, Any]) -> None:
        opened = await self._seat.lanes.solving.run(lambda: partial(started, asked))
        self._action = None
        take(self._work, opened)

    async def _suit_length(self, draft: Draft) -> None:
        length = await self._seat.lanes.marking.run(lambda: partial(usual_length, draft.score))
        self._cursor = replace(self._cursor, length=Fraction(length) if length else self._cursor.length)

    async def _act(self, name: str, draft: Draft, cursor: Cursor) -> None:
        is_aimed = name == "repair" or cursor.anchor is not None
        own = draft.with_begun_voices_free() if is_aimed and self._seat.rights.owns_task else draft
        proposals = await self._seat.lanes.solving.run(
            lambda: partial(_ACTIONS[name], own, cursor.within(draft.score))
        )
        if name != "others":
            self._action = None
            self._adopt(draft, proposals[0])
            return
        shown = [partial(picture, draft.with_score(each.score), self._questions.width) for each in proposals]
        pictures = [await self._seat.lanes.engraving.run(partial(_itself, job)) for job in shown]
        self._require_unchanged(draft)
        self._proposals = draft, proposals
        self._outbox.put_nowait({"kind": "others", "pictures": pictures})

    def _adopt(self, draft: Draft, proposal: actions.Proposal) -> None:
        self._require_unchanged(draft)
        self._cursor = proposal.cursor or replace(self._cursor, caret=None)
        self._work.change(
            with_notes(draft, proposal.score, self._seat.rights), self._as_kept(), remark=proposal.remark
        )

    def _require_unchanged(self, draft: Draft) -> None:
        if not self._seat.rights.hints:
            raise InputError("your teacher has switched hints off")
        if draft != self._work.draft:
            raise InputError("the score changed while the solver was at work; ask again")

    def _as_kept(self) -> Json:
        return {"name": self._name, "number": self._number, "cursor": self._cursor.fields()}

    def _first_cursor(self) -> Cursor:
        return Cursor.first(self._work.draft.score, self._work.notes.get("length"))

    def _hear(self, remark: str) -> None:
        self._remark = remark
        if self._name and not self._is_obeying:
            with suppress(asyncio.QueueFull):
                self._tell({})

    def _tell(self, more: Json) -> None:
        """The page forgets its answers with the revision or the rights, and its pitches with the cursor."""
        work = self._work
        if self._openings != work.notes.get("openings"):
            self._cursor, self._openings = self._first_cursor(), work.notes.get("openings")
        self._cursor = self._cursor.within(work.draft.score)
        state = state_of(self._seat, self._cursor) | {
            "rights": asdict(self._seat.rights),
            "is_busy": bool(self._action),
            "rule_set": base_of(work.draft.rules),
        }
        if self._seat.rights.owns_task:
            state["rule_file"] = work.draft.rules
        changed = {name for name in state if self._told.get(name) != state[name]}
        news = {name: state[name] for name in changed}
        self._outbox.put_nowait(
            {"kind": "state", "seen": self._number, **news, "remark": self._remark, **more}
        )
        self._told, self._remark = state, ""
        for kind, answer in self._questions.live.items() if self._name else ():
            is_forgotten = changed & {"revision", "rights"} if kind not in ("picture", "rules") else set()
            answer.refresh(again=bool(is_forgotten or (kind == "pitches" and "selected" in changed)))

    def _answer(self, kind: str, answer: Json) -> None:
        self._outbox.put_nowait({"kind": kind, "revision": self._work.revision, **answer})


def _itself(job: Question) -> Question:
    return job


def _command_in(text: str) -> Mapping[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(command := json.loads(text), dict):
            return command
    raise InputError(_NOT_OURS)
