"""Running a listening test, with scripted listeners. No person's judgement is in any of it."""

import csv
import json
import subprocess
import sys
import threading
from contextlib import contextmanager

import discant
from workbenches import fetch

REAL = {"alpha": "C4/4 D4/4 E4/4 F4/4 | G4/2 E4/2", "beta": "D4/4 E4/4 F4/4 G4/4 | A4/2 F4/2", "gamma": "E4/2 G4/2 | F4/2 E4/2"}  # fmt: skip
MADE = {"delta": "C5/4 B4/4 A4/4 G4/4 | C5/2 C5/2", "epsilon": "D5/2 B4/2 | G4/2 D5/2", "zeta": "E5/2 C5/2 | D5/2 C5/2"}  # fmt: skip
BACKGROUND = {"consent": True, "training": 4, "playing": "weekly", "concerts": "never"}
ANSWER = {"success": 5, "pleasure": 3, "guess": "human", "recognised": False, "bars": [], "success_comment": "", "comment": ""}  # fmt: skip


def folders(parent):
    for name, pieces in (("real", REAL), ("made", MADE)):
        (parent / name).mkdir()
        for title, notes in pieces.items():
            (parent / name / f"{title}.txt").write_text(f"title: {title}\n{notes}\n")
    return parent / "real", parent / "made"


def is_real(first_pitch):
    """The made pieces start an octave higher, so that a script can tell them apart."""
    return first_pitch < 72


def rows(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@contextmanager
def serving(*arguments, **options):
    """In this process."""
    with discant.serve_study(*arguments, **options) as server:
        (thread := threading.Thread(target=server.serve_forever)).start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def study_command(*arguments):
    """The real command, which is killed at the end. It gives the address."""
    command = [sys.executable, "-m", "discant", "study", "--no-browser", "--json", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


class ScriptedListener:
    """It talks to the server as the page does."""

    def __init__(self, url, token=None):
        self.token = token or json.loads(fetch(f"{url}listeners", json.dumps(BACKGROUND))[1])["token"]
        self.url = f"{url}listeners/{self.token}"

    @property
    def state(self):
        return json.loads(fetch(self.url)[1])

    def answer(self, **changes):
        return fetch(self.url, json.dumps(ANSWER | {"piece": self.state["piece"]} | changes))

    def finish(self):
        """Gives all that it was sent."""
        states = []
        while (state := self.state)["piece"]:
            states.append(state)
            assert self.answer()[0] == 200
        return states
