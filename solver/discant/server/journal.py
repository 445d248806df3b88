"""A file of JSON lines that only grows, so that nothing in it is lost if the server is killed."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from discant.errors import InputError
from discant.formats.files import write_whole, writing

VERSION = 1
Entry = dict[str, Any]


class Journal:
    def __init__(self, path: Path, command: str = "workbench") -> None:
        self.path, self._format = path, f"discant-{command}"
        self._header = {"format": self._format, "version": VERSION}

    def read(self) -> list[Entry]:
        """A last line that was cut short was never acknowledged, and is taken off."""
        with writing(self.path, "read"):
            if not self.path.exists():
                return []
            whole, newline, rest = self.path.read_bytes().rpartition(b"\n")
            if rest:
                os.truncate(self.path, len(whole + newline))
        lines = [self._parsed(line, number) for number, line in enumerate(whole.splitlines(), 1)]
        if lines[:1] not in ([], [self._header]):
            raise InputError(
                f"{self.path} is not of the format {self._format} {VERSION}; a later Discant may read it"
            )
        return lines[1:]

    def append(self, entry: Entry) -> None:
        with writing(self.path), self.path.open("ab", buffering=0) as file:
            size = file.tell()
            data = _lines([entry] if size else [self._header, entry])
            if file.write(data) != len(data):
                file.truncate(size)
                raise InputError(f"cannot write {self.path}: the disk is full")

    def rewrite(self, entries: Iterable[Entry]) -> None:
        write_whole(self.path, _lines([self._header, *entries]))

    def _parsed(self, line: bytes, number: int) -> Entry:
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError):
            raise InputError(f"{self.path}:{number}: this line is damaged; mend or remove it") from None


def _lines(entries: Iterable[Entry]) -> bytes:
    return "".join(f"{json.dumps(entry)}\n" for entry in entries).encode()
