"""`discant vary`."""

import os
import select
import shlex
import sys
import threading
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import cast

from discant.cli.outputs import Output
from discant.cli.pieces import deliver, piece_output
from discant.cli.rating import melody_line, rate_in_terminal
from discant.cli.terminal import progress_line, say
from discant.errors import InputError
from discant.formats.json_forms import Json, voices_json
from discant.tasks.vary.api import VaryOptions, vary, vary_stepwise
from discant.tasks.vary.results import Variation, Variations
from discant.tasks.vary.session import Session

_ONLY_RATING = ("session", "page", "terminal", "no_browser", "clusters", "weights")
_ONLY_TOWARD = ("generations", "time_limit")
_WAIT = 5.0
"""Seconds for which `--json` waits on a pipe that says nothing."""


def run_vary(options: Namespace) -> int:
    given = cast(VaryOptions, {name: getattr(options, name) for name in VaryOptions.__annotations__})
    has_goal = options.toward is not None
    for name in _ONLY_RATING if has_goal else _ONLY_TOWARD:
        if getattr(options, name) is not None and getattr(options, name) is not False:
            raise InputError(
                f"--{name.replace('_', '-')} has no use {'with' if has_goal else 'without'} --toward"
            )
    with piece_output(options) as output:
        if has_goal:
            with progress_line() as progress:
                limits = {name: getattr(options, name) for name in _ONLY_TOWARD}
                result = vary(options.score, toward=options.toward, progress=progress, **limits, **given)
        else:
            result = _rated(options, given, output)
    deliver(result, output, options.json, lambda: _json(result), lambda: _show(result))
    return 0


def _rated(options: Namespace, given: VaryOptions, output: Output | None) -> Variations:
    file = True if options.session is None else False if options.session == "none" else options.session
    if output and isinstance(file, str) and Path(file).resolve() == output.path.resolve():
        raise InputError(f"{file} is the session; write the result to another file")
    typing = bool(sys.stdin) and sys.stdin.isatty()
    with (
        vary_stepwise(options.score, session=file, **given) as session,
        redirect_stdout(sys.stderr if options.json else sys.stdout),
        suppress(KeyboardInterrupt),
    ):
        if options.page or options.no_browser or (typing and not (options.terminal or options.json)):
            _rate_on_page(session, opens=not options.no_browser)
        elif options.terminal or not options.json or (not typing and _input_comes()):
            rate_in_terminal(session)
    return session.result()


def _input_comes() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], _WAIT)[0])
    except (OSError, ValueError, TypeError):
        return True  # it is no file, and reading will tell


def _rate_on_page(session: Session, opens: bool) -> None:
    import webbrowser

    from discant.server.rating_server import RatingServer

    with RatingServer(session) as server:
        say(f"% Rate the variations at {server.url}")
        say("% Quit there, or press Ctrl-C here. With no browser at hand, use --terminal.")
        sys.stdout.flush()
        # With no desktop, webbrowser would start a text browser in this terminal.
        if opens and (sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}):
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever(0.1)


def _show(result: Variations) -> None:
    if result.path:
        for line in (result.summary, *(f"note: {remark}" for remark in result.remarks)):
            say(f"% {line}")
        say("% step, distance, melody")
        for number, step in enumerate(result.path):
            broken = f"  % breaks {', '.join(step.broken)}" * bool(step.broken)
            say(f"{number:2}. {step.cost:.3f}  {melody_line(step.score)}{broken}")
    elif result.rated or result.solutions[0].favourite:
        say(f"\n% {'favourites' if result.solutions[0].favourite else 'the best rated'}")
        for rank, each in enumerate(result.solutions, 1):
            say(f"{rank}. {melody_line(each.score)}  % {each.verdict}")
    if result.file:
        say(f"% to resume: discant vary {shlex.quote(str(result.file))}")


def _json(result: Variations) -> Json:
    form: Json = {
        "status": result.status,
        "solutions": [_variation_json(each) for each in result.solutions],
        "assumed": result.remarks,
    }
    if result.path:
        return form | {"path": [_variation_json(step) | {"broken": step.broken} for step in result.path]}
    return form | {"session": result.file and str(result.file)}


def _variation_json(each: Variation) -> Json:
    return {
        "voices": voices_json(each.score),
        "cost": each.cost,
        "key": each.score.key,
        "generation": each.generation,
        "rating": each.rating,
        "favourite": each.favourite,
    }
