"""Serving the rating page."""

import json
import threading
from contextlib import suppress
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from discant.errors import DiscantError, InputError
from discant.server.rating_page import EXPORTS, RatingPage
from discant.server.serving import Server, new_secret
from discant.tasks.vary.session import Session

_MOST_BYTES = 1000


class RatingServer(Server):
    """`serve_forever` returns when the listener quits."""

    def __init__(self, session: Session) -> None:
        self._session, self._page = session, RatingPage(session)
        self._turn, self._has_quit, self.token = threading.Lock(), False, new_secret()
        route = Route(f"/{self.token}/{{name:path}}", self._requested, methods=["GET", "POST"])
        super().__init__(Starlette(routes=[route]), [self.token], _MOST_BYTES)
        self.url = self.address(self.token)

    def close(self) -> None:
        """Lets a request that is under way finish."""
        with self._turn:
            self._has_quit = True
            super().close()

    async def _requested(self, request: Request) -> Response:
        body = await request.body() if request.method == "POST" else None
        return await run_in_threadpool(self._answer, request.path_params["name"], body)

    def _answer(self, name: str, body: bytes | None) -> Response:
        with self._turn:
            if self._has_quit:
                return PlainTextResponse("The session is over.", HTTPStatus.GONE)
            try:
                return self._acted(body) if body is not None and name == "act" else self._shown(name)
            except DiscantError as error:
                return PlainTextResponse(f"That was not done: {error}.", HTTPStatus.BAD_REQUEST)

    def _shown(self, name: str) -> Response:
        if name in ("", "favourites.html"):
            page = self._page.favourites_html() if name else self._page.html()
            return HTMLResponse(page.encode(errors="replace"))
        for extension in EXPORTS:
            if name == f"favourites{extension}.zip":
                return Response(self._page.archive(extension), media_type="application/zip")
        return PlainTextResponse("There is no such page.", HTTPStatus.NOT_FOUND)

    def _acted(self, body: bytes) -> Response:
        request = None
        with suppress(ValueError, RecursionError):
            request = json.loads(body)
        match request:
            case {"action": "quit"}:
                self._has_quit = True
                self.shutdown()
            case {"round": int(number)} if number != self._session.round:
                return PlainTextResponse(
                    "Another window has moved on. Reload this page.", HTTPStatus.CONFLICT
                )
            case {"round": int(), "action": "rate", "number": int(number), "rating": int(rating)}:
                self._session.rate(number, rating)
            case {"round": int(), "action": "keep", "number": int(number), "favourite": bool(favourite)}:
                self._session.keep(number, favourite)
            case {"round": int(), "action": "next"}:
                self._session.advance()
            case {"round": int(), "action": "back"}:
                self._session.back()
            case _:
                raise InputError("the request is not one that the page makes")
        return JSONResponse(self._page.state())
