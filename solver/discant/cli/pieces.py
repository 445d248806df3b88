"""What `compose`, `fugue` and `vary` do with their results."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from discant.cli.outputs import Output, output_of
from discant.cli.terminal import say_json
from discant.errors import LimitReached
from discant.formats.files import write_whole
from discant.formats.json_forms import Json
from discant.formats.writing import WRITERS, write_score
from discant.jobs.converting import refuse_overwriting

if TYPE_CHECKING:
    from discant.jobs.composing import Compositions
    from discant.jobs.fuguing import Fugues
    from discant.variation.results import Variations


@contextmanager
def piece_output(options: Namespace, inputs: Iterable[object]) -> Iterator[Output | None]:
    """Checks `-o` before the work, and says in JSON if a limit ends it."""
    if output := output_of(options.output, [*WRITERS, "/"]):
        refuse_overwriting(
            output.path.glob("solution-*.musicxml") if output.kind == "/" else [output.path], inputs
        )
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
        from discant.pages.results import write_page

        write_page(result, output.path)
    elif output:
        scores = [solution.score for solution in result.solutions]
        for rank, score in enumerate(scores[: None if output.kind == "/" else 1], 1):
            write_score(
                score,
                output.path / f"solution-{rank}.musicxml" if output.kind == "/" else output.path,
            )
    if as_json:
        say_json(form())
    else:
        show()
