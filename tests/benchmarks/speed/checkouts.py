"""A checkout of Discant with a cache of its own, and the measuring of calls in it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import answers
from calls import PYTHON, run_of
from platformdirs import user_cache_path
from watching import watched

BASELINE = "0ea9e95"
ROOT = Path(__file__).resolve().parents[3]
_LIMIT_REACHED = 3
_WARM_UP_CAP = 120
"""Seconds. It may have to read a whole corpus into the cache."""
_SPARE_SECONDS = 5
"""Beyond a case's own time limit, for starting and for writing out."""


class Measure(NamedTuple):
    seconds: float
    """The median of the runs, or the cap."""
    megabytes: float
    answers: list[list[str | None]]
    """For each run and call. None is a limit reached."""
    capped: bool = False
    failure: str = ""


def baseline_checkout():
    """It is kept in the user's cache, since installing it takes a while."""
    folder = user_cache_path("discant-benchmark") / BASELINE
    if not (folder / "run").exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "--quiet", "--detach", BASELINE], check=True)
    return folder


class Checkout:
    def __init__(self, root, folder, cap):
        """It is installed and byte-compiled, and has made its saved state if it keeps one."""
        self._programs, self._cap, self._warmed = root / ".venv/bin", cap, set()
        self._folder, cache = folder, folder / "cache"
        folder.mkdir()
        others = ("PYTHONPATH", "PYTHONUNBUFFERED", "DISCANT_PROLOG_CACHE")
        self._environment = {name: value for name, value in os.environ.items() if name not in others}
        self._environment["XDG_CACHE_HOME"] = str(cache)
        subprocess.run([root / "run", "python", "-m", "compileall", "-q", root / "solver"], check=True)
        if failure := self._commands([run_of("query", "true", count=True)], cap).failure:
            sys.exit(f"{root}: {failure}")
        for _ in range(600):
            if any(cache.rglob("*.claim")):
                time.sleep(0.1)

    def measured(self, way, warm_up, runs, time_needed):
        cap = max(self._cap, time_needed and time_needed + _SPARE_SECONDS)
        is_warmed = repr(warm_up) in self._warmed
        self._warmed.add(repr(warm_up))
        if way == PYTHON:
            return self._calls(warm_up, runs, cap)
        if not is_warmed:
            self._commands([warm_up], _WARM_UP_CAP)
        return self._commands(runs, cap)

    def _calls(self, warm_up, runs, cap):
        program = Path(__file__).with_name("warm.py")
        words = [self._programs / "python", program, json.dumps([warm_up, *runs], default=str)]
        ended = watched(words, self._folder, self._environment, cap, _WARM_UP_CAP)
        if ended.status != 0:
            return _unfinished(ended, cap)
        times, found = zip(*map(json.loads, ended.output.splitlines()[1:]), strict=True)
        return Measure(median(times), ended.megabytes, list(found))

    def _commands(self, runs, cap):
        times, peak, found = [], 0, []
        for run in runs:
            times.append(0)
            found.append([])
            for call in run:
                ended = watched(
                    [self._programs / "discant", *call.words], self._folder, self._environment, cap
                )
                if ended.status not in (0, 1, _LIMIT_REACHED) or "Traceback" in ended.complaints:
                    return _unfinished(ended, cap)
                times[-1] += ended.seconds
                peak = max(peak, ended.megabytes)
                found[-1].append(_answer(call, ended))
        return Measure(median(times), peak, found)


def _answer(call, ended):
    return None if ended.status == _LIMIT_REACHED else answers.of_json(call.command, json.loads(ended.output))


def _unfinished(ended, cap):
    if ended.status is None:
        return Measure(cap, ended.megabytes, [], capped=True)
    *_, last_words = f"exit status {ended.status}\n{ended.complaints}".strip().splitlines()
    return Measure(ended.seconds, ended.megabytes, [], failure=last_words)
