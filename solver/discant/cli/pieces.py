"""What `solve`, `repair`, `compose`, `fugue` and `vary` do with their results."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from discant.cli.outputs import Output, output_of, solution_names, solutions_folder
from discant.cli.terminal import say_json
from discant.errors import InputError, LimitReached
from discant.formats.files import write_whole
from discant.formats.json_forms import Json
from discant.formats.writing import WRITERS, write_score
from discant.music.score import Score

if TYPE_CHECKING:
    from discant.tasks.compose.api import Compositions
    from discant.tasks.fugue.api import Fugues
    from discant.tasks.vary.results import Variations

MOST_FILES = 1000


@contextmanager
def piece_output(options: Namespace, count: int = 1) -> Iterator[Output | None]:
    """Checks `-o` before the work on `count` solutions, and says in JSON if a limit ends it."""
    output = output_of(options.output, [*WRITERS, "/"])
    if output and output.kind == "/":
        solutions_folder(output).reserve(solution_names(min(count, MOST_FILES)))
    try:
        yield output
    except LimitReached as limit:
        if options.json:
            say_json({"status": "unknown", "solutions": [], "stopped": str(limit)})
        raise


def deliver(
    result: "Compositions | Fugues | Variations",
    output: Output | None,
    as_json: bool,
    form: Callable[[], Json],
    show: Callable[[], None],
) -> None:
    """A score file holds the first solution; a folder, the page and JSON hold them all."""
    if output and output.kind == ".json":
        write_whole(output.path, json.dumps(form()).encode())
    elif output and output.kind == ".html":
        from discant.views.pages.results import write_page

        write_page(result, output.path)
    elif output and output.kind == "/":
        save_solutions([solution.score for solution in result.solutions], output)
    elif output and result.solutions:
        write_score(result.solutions[0].score, output.path)
    if as_json:
        say_json(form())
    else:
        show()


def require_few_files(count: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"more than {MOST_FILES:,} files would be written; ask for fewer solutions")


def save_solutions(scores: Sequence[Score], output: Output) -> None:
    require_few_files(len(scores))
    if not scores:
        solutions_folder(output).clear()
        return
    with solutions_folder(output).renewed() as folder:
        for score, name in zip(scores, solution_names(len(scores)), strict=True):
            write_score(score, folder / name)
