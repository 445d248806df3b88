"""`discant vary`."""

import select
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from discant.cli.pieces import deliver, piece_output
from discant.cli.progress import progress_line
from discant.cli.rating import rate_in_terminal
from discant.cli.terminal import say
from discant.errors import InputError
from discant.tasks.vary.api import vary, vary_stepwise
from discant.tasks.vary.results import Variations
from discant.tasks.vary.session import Session
from discant.views.saving import Output
from discant.views.vary import json_form, lines

_ONLY_RATING = ("session", "page", "terminal", "no_browser", "clusters", "weights")
_ONLY_TOWARD = ("generations", "time_limit")
_WAIT = 5.0
"""Seconds for which `--json` waits on a pipe that says nothing."""


def run_vary(as_json: bool, output: str | None = None, **given: Any) -> int:
    has_goal = "toward" in given
    for name in _ONLY_RATING if has_goal else _ONLY_TOWARD:
        if name in given:
            raise InputError(
                f"--{name.replace('_', '-')} has no use {'with' if has_goal else 'without'} --toward"
            )
    with piece_output(output, as_json) as target:
        if has_goal:
            with progress_line() as progress:
                result = vary(**given, progress=progress)
        else:
            result = _rated(as_json, target, **given)
    deliver(result, target, as_json, json_form, lines)
    return 0


def _rated(as_json: bool, output: Output | None, session: str | None = None, **given: Any) -> Variations:
    page, terminal, no_browser = (given.pop(name, False) for name in ("page", "terminal", "no_browser"))
    file = True if session is None else False if session == "none" else session
    if output and isinstance(file, str) and Path(file).resolve() == output.path.resolve():
        raise InputError(f"{file} is the session; write the result to another file")
    typing = bool(sys.stdin) and sys.stdin.isatty()
    with (
        vary_stepwise(session=file, **given) as rating,
        redirect_stdout(sys.stderr if as_json else sys.stdout),
        suppress(KeyboardInterrupt),
    ):
        if page or no_browser or (typing and not (terminal or as_json)):
            _rate_on_page(rating, opens=not no_browser)
        elif terminal or not as_json or (not typing and _input_comes()):
            rate_in_terminal(rating)
    return rating.result()


def _input_comes() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], _WAIT)[0])
    except (OSError, ValueError, TypeError):
        return True  # it is no file, and reading will tell


def _rate_on_page(session: Session, opens: bool) -> None:
    from discant.cli.browser import open_in_browser
    from discant.server.rating_server import RatingServer

    with RatingServer(session) as server:
        say(f"% Rate the variations at {server.url}")
        say("% Quit there, or press Ctrl-C here. With no browser at hand, use --terminal.")
        sys.stdout.flush()
        if opens:
            open_in_browser(server.url)
        server.serve_forever()
