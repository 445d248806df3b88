"""Serving the rating page to this machine's own browser, and to no other page in it."""

import json
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple

from discant.errors import DiscantError, InputError
from discant.server.rating_page import EXPORTS, RatingPage
from discant.tasks.vary.session import Session

_MOST_BYTES = 1000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "font-src data:; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HTML = "text/html; charset=utf-8"


class _Reply(NamedTuple):
    status: HTTPStatus
    body: str | bytes
    kind: str = "text/plain; charset=utf-8"


_NOT_FOUND = _Reply(HTTPStatus.NOT_FOUND, "There is no such page. Use the address that discant vary printed.")


class RatingServer(ThreadingTCPServer):
    """`serve_forever` returns when the listener quits."""

    daemon_threads = True

    def __init__(self, session: Session) -> None:
        self._session, self._page = session, RatingPage(session)
        self._turn, self.has_quit = threading.Lock(), False
        try:
            super().__init__(("127.0.0.1", 0), _Handler)
        except OSError as error:
            raise InputError(f"cannot serve the page: {error.strerror}; rate with --terminal") from None
        self.host, self.token = f"127.0.0.1:{self.server_address[1]}", secrets.token_urlsafe(24)
        self.url = f"http://{self.host}/{self.token}/"

    def server_close(self) -> None:
        """Lets a request that is under way finish."""
        with self._turn:
            self.has_quit = True
            super().server_close()

    def answer(self, name: str, body: bytes | None) -> _Reply:
        with self._turn:
            if self.has_quit:
                return _Reply(HTTPStatus.GONE, "The session is over.")
            try:
                return (
                    self._shown(name) if body is None else self._acted(body) if name == "act" else _NOT_FOUND
                )
            except DiscantError as error:
                return _Reply(HTTPStatus.BAD_REQUEST, f"That was not done: {error}.")

    def _shown(self, name: str) -> _Reply:
        if name in ("", "favourites.html"):
            return _Reply(HTTPStatus.OK, self._page.favourites_html() if name else self._page.html(), _HTML)
        for extension in EXPORTS:
            if name == f"favourites{extension}.zip":
                return _Reply(HTTPStatus.OK, self._page.archive(extension), "application/zip")
        return _NOT_FOUND

    def _acted(self, body: bytes) -> _Reply:
        request = None
        with suppress(ValueError, RecursionError):
            request = json.loads(body)
        match request:
            case {"action": "quit"}:
                self.has_quit = True
            case {"round": int(number)} if number != self._session.round:
                return _Reply(HTTPStatus.CONFLICT, "Another window has moved on. Reload this page.")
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
        return _Reply(HTTPStatus.OK, json.dumps(self._page.state()), "application/json")


class _Handler(BaseHTTPRequestHandler):
    server: RatingServer
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):  # the window was closed
            super().handle()
        if self.server.has_quit:
            self.server.shutdown()

    def do_GET(self) -> None:
        self._send(self._reply(posted=False))

    def do_POST(self) -> None:
        self._send(self._reply(posted=True))

    def log_message(self, *_: object, **__: object) -> None:
        pass

    def _reply(self, posted: bool) -> _Reply:
        """The Host stops a name that was pointed at loopback, and the Origin another site's script."""
        own = f"http://{self.server.host}"
        origin = self.headers.get("Origin", None if posted else own)
        if self.headers.get("Host") != self.server.host or origin != own:
            return _Reply(HTTPStatus.FORBIDDEN, "Use the address that discant vary printed.")
        token, slash, name = self.path.removeprefix("/").partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            return _NOT_FOUND
        if not posted:
            return self.server.answer(name.partition("?")[0], None)
        size = self.headers.get("Content-Length", "")
        if not (size.isascii() and size.isdigit()):
            return _Reply(HTTPStatus.LENGTH_REQUIRED, "The request has no length.")
        if len(size) > 9 or int(size) > _MOST_BYTES:
            return _Reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The request is too long.")
        return self.server.answer(name, self.rfile.read(int(size)))

    def _send(self, reply: _Reply) -> None:
        body = reply.body.encode(errors="replace") if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in (
            _HEADERS | {"Content-Type": reply.kind, "Content-Length": str(len(body))}
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
