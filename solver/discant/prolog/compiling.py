"""Making the entry that `compiled.py` reads. It runs once, as a process of its own."""

import io
import os
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from discant.errors import DiscantError
from discant.formats.cache_entries import sealed
from discant.prolog.compiled import FOLDER_VARIABLE, Installation, claim_on, opened_state, sources_digest
from discant.prolog.rule_files import keep_shipped_set, shipped_sets
from discant.prolog.worker import Worker

MOST_FILES = 12
"""In the folder. Several versions or installations may be in use side by side."""


def compile_entry(entry: Path, installation: Installation) -> None:
    """If this fails the claim stays, so that not every command tries again."""
    key, header = installation.key(entry), os.fsencode("".join(f"{line}\n" for line in installation))
    with TemporaryDirectory() as scratch:
        state, fingerprint = _state(Path(scratch))
        data = sealed(key, header + state)
        if sources_digest() == entry.stem and key == installation.key(entry):  # nothing has changed meanwhile
            _write(trial := Path(scratch, entry.name), data)
            if not _starts(trial, fingerprint):
                return
            _write(entry, data)
            if not opened_state(entry):
                return
    claim_on(entry).unlink()


def _write(entry: Path, data: bytes) -> None:
    draft = entry.with_suffix(f".{os.getpid()}")
    draft.touch(0o644)
    draft.write_bytes(data)
    draft.replace(entry)


def _starts(entry: Path, fingerprint: str) -> bool:
    """Whether this version of SWI-Prolog can start from the entry, and finds in it what was saved."""
    os.environ[FOLDER_VARIABLE] = str(entry.parent)
    claim_on(entry).touch()
    worker = Worker()
    return worker.fingerprint() == fingerprint and any(map(worker.recall_rules, shipped_sets()))


def _state(scratch: Path) -> tuple[bytes, str]:
    """With its fingerprint.

    The user's own Prolog settings are left out, and so is whatever linking leaves behind.
    """
    os.environ.update({FOLDER_VARIABLE: "none"}, XDG_CONFIG_HOME=str(scratch), XDG_DATA_HOME=str(scratch))
    linking = Worker()
    for name in shipped_sets():
        with suppress(DiscantError):  # whoever asks for this set will be told
            keep_shipped_set(linking, name, scratch / f"{name}.rules")
    linking.stop()
    saving = Worker()
    saving.save_state(scratch / "state")
    fingerprint = saving.fingerprint()
    saving.stop()
    with zipfile.ZipFile(scratch / "state") as saved, zipfile.ZipFile(state := io.BytesIO(), "w") as archive:
        for member in saved.namelist():
            archive.writestr(member, saved.read(member))  # unpacked, it loads faster
        for path in scratch.glob("*.rules"):
            archive.write(path, path.name, zipfile.ZIP_DEFLATED)
    return state.getvalue(), fingerprint


def remove_old_entries(folder: Path) -> None:
    with suppress(OSError):
        files = sorted(folder.glob(f"{'[0-9a-f]' * 32}.*"), key=lambda path: path.stat().st_mtime)
        for path in files[:-MOST_FILES]:
            path.unlink()


if __name__ == "__main__":
    os.nice(10)
    remove_old_entries(Path(sys.argv[1]).parent)
    compile_entry(Path(sys.argv[1]), Installation(*sys.argv[2:]))
