"""Where the user's cache is, and how its entries are sealed. This module loads quickly, for Prolog's sake."""

import hashlib
from collections.abc import Iterable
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


def sealed(key: bytes, content: bytes) -> bytes:
    """The `key` stands for all that the content was made from."""
    return digest([key, content]) + content


def content_of(entry: bytes) -> bytes:
    """Not yet to be believed."""
    return entry[_SEAL_BYTES:]


def is_sealed(entry: bytes, key: bytes) -> bool:
    """Whether it is whole, and was sealed with this key."""
    return entry[:_SEAL_BYTES] == digest([key, content_of(entry)])
