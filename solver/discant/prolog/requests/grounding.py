"""Running the rules on a score with unknowns."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.music.rule import Chosen
from discant.music.setting import Setting
from discant.prolog.connection import Connection
from discant.prolog.requests.scores import Verdict, verdicts_of
from discant.prolog.scores import ScoreJson, setting_facts


class Offer(NamedTuple):
    """What `choice/2` gives for one key."""

    key: str
    values: list[Chosen]
    optional: bool
    """With some notes, no value is on offer."""


class Unknowns(NamedTuple):
    known: ScoreJson
    setting: Setting
    open_voices: Sequence[dict[str, object]]
    with_choices: bool
    patience: float


class Reading(NamedTuple):
    """One proof of a rule."""

    kind: str
    amount: float | str
    notes: list[int]
    read: list[tuple[str, int]]
    """All that it depends on, as kb/grounder/readings.pl names it."""


class Ruling(NamedTuple):
    """What one rule finds in a candidate."""

    rule: str
    weight: float | str
    verdicts: list[Verdict]
    readings: list[Reading]


class GroundingRequests(Connection):
    def load_unknowns(self, unknowns: Unknowns, clock: Clock, first_id: int = 0) -> list[Offer]:
        """The conditions that Prolog defines from now on are numbered from `first_id`."""
        offers = self._ask(
            "unknowns", clock, unknowns.patience, score=unknowns.known, given=setting_facts(unknowns.setting),
            open=[], unknowns=unknowns.open_voices, first_id=first_id, choices=unknowns.with_choices,
        )  # fmt: skip
        return [Offer(key, list(map(_chosen, values)), bool(optional)) for key, values, optional in offers]

    def begin_grounding(self, may_ban: bool, clock: Clock, patience: float) -> Callable[[], list[Any]]:
        """Start on the rules that `may_ban`, or on the others. The function waits for their conditions."""
        return self._begin("grounder", clock, patience, job="ground", strict=may_ban)

    def ground_on_values(self, rule: str, clock: Clock, patience: float) -> list[Any]:
        return list(self._ask("grounder", clock, patience, job="ground", rule=rule))

    def make_choices(self, values: Iterable[int]) -> None:
        """The number of a value for each choice, from 1, or 0 for none."""
        self._ask("grounder", job="choose", bits=list(values))

    def rulings(self, rules: Sequence[str], candidates: Iterable[str], with_readings: bool, clock: Clock,
                patience: float) -> list[list[Ruling]]:  # fmt: skip
        """Each candidate is the text of a term of kb/grounder/judge.pl."""
        found = self._ask(
            "grounder", clock, patience, job="judge", rules=rules, candidates=f"[{','.join(candidates)}]",
            explained=with_readings,
        )  # fmt: skip
        return [
            [
                Ruling(name, weight, list(verdicts_of(name, weight, proofs)), [Reading(*r) for r in readings])
                for name, weight, proofs, readings in own
            ]
            for own in found
        ]


def _chosen(shown: list[Any]) -> Chosen:
    kind, content = shown
    if kind == "list":
        return list(map(_chosen, content))
    plain: Chosen = Fraction(content) if kind == "number" and isinstance(content, str) else content
    return plain
