"""Parsed scores in the user's cache folder, found by the file's content and the readers' own."""

import hashlib
import json
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from discant.errors import InputError
from discant.formats.files import write_whole
from discant.music.pitch import Pitch
from discant.music.score import Metre, Note, Score, Voice
from discant.readers.notation import read_notation

_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Score, Voice, Metre, Pitch)}


def read_cached(data: bytes, extension: str, name: str) -> list[Score]:
    """As `read_notation`. A cache that cannot be read or written only costs time."""
    digest = hashlib.sha256(_readers_digest() + extension.encode() + data).hexdigest()
    path = user_cache_path("discant") / "scores" / f"{digest}.json"
    with suppress(OSError, ValueError, TypeError, LookupError, InputError):
        return list(_restored(json.loads(path.read_bytes())))
    scores = read_notation(data, extension, name)
    with suppress(InputError):
        write_whole(path, json.dumps(_stored(tuple(scores)), separators=(",", ":")).encode())
    return scores


@cache
def _readers_digest() -> bytes:
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("readers/*.py"), *package.glob("music/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _stored(value: Any) -> Any:
    """Anything but a plain value is a list that starts with its kind."""
    if isinstance(value, Note):
        return ["Note", str(value.pitch), str(value.onset), str(value.duration)]
    if isinstance(value, Fraction):
        return ["Fraction", str(value)]
    if isinstance(value, tuple):
        return [type(value).__name__, *map(_stored, value)]
    if isinstance(value, Score | Voice | Pitch):
        return [type(value).__name__, *(_stored(getattr(value, field.name)) for field in fields(value))]
    return value


def _restored(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    kind, *parts = value
    if kind == "Note":
        return Note(Pitch.parse(parts[0]), _fraction(parts[1]), _fraction(parts[2]))
    if kind == "Fraction":
        return _fraction(parts[0])
    return tuple(map(_restored, parts)) if kind == "tuple" else _KINDS[kind](*map(_restored, parts))


_fraction = cache(Fraction)
