"""The one web server. It answers only those who know a secret address, and only its own pages."""

import ipaddress
import secrets
import socket
import time
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from typing import Self
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from discant.errors import InputError

LOOPBACK = "127.0.0.1"
MOST_MESSAGE_BYTES = 300_000
"""On a WebSocket."""
REQUESTS_A_SECOND, MOST_AT_ONCE = 100, 1500
"""From one address. A whole class may share one."""
_MOST_ADDRESSES = 10_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
    "script-src 'self' 'unsafe-inline'; font-src data:; img-src data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WRONG_ADDRESS = "There is no such page. Use the whole address that Discant printed."


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Allowance:
    """So many a second, and some saved up."""

    def __init__(self, rate: float, most: float) -> None:
        self._rate, self._most, self._left, self._since = rate, most, most, time.monotonic()

    def take(self, count: float = 1) -> bool:
        now = time.monotonic()
        self._left, self._since = min(self._most, self._left + self._rate * (now - self._since)), now
        if self._left < count:
            return False
        self._left -= count
        return True


class _Guard:
    def __init__(self, app: ASGIApp, name: str, known: Collection[str], most_bytes: int) -> None:
        self._app, self._name, self._secrets, self._most_bytes = app, name, known, most_bytes
        self._allowances: dict[str, Allowance] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *Headers(_HEADERS).raw]
            await send(message)

        if scope["type"] == "lifespan" or not (refusal := self._refusal(scope)):
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[HTTPStatus, str] | None:
        """The Host stops a name that was pointed at this machine, and the Origin another site's script."""
        headers, only_reads = Headers(scope=scope), scope.get("method") in ("GET", "HEAD")
        own = f"http://{headers.get('host')}"
        if not self._is_own_name(own) or headers.get("origin", own if only_reads else None) != own:
            return HTTPStatus.FORBIDDEN, _WRONG_ADDRESS
        secret, slash, _ = scope["path"].removeprefix("/").partition("/")
        if not (
            slash and any(secrets.compare_digest(secret.encode(), each.encode()) for each in self._secrets)
        ):
            return HTTPStatus.NOT_FOUND, _WRONG_ADDRESS
        if len(self._allowances) > _MOST_ADDRESSES:
            self._allowances.clear()
        if not self._allowances.setdefault(
            scope["client"][0], Allowance(REQUESTS_A_SECOND, MOST_AT_ONCE)
        ).take():
            return HTTPStatus.TOO_MANY_REQUESTS, "There were too many requests. Wait a moment."
        size = headers.get("content-length", "0" if only_reads or scope["type"] == "websocket" else None)
        if size is None or "transfer-encoding" in headers:
            return HTTPStatus.LENGTH_REQUIRED, "The request has no length."
        if int(size) > self._most_bytes:
            return (
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"That is more than the {self._most_bytes:,} bytes that may be sent.",
            )
        return None

    def _is_own_name(self, origin: str) -> bool:
        """A number cannot be pointed elsewhere, so beyond loopback any of this machine's will do."""
        with suppress(ValueError):
            name = urlsplit(origin).hostname or ""
            return name == self._name.lower() or (self._name != LOOPBACK and bool(ipaddress.ip_address(name)))
        return False


class Server:
    """It listens from the start, and answers while `serve_forever` runs. Closing it frees the port."""

    def __init__(self, app: ASGIApp, known: Collection[str], most_bytes: int, host: str = LOOPBACK,
                 port: int | None = None, usual_port: int = 0) -> None:  # fmt: skip
        """Every path starts with one of the `known` secrets. With no `port`, it tries the usual one."""
        self.socket = _listening(host, port, usual_port)
        address, self.port = self.socket.getsockname()[:2]
        name = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else host
        self.host = f"[{name}]:{self.port}" if ":" in name else f"{name}:{self.port}"
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                _Guard(app, name, known, most_bytes),
                log_config=None,
                log_level="error",
                access_log=False,
                server_header=False,
                proxy_headers=False,
                ws="websockets-sansio",
                ws_max_size=MOST_MESSAGE_BYTES,
                ws_per_message_deflate=False,
                limit_concurrency=2000,
                timeout_graceful_shutdown=2,
            )
        )

    def address(self, secret: str) -> str:
        return f"http://{self.host}/{secret}/"

    def serve_forever(self) -> None:
        """Until `shutdown`, or Ctrl-C."""
        self._uvicorn.run([self.socket])

    def shutdown(self) -> None:
        """Requests that are under way are finished. Any thread may call it."""
        self._uvicorn.should_exit = True

    def close(self) -> None:
        self.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listening(host: str, port: int | None, usual_port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, usual_port if port is None else port), family=family, backlog=512
        )
    except (OSError, OverflowError) as error:
        if port is None and usual_port:
            return _listening(host, None, 0)
        place = f"{host}, port {port}" if port else host
        raise InputError(f"cannot serve on {place}: {getattr(error, 'strerror', None) or error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
