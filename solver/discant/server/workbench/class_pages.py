"""The students' door, and the teacher's gradebook."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from discant.errors import InputError
from discant.formats.html.page import render
from discant.formats.json_forms import Json
from discant.server.serving import Allowance
from discant.server.workbench.classroom import Classroom
from discant.server.workbench.desk import (
    STATIC,
    attachment,
    desk_routes,
    file_response,
    static_files,
    written,
)
from discant.server.workbench.drafts import Draft
from discant.server.workbench.seat import Seat
from discant.tasks.check.api import Checked, check_all
from discant.views.check import GRADEBOOK, gradebook
from discant.views.pages.check import check_page

JOININGS_A_SECOND, MOST_AT_ONCE = 0.5, 120


class ClassPages:
    def __init__(self, room: Classroom, students_secret: str) -> None:
        self._room, self._students_secret = room, students_secret
        self._joinings = Allowance(JOININGS_A_SECOND, MOST_AT_ONCE)
        self._marks: dict[str, Json] = {}
        """By the text that was handed in."""

    def for_students(self) -> list[BaseRoute]:
        return [
            Route("/", partial(file_response, STATIC / "door.html")),
            Route("/join", self._join, methods=["POST"]),
            Mount("/desk/{student}", routes=desk_routes(self._seat_of)),
            static_files(),
        ]

    def for_the_teacher(self) -> list[BaseRoute]:
        return [
            Route("/", partial(file_response, STATIC / "gradebook.html")),
            Route("/class", self._class),
            Route("/allow", self._allow, methods=["POST"]),
            Route(f"/{GRADEBOOK}", self._gradebook),
            Route("/marked/{student}", self._marked),
            Route("/score/{student}", self._score),
            static_files(),
        ]

    def _seat_of(self, request: HTTPConnection) -> Seat:
        if seat := self._room.seats.get(request.path_params["student"]):
            return seat
        raise HTTPException(
            HTTPStatus.NOT_FOUND, "There is no such desk. Use the link that your teacher gave you."
        )

    async def _join(self, request: Request) -> Response:
        if not self._joinings.take():
            raise HTTPException(
                HTTPStatus.TOO_MANY_REQUESTS, "too many are joining at once; try again in a moment"
            )
        secret = self._room.join((await request.body()).decode(errors="replace"))
        return JSONResponse({"desk": f"desk/{secret}/", "name": self._room.seats[secret].name})

    async def _allow(self, request: Request) -> Response:
        self._room.allow("findings" in request.query_params, "hints" in request.query_params)
        return Response(status_code=HTTPStatus.NO_CONTENT)

    async def _class(self, _: Request) -> Response:
        room, students = self._room, []
        for secret, seat in sorted(room.seats.items(), key=lambda each: each[1].name.casefold()):
            handed_in = seat.work.notes.get("handed_in")
            if handed_in and handed_in["text"] not in self._marks:
                job = partial(_summary, room.task, handed_in["text"])
                self._marks[handed_in["text"]] = await room.lanes.marking.run(lambda job=job: job)  # type: ignore[misc]
            mark = {"time": handed_in["time"], **self._marks[handed_in["text"]]} if handed_in else None
            students.append(
                {"name": seat.name, "secret": secret, "is_here": bool(seat.work.listeners), "handed_in": mark}
            )
        rights = {"findings": room.rights.findings, "hints": room.rights.hints}
        facts = {
            "title": room.task.score.title,
            "folder": str(room.folder),
            "door": f"/{self._students_secret}/",
        }
        return JSONResponse({**facts, **rights, "students": students})

    async def _gradebook(self, _: Request) -> Response:
        seats = sorted(self._room.seats.values(), key=lambda seat: seat.name.casefold())
        answers = [(seat.name, seat.work.notes.get("handed_in", {}).get("text")) for seat in seats]
        return attachment(
            GRADEBOOK, await self._room.lanes.solving.run(lambda: partial(_table, self._room.task, answers))
        )

    async def _marked(self, request: Request) -> Response:
        seat = self._seat_of(request)
        job = partial(_page, self._room.task, seat.name, _handed_in(seat).text)
        return HTMLResponse(await self._room.lanes.solving.run(lambda: job))

    async def _score(self, request: Request) -> Response:
        seat = self._seat_of(request)
        job = partial(written, _handed_in(seat), ".musicxml")
        return attachment(f"{seat.name}.musicxml", await self._room.lanes.engraving.run(lambda: job))


def _handed_in(seat: Seat) -> Draft:
    if "handed_in" not in seat.work.notes:
        raise InputError(f"{seat.name} has not handed in")
    return replace(seat.work.draft, text=seat.work.notes["handed_in"]["text"])


def _checked(task: Draft, name: str, text: str | None) -> Checked:
    if text is None:
        return Checked(name, None, error="not handed in")
    (checked,) = check_all(replace(task, text=text).shown, against=task.score, rules=task.rule_source)
    return replace(checked, file=name)


def _summary(task: Draft, text: str) -> Json:
    checked = _checked(task, "", text)
    if not (report := checked.report):
        return {"remark": checked.error}
    broken = ", ".join(dict.fromkeys(error.rule.replace("_", " ") for error in report.errors if error.notes))
    counts = {} if report.untouched else {"errors": len(report.errors), "warnings": len(report.warnings)}
    return {**counts, "remark": "; ".join(filter(None, [report.unfinished, broken]))}


def _table(task: Draft, answers: Sequence[tuple[str, str | None]]) -> bytes:
    return gradebook([_checked(task, *answer) for answer in answers])


def _page(task: Draft, name: str, text: str) -> bytes:
    return render(replace(check_page([_checked(task, name, text)]), title=name)).encode(errors="replace")
