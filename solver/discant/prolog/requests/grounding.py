"""Running the rules on a score with unknowns."""

from collections.abc import Iterable, Iterator, Sequence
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

    @property
    def is_chord(self) -> bool:
        """No rule file declares it: its values are the readings of one of the score's chords."""
        return self.key.startswith("$chord(")


class Unknowns(NamedTuple):
    known: ScoreJson
    setting: Setting
    open_voices: Sequence[dict[str, object]]
    with_choices: bool
    patience: float
    fixed: Sequence[tuple[int, int]] = ()
    """The place of each choice that the user has made, and that of its value."""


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
    def load_unknowns(self, unknowns: Unknowns, clock: Clock) -> list[Offer]:
        offers = self._ask(
            "unknowns", clock, unknowns.patience, score=unknowns.known, given=setting_facts(unknowns.setting),
            open=[], unknowns=unknowns.open_voices, choices=unknowns.with_choices, fixed=unknowns.fixed,
        )  # fmt: skip
        return [Offer(key, list(map(_chosen, values)), bool(optional)) for key, values, optional in offers]

    def ground(self, with_costs: bool, clock: Clock, patience: float) -> Iterator[list[Any]]:
        """A row for each rule that may ban, as it is done. With costs, then an empty row and the others."""
        return self._parts("ground", clock, patience, costs=with_costs)

    def ground_on_values(self, rule: str, clock: Clock, patience: float) -> Iterator[list[Any]]:
        return self._parts("ground", clock, patience, rule=rule)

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
