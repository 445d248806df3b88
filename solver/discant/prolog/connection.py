"""Trading JSON lines with Prolog, which is a process of its own so that it can always be stopped."""

import atexit
import fcntl
import json
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any

from discant.clock import Clock, applied_clock, waiting_for_a_turn
from discant.errors import DiscantError, LimitReached, PrologMissing, RuleError, suggestion
from discant.prolog.process import HOW_TO_INSTALL, new_prolog

PATIENCE = 10.0
"""Seconds that one rule may take on a short score before the worker is killed."""
_PIPE_BYTES = 2**20
"""Prolog can write so much while Python is too busy to listen."""


class Connection:
    def __init__(self) -> None:
        self._process = new_prolog()
        self._owner = os.getpid()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._working: tuple[bytes, float] | None = None
        """The latest line of this request that names a rule, and when it came."""
        self._has_answered = False
        self._receive_more: Callable[[], None] | None = None
        """Waits for the next line of a reply that has not ended."""
        self.file_names: list[str] = []
        """The rule files that it holds, by number."""
        self.loaded: Any = None
        """Whatever lets `rule_files` skip loading the same rules again."""
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.stop)

    @property
    def alive(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        if self._owner == os.getpid():
            atexit.unregister(self.stop)
            self.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()  # type: ignore[union-attr]

    def _ask(
        self, request: str, clock: Clock | None = None, patience: float = PATIENCE, **fields: object
    ) -> Any:
        """Send one request and return its result. `patience` is the time allowed for each rule."""
        with own_turn():
            self._send(request, fields)
            return self._result(request, clock or applied_clock(), patience)[1]

    def _parts(self, request: str, clock: Clock, patience: float, **fields: object) -> Iterator[Any]:
        """Send a request that is answered in parts. Prolog goes on whether they are taken or not."""
        self._send(request, fields)
        arrived = deque[tuple[str, Any]]()

        def receive() -> None:
            self._receive_more = None
            try:
                arrived.append(self._result(request, clock, patience))
            except DiscantError as error:
                arrived.append(("error", error))
            if arrived[-1][0] == "part":
                self._receive_more = receive

        def next_part() -> Any:
            with own_turn():
                if not arrived:
                    receive()
                kind, value = arrived[0]
                if kind == "error":
                    raise value
                return arrived.popleft()[1] if kind == "part" else None

        self._receive_more = receive
        return iter(next_part, None)

    def _send(self, request: str, fields: dict[str, object]) -> None:
        self.finish_request()
        self._working = None
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # the output says why it is gone
            line = json.dumps({"request": request, **fields}, ensure_ascii=False)
            self._process.stdin.write(line.encode(errors="replace") + b"\n")
            self._process.stdin.flush()

    def finish_request(self) -> None:
        """Wait for a request that is still running."""
        while self._receive_more:
            self._receive_more()

    def _result(self, request: str, clock: Clock, patience: float) -> tuple[str, Any]:
        """`ok` or `part`, and its content."""
        try:
            kind, value, rule = self._reply(clock, patience)
        except BaseException:
            self.stop()
            raise
        if kind == "mistake":
            file, line, message, word, known = value
            raise RuleError(f"{self._place(file, line)}: {message}{suggestion(word, known)}")
        if kind == "endless":
            raise self._endless(*value)
        if kind == "crash" and value.startswith("error(resource_error("):
            raise self._exhausted(rule)
        if kind == "crash":
            raise RuleError(f"Prolog could not {request} this: {value}")
        return kind, value

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, open(pipe.fileno(), "rb", _PIPE_BYTES, closefd=False) as output:
            with suppress(AttributeError, OSError):  # only Linux has it, and only up to a quota
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
            for line in output:
                if line.startswith(b'{"working"'):
                    self._working, self._has_answered = (line, time.monotonic()), True
                else:
                    self._lines.put(line)
        self._lines.put(b"")

    def _reply(self, clock: Clock, patience: float) -> tuple[str, Any, Any]:
        """Its kind and content, and the rule that Prolog last worked on."""
        began, noise = time.monotonic(), ""
        while True:
            rule, _ = self._rule_at_work()
            if self._lines.empty():
                clock.tick(f"working on the rule {rule[0]}" if rule else "reading the rules")
            try:
                line = self._lines.get(timeout=0.02)
            except queue.Empty:
                rule, since = self._rule_at_work()
                if time.monotonic() - max(began, since) < (patience if rule else 6 * patience):
                    continue
                raise self._endless(*rule) if rule else LimitReached("Prolog stopped answering") from None
            rule, _ = self._rule_at_work()
            if not line:
                if not self._has_answered:
                    raise PrologMissing(f"SWI-Prolog would not start ({noise}). {HOW_TO_INSTALL}")
                raise self._endless(*rule) if rule else LimitReached(f"Prolog stopped ({noise})")
            if not line.startswith(b'{"'):
                noise = line.decode(errors="replace").strip() or noise
                continue
            self._has_answered = True
            try:
                ((kind, value),) = json.loads(line).items()
            except RecursionError:
                raise self._exhausted(rule) from None
            return kind, value, rule

    def _rule_at_work(self) -> tuple[Any, float]:
        working = self._working
        return (json.loads(working[0])["working"], working[1]) if working else (None, 0)

    def _place(self, file: int | str, line: int) -> str:
        if not isinstance(file, int):
            return "query"
        return f"{self.file_names[file]}:{line}" if line else self.file_names[file]

    def _exhausted(self, rule: Any) -> DiscantError:
        if not rule:
            files = ", ".join(self.file_names[:5]) or "this"
            return LimitReached(
                f"{files}: Prolog ran out of memory; something is too long or nested too deeply"
            )
        name, file, line = rule
        if file == "query":
            return LimitReached("the query ran out of memory: its answers are too many or too large")
        return LimitReached(
            f"{self._place(file, line)}: the rule {name} ran out of memory: it holds for too many "
            "combinations of notes. Relate fewer notes in it, or take fewer bars at a time"
        )

    def _endless(self, name: str, file: int | str, line: int) -> DiscantError:
        if file == "query":
            return LimitReached("the query was stopped: it loops, or has too many answers")
        return RuleError(
            f"{self._place(file, line)}: the rule {name} was stopped: "
            "it loops, or tries too many combinations of notes"
        )


_lock = threading.RLock()


@contextmanager
def own_turn() -> Iterator[None]:
    with waiting_for_a_turn():
        _lock.acquire()
    try:
        yield
    finally:
        _lock.release()


def with_fractions(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(with_fractions, value))
    return Fraction(value) if isinstance(value, str) and "/" in value else value
