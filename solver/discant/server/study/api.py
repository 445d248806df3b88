"""`study` with two folders: a blind listening test in a browser."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Mount

from discant.errors import DiscantError, InputError
from discant.formats.files import plan_to_write
from discant.formats.inputs import one_job
from discant.limits import check_numbers
from discant.server.home import Home, InUse
from discant.server.serving import LOOPBACK, Server
from discant.server.study.answer_file import AnswerFile
from discant.server.study.pages import StudyPages
from discant.server.study.sittings import Sittings
from discant.server.study.stimuli import read_stimuli

SLOWEST, FASTEST = 20, 400
_MOST_BYTES = 60_000
_LOG = logging.getLogger("discant")


class StudyServer(Server):
    """`url` is for all the listeners. `stimuli` and `remarks` are for whoever runs the test."""

    def __init__(self, home: Home, pages: StudyPages, remarks: list[str], host: str, port: int | None):
        self._home, secret = home, home.secrets[0]
        app = Starlette(
            routes=[Mount(f"/{secret}", routes=pages.routes())],
            exception_handlers={DiscantError: pages.not_saved},
        )
        super().__init__(app, [secret], _MOST_BYTES, host, port, home.port)
        if home.port not in (0, self.port):
            remarks = [*remarks, f"the port was {home.port} last time, so listeners need the new address"]
        home.keep(self.port)
        self.url, self.remarks = self.address(secret), remarks
        self.stimuli = [each.name for each in pages.sittings.stimuli]

    def close(self) -> None:
        super().close()
        self._home.close()


def serve_study(
    real: str | os.PathLike[str],
    made: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    style: str | None = None,
    tempo: float = 90,
    bars: int | None = None,
    host: str = LOOPBACK,
    port: int | None = None,
    on_trouble: Callable[[str], None] = _LOG.error,
) -> StudyServer:
    """A server for a test of two folders of scores, to be used in a `with` and run by `serve_forever()`.

    Answers are added to the CSV file `output`. With the same file, the address stays the same, and listeners
    go on where they were. `on_trouble` is told why an answer could not be saved.
    """
    check_numbers(bars=bars)
    if not SLOWEST <= tempo <= FASTEST:
        raise InputError(f"tempo must be from {SLOWEST} to {FASTEST} quarters a minute, not {tempo:g}")
    path = Path(output)
    if path.suffix.lower() != ".csv" or (path.exists() and not path.is_file()):
        raise InputError(f"cannot write {path}: the answers go into a .csv file")
    with one_job():
        plan_to_write(path)
    stimuli, remarks = read_stimuli(real, made, tempo, bars)
    try:
        home = Home(path.resolve().with_name(f".{path.resolve().name}.study"), "study")
    except InUse:
        raise InputError(f"another study is writing to {path}; end it, or name another file") from None
    with ExitStack() as on_failure:
        on_failure.callback(home.close)
        sittings = Sittings(stimuli, AnswerFile(path), home.folder)
        named = style.encode(errors="replace").decode() if style else None
        server = StudyServer(home, StudyPages(sittings, named, on_trouble), remarks, host, port)
        on_failure.pop_all()
    return server
