"""Breeding generations from ratings, and choosing the few melodies that stand for each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest
from itertools import count
from random import Random
from statistics import fmean
from typing import NamedTuple

from discant.errors import InputError, LimitReached
from discant.prolog.rule_sources import RuleSource
from discant.solving.evolution import Breeding, Generation
from discant.tasks.vary.clusters import clustered, medoids_of, similarities
from discant.tasks.vary.judging import Judge, Tally
from discant.tasks.vary.melody import Gene, Genome, Melody, decoded, encoded, is_whole
from discant.tasks.vary.mutation import Mutator
from discant.tasks.vary.similarity import Weights, overlap, resemblance
from discant.tasks.vary.taste import NEUTRAL, expected
from discant.tasks.vary.tune import Tune

MOST_MELODIES, MOST_CLUSTERS = 500, 12
_CHECKS = 2
"""For each place in a generation, the rules check at most so many children."""
_FIRST_CHECKS = 10
_LEAST_RESEMBLANCE, _CLOSE_RESEMBLANCE = 0.3, 0.7
_NEAR_COPY, _COPY = 0.7, 0.9
"""The overlaps past which two melodies sound much the same, and past which one is no variation."""
_BIT = 0.15
"""What a bit of the rules' cost takes from a rating."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    population: int = 100
    clusters: int = 5
    mutation: float = 0.8
    weights: Weights = field(default_factory=Weights)
    rules: RuleSource = "melody"

    def __post_init__(self) -> None:
        if not 4 <= self.population <= MOST_MELODIES:
            raise InputError(f"a population of {self.population}: it must be from 4 to {MOST_MELODIES}")
        if not 1 <= self.clusters <= (most := min(MOST_CLUSTERS, self.population)):
            raise InputError(f"{self.clusters} clusters: there must be from 1 to {most}")
        if not 0 <= self.mutation <= 1:
            raise InputError(f"a mutation rate of {self.mutation}: it must be from 0 to 1")


class Population(NamedTuple):
    """A generation in clusters. The first melody of each is its representative."""

    clusters: tuple[tuple[Melody, ...], ...]

    @property
    def shown(self) -> list[Melody]:
        return [cluster[0] for cluster in self.clusters]

    @property
    def melodies(self) -> list[Melody]:
        return [melody for cluster in self.clusters for melody in cluster]


