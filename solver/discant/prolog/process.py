"""Starting Prolog. This module loads quickly, so that Prolog can start while the others load."""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path

from discant.errors import PrologMissing

HOW_TO_INSTALL = (
    "Install it with `sudo apt install swi-prolog-nox` (Debian, Ubuntu) or `brew install swi-prolog` "
    "(macOS), or from https://www.swi-prolog.org/download/stable, so that `swipl` is on the PATH."
)


@cache
def started_prolog() -> subprocess.Popen[bytes]:
    """The same process, until `cache_clear` is called."""
    if not shutil.which("swipl") and "LIBSWIPL_PATH" not in os.environ:
        raise PrologMissing(f"SWI-Prolog was not found. {HOW_TO_INSTALL}")
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
        cwd=str(files("discant._kb")),
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
