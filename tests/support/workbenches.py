"""Running a workbench, and talking to it as its page does."""

import http.client
import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from websockets.sync.client import connect

PATIENCE = 60


@contextmanager
def workbench(data_folder, *arguments):
    """The real command. It gives the process, with the `url` and `teacher_url` that it printed."""
    command = [sys.executable, "-m", "discant", "workbench", "--no-browser", "--json", *map(str, arguments)]
    environment = {**os.environ, "XDG_DATA_HOME": str(data_folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            printed = ""
            while not printed.rstrip().endswith("}") and (line := process.stdout.readline()):
                printed += line
            vars(process).update(json.loads(printed))
            yield process
        finally:
            process.terminate()


def origin_of(url):
    return f"http://{urlsplit(url).netloc}"


def fetch(url, body=None, **headers):
    """The status and the body. A body makes it a POST from the page's own origin."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    own = {} if body is None else {"Origin": origin_of(url)}
    connection.request("GET" if body is None else "POST", f"{parts.path}?{parts.query}", body, own | headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def joined(door, name):
    """The address of a new student's desk."""
    return door + json.loads(fetch(f"{door}join", name.encode())[1])["desk"]


class Client:
    def __init__(self, url, tab=None, seen=0, pitches=False, origin=None):
        self.url, self.number, self.state, self.answers, self.kinds = url, seen, {}, {}, set()
        self._open = ExitStack()
        self.socket = self._open.enter_context(
            connect(
                f"ws{url[4:]}live", origin=origin or origin_of(url), proxy=None, max_size=None, max_queue=None
            )
        )
        self.socket.send(
            json.dumps({"do": "hello", "tab": tab or secrets.token_hex(8), "seen": seen, "cursor": None})
        )
        self.do("view", width=2000, pitches=pitches)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open.close()

    def send(self, action, **fields):
        self.number += 1
        self.socket.send(json.dumps({"do": action, "number": self.number, **fields}))

    def receive(self, timeout=PATIENCE):
        message = json.loads(self.socket.recv(timeout))
        self.kinds.add(message["kind"])
        if message["kind"] != "state":
            assert message.get("revision", self.state["revision"]) == self.state["revision"], "a stale answer"
            self.answers[message["kind"]] = message
            return message
        if {"revision", "rights"} & message.keys():
            self.answers = {kind: each for kind, each in self.answers.items() if kind in ("picture", "rules")}
        if "selected" in message:
            self.answers.pop("pitches", None)
        self.state |= {"trouble": ""} | message
        return message

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.receive(max(0, deadline - time.monotonic()))

    def do(self, action, **fields):
        """Waits until it is done, and returns any complaint."""
        self.send(action, **fields)
        self.until(lambda: self.state.get("seen", -1) >= self.number and not self.state["is_busy"])
        return self.state["trouble"]

    def type(self, letters):
        for name in letters:
            assert not self.do("letter", name=name)

    def answer(self, kind):
        self.until(lambda: kind in self.answers)
        return self.answers[kind]

    @property
    def text(self):
        return fetch(f"{self.url}download.txt")[1].decode()

    def line(self, number=1):
        """Of one voice, without its label and bar lines."""
        music = [line for line in self.text.splitlines() if "|" in line]
        return " ".join(music[number - 1].partition(": ")[2].replace("|", " ").split())
