"""Reading and writing users' files safely."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from discant.errors import InputError
from discant.formats.inputs import input_refusal, is_input, note_input, note_output

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

MOST_TEXT_BYTES = 2_000_000
_USUAL_BYTES = 64_000
"""Few files are longer, and room for the longest takes more time than reading a short one."""


def read_bytes(path: Path, limit: int) -> bytes:
    note_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(min(limit, _USUAL_BYTES))
            data += file.read(limit + 1 - len(data)) if len(data) == min(limit, _USUAL_BYTES) else b""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return within_limit(data, str(path), limit)


def within_limit(data: bytes, name: str, limit: int) -> bytes:
    if len(data) > limit:
        raise InputError(f"{name}: larger than the limit of {limit // 1_000_000} MB")
    return data


def read_text(path: Path, limit: int = MOST_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def decode(data: bytes, name: str, limit: int = MOST_TEXT_BYTES) -> str:
    try:
        return within_limit(data, name, limit).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 text; save the file as UTF-8") from None


def plan_to_write(path: Path) -> None:
    """Before the work: refuse what `write_whole` would, now or as soon as the job reads this file."""
    with writing(path):
        _replaceable(path)
        if path.is_file():
            note_output(path)


def write_whole(path: Path, data: bytes) -> None:
    """Write the file completely, or leave what was there. An input of the job is refused.

    A link is followed. A device or a pipe is written into.
    """
    with writing(path):
        if (old := _replaceable(path)) and not stat.S_ISREG(old.st_mode):
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with drafts_in(target.parent) as folder:
            draft = Path(folder) / "draft"
            draft.write_bytes(data)
            if old and old.st_nlink > 1:  # its other names would keep the old content
                shutil.copyfile(draft, target)
            else:
                put_in_place(draft, target)


def drafts_in(folder: Path) -> "TemporaryDirectory[str]":
    """Hidden, so that nobody who reads the folder meanwhile takes a draft for a score."""
    from tempfile import TemporaryDirectory

    return TemporaryDirectory(prefix=".discant-", dir=folder)


def put_in_place(draft: Path, target: Path) -> None:
    """In one step, with the mode and if possible the owner of the file that it replaces."""
    if target.exists():
        old = target.stat()
        with suppress(OSError):  # only the superuser may give a file away
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def writing(path: Path, action: str = "write") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {action} {path}: {error.strerror or error}") from None


def _replaceable(path: Path) -> os.stat_result | None:
    """The status of what is there, if anything is."""
    try:
        old = path.stat()
    except FileNotFoundError:
        folder = next(each for each in path.resolve().parents if each.exists())
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write {path}: the folder {folder} is read-only") from None
        return None
    if stat.S_ISREG(old.st_mode) and is_input(path):
        raise input_refusal(path)
    if not (old.st_mode & 0o222 and os.access(path, os.W_OK)):  # the superuser has access to everything
        raise InputError(f"cannot write {path}: it is read-only")
    return old


def exists(text: str) -> bool:
    """Whether `text`, which may be a long line of notes, names a file or a folder."""
    return os.path.exists(text)  # noqa: PTH110 - Path.exists raises on names that are too long
