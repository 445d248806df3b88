"""Saving results in the file or folder that `-o` names. Writers and pages load only when they are needed."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discant.errors import InputError
from discant.formats.files import exists, plan_to_write, write_whole
from discant.music.score import Score

if TYPE_CHECKING:
    from discant.formats.engraving.appearance import Appearance
    from discant.formats.folders import ResultFolder
    from discant.views.pages.results import HasPage


class Output(NamedTuple):
    path: Path
    kind: str
    """The extension, in lower case, or / for a folder."""
    series: str
    """What a folder's files are results of, so that a later run replaces only its own kind."""

    @property
    def folder(self) -> "ResultFolder":
        from discant.formats.folders import ResultFolder

        return ResultFolder(self.path, self.series)


def output_of(text: str | None, kinds: Collection[str], series: str = "solutions") -> Output | None:
    """Refuse a bad name before any work is done."""
    if text is None:
        return None
    path = Path(text)
    kind = "/" if text.endswith(("/", os.sep)) or (exists(text) and path.is_dir()) else path.suffix.lower()
    if kind not in kinds:
        choices = ", ".join("a folder (DIR/)" if each == "/" else each for each in kinds)
        raise InputError(f"cannot write {text}: it must be one of {choices}")
    if kind != "/":
        plan_to_write(path)
    elif exists(str(path)) and not path.is_dir():
        raise InputError(f"cannot write {text}: {path} is a file, not a folder")
    return Output(path, kind, series)


def save(
    output: Output,
    result: "HasPage",
    json_text: Callable[[], str],
    scores: "Mapping[str, tuple[Score, Appearance]]",
    is_answer: bool = True,
) -> None:
    """JSON and the page hold the whole result, a folder the `scores` by name, and a score file the first.

    Without scores, a folder loses its earlier results, unless the work ended with no answer.
    """
    from discant.formats.writing import write_score

    if output.kind == ".json":
        write_whole(output.path, json_text().encode())
    elif output.kind == ".html":
        from discant.views.pages.results import write_page

        write_page(result, output.path)
    elif output.kind == "/" and scores:
        with output.folder.renewed() as drafts:
            for name, (score, appearance) in scores.items():
                write_score(score, drafts / name, appearance)
    elif scores:
        score, appearance = next(iter(scores.values()))
        write_score(score, output.path, appearance)
    elif output.kind == "/" and is_answer:
        output.folder.clear()


def unique_names(files: list[str], extension: str, *reserved: str) -> dict[str, str]:
    """For each file, a name in one folder: its own where that is free, whatever its letter case."""
    names, taken = {}, set(reserved)
    for file in dict.fromkeys(files):
        path = Path(file)
        choices = (
            path.stem,
            f"{path.parent.name}-{path.name}".lstrip("-"),
            f"{path.stem}-{len(taken)}-{len(files)}",
        )
        names[file] = next(name for stem in choices if (name := stem[:200] + extension).lower() not in taken)
        taken.add(names[file].lower())
    return names
