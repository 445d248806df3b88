"""`workbench`: the editor in a browser, for one person or for a class."""

import asyncio
import hashlib
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Unpack

from platformdirs import user_data_path
from starlette.applications import Starlette
from starlette.routing import BaseRoute, Mount

from discant.errors import DiscantError, InputError
from discant.formats.reading import MOST_XML_BYTES
from discant.music.score import Score
from discant.server.home import Home, InUse
from discant.server.serving import LOOPBACK, Server
from discant.server.workbench.class_pages import ClassPages
from discant.server.workbench.classroom import OWN_FOLDER, Classroom
from discant.server.workbench.commands import Rights
from discant.server.workbench.desk import desk_routes, refusal
from discant.server.workbench.drafts import Draft
from discant.server.workbench.lanes import Lanes
from discant.server.workbench.opening import Opened, opened
from discant.server.workbench.reloading import reload, take, watch
from discant.server.workbench.seat import Seat
from discant.server.workbench.work import Work
from discant.setting.options import Options, SettingOptions
from discant.setting.sources import ScoreSource, file_of

FIRST_SCORE = "fux_dorian"
_MOST_BYTES_IN_CLASS = 1000
Chore = Callable[[], Coroutine[None, None, None]]


class Workbench(Server):
    """`url` is the editor's, or the students'. A class also has a `teacher_url`."""

    def __init__(self, home: Home, routes: Sequence[Sequence[BaseRoute]], lanes: Lanes, draft: Draft,
                 chores: Sequence[Chore], most_bytes: int, host: str, port: int | None) -> None:  # fmt: skip
        @asynccontextmanager
        async def running(_: Starlette) -> AsyncIterator[None]:
            lanes.start(draft)
            tasks = [asyncio.create_task(chore()) for chore in chores]
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                lanes.close()

        secrets, self._home = home.secrets[: len(routes)], home
        mounts = [Mount(f"/{secret}", routes=own) for secret, own in zip(secrets, routes, strict=True)]
        app = Starlette(routes=mounts, lifespan=running, exception_handlers={DiscantError: refusal})
        super().__init__(app, secrets, most_bytes, host, port, home.port)
        home.keep(self.port)
        self.url, self.teacher_url = (
            self.address(secrets[0]),
            self.address(secrets[1]) if secrets[1:] else None,
        )

    def close(self) -> None:
        super().close()
        self._home.close()


def workbench(
    score: "ScoreSource | None" = None,
    *,
    class_folder: str | os.PathLike[str] | None = None,
    host: str = LOOPBACK,
    port: int | None = None,
    voices: int | None = None,
    below: bool = False,
    **options: Unpack[SettingOptions],
) -> Workbench:
    """A server for the editor, to be used in a `with` and run by `serve_forever()`.

    The same score and options take up the work where it was left. With a `class_folder`, the score is a task
    for students, whose work is kept there.
    """
    if class_folder is None and host != LOOPBACK:
        raise InputError(
            "--host needs --class: your own workbench can run rules, so it stays on this computer"
        )
    if class_folder is not None and score is None:
        raise InputError("a class needs a task: give a cantus, a tune, a bass, or a score with ? in it")
    read = partial(opened, FIRST_SCORE if score is None else score, Options(**options), voices, below)
    start, lanes = read(), Lanes(is_shared=class_folder is not None)
    if class_folder is None:
        home = _own_home(score, start, [voices, below, sorted(options.items())])
    else:
        home = Home(Path(class_folder) / OWN_FOLDER)
    with ExitStack() as on_failure:
        on_failure.callback(home.close)
        if class_folder is None:
            work, path = _resumed(home, score, start), file_of(score)
            chores: list[Chore] = [partial(watch, work, path, lanes.solving, read)] if path else []
            seat = Seat(work, Rights(), lanes)
            server = Workbench(
                home, [desk_routes(lambda _: seat)], lanes, work.draft, chores, MOST_XML_BYTES, host, port
            )
        else:
            pages = ClassPages(Classroom(Path(class_folder), start, lanes), home.secrets[0])
            routes = [pages.for_students(), pages.for_the_teacher()]
            server = Workbench(home, routes, lanes, start.draft, [], _MOST_BYTES_IN_CLASS, host, port)
        on_failure.pop_all()
    return server


def _own_home(score: "ScoreSource | None", start: Opened, options: object) -> Home:
    """One for each file or typed score, with its options. If that is in use, the next of its kind."""
    path = file_of(score)
    source = (
        start.draft.text
        if isinstance(score, Score) or not path
        else f"{path.resolve()} {Path(str(score)).name}"
    )
    name = hashlib.sha256(f"{score is None} {source} {options}".encode(errors="replace")).hexdigest()[:16]
    for number in count(1):
        try:
            return Home(user_data_path("discant") / "workbench" / f"{name}-{number}")
        except InUse:
            continue
    raise AssertionError


def _resumed(home: Home, score: "ScoreSource | None", start: Opened) -> Work:
    """What has changed in the files since is taken in, as steps that can be undone."""
    work, name = Work(home.folder / "work.jsonl"), path.name if (path := file_of(score)) else ""
    if work.is_empty:
        take(work, start, name)
        work.note(is_default=score is None, first_rules=start.draft.rules)
    elif name and work.notes.get("name") != name:
        take(work, start, name)
        work.greeting = f"Opened {name}. Undo brings back the other score that you were working on."
    elif name:
        reload(work, start, name)
    if work.notes.get("first_rules") != start.draft.rules:
        work.change(replace(work.draft, rules=start.draft.rules), first_rules=start.draft.rules)
        work.greeting = (
            "The rule file has changed, and was read again. Undo brings back the rules as they were here."
        )
    return work
