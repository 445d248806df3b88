"""All that has happened in a session. It changes only by entries of the file, so the file holds it all."""

from dataclasses import dataclass, field

from discant.tasks.vary.journal import Entry
from discant.tasks.vary.melody import Melody
from discant.tasks.vary.population import Population, Settings
from discant.tasks.vary.records import population_from, settings_from, typed, whole
from discant.tasks.vary.tune import Tune

WORST, BEST = 1, 5


@dataclass
class Round:
    """A generation. Stepping back and rating otherwise starts a branch beside the old one."""

    population: Population
    parent: int | None
    depth: int
    ratings: dict[int, int] = field(default_factory=dict)
    """By cluster."""
    favourites: set[int] = field(default_factory=set)
    child: int | None = None
    """The round that was bred from these very ratings."""


class History:
    def __init__(self, tune: Tune, settings: Settings) -> None:
        self.tune, self.settings = tune, settings
        self.rounds: list[Round] = []
        self.at = 0

    @property
    def rated(self) -> list[tuple[Melody, int]]:
        return [(own.population.shown[n], own.ratings[n]) for own in self.rounds for n in sorted(own.ratings)]

    def apply(self, entry: Entry, population: Population | None = None) -> None:
        """`population` saves reading back the one that the entry was just made from."""
        if "settings" in entry:
            self.settings = settings_from(entry)
        elif "clusters" in entry:
            self._add(entry, population or population_from(entry["clusters"], self.tune))
        elif "rating" in entry:
            own, index = self._candidate(entry)
            if own.ratings.get(index) != (rating := whole(entry["rating"], WORST, BEST)):
                own.ratings[index], own.child = rating, None
        elif "favourite" in entry:
            own, index = self._candidate(entry)
            (own.favourites.add if typed(entry["favourite"], bool) else own.favourites.discard)(index)
        elif "go" in entry:
            self.at = self._number(entry["go"])
        else:
            raise ValueError("this line is no known entry")

    def _add(self, entry: Entry, population: Population) -> None:
        number = whole(entry["round"], len(self.rounds), len(self.rounds))
        parent = self._number(entry["parent"]) if number else None
        depth = 1 if parent is None else self.rounds[parent].depth + 1
        self.rounds.append(Round(population, parent, depth))
        self.at = number
        if parent is not None:
            self.rounds[parent].child = number

    def _number(self, value: object) -> int:
        return whole(value, 0, len(self.rounds) - 1)

    def _candidate(self, entry: Entry) -> tuple[Round, int]:
        own = self.rounds[self._number(entry["round"])]
        return own, whole(entry["melody"], 1, len(own.population.clusters)) - 1
