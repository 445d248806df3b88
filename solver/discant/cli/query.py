"""`discant query`, on one goal or at a prompt."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

from discant.cli.arguments import setting_options
from discant.cli.terminal import complain, say, say_json
from discant.errors import DiscantError, InputError
from discant.formats.json_forms import placed_json
from discant.jobs.querying import Answer, Value, query
from discant.jobs.sources import ScoreSource, expand, name_of
from discant.music.score import PlacedNote


def run_query(options: Namespace) -> int:
    sources = [source for given in options.score for source in expand(given)]
    if options.goal is not None:
        return _answer(options.goal, sources, options)
    if "-" in sources:
        raise InputError("the prompt reads goals from standard input, so the score cannot come from there")
    for source in _or_none(sources):
        query("true", source, **setting_options(options))
    interactive = sys.stdin.isatty()
    if interactive:
        say("Type a goal, such as interval(d4, X, p5). Leave with halt or Ctrl-D.")
    with _history(interactive):
        while True:
            try:
                goal = input("?- " if interactive else "").strip()
                if goal.rstrip(".") in ("halt", "quit", "exit"):
                    return 0
                if goal:
                    _answer(goal, sources, options)
            except EOFError:
                return 0
            except DiscantError as error:
                complain(str(error))
            except KeyboardInterrupt:
                if not interactive:
                    raise
                say("\ninterrupted")


@contextmanager
def _history(wanted: bool) -> Iterator[None]:
    """Line editing, with the goals of earlier runs."""
    if not wanted or sys.platform == "win32":
        yield
        return
    import readline

    path = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "discant/query_history"
    with suppress(OSError):
        readline.read_history_file(path)
    readline.set_history_length(1000)
    try:
        yield
    finally:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            readline.write_history_file(path)


def _or_none(sources: list[ScoreSource]) -> "list[ScoreSource | None]":
    return [*sources] or [None]


def _answer(goal: str, sources: list[ScoreSource], options: Namespace) -> int:
    rows: list[tuple[str | None, Answer]] = []
    unreadable = False
    for source in _or_none(sources):
        try:
            name = None if source is None else name_of(source)
            rows += [(name, answer) for answer in query(goal, source, **setting_options(options))]
        except InputError as error:
            if len(sources) < 2:
                raise
            unreadable = True
            complain(str(error))
    if options.json:
        answers = [
            {k: _json(v) for k, v in row.items()} | ({"file": name} if name else {}) for name, row in rows
        ]
        say_json({"count": len(rows)} if options.count else {"answers": answers})
    elif options.count:
        say(str(len(rows)))
    else:
        for file, row in rows:
            bindings = ", ".join(f"{variable} = {_text(value)}" for variable, value in row.items()) or "true"
            say(f"{file}: {bindings}" if len(sources) > 1 else bindings)
        if not rows:
            say("false")
    return 2 if unreadable else 0 if rows else 1


def _json(value: Value) -> object:
    if isinstance(value, list):
        return [_json(item) for item in value]
    if isinstance(value, PlacedNote):
        return placed_json(value)
    return float(value) if isinstance(value, Fraction) else value


def _text(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, PlacedNote):
        return f"{value.pitch} (voice {value.voice}, bar {value.bar})"
    return f"{value.numerator}r{value.denominator}" if isinstance(value, Fraction) else str(value)
