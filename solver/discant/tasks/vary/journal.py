"""The file of a session: JSON lines that are never rewritten, each on the disk before it is confirmed."""

import fcntl
import glob
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from discant.errors import InputError
from discant.formats.files import decode, read_bytes, writing

FORMAT, VERSION = "discant-session", 1
SUFFIX = ".session.jsonl"
MOST_BYTES = 50_000_000

Entry = dict[str, Any]


def is_session(path: Path) -> bool:
    """By its name or its opening, so that a damaged one is not taken for a score."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return path.suffix.lower() == ".jsonl" or f'"{FORMAT}"'.encode() in file.read(60)
    return False


def numbered(path: Path, suffix: str) -> Iterator[Path]:
    """`tune.x`, `tune-2.x` and so on."""
    stem = path.name.removesuffix(suffix)
    return (path.with_name(stem + f"-{number}" * (number > 1) + suffix) for number in count(1))


def headers_beside(path: Path) -> dict[Path, Entry]:
    """The first lines of the sessions whose names start as this one does, the latest first."""
    found = []
    for file in path.parent.glob(f"{glob.escape(path.name.removesuffix(SUFFIX))}*{SUFFIX}"):
        with suppress(OSError):
            if file.is_file():
                with file.open("rb") as lines:
                    found.append((file.stat().st_mtime_ns, file, _entry(lines.readline(MOST_BYTES))))
    return {file: header for _, file, header in sorted(found, reverse=True) if header}


class Journal:
    def __init__(self, path: Path, or_numbered: bool = False) -> None:
        """Nothing is made before the first entry. `or_numbered` lets it move on to a free name."""
        self.path, self._or_numbered = path, or_numbered
        self._file: int | None = None
        self._size, self._separator = 0, b""
        self.remarks: list[str] = []

    @property
    def has_entries(self) -> bool:
        return self._size > 0

    def read(self) -> list[tuple[int, Entry]]:
        """Lock the file, and give its entries with their line numbers. The first is the header."""
        if not self.path.is_file():
            raise InputError(f"{self.path}: not a file")
        with writing(self.path, "open"):
            self._lock(os.open(self.path, os.O_RDWR))
        data = read_bytes(self.path, MOST_BYTES)
        self._size, tail = len(data), data.rpartition(b"\n")[2]
        if tail and tail != data and b'{"'.startswith(tail[:2].rstrip(b"\0")) and _entry(tail) is None:
            self._size -= len(tail)
            self.remarks.append(f"{self.path}: its last line was cut short, and is left out")
        elif tail:
            self._separator = b"\n"
        entries: list[tuple[int, Entry]] = []
        for number, line in enumerate(decode(data[: self._size], str(self.path), MOST_BYTES).split("\n"), 1):
            if line.strip():
                entry = _entry(line)
                if not entries:
                    self._check(entry or {})
                if entry is None:
                    raise InputError(f"{self.path}:{number}: the session is damaged: this line is not JSON")
                entries.append((number, entry))
        if not entries:
            raise InputError(f"{self.path}: not a session: the file is empty")
        return entries

    def append(self, entries: list[Entry]) -> None:
        data = self._separator + "".join(json.dumps(entry) + "\n" for entry in entries).encode()
        if self._size + len(data) > MOST_BYTES:
            raise InputError(f"{self.path} has reached {MOST_BYTES // 10**6} MB; start anew from a favourite")
        if self._file is None and self._or_numbered:
            self.path = next(path for path in numbered(self.path, SUFFIX) if not os.path.lexists(path))
        with writing(self.path):
            file = self._create() if self._file is None else self._file
            if not self.path.exists() or not os.path.samestat(os.fstat(file), self.path.stat()):
                raise InputError(f"cannot write {self.path}: it was moved or replaced while in use")
            os.ftruncate(file, self._size)  # only what a crash or a full disk left of an entry
            written = 0
            while written < len(data):
                written += os.pwrite(file, data[written:], self._size + written)
            os.fsync(file)
        self._size, self._separator = self._size + len(data), b""

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _check(self, header: Entry) -> None:
        if header.get("format") != FORMAT or type(header.get("version")) is not int or header["version"] < 1:
            raise InputError(f"{self.path}: not a session of discant vary, or its first line is damaged")
        if header["version"] > VERSION:
            raise InputError(
                f"{self.path}: a session of format version {header['version']}, from a newer Discant"
            )

    def _create(self) -> int:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = self._lock(os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666))
        with suppress(OSError):  # some file systems cannot sync a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        return file

    def _lock(self, file: int) -> int:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(file)
            raise InputError(f"{self.path} is in use by another discant vary; quit that one first") from None
        self._file = file
        return file


def _entry(line: str | bytes) -> Entry | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None
