"""Running a program for at most so long, and watching the memory of all its processes."""

import re
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_LOOK_EVERY = 0.01
_TIME_TO_STOP = 5


class Ended(NamedTuple):
    seconds: float
    megabytes: float
    """The most that its processes held together, each at its own peak so far."""
    status: int | None
    """None if it was stopped at the cap."""
    output: str
    complaints: str


def watched(words, folder, environment, cap, first_cap=None) -> Ended:
    """The cap counts from the program's latest output. Until there is some, `first_cap` holds, if given."""
    with tempfile.NamedTemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as complaints:
        started = time.perf_counter()
        process = subprocess.Popen(
            words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=complaints
        )
        watcher = _Watcher(process, Path(output.name), cap, first_cap or cap)
        watcher.start()
        status = process.wait()
        seconds = time.perf_counter() - started
        watcher.done.set()
        watcher.join()
        for file in (output, complaints):
            file.seek(0)
        return Ended(
            seconds, watcher.peak, None if watcher.capped else status, output.read(), complaints.read()
        )


class _Watcher(threading.Thread):
    def __init__(self, process, output, cap, first_cap):
        super().__init__()
        self._process, self._output, self._cap, self._first_cap = process, output, cap, first_cap
        self.done, self.peak, self.capped = threading.Event(), 0.0, False

    def run(self):
        while not self.done.wait(_LOOK_EVERY):
            self.peak = max(self.peak, _peak_megabytes(self._process.pid))
            written = self._output.stat()
            overdue = time.time() - written.st_mtime - (self._cap if written.st_size else self._first_cap)
            if overdue > _TIME_TO_STOP:
                self._process.kill()
            elif overdue > 0 and not self.capped:
                self.capped = True
                self._process.send_signal(signal.SIGINT)  # it then ends its own workers


def _peak_megabytes(process):
    """With all its descendants. One that has just ended counts for nothing."""
    with suppress(OSError):
        own = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [child for each in lists for child in each.read_text().split()]
        return (int(own[1]) / 2**10 if own else 0) + sum(map(_peak_megabytes, children))
    return 0
