"""`discant query`, on one goal or at a prompt."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from discant.cli.answers import answer_table, answers_json, bindings
from discant.cli.arguments import setting_options
from discant.cli.outputs import Output, output_of
from discant.cli.terminal import complain, flush, progress_line, require_input, say, say_json
from discant.errors import DiscantError, InputError
from discant.formats.files import exists, write_whole
from discant.formats.tables import aligned, to_csv
from discant.formats.wording import plural
from discant.parallel import all_cores
from discant.setting.sources import ScoreSource, expand, name_of
from discant.tasks.query.api import Answered, query, query_all


def run_query(options: Namespace) -> int:
    sources = options.score
    if options.goal is None and sources[1:] and "(" in sources[-1] and not exists(sources[-1]):
        options.goal = sources.pop()  # --score takes all that follows it
    output = output_of(options.output, (".csv", ".json"))
    if options.goal is not None:
        return _answer(options.goal, options, output)
    require_input()
    if "-" in sources:
        raise InputError("the prompt reads goals from standard input, so the score cannot come from there")
    for each in _asked("true", options):
        if each.error:
            raise InputError(each.error)
    interactive = sys.stdin.isatty()
    if interactive:
        say("Type a goal, such as interval(d4, X, p5). Leave with halt or Ctrl-D.")
    with _history(interactive):
        while True:
            try:
                flush()
                goal = input("?- " if interactive else "").strip()
                if goal.rstrip(".") in ("halt", "quit", "exit"):
                    return 0
                if goal:
                    _answer(goal, options, output)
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


def _asked(goal: str, options: Namespace) -> list[Answered]:
    if options.template or not options.score:
        sources: list[ScoreSource | None] = [
            source for given in options.score for source in expand(given)
        ] or [None]
        ask = partial(query, goal, template=options.template, **setting_options(options))
        return [Answered("" if source is None else name_of(source), ask(source)) for source in sources]
    with progress_line() as progress:
        return list(
            query_all(
                goal, *options.score, processes=all_cores(), progress=progress, **setting_options(options)
            )
        )


def _answer(goal: str, options: Namespace, output: Output | None) -> int:
    files = _asked(goal, options)
    total, errors = sum(len(each.answers) for each in files), [each.error for each in files if each.error]
    if len(errors) == len(files) == 1:
        raise InputError(errors[0])
    for error in errors:
        complain(error)
    if output and output.kind == ".csv":
        write_whole(output.path, to_csv(answer_table(files)).encode("utf-8-sig", "replace"))
    elif output:
        write_whole(output.path, json.dumps({"answers": answers_json(files)}).encode())
    if options.json:
        say_json({"count": total} if options.count else {"answers": answers_json(files)})
    elif options.count:
        say(str(total))
    elif output:
        say(f"{output.path}: {plural(total, 'answer')}")
    elif options.csv:
        say("\n".join(to_csv(answer_table(files)).splitlines()))
    elif len(files) > 1 and total:
        say("\n".join(aligned(answer_table(files))))
    else:
        say("\n".join(bindings(answer) for each in files for answer in each.answers) or "false")
    return 2 if errors else 0 if total else 1
