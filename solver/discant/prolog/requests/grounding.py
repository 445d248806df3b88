"""Running the rules on a score with unknowns."""

from collections.abc import Callable, Sequence
from typing import Any

from discant.clock import Clock
from discant.music.setting import Setting
from discant.prolog.connection import Connection
from discant.prolog.scores import ScoreJson, setting_facts


class GroundingRequests(Connection):
    def load_unknowns(self, known: ScoreJson, setting: Setting, open_voices: Sequence[dict[str, object]],
                      clock: Clock, patience: float) -> None:  # fmt: skip
        given = setting_facts(setting)
        self._ask("unknowns", clock, patience, score=known, given=given, open=[], unknowns=open_voices)

    def begin_grounding(self, may_ban: bool, clock: Clock, patience: float) -> Callable[[], list[Any]]:
        """Start on the rules that `may_ban`, or on the others. The function waits for their conditions."""
        return self._begin("grounder", clock, patience, job="ground", strict=may_ban)
