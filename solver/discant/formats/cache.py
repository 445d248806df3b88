"""The user's cache of parsed scores and corpora. An entry that is stale or damaged only costs time.

An entry is a seal and a compressed pickle. The seal is a checksum of the pickle, of what it was made from,
and of all the code that made it, so it also stands for the format's version.
"""

import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeVar, cast

from discant.errors import InputError
from discant.formats.cache_entries import cache_folder, content_of, is_sealed, sealed, sources_in
from discant.formats.cache_entries import digest as digest
from discant.formats.files import write_whole

if TYPE_CHECKING:
    from discant.formats.pieces import Piece

Value = TypeVar("Value")
_PLAIN_VALUES = {
    ("fractions", "Fraction"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
}


def read_cached(data: bytes, extension: str, name: str) -> "list[Piece]":
    """As `read_pieces`."""
    from discant.formats.reading import read_pieces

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
    folders = (str(files(package)) for package in ("discant", "discant._kb", "discant._rules"))
    sources = (source for folder in folders for source in sources_in(folder))
    return digest([os.fsencode(" ".join([sys.version, *_installed_libraries()])), *sources])


def _installed_libraries() -> list[str]:
    """An installer's records are named after each library and its version. Reading them would take long."""
    names = set[str]()
    for folder in sys.path:
        with suppress(OSError), os.scandir(folder) as entries:
            names |= {each.name for each in entries if each.name.endswith((".dist-info", ".egg-info"))}
    return sorted(name for name in names if not name.startswith("discant"))


class _ValuesOnly(pickle.Unpickler):
    """Builds numbers, arrays and Discant's own records, and calls no other code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_VALUES:
            return super().find_class(module, name)
        found = getattr(sys.modules.get(module), name, None) if module.startswith("discant.") else None
        if isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple | Enum)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no value")
