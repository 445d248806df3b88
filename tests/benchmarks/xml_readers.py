"""Why MusicXML and MEI have readers of our own: speed, and what damaged files do to each candidate.

./run python tests/benchmarks/xml_readers.py
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import verovio
from music21 import converter

import discant
from discant.formats.reading import READERS
from notating import FIRST, lines_of, on_own_staves
from second_readers import BACH, plain_xml
from xml_fuzzing import damaged

verovio.enableLog(verovio.LOG_OFF)
TOOLKIT = verovio.toolkit()
TOOLKIT.setOptions({"breaks": "none", "expandNever": True})


def with_ours(data):
    with suppress(discant.InputError):
        READERS[".xml"][0](data)


def with_music21(data):
    with warnings.catch_warnings(action="ignore"):
        converter.parseData(data, format="musicxml")


def with_verovio(data):
    """The least that a reader built on it needs: its MEI for the spelling, and its map of times."""
    if TOOLKIT.loadData(data.decode()):
        TOOLKIT.getMEI()
        TOOLKIT.renderToTimemap()


def seconds(read, documents):
    start = time.process_time()
    for data in documents:
        read(data)
    return time.process_time() - start


def import_seconds(module):
    code = f"import discant.cli.main, time; t = time.process_time(); import {module}; print(time.process_time() - t)"
    return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def outcome(read, data):
    """In a process of its own, which may die."""
    with tempfile.TemporaryFile() as printed:
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for stream in 1, 2:
                os.dup2(printed.fileno(), stream)
            signal.alarm(5)
            read(data)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status:
            return "hung" if status == -signal.SIGALRM else "crashed"
        return "printed" if printed.tell() else "quiet"


if __name__ == "__main__":
    exercise = on_own_staves(*lines_of(FIRST)).encode()
    chorales = [ElementTree.tostring(ElementTree.fromstring(plain_xml(path))) for path in BACH[::8]]
    for read, module in (
        (with_ours, "discant.formats.reading"),
        (with_music21, "music21"),
        (with_verovio, "verovio"),
    ):
        print(
            f"{module}: import {import_seconds(module):.3f} s, an exercise {seconds(read, [exercise] * 20) * 50:.1f} ms,",
            f"{len(chorales)} of Bach's files {seconds(read, chorales):.2f} s",
            flush=True,
        )
    ElementTree.register_namespace("", "http://www.music-encoding.org/ns/mei")
    broken = list(damaged(seed=0, count=500))
    for read in with_ours, with_verovio:
        print(
            f"{len(broken)} damaged files, {read.__name__}:",
            dict(Counter(outcome(read, d) for d in broken)),
            flush=True,
        )
