"""The knowledge base as SWI-Prolog has compiled it: a saved state in the user's cache.

An entry is named after the content of all that went into it. It holds the place of SWI-Prolog's library
and its home, a line each, and then the state. One that is stale or damaged is passed over.
"""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from discant.formats.cache_entries import cache_folder, content_of, digest, is_sealed, sources_in
from discant.prolog.folders import KNOWLEDGE_BASE, SHIPPED

FOLDER_VARIABLE = "DISCANT_PROLOG_CACHE"
"""It may name another folder for the entries, or be `none`."""
_RETRY_AFTER = 600
"""Seconds after which compiling that has not ended well is tried again."""


class Installation(NamedTuple):
    """Of SWI-Prolog."""

    library: str
    home: str

    @property
    def variables(self) -> dict[str, str]:
        """With these in the environment, pyswip need not search."""
        return {"LIBSWIPL_PATH": self.library, "SWI_HOME_DIR": self.home}

    def key(self, entry: Path) -> bytes:
        files = (Path(self.library), Path(self.home, "boot.prc"), Path(self.home, "library"))
        return digest([entry.name.encode(), *map(_version_of, files)])


def state_entry() -> Path | None:
    """Where the state for this code belongs, whether it is there or not."""
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder == "none":
        return None
    return (Path(folder) if folder else cache_folder("prolog")).absolute() / f"{sources_digest()}.state"


def sources_digest() -> str:
    chosen = (os.fsencode(os.environ.get(name, "")) for name in Installation("", "").variables)
    folders = (KNOWLEDGE_BASE, SHIPPED, Path(__file__).parent)
    sources = (source for folder in folders for source in sources_in(folder))
    places = map(os.fsencode, folders)  # a state remembers where its sources lie
    return digest([*chosen, *places, _version_of(shutil.which("swipl") or ""), *sources]).hex()[:32]


def _version_of(path: str | Path) -> bytes:
    """Of a file that an installer has put there."""
    try:
        status = os.stat(path)  # noqa: PTH116 - Path("") is the current folder
    except OSError:
        return b""
    return os.fsencode(f"{os.path.realpath(path)} {status.st_size} {status.st_mtime_ns}")


def opened_state(entry: Path) -> tuple[Installation, int] | None:
    """If the entry is sound: whose it is, and a descriptor that stays good whatever becomes of the file.

    A state is a program, so none is believed that someone else could have written.
    """
    with suppress(OSError, ValueError), entry.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_uid not in (0, os.getuid()) or status.st_mode & 0o22:
            return None
        data = file.read()
        library, home, _ = content_of(data).split(b"\n", 2)
        installation = Installation(os.fsdecode(library), os.fsdecode(home))
        if is_sealed(data, installation.key(entry)):
            with suppress(OSError):
                os.utime(file.fileno())  # those used last are kept
            file.seek(0)
            return installation, os.dup(file.fileno())
    return None


def claim_on(entry: Path) -> Path:
    """This file is there while some process compiles the entry."""
    return entry.with_suffix(".claim")


def compile_in_background(entry: Path, installation: Installation) -> None:
    """Nobody waits for it. Nothing starts if another process is at it, or the cache cannot be written."""
    import subprocess

    claim = claim_on(entry)
    with suppress(OSError):
        if time.time() - claim.stat().st_mtime > _RETRY_AFTER:
            claim.unlink()
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        claim.touch(exist_ok=False)
        subprocess.Popen(
            [sys.executable, "-Pm", "discant.prolog.compiling", entry, *installation],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
