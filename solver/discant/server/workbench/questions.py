"""What a tab is kept told about its draft, as far as its rights allow."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from discant.formats.json_forms import Json
from discant.server.workbench import answers
from discant.server.workbench.cursor import Cursor
from discant.server.workbench.drafts import Draft
from discant.server.workbench.live import LiveAnswer, Question
from discant.server.workbench.picture import WIDTHS, picture
from discant.server.workbench.seat import Seat

_OWN_PATIENCE, _CLASS_PATIENCE = 2.0, 15.0
"""Seconds for which a job that is out of date may go on. In a busy class every job is slow,
and starting helpers anew would only make that worse."""


class Questions:
    def __init__(self, seat: Seat, cursor: Callable[[], Cursor], send: Callable[[str, Json], None]) -> None:
        self._seat, self._work, self._cursor, self._send = seat, seat.work, cursor, send
        self.width, self.goal, self.shows_pitches = WIDTHS[0], "", False
        self._dead_end: Draft | None = None
        lanes = seat.lanes
        live = partial(LiveAnswer, patience=_OWN_PATIENCE if seat.rights.owns_task else _CLASS_PATIENCE)
        self.live = {
            "picture": live(lanes.engraving, self._picture, partial(send, "picture")),
            "findings": live(lanes.marking, self._findings, partial(send, "findings")),
            "count": live(lanes.counting, self._count, self._counted),
            "reasons": live(lanes.solving, self._reasons, partial(send, "reasons")),
            "pitches": live(lanes.solving, self._pitches, partial(send, "pitches"), delay=0.08),
            "rules": live(lanes.marking, self._rules, partial(send, "rules")),
            "query": live(lanes.marking, self._query, partial(send, "query")),
        }

    def _counted(self, answer: Json) -> None:
        self._send("count", answer)
        self._dead_end = self._work.draft if answer.get("is_none") else None
        self.live["reasons"].refresh(again=True)

    def _picture(self) -> Question:
        return partial(picture, replace(self._work.draft, rules="", task=""), self.width)

    def _findings(self) -> Question | None:
        return partial(answers.findings, self._work.draft) if self._seat.rights.findings else None

    def _count(self) -> Question | None:
        return partial(answers.completions, self._work.draft) if self._seat.rights.hints else None

    def _reasons(self) -> Question | None:
        is_wanted = self._seat.rights.hints and self._dead_end == self._work.draft
        return partial(answers.reasons, self._work.draft) if is_wanted else None

    def _pitches(self) -> Question | None:
        draft, cursor = self._work.draft, self._cursor().within(self._work.draft.score)
        is_wanted = self._seat.rights.hints and self.shows_pitches
        return (
            partial(answers.pitches, draft, cursor.voice, cursor.slot(draft.score).start)
            if is_wanted
            else None
        )

    def _rules(self) -> Question | None:
        rules = replace(self._work.draft, text="", task="", on_two_staves=False)
        return partial(answers.rule_list, rules) if self._seat.rights.owns_task else None

    def _query(self) -> Question | None:
        return partial(answers.answers, self._work.draft, self.goal) if self.goal else None
