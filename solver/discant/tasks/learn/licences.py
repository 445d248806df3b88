"""The licences of kb/learning/licences.pl, and where a score takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from discant.checking.report import Finding
from discant.music.score import Score
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker

Notes = frozenset[int]
"""By their places in the score's order."""
Key = tuple[int, str]
"""A licence or a circumstance: its number, and the values that it names."""


class Need(NamedTuple):
    """What it takes for a licence to be granted."""

    kind: str
    exercises: int
    limits: Mapping[int, float]
    """The circumstances that may limit it, each with the chance that an exercise keeps to it unasked."""


class Use(NamedTuple):
    """One place where a licence is taken."""

    licence: Key
    listed: Notes
    """An `allow` drops the findings that include these."""
    seen: Notes
    """All that its condition looks at."""
    circumstances: frozenset[Key]


class Error(NamedTuple):
    rule: str
    notes: Notes
    is_grave: bool


@dataclass(frozen=True)
class Conduct:
    """A score's errors, and the licences that it takes with or without an error."""

    errors: Sequence[Error] = ()
    uses: Sequence[Use] = field(default=(), repr=False)


def needs(worker: Worker) -> list[Need]:
    return [Need(kind, exercises, dict(limits)) for kind, exercises, limits in worker.licence_needs()]


def conduct_of(worker: Worker, score: Score, errors: Sequence[Finding]) -> Conduct:
    """The worker holds the score."""
    taken, of_notes, grave = worker.licences_taken(patience_for(score))
    circumstances: dict[int, set[Key]] = {}
    for place, number, values in of_notes:
        circumstances.setdefault(place, set()).add((number, values))
    frozen = {place: frozenset(own) for place, own in circumstances.items()}
    uses = [
        Use((number, values), frozenset(listed), frozenset(seen), frozen[listed[0]])
        for number, values, listed, seen in taken
    ]
    places = {note: place for place, note in enumerate(score.placed_notes())}
    found = ((error.rule, frozenset(places[note] for note in error.notes)) for error in errors)
    return Conduct([Error(rule, own, any(map(own.issuperset, grave))) for rule, own in found], uses)
