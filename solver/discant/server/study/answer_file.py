"""Adding to the answers file. An answer is on the disk before the page hears that it was taken."""

import os
from collections.abc import Mapping
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import writing
from discant.formats.wording import listed
from discant.tasks.study.answers import COLUMNS, FORMAT, MOST_BYTES, VERSION, Layout, read_answers


class AnswerFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.answered: set[tuple[str, str]] = set()
        """Each listener and stimulus that it has a row for, in lower case."""
        self._layout, self._as_left = Layout(), (0, 0)
        self._catch_up()

    def has(self, listener: str, stimulus: str) -> bool:
        return (listener.casefold(), stimulus.casefold()) in self.answered

    def add(self, cells: Mapping[str, object]) -> None:
        """The rows before it keep their bytes, and it takes their delimiter and order of columns."""
        self._catch_up()
        with writing(self.path), self.path.open("a+b", buffering=0) as file:
            if size := file.tell():
                before = "" if os.pread(file.fileno(), 1, size - 1) in b"\r\n" else "\r\n"
            else:
                before = "\ufeff" + self._layout.line({name: name for name in COLUMNS})
            line = self._layout.line({**cells, "format": f"{FORMAT} {VERSION}"})
            data = (before + line).encode(errors="replace")
            if size + len(data) > MOST_BYTES:
                raise InputError(f"{self.path} has reached the limit of {MOST_BYTES // 1_000_000} MB")
            if file.write(data) != len(data):
                file.truncate(size)
                raise InputError(f"cannot write {self.path}: the disk is full")
            os.fsync(file.fileno())
        self.answered.add((str(cells["listener"]).casefold(), str(cells["stimulus"]).casefold()))
        self._as_left = self._stamp()

    def _stamp(self) -> tuple[int, int]:
        with writing(self.path, "read"):
            status = self.path.stat() if self.path.exists() else None
        return (status.st_size, status.st_mtime_ns) if status and status.st_size else (0, 0)

    def _catch_up(self) -> None:
        """A spreadsheet may have saved it in its own way since."""
        if (stamp := self._stamp()) == self._as_left:
            return
        answers, layout = read_answers(self.path) if any(stamp) else ([], Layout())
        if missing := [name for name in COLUMNS if name not in layout.columns]:
            raise InputError(
                f"new answers would not fit into {self.path}; name another file, "
                f"or add these columns to its heading: {listed(missing)}"
            )
        self.answered |= {(answer.listener.casefold(), answer.stimulus.casefold()) for answer in answers}
        self._layout, self._as_left = layout, stamp
