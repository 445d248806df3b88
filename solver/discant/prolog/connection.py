"""Trading JSON lines with Prolog, which is a process of its own so that it can always be stopped."""

import atexit
import json
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any

from discant.clock import Clock, applied_clock, waiting_for_a_turn
from discant.errors import DiscantError, LimitReached, PrologMissing, RuleError, suggestion
from discant.prolog.process import HOW_TO_INSTALL, new_prolog

PATIENCE = 10.0
"""Seconds that one rule may take on a short score before the worker is killed."""


class Connection:
    def __init__(self) -> None:
        self._process = new_prolog()
        self._owner = os.getpid()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._working: tuple[bytes, float] | None = None
        """The latest line of this request that names a rule, and when it came."""
        self._has_answered = False
        self._finish_latest: Callable[[], None] | None = None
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
        return self._begin(request, clock, patience, **fields)()

    def _begin(self, request: str, clock: Clock | None = None, patience: float = PATIENCE,
              **fields: object) -> Callable[[], Any]:  # fmt: skip
        """Send a request, and return the function that waits for its result."""
        self.finish_request()
        self._working = None
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # the output says why it is gone
            line = json.dumps({"request": request, **fields}, ensure_ascii=False)
            self._process.stdin.write(line.encode(errors="replace") + b"\n")
            self._process.stdin.flush()
        outcome: list[Any] = []
        limit = clock or applied_clock()

        def finish() -> None:
            with own_turn():
                if not outcome:
                    self._finish_latest = None
                    try:
                        outcome.append(self._result(request, limit, patience))
                    except DiscantError as error:
                        outcome.append(error)

        def result() -> Any:
            if not outcome:
                finish()
            if isinstance(outcome[0], DiscantError):
                raise outcome[0]
            return outcome[0]

        self._finish_latest = finish
        return result

    def finish_request(self) -> None:
        """Wait for a request that is still running."""
        if self._finish_latest:
            self._finish_latest()

    def _result(self, request: str, clock: Clock, patience: float) -> Any:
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
        return value

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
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
