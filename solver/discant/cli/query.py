"""`discant query`, on one goal or at a prompt."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from discant.cli.progress import progress_line
from discant.cli.terminal import complain, flush, require_input, say, show
from discant.errors import DiscantError, InputError
from discant.formats.files import exists, write_whole
from discant.formats.tables import to_csv
from discant.formats.wording import plural
from discant.parallel import all_cores
from discant.setting.sources import expand, name_of
from discant.tasks.query.answers import Answered
from discant.tasks.query.api import query, query_all
from discant.views.query import csv_table, json_form, lines
from discant.views.saving import Output, output_of


def run_query(
    as_json: bool,
    goal: str | None = None,
    scores: Sequence[str] = (),
    count: bool = False,
    csv: bool = False,
    output: str | None = None,
    **given: Any,
) -> int:
    if goal is None and scores[1:] and "(" in scores[-1] and not exists(scores[-1]):
        *scores, goal = scores  # --score takes all that follows it
    target = output_of(output, (".csv", ".json"))

    def answer(goal: str) -> int:
        return _answer(_asked(goal, scores, **given), target, as_json, count, csv)

    if goal is not None:
        return answer(goal)
    require_input()
    if "-" in scores:
        raise InputError("the prompt reads goals from standard input, so the score cannot come from there")
    for each in _asked("true", scores, **given):
        if each.error:
            raise InputError(each.error)
    return _prompt(answer)


def _prompt(answer: Callable[[str], int]) -> int:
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
                    answer(goal)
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


def _asked(goal: str, scores: Sequence[str], template: str | None = None, **given: Any) -> list[Answered]:
    if not scores:
        return [Answered("", query(goal, template=template, **given))]
    if template:
        sources = [source for score in scores for source in expand(score)]
        return [Answered(name_of(each), query(goal, each, template=template, **given)) for each in sources]
    with progress_line() as progress:
        return list(query_all(goal, *scores, **given, processes=all_cores(), progress=progress))


def _answer(files: list[Answered], output: Output | None, as_json: bool, count: bool, csv: bool) -> int:
    total, errors = sum(len(each.answers) for each in files), [each.error for each in files if each.error]
    if len(errors) == len(files) == 1:
        raise InputError(errors[0])
    for error in errors:
        complain(error)
    if output and output.kind == ".csv":
        write_whole(output.path, to_csv(csv_table(files)).encode("utf-8-sig", "replace"))
    elif output:
        write_whole(output.path, json.dumps(json_form(files)).encode())
    if as_json:
        show({"count": total} if count else json_form(files))
    elif count:
        say(str(total))
    elif output:
        say(f"{output.path}: {plural(total, 'answer')}")
    elif csv:
        say("\n".join(to_csv(csv_table(files)).splitlines()))
    else:
        show(lines(files))
    return 2 if errors else 0 if total else 1
