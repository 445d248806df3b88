"""Writing to the user's terminal."""

import errno
import json
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from discant.errors import InputError
from discant.prolog.rule_warnings import RuleWarning

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, encoding: str) -> str:
    """Text from users' files cannot steer the terminal."""
    return _CONTROLS.sub("?", text).encode(encoding, "replace").decode(encoding)


class OutputLost(Exception):
    """Standard output takes no more. It ends even the prompt, which goes on after a DiscantError."""


def replace_closed_streams() -> None:
    """Otherwise the next file to be opened would stand in for one. Writing to standard output still fails."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def require_input() -> None:
    if sys.__stdin__ is None:
        raise InputError("standard input is closed, so nothing can be read from it")


def _abandon(stream: TextIO) -> None:
    """Python would try again at exit to write what is left, and complain."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def _writing_output() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _abandon(sys.stdout)
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        raise OutputLost(f"cannot write to standard output: {cause}") from error


def put(pieces: Iterable[str]) -> None:
    """As they are, for text that holds nothing of a user's but in JSON."""
    for piece in pieces:
        with _writing_output():
            sys.stdout.write(piece)


def flush() -> None:
    with _writing_output():
        sys.stdout.flush()


def say(text: str = "") -> None:
    put([plain(text, sys.stdout.encoding or "utf-8") + "\n"])


def show(shown: Mapping[str, object] | Iterable[str]) -> None:
    """A JSON object, or lines of text."""
    for line in [json.dumps(shown)] if isinstance(shown, Mapping) else shown:
        say(line)


def complain(text: str) -> None:
    try:
        flush()
    finally:
        aside(f"discant: {plain(text, sys.stderr.encoding or 'utf-8')}\n")


rule_warnings: list[str] = []
"""Those that this command has shown."""


@contextmanager
def showing_rule_warnings() -> Iterator[None]:
    """Each once, as a plain line. Other warnings look as they always do."""
    usual = warnings.showwarning

    def show_once(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is not RuleWarning:
            usual(message, category, *place, **more)
        elif str(message) not in rule_warnings:
            rule_warnings.append(str(message))
            aside("\r\x1b[J" * sys.stderr.isatty())  # a line of progress may stand there
            complain(f"warning: {message}")

    rule_warnings.clear()
    with warnings.catch_warnings(action="always", category=RuleWarning):
        warnings.showwarning = show_once
        yield


def aside(text: str) -> None:
    """If this fails there is nowhere to say so, and the exit status still tells what happened."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)
