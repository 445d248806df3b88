"""The addresses of the listeners' page. No reply names a file or a source, not even when it fails."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from discant.server.study.forms import answer_cells, background_cells
from discant.server.study.sittings import Sitting, Sittings

_HERE = Path(__file__).parent
_SHARED = _HERE.parent / "workbench" / "static"
_FILES = {
    "/": _HERE / "static" / "study.html",
    **{f"/{name}": _HERE / "static" / name for name in ("study.css", "study.js", "player.js")},
    **{f"/{name}": _SHARED / name for name in ("common.css", "dom.js")},
    "/tones.js": _HERE.parents[1] / "formats" / "html" / "tones.js",
}
_MALFORMED = "The request is not one that the page makes."


@dataclass(frozen=True)
class StudyPages:
    """Handlers do not yield between reading the state and changing it, so they need no lock."""

    sittings: Sittings
    style: str | None
    on_trouble: Callable[[str], None]

    def routes(self) -> list[BaseRoute]:
        return [
            *(Route(path, _sender_of(file)) for path, file in _FILES.items()),
            Route("/about", self._about),
            Route("/listeners", self._begin, methods=["POST"]),
            Route("/listeners/{token}", self._next),
            Route("/listeners/{token}", self._answer, methods=["POST"]),
        ]

    async def not_saved(self, _: Request, error: Exception) -> Response:
        self.on_trouble(str(error))
        text = "The server could not save this. Please tell whoever runs the test."
        return PlainTextResponse(text, HTTPStatus.SERVICE_UNAVAILABLE)

    async def _about(self, _: Request) -> Response:
        stimuli = self.sittings.stimuli
        minutes = max(1, round(sum(each.seconds for each in stimuli) / 60))
        return JSONResponse({"style": self.style, "pieces": len(stimuli), "minutes": minutes})

    async def _begin(self, request: Request) -> Response:
        if not (background := background_cells(await _sent(request))):
            raise HTTPException(HTTPStatus.BAD_REQUEST, _MALFORMED)
        return JSONResponse({"token": self.sittings.begin(background).token})

    async def _next(self, request: Request) -> Response:
        return self._state(self._sitting_of(request))

    async def _answer(self, request: Request) -> Response:
        """An answer to any piece but the next was taken before, so that sending it again is harmless."""
        sitting, sent = self._sitting_of(request), await _sent(request)
        if not isinstance(sent.get("piece"), str):
            raise HTTPException(HTTPStatus.BAD_REQUEST, _MALFORMED)
        for stimulus in self.sittings.remaining(sitting)[:1]:
            if sent["piece"] == sitting.alias(stimulus):
                if not (cells := answer_cells(sent, stimulus)):
                    raise HTTPException(HTTPStatus.BAD_REQUEST, _MALFORMED)
                self.sittings.record(sitting, stimulus, cells)
        return self._state(sitting)

    def _sitting_of(self, request: Request) -> Sitting:
        if not (sitting := self.sittings.by_token.get(request.path_params["token"])):
            raise HTTPException(HTTPStatus.GONE, "This test does not know you. Please begin again.")
        return sitting

    def _state(self, sitting: Sitting) -> Response:
        if not (remaining := self.sittings.remaining(sitting)):
            return JSONResponse({"piece": None, "name": sitting.name})
        stimulus = remaining[0]
        return JSONResponse({
            "piece": sitting.alias(stimulus), "number": self.sittings.position(sitting),
            "sounds": stimulus.sounds, "bars": stimulus.bar_starts, "seconds": stimulus.seconds,
        })  # fmt: skip


def _sender_of(file: Path) -> Callable[[Request], Response]:
    return lambda _: FileResponse(file)


async def _sent(request: Request) -> dict[str, object]:
    with suppress(ValueError, RecursionError, ClientDisconnect):
        if isinstance(sent := json.loads(await request.body()), dict):
            return sent
    raise HTTPException(HTTPStatus.BAD_REQUEST, _MALFORMED)
