"""Starting Prolog. This module loads quickly, so that Prolog can start while the others load."""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from discant.errors import PrologMissing

if TYPE_CHECKING:
    from subprocess import Popen

HOW_TO_INSTALL = (
    "Install it with `sudo apt install swi-prolog-nox` (Debian, Ubuntu) or `brew install swi-prolog` "
    "(macOS), or from https://www.swi-prolog.org/download/stable, so that `swipl` is on the PATH."
)


class Forked:
    """A worker that is a copy of this process, and so has Python started already. It is used like a Popen."""

    def __init__(self) -> None:
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if not self.pid:
            _become_worker(their_input, their_output)
        os.close(their_input)
        os.close(their_output)
        self.stdin, self.stdout = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        self._status: int | None = None

    def poll(self) -> int | None:
        return self.wait(os.WNOHANG)

    def wait(self, options: int = 0) -> int | None:
        if self._status is None:
            try:
                ended, status = os.waitpid(self.pid, options)
            except ChildProcessError:  # whoever started us has told the system to reap children
                ended, status = self.pid, 0
            if ended:
                self._status = status
        return self._status

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def _become_worker(requests: int, replies: int) -> None:
    try:
        os.setpgid(0, 0)
        for own, standard in ((requests, 0), (replies, 1), (replies, 2)):
            os.dup2(own, standard)
        for name in os.listdir("/dev/fd"):  # noqa: PTH208 - these are numbers
            if int(name) > 2:
                with suppress(OSError):
                    os.close(int(name))
        from discant.prolog.child import serve

        serve()
    except BaseException as error:
        os.write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
    finally:
        os._exit(0)


_waiting: "list[Forked | Popen[bytes]]" = []
_has_started = False
os.register_at_fork(after_in_child=_waiting.clear)


def start_prolog_early(may_fork: bool = False) -> None:
    """It gets ready while other modules load. Only a young process that is all Discant's may fork."""
    if not _has_started:
        _waiting.append(_started(may_fork and sys.platform == "linux" and threading.active_count() == 1))


def new_prolog() -> "Forked | Popen[bytes]":
    """One that has been asked nothing yet."""
    return _waiting.pop() if _waiting else _started(as_fork=False)


def _started(as_fork: bool) -> "Forked | Popen[bytes]":
    global _has_started
    if not shutil.which("swipl") and "LIBSWIPL_PATH" not in os.environ:
        raise PrologMissing(f"SWI-Prolog was not found. {HOW_TO_INSTALL}")
    _has_started = True
    if as_fork:
        return Forked()
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-Pm", "discant.prolog.child"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
    )
