"""Timing whole commands."""

import compileall
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import discant


def run_command(*arguments):
    """Seconds, peak megabytes of the command plus its largest child process, and its JSON output."""
    started = time.perf_counter()
    command = [sys.executable, __file__, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(done.stderr)
    return time.perf_counter() - started, float(done.stderr.split()[-1]), json.loads(done.stdout)


def repeated(times, *arguments):
    """The median time, the largest peak and the last output."""
    runs = [run_command(*arguments) for _ in range(times)]
    return median(run[0] for run in runs), max(run[1] for run in runs), runs[-1][2]


def peak_megabytes():
    """Of this process. getrusage would count its parent's peak too."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**10


def prepare():
    compileall.compile_dir(Path(discant.__file__).parent, quiet=1)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}\n")


def _be_the_command():
    import resource

    from discant.cli.main import main
    from discant.prolog.worker import prolog

    status = main(sys.argv[1:])
    with prolog() as worker:
        worker.stop()
    print(peak_megabytes() + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**10, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    _be_the_command()
