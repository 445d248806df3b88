"""Where the user's cache is, and how its entries are sealed. This module loads quickly, for Prolog's sake."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

_SEAL_BYTES = hashlib.sha256().digest_size


def cache_folder(kind: str) -> Path:
    return user_cache_path("discant") / kind


def digest(parts: Iterable[bytes]) -> bytes:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.digest()


def sources_in(top: str | Path) -> Iterator[bytes]:
    """The content of each file of Python or Prolog in a folder and below it, after its name there."""
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for path in (f"{folder}/{name}" for name in sorted(names) if name.endswith((".py", ".pl"))):
            yield os.fsencode(path.removeprefix(str(top)))
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path takes as long as reading
                yield file.read()


def sealed(key: bytes, content: bytes) -> bytes:
    """The `key` stands for all that the content was made from."""
    return digest([key, content]) + content


def content_of(entry: bytes) -> bytes:
    """Not yet to be believed."""
    return entry[_SEAL_BYTES:]


def is_sealed(entry: bytes, key: bytes) -> bool:
    """Whether it is whole, and was sealed with this key."""
    return entry[:_SEAL_BYTES] == digest([key, content_of(entry)])
