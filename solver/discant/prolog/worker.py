"""The one Prolog worker of this process."""

from collections.abc import Iterator
from contextlib import contextmanager

from discant.clock import waiting_for_a_turn
from discant.prolog.connection import own_turn
from discant.prolog.requests.fugue import FugueRequests
from discant.prolog.requests.grounding import GroundingRequests
from discant.prolog.requests.harmony import HarmonyRequests
from discant.prolog.requests.learning import LearningRequests
from discant.prolog.requests.rules import RuleRequests
from discant.prolog.requests.scores import ScoreRequests
from discant.prolog.requests.templates import TemplateRequests


class Worker(
    RuleRequests,
    ScoreRequests,
    GroundingRequests,
    TemplateRequests,
    LearningRequests,
    FugueRequests,
    HarmonyRequests,
):
    """A typed client, with a method for each request."""


_worker: Worker | None = None


@contextmanager
def prolog() -> Iterator[Worker]:
    """The worker, started if need be. It holds one rule set and one score, so threads take turns."""
    global _worker
    with own_turn():
        if _worker and _worker.alive:
            with waiting_for_a_turn():
                _worker.finish_request()
        if not (_worker and _worker.alive):
            _worker = Worker()
        yield _worker


def stop_prolog() -> None:
    """For a process that is about to end without its exit handlers."""
    if _worker:
        _worker.kill()
