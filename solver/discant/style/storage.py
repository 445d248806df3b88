"""Model files: JSON with a format and its version."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from discant.errors import InputError
from discant.formats.files import read_text, write_whole

Model = TypeVar("Model")


def load_model_file(path: Path, name: str, version: int, kind: str, build: Callable[[Any], Model]) -> Model:
    try:
        data = json.loads(read_text(path, limit=50_000_000))
        if data["format"] != name:
            raise ValueError(f"its format is {data['format']!s:.40}")
        if not isinstance(data["version"], int):
            raise ValueError("its version is not a whole number")
        if data["version"] > version:
            raise InputError(f"{path}: a model of format version {data['version']}, from a newer Discant")
        return build(data)
    except KeyError as error:
        raise InputError(f"{path}: not a {kind} model: {error} is missing") from None
    except (TypeError, AttributeError, IndexError, RecursionError):
        raise InputError(f"{path}: not a {kind} model: its parts are not those that train writes") from None
    except ValueError as error:
        raise InputError(f"{path}: not a {kind} model: {error}") from None


def save_model_file(path: Path, name: str, version: int, content: dict[str, object]) -> None:
    write_whole(path, (json.dumps({"format": name, "version": version, **content}, indent=0) + "\n").encode())


def checked_counts(counts: object) -> dict[tuple[str, ...], int]:
    if not (isinstance(counts, dict) and all(isinstance(n, int) and 0 < n < 2**53 for n in counts.values())):
        raise ValueError("counts must be positive whole numbers")
    return {tuple(gram.split()): count for gram, count in counts.items()}
