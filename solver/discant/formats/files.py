"""Reading and writing users' files safely."""

import os
import tempfile
from pathlib import Path

from discant.errors import InputError

MOST_TEXT_BYTES = 2_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 1_000_000} MB")
    return data


def read_text(path: Path, limit: int = MOST_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def decode(data: bytes, name: str, limit: int = MOST_TEXT_BYTES) -> str:
    if len(data) > limit:
        raise InputError(f"{name}: larger than the limit of {limit // 1_000_000} MB")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 text; save the file as UTF-8") from None


def write_whole(path: Path, data: bytes) -> None:
    """Write the file completely, or leave what was there."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / "draft"
            draft.write_bytes(data)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def exists(text: str) -> bool:
    """Whether `text`, which may be a long line of notes, names a file or a folder."""
    return os.path.exists(text)  # noqa: PTH110 - Path.exists raises on names that are too long
