"""What `-o` names."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.files import exists, plan_to_write
from discant.formats.folders import ResultFolder


class Output(NamedTuple):
    path: Path
    kind: str
    """The extension, in lower case, or / for a folder."""


def output_of(text: str | None, kinds: Iterable[str]) -> Output | None:
    """Refuse a bad name before any work is done."""
    if text is None:
        return None
    path, kinds = Path(text), list(kinds)
    kind = "/" if text.endswith(("/", os.sep)) or (exists(text) and path.is_dir()) else path.suffix.lower()
    if kind not in kinds:
        choices = ", ".join("a folder (DIR/)" if each == "/" else each for each in kinds)
        raise InputError(f"cannot write {text}: it must be one of {choices}")
    if kind != "/":
        plan_to_write(path)
    elif exists(str(path)) and not path.is_dir():
        raise InputError(f"cannot write {text}: {path} is a file, not a folder")
    return Output(path, kind)


def solutions_folder(output: Output) -> ResultFolder:
    return ResultFolder(output.path, "solutions")


def solution_names(count: int) -> list[str]:
    return [f"solution-{rank}.musicxml" for rank in range(1, count + 1)]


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
