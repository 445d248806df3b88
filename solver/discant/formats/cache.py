"""The user's cache of parsed scores and corpora. An entry that is stale or damaged only costs time.

An entry is a seal and a compressed pickle. The seal is a checksum of the pickle, of what it was made from,
and of all the code that made it, so it also stands for the format's version.
"""

import io
import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, cast

from discant.errors import InputError
from discant.formats.cache_entries import cache_folder, content_of, is_sealed, sealed
from discant.formats.cache_entries import digest as digest
from discant.formats.files import write_whole
from discant.formats.reading import read_pieces
from discant.formats.sheets.sheet import Piece

Value = TypeVar("Value")
_PLAIN_VALUES = {
    ("fractions", "Fraction"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
}


def read_cached(data: bytes, extension: str, name: str) -> list[Piece]:
    """As `read_pieces`."""
    place = digest([os.fsencode(name), extension.encode()])
    return remembered("scores", place, data, lambda: list(read_pieces(data, extension, name)))


def remembered(kind: str, place: bytes, origin: bytes, build: Callable[[], Value]) -> Value:
    """What `build` gives. Each `place` holds one entry, which is good for as long as `origin` is the same."""
    path = cache_folder(kind) / digest([place]).hex()
    key = digest([_code_digest(), kind.encode(), place, origin])
    with suppress(OSError, pickle.UnpicklingError):
        entry = path.read_bytes()
        if is_sealed(entry, key):
            return cast(Value, _ValuesOnly(io.BytesIO(zlib.decompress(content_of(entry)))).load())
    value = build()
    packed = zlib.compress(pickle.dumps(value, protocol=4), level=1)
    with suppress(InputError):
        write_whole(path, sealed(key, packed))
    return value


@cache
def _code_digest() -> bytes:
    """Of all of Discant's Python and Prolog, and the versions of Python and the libraries."""
    from importlib.metadata import requires, version

    folders = (Path(str(files(package))) for package in ("discant", "discant._kb", "discant._rules"))
    sources = (path for folder in folders for path in sorted(folder.rglob("*.p[yl]")))
    libraries = [re.split(r"[^\w.-]", each)[0] for each in requires("discant") or () if ";" not in each]
    versions = " ".join([sys.version, *map(version, libraries)])
    return digest([versions.encode(), *(path.read_bytes() for path in sources)])


class _ValuesOnly(pickle.Unpickler):
    """Builds numbers, arrays and Discant's own records, and calls no other code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_VALUES:
            return super().find_class(module, name)
        found = getattr(sys.modules.get(module), name, None) if module.startswith("discant.") else None
        if isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple | Enum)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no value")
