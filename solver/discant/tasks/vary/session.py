"""Rating, step by step."""

from numbers import Integral
from pathlib import Path
from random import Random
from typing import Self

from discant.errors import InputError
from discant.formats.wording import plural
from discant.music.score import Score
from discant.prolog.rule_sources import name_of_rules
from discant.tasks.vary.history import BEST, WORST, History, Round
from discant.tasks.vary.journal import Entry, Journal
from discant.tasks.vary.judging import Judge
from discant.tasks.vary.population import Breeder, Population, Settings
from discant.tasks.vary.records import header_entry, population_json, settings_entry
from discant.tasks.vary.results import Variation, Variations


class Session:
    """Candidates are numbered from 1. With a file, whatever a method changes is saved before it returns."""

    def __init__(
        self, history: History, settings: Settings, judge: Judge, journal: Journal | None, remarks: list[str]
    ) -> None:
        self._history, self._journal, self.remarks = history, journal, remarks
        self._tune, self._breeder = history.tune, Breeder(history.tune, settings, judge)
        self._closed = False
        self._unsaved: list[Entry] = []
        """These wait for the listener's first word, so that only looking leaves no file behind."""
        if not (journal and journal.has_entries):
            self._unsaved.append(header_entry(self._tune, settings))
        elif settings != history.settings:
            self._unsaved.append(settings_entry(settings))
        if not history.rounds:
            population = self._breeder.first(self._random())
            self._unsaved.append(self._round_entry(population))
            history.apply(self._unsaved[-1], population)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets another process resume the file."""
        self._closed = True
        if self._journal:
            self._journal.close()

    @property
    def melody(self) -> Score:
        return self._tune.score

    @property
    def summary(self) -> str:
        scale, score = self._tune.scales[0], self.melody
        names = f", scale {' '.join(name.name for name in scale.names)}" * self._tune.strict
        rules = name_of_rules(self._breeder.settings.rules, with_folders=False)
        return f"{scale.key}{names}, {score.metre}, {plural(score.bars, 'bar')}; rules: {rules}"

    @property
    def file(self) -> Path | None:
        """Where the ratings are, or will be, saved."""
        return self._journal.path if self._journal else None

    @property
    def generation(self) -> int:
        return self._round.depth

    @property
    def round(self) -> int:
        """Tells apart the generations of different branches."""
        return self._history.at

    @property
    def candidates(self) -> list[Variation]:
        return [self._variation(self._round, index) for index in range(len(self._round.population.clusters))]

    @property
    def population(self) -> list[Score]:
        return [self._tune.score_of(melody) for melody in self._round.population.melodies]

    @property
    def favourites(self) -> list[Variation]:
        """Those that were kept, on any branch; or else the best rated. The later come first among equals."""
        rounds = self._history.rounds[::-1]
        kept = [(own, index) for own in rounds for index in sorted(own.favourites)]
        ranked = kept or [(own, index) for own in rounds for index in sorted(own.ratings)]
        ranked.sort(key=lambda place: -place[0].ratings.get(place[1], BEST))
        places: dict[object, tuple[Round, int]] = {}
        for own, index in ranked:
            places.setdefault(own.population.shown[index], (own, index))
        most = None if kept else self._breeder.settings.clusters
        return [self._variation(own, index) for own, index in list(places.values())[:most]]

    def rate(self, number: int, rating: int) -> None:
        if not isinstance(rating, Integral) or not WORST <= rating <= BEST:
            raise InputError(f"a rating is a whole number from {WORST} to {BEST}, not {rating!r}")
        self._record(self._naming(number) | {"rating": int(rating)})

    def keep(self, number: int, favourite: bool = True) -> None:
        self._record(self._naming(number) | {"favourite": bool(favourite)})

    def advance(self) -> None:
        """Breed the next generation. After `back`, unchanged ratings lead to the same one as before."""
        history, own = self._history, self._round
        if own.child is not None:
            self._record({"go": own.child})
            return
        heard = [melody for each in history.rounds for melody in each.population.shown]
        ratings = dict(sorted(own.ratings.items()))
        population = self._breeder.next(own.population, ratings, history.rated, heard, self._random())
        self._record(self._round_entry(population), population)

    def back(self) -> None:
        if self._round.parent is None:
            raise InputError("this is the first generation")
        self._record({"go": self._round.parent})

    def result(self) -> Variations:
        """The favourites; or, before any rating, the candidates."""
        rated = (self._variation(own, index) for own in self._history.rounds for index in sorted(own.ratings))
        return Variations(
            "feasible",
            tuple(self.favourites or self.candidates),
            self.melody,
            self.summary,
            tuple(self.remarks),
            rated=tuple(rated),
            file=self.file if self._journal and self._journal.has_entries else None,
        )

    @property
    def _round(self) -> Round:
        return self._history.rounds[self._history.at]

    def _random(self) -> Random:
        """One for each round, so that quitting and resuming changes nothing."""
        return Random(f"{self._breeder.settings.seed} {len(self._history.rounds)}")

    def _variation(self, own: Round, index: int) -> Variation:
        melody = own.population.shown[index]
        score, cost = self._tune.score_of(melody), self._breeder.tally(melody).cost
        return Variation(score, cost, own.depth, own.ratings.get(index), index in own.favourites)

    def _naming(self, number: int) -> Entry:
        if not isinstance(number, Integral) or not 1 <= number <= len(self._round.population.clusters):
            raise InputError(
                f"there is no melody {number}; they count from 1 to {len(self._round.population.clusters)}"
            )
        return {"round": self.round, "melody": int(number)}

    def _round_entry(self, population: Population) -> Entry:
        number = len(self._history.rounds)
        return {
            "round": number,
            "parent": self.round if number else None,
            "clusters": population_json(population, self._tune),
        }

    def _record(self, entry: Entry, population: Population | None = None) -> None:
        if self._closed:
            raise InputError("the session is closed")
        if self._journal:
            self._journal.append([*self._unsaved, entry])
        self._unsaved.clear()
        self._history.apply(entry, population)
