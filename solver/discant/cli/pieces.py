"""What `solve`, `repair`, `compose`, `fugue` and `vary` do with their solutions."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from discant.cli.terminal import show
from discant.errors import InputError, LimitReached
from discant.formats.engraving.appearance import PLAIN, Appearance
from discant.formats.json_forms import Json
from discant.formats.writing import WRITERS
from discant.music.score import Score
from discant.views.saving import Output, output_of, save

if TYPE_CHECKING:
    from discant import Compositions, Fugues, Variations

Pieces = TypeVar("Pieces", bound="Compositions | Fugues | Variations")
KINDS = (*WRITERS, "/")
MOST_FILES = 1000


@contextmanager
def piece_output(name: str | None, as_json: bool, count: int = 1) -> Iterator[Output | None]:
    """Checks `-o` before the work on `count` solutions, and says in JSON if a limit ends it."""
    output = output_of(name, KINDS)
    if output and output.kind == "/":
        output.folder.reserve(_file_names(min(count, MOST_FILES)))
    try:
        yield output
    except LimitReached as limit:
        if as_json:
            show({"status": "unknown", "solutions": [], "stopped": str(limit)})
        raise


def deliver(
    result: Pieces,
    output: Output | None,
    as_json: bool,
    json_form: Callable[[Pieces], Json],
    lines: Callable[[Pieces], Iterable[str]],
) -> None:
    if output:
        scores = [each.score for each in result.solutions[: None if output.kind == "/" else 1]]
        save(output, result, lambda: json.dumps(json_form(result)), named(scores))
    show(json_form(result) if as_json else lines(result))


def require_few_files(count: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"more than {MOST_FILES:,} files would be written; ask for fewer solutions")


def _file_names(count: int) -> list[str]:
    require_few_files(count)
    return [f"solution-{rank}.musicxml" for rank in range(1, count + 1)]


def named(scores: Sequence[Score], appearance: Appearance = PLAIN) -> dict[str, tuple[Score, Appearance]]:
    return {name: (score, appearance) for name, score in zip(_file_names(len(scores)), scores, strict=True)}
