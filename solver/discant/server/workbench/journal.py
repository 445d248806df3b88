"""A file of JSON lines that only grows, so that nothing in it is lost if the server is killed."""

import fcntl
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from discant.errors import InputError
from discant.formats.files import write_whole, writing

FORMAT, VERSION = "discant-workbench", 1
_HEADER = {"format": FORMAT, "version": VERSION}
Entry = dict[str, Any]


class InUse(InputError):
    """Another workbench has this folder."""


def locked(folder: Path) -> int:
    """It is ours until the descriptor is closed. Only its owner may enter it, since it holds secrets."""
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise InUse(f"{folder.parent} is open in another workbench") from None
    return descriptor


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> list[Entry]:
        """A last line that was cut short was never acknowledged, and is taken off."""
        with writing(self.path, "read"):
            if not self.path.exists():
                return []
            whole, newline, rest = self.path.read_bytes().rpartition(b"\n")
            if rest:
                os.truncate(self.path, len(whole + newline))
        lines = [self._parsed(line, number) for number, line in enumerate(whole.splitlines(), 1)]
        if lines[:1] not in ([], [_HEADER]):
            raise InputError(
                f"{self.path} is not of the format {FORMAT} {VERSION}; a later Discant may read it"
            )
        return lines[1:]

    def append(self, entry: Entry) -> None:
        with writing(self.path), self.path.open("ab", buffering=0) as file:
            size = file.tell()
            data = _lines([entry], with_header=not size)
            if file.write(data) != len(data):
                file.truncate(size)
                raise InputError(f"cannot write {self.path}: the disk is full")

    def rewrite(self, entries: Iterable[Entry]) -> None:
        write_whole(self.path, _lines(entries, with_header=True))

    def _parsed(self, line: bytes, number: int) -> Entry:
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError):
            raise InputError(f"{self.path}:{number}: this line is damaged; mend or remove it") from None


def _lines(entries: Iterable[Entry], with_header: bool) -> bytes:
    header = [_HEADER] * with_header
    return "".join(f"{json.dumps(entry)}\n" for entry in (*header, *entries)).encode()
