"""One person's place at the workbench, and the addresses of its page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from discant.errors import DiscantError
from discant.formats.engraving.appearance import PLAIN
from discant.formats.html import page
from discant.formats.writing import WRITERS
from discant.server.workbench.drafts import Draft
from discant.server.workbench.opening import beginnings, uploaded
from discant.server.workbench.reloading import reload, take
from discant.server.workbench.seat import Seat
from discant.server.workbench.tab import Tab

STATIC = Path(__file__).parent / "static"
DOWNLOADS = (".musicxml", ".mid", ".txt")
MOST_TABS = 12
"""Of one person."""


@dataclass(frozen=True)
class _Addresses:
    seat_of: Callable[[HTTPConnection], Seat]

    async def page(self, request: Request) -> Response:
        self.seat_of(request)
        return FileResponse(STATIC / "workbench.html")

    async def live(self, socket: WebSocket) -> None:
        try:
            seat = self.seat_of(socket)
        except HTTPException:
            await socket.close()
            return
        await (Tab(socket, seat).run() if len(seat.work.listeners) < MOST_TABS else socket.close())

    async def download(self, request: Request) -> Response:
        seat, extension = self.seat_of(request), f".{request.path_params['kind']}"
        draft = seat.work.draft
        if extension == ".pl" and seat.rights.owns_task:
            return attachment("rules.pl", draft.rules.encode(errors="replace"))
        if extension not in DOWNLOADS:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        data = await seat.lanes.engraving.run(lambda: partial(written, draft, extension))
        return attachment(f"{seat.name or draft.score.title or 'exercise'}{extension}", data)

    async def beginnings(self, request: Request) -> Response:
        return JSONResponse(await self._owned(request).lanes.marking.run(lambda: beginnings))

    async def upload(self, request: Request) -> Response:
        """`again` is for a later version of the file that was opened last."""
        seat, name, data = (
            self._owned(request),
            request.query_params.get("name", "")[-200:],
            await request.body(),
        )
        is_again = "again" in request.query_params and seat.work.notes.get("name") == name
        opened = await seat.lanes.solving.run(
            lambda: partial(uploaded, name, data, seat.work.draft, is_again)
        )
        if name.lower().endswith(".pl"):
            seat.work.change(replace(seat.work.draft, rules=opened.draft.rules), remark=f"Opened {name}.")
        else:
            (reload if is_again else take)(seat.work, opened, name)
        return Response(status_code=HTTPStatus.NO_CONTENT)

    def _owned(self, request: Request) -> Seat:
        if not (seat := self.seat_of(request)).rights.owns_task:
            raise HTTPException(HTTPStatus.FORBIDDEN)
        return seat


def desk_routes(seat_of: Callable[[HTTPConnection], Seat]) -> list[BaseRoute]:
    """`seat_of` raises an HTTPException for whoever has none."""
    addresses = _Addresses(seat_of)
    return [
        Route("/", addresses.page),
        WebSocketRoute("/live", addresses.live),
        Route("/download.{kind}", addresses.download),
        Route("/beginnings", addresses.beginnings),
        Route("/upload", addresses.upload, methods=["POST"]),
        Route("/static/tones.js", partial(file_response, Path(page.__file__).with_name("tones.js"))),
        static_files(),
    ]


async def file_response(path: Path, _: Request) -> Response:
    return FileResponse(path)


def static_files() -> Mount:
    return Mount("/static", StaticFiles(directory=STATIC))


def written(draft: Draft, extension: str) -> bytes:
    """It names its rules, where they are a shipped set."""
    rules = draft.rule_source
    return WRITERS[extension](replace(draft.shown, rules=rules if type(rules) is str else None), PLAIN)


def attachment(name: str, data: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(data, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


def refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, DiscantError)
    return PlainTextResponse(str(error).encode(errors="replace"), HTTPStatus.BAD_REQUEST)