class Breeder:
    def __init__(self, tune: Tune, settings: Settings, judge: Judge) -> None:
        self.tune, self.settings, self._mutator = tune, settings, Mutator(tune, settings.rules)
        remembered = lru_cache(maxsize=20 * settings.population)
        self.tally = remembered(judge)
        self._resemblance = remembered(lambda melody: resemblance(melody, tune.melody))
        self._own: Tally = self.tally(tune.melody)
        self._own_notes = _notes(tune.melody)
        self._refusals: Counter[str] = Counter()
        steps, octave = tune.melody.steps, len(tune.scales[0].names)
        self._most_notes = len(steps) * (3 if min(tune.melody.lengths) >= 2 * tune.ticks else 2)
        margin = max(octave // 3, (octave + 3 - max(steps) + min(steps)) // 2)
        self._compass = range(min(steps) - margin, max(steps) + margin + 1)

    def first(self, random: Random) -> Population:
        size, melodies, checks = self.settings.population, dict[Melody, None](), 0
        for _ in range(30 * size):
            enough = _CHECKS if len(melodies) >= 2 * self.settings.clusters else _FIRST_CHECKS
            if len(melodies) == size or checks >= enough * size:
                break
            if (melody := self._mutator.seeded(random)) not in melodies and self._is_variation(melody):
                checks += 1
                if self._keeps_rules(melody):
                    melodies[melody] = None
        if not melodies:
            rules = ", ".join(rule for rule, _ in self._refusals.most_common(3))
            raise LimitReached("no variation was found" + f" that keeps the rules {rules}" * bool(rules))
        return self._clustered(list(melodies), [], [], random)

    def next(
        self,
        parents: Population,
        ratings: Mapping[int, int],
        rated: Sequence[tuple[Melody, int]],
        heard: Sequence[Melody],
        random: Random,
    ) -> Population:
        """`ratings` are by cluster. `rated` and `heard` reach back over all generations."""
        melodies, size, cuts = parents.melodies, self.settings.population, self._mutator.cuts
        mean = fmean(ratings.values()) if ratings else NEUTRAL
        shares = [ratings.get(n, mean) - mean for n, cluster in enumerate(parents.clusters) for _ in cluster]
        parts = zip(shares, self._merits(melodies, rated), self._crowding(melodies), strict=True)
        fitness = [0.5 * share + merit - 3 * crowding for share, merit, crowding in parts]
        liked = [parents.shown[n] for n, rating in ratings.items() if rating == max(ratings.values())][:2]
        for melody in liked:
            fitness[melodies.index(melody)] = max(fitness) + 1
        places = [index % len(melodies) for index in range(max(size, len(melodies)))]
        checks = count()

        def mutate(genome: Genome, random: Random) -> Genome:
            if random.random() < self.settings.mutation and is_whole(melody := decoded(genome)):
                return encoded(self._mutator.mutated(melody, random), cuts)
            return genome

        def admits(genome: Genome) -> bool:
            melody = decoded(genome)
            return self._is_variation(melody) and next(checks) < _CHECKS * size and self._keeps_rules(melody)

        breeding: Breeding[Gene] = Breeding(mutate, max(2, size // 4), 0.5, decoded, admits)
        generation = Generation([encoded(melodies[i], cuts) for i in places], [fitness[i] for i in places])
        children = dict.fromkeys(map(decoded, breeding.offspring(generation, random)))
        return self._clustered(list(children)[:size], rated, heard, random)

    def _differs_in_scale(self, melody: Melody) -> bool:
        """Another scale must change some note, or one melody would count as two."""
        own, other = self.tune.scales[0], self.tune.scales[melody.scale]
        return any(own.pitch(step) != other.pitch(step) for step in melody.steps)

    def _is_variation(self, melody: Melody) -> bool:
        if not is_whole(melody):
            return False
        steps, own = melody.steps, len(self.tune.melody.steps)
        return (
            max(2, own / 2) <= len(steps) <= self._most_notes
            and min(steps) in self._compass
            and max(steps) in self._compass
            and overlap(_notes(melody), self._own_notes) <= _COPY
            and self.tune.has_accidentals_of(melody)
            and self.tune.can_write(melody)
            and (not melody.scale or self._differs_in_scale(melody))
            and self._resemblance(melody) >= _LEAST_RESEMBLANCE
        )

    def _keeps_rules(self, melody: Melody) -> bool:
        broken = self.tally(melody).errors - self._own.errors
        self._refusals.update(broken.keys())
        return not broken

    def _merits(self, melodies: Sequence[Melody], rated: Sequence[tuple[Melody, int]]) -> list[float]:
        """On the scale of ratings: taste, the rules, and being neither a stranger nor a copy."""
        own, scale = self._own_notes, min(1, 24 / len(self.tune.melody.steps))
        return [
            guess
            - _BIT * scale * self.tally(melody).excess(self._own)
            - 5 * max(0, _CLOSE_RESEMBLANCE - self._resemblance(melody))
            - 6 * max(0, overlap(_notes(melody), own) - _NEAR_COPY)
            for melody, guess in zip(melodies, expected(melodies, rated, self.tune.melody), strict=True)
        ]

    def _crowding(self, melodies: Sequence[Melody]) -> list[float]:
        """The mean overlap of each with the tenth of the population that is most like it."""
        notes, near = [_notes(melody) for melody in melodies], len(melodies) // 10 + 2
        return [fmean(nlargest(near, (overlap(own, other) for other in notes))) for own in notes]

    def _clustered(
        self,
        melodies: list[Melody],
        rated: Sequence[tuple[Melody, int]],
        heard: Sequence[Melody],
        random: Random,
    ) -> Population:
        """A representative is central, good, and unlike those heard before it or beside it."""
        similarity, merits = similarities(melodies, self.settings.weights), self._merits(melodies, rated)
        notes = [_notes(melody) for melody in melodies]
        earlier = [_notes(melody) for melody in (self.tune.melody, *heard[-50:])]
        chosen: list[frozenset[object]] = []
        clusters: list[tuple[Melody, ...]] = []

        def worth(index: int, medoid: int) -> float:
            stale = max((overlap(notes[index], other) for other in earlier), default=0)
            twin = max((overlap(notes[index], other) for other in chosen), default=0)
            central = min(0.5, similarity(index, medoid))
            recast = melodies[index].scale and sum(bool(cluster[0].scale) for cluster in clusters)
            return merits[index] + central - recast - 8 * max(0, stale - _NEAR_COPY) - 5 * max(0, twin - 0.5)

        # Poor melodies are often odd ones, and would get clusters to themselves.
        everyone = sorted(range(len(melodies)), key=lambda index: -merits[index])
        better = everyone[: max(self.settings.clusters, len(everyone) * 2 // 3)]
        medoids = medoids_of(better, self.settings.clusters, similarity, random)
        for members in sorted(clustered(everyone, medoids, similarity), key=len):
            best = max((worth(index, members[0]), index) for index in members)[1]
            chosen.append(notes[best])
            clusters.append((melodies[best], *(melodies[index] for index in members if index != best)))
        return Population(tuple(sorted(clusters, key=lambda cluster: self.tally(cluster[0]).cost)))


def _notes(melody: Melody) -> frozenset[object]:
    return frozenset((time, step) for time, step, _ in melody.events if step is not None)
