"""Folders of results, whose names Discant makes up.

A hidden record in the folder lists what each run wrote there, with checksums. Only a file that is still as
the record says is ever replaced or removed.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.files import drafts_in, plan_to_write, put_in_place, write_whole, writing
from discant.formats.inputs import is_input

RECORD = ".discant-results"
_FORMAT, _VERSION = "discant-results", 1


class _Run(NamedTuple):
    series: str
    files: dict[str, str]
    """The checksum of each, by name."""


@dataclass(frozen=True)
class ResultFolder:
    path: Path
    series: str
    """What the results are of. They supersede an earlier run of this series, or one that shares a name."""

    def reserve(self, names: Collection[str]) -> None:
        """Refuse now, unless all these names are free or hold Discant's own earlier results."""
        with writing(self.path):
            runs = self._recorded()
            for path in (self.path / name for name in names):
                if os.path.lexists(path) and not _is_as_written(path, runs):
                    is_known = any(path.name in run.files for run in runs)
                    cause = "has been changed since Discant wrote it" if is_known else "was there already"
                    raise InputError(
                        f"{path} {cause}, and a result would take its name; move it, or name another folder"
                    )
                plan_to_write(path)

    @contextmanager
    def renewed(self) -> Iterator[Path]:
        """Gives an empty folder for the new results. Once they are all written, they replace the old."""
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            drafts = drafts_in(self.path)
        with drafts:
            try:
                yield Path(drafts.name)
            except InputError as error:
                raise InputError(str(error).replace(drafts.name, str(self.path))) from None
            with writing(self.path), _locked(self.path):
                self._take_in(sorted(Path(drafts.name).iterdir()))

    def clear(self) -> None:
        """For a run without results."""
        if os.path.lexists(self.path / RECORD):
            with self.renewed():
                pass

    def _take_in(self, drafts: list[Path]) -> None:
        """The record first lists both old and new, so that an interruption disowns neither."""
        new = _Run(self.series, {draft.name: _checksum(draft) for draft in drafts})
        self.reserve(new.files)
        runs = self._recorded()
        superseded = [run for run in runs if run.series == self.series or run.files.keys() & new.files.keys()]
        others = [run for run in runs if run not in superseded]
        stale = [path for path in self.path.iterdir() if _is_as_written(path, superseded)]
        self._record([*runs, new])
        spared = {path.name: _checksum(path) for path in stale if is_input(path)}
        for path in stale:
            if path.name not in spared and path.name not in new.files:
                path.unlink()
        for draft in drafts:
            put_in_place(draft, self.path / draft.name)
        self._record([*others, _Run(self.series, spared | new.files)])

    def _recorded(self) -> list[_Run]:
        path = self.path / RECORD
        if not os.path.lexists(path):
            return []
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            record = json.loads(path.read_bytes())
            if (record["format"], record["version"]) == (_FORMAT, _VERSION):
                return [_Run(run["series"], dict(run["files"])) for run in record["runs"]]
        raise InputError(
            f"{path}: this list of earlier results is damaged, or from a newer Discant; "
            "delete it and those results, or name another folder"
        )

    def _record(self, runs: list[_Run]) -> None:
        record = {"format": _FORMAT, "version": _VERSION, "runs": [run._asdict() for run in runs]}
        write_whole(self.path / RECORD, json.dumps(record, indent=1).encode())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_as_written(path: Path, runs: list[_Run]) -> bool:
    known = {run.files[path.name] for run in runs if path.name in run.files}
    return bool(known) and path.is_file() and not path.is_symlink() and _checksum(path) in known


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Commands that write to one folder at once take turns with its record."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
