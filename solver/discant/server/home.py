"""The folder in which a server keeps its work and its address, so that a page finds it again."""

import fcntl
import os
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import writing
from discant.server.journal import Journal
from discant.server.serving import new_secret


class InUse(InputError):
    """Another server has this folder."""


def _locked(folder: Path, command: str) -> int:
    """It is ours until the descriptor is closed. Only its owner may enter it, since it holds secrets."""
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise InUse(f"{folder.parent} is open in another {command}") from None
    return descriptor


class Home:
    def __init__(self, folder: Path, command: str = "workbench") -> None:
        self.folder, self._lock = folder, _locked(folder, command)
        self._journal = Journal(folder / "address.jsonl", command)
        kept, *_ = self._journal.read() or [{"secrets": [new_secret(), new_secret()], "port": 0}]
        self.secrets: list[str] = kept["secrets"]
        self.port: int = kept["port"]

    def keep(self, port: int) -> None:
        self._journal.rewrite([{"secrets": self.secrets, "port": port}])

    def close(self) -> None:
        if self._lock >= 0:
            os.close(self._lock)
            self._lock = -1
