"""Evolving a subject from random notes, on a grid of sixteenths. Its fitness comes from a rule file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from discant.clock import applied_clock
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note
from discant.music.spelling import spell
from discant.solving.evolution import Breeding

BINS = 64
LINK, END, REST = range(3)
_STYLES = (LINK, LINK, END, REST)
"""Two of the four patterns of a style's bits are links, so that not every note is a sixteenth."""
_LOWEST, _HIGHEST = 55, 84
_ERROR = 50


class Bin(NamedTuple):
    midi: int
    style: int


Genome = tuple[Bin, ...]


class Fitness(NamedTuple):
    """Of one generation."""

    best: float
    mean: float


def spans_of(genome: Genome) -> tuple[tuple[int, int, int], ...]:
    """The first bin, the number of bins and the pitch of each note.

    A link into a rest or the end is an end.
    """
    notes: list[tuple[int, int, int]] = []
    for index, (midi, style) in enumerate(genome):
        if style != REST and index and genome[index - 1].style == LINK:
            notes[-1] = notes[-1][0], notes[-1][1] + 1, notes[-1][2]
        elif style != REST:
            notes.append((index, 1, midi))
    return tuple(notes)


@dataclass
class Breeder:
    key: Key
    judge: Callable[[list[Note]], list[tuple[float | None, list[int]]]]
    """As `Lore.charges`."""
    _verdicts: dict[object, tuple[float, list[int], list[float]]] = field(default_factory=dict)
    """A subject's fitness, and the bins and costs of its faults."""

    def evolved(self, population: int, generations: int, random: Random) -> tuple[list[Note], list[Fitness]]:
        places = applied_clock().each(range(population), "breeding a subject")
        first = [tuple(_random_bin(random) for _ in range(BINS)) for _ in places]
        breeding = Breeding(
            self._mutated,
            elites=max(1, population // 8),
            crossover=0.25,
            identity=spans_of,
            admits=lambda g: bool(spans_of(g)),
        )
        curve = []
        for generation in islice(breeding.generations(first, self._fitness, random), generations + 1):
            curve.append(Fitness(max(generation.fitness), round(fmean(generation.fitness), 3)))
        return self.notes(generation.genomes[generation.ranked()[0]]), curve

    def notes(self, genome: Genome) -> list[Note]:
        return [
            Note(self._spelled[midi], Fraction(at, 4), Fraction(n, 4)) for at, n, midi in spans_of(genome)
        ]

    @cached_property
    def _spelled(self) -> dict[int, Pitch]:
        return {midi: spell(midi, self.key.sharps) for midi in range(128)}

    @cached_property
    def _scale(self) -> list[int]:
        return [
            m for m in range(_LOWEST, _HIGHEST + 1) if -1 <= self._spelled[m].fifths - self.key.sharps <= 5
        ]

    def _fitness(self, genome: Genome) -> float:
        if (spans := spans_of(genome)) not in self._verdicts:
            charges = [
                (_ERROR if cost is None else cost, notes) for cost, notes in self.judge(self.notes(genome))
            ]
            faults = [(spans[note][0], cost) for cost, notes in charges if cost > 0 for note in notes]
            fitness = round(-sum(cost for cost, _ in charges), 3)
            self._verdicts[spans] = fitness, [at for at, _ in faults], [cost for _, cost in faults]
        return self._verdicts[spans][0]

    def _mutated(self, genome: Genome, random: Random) -> Genome:
        """Changes fall mostly where the rules found fault, and there are more while there are many faults."""
        _, places, costs = self._verdicts.get(spans_of(genome), (0, [], []))
        bins = list(genome)
        for _ in range(1 + int(random.random() * sum(costs) / 25)):
            at = (
                random.choices(places, costs)[0]
                if sum(costs) and random.random() < 0.6
                else random.randrange(BINS)
            )
            random.choices([self._repitch, self._restyle, self._regroup, self._echo], [6, 1, 4, 1])[0](
                bins, at, random
            )
        return tuple(bins)

    def _stepped(self, midi: int, steps: int) -> int:
        nearest = min(range(len(self._scale)), key=lambda index: abs(self._scale[index] - midi))
        return self._scale[max(0, min(len(self._scale) - 1, nearest + steps))]

    def _repitch(self, bins: list[Bin], at: int, random: Random) -> None:
        """A note moves to near a neighbour, or by a semitone."""
        spans = spans_of(tuple(bins)) or ((at, 1, bins[at].midi),)
        index = max((n for n, span in enumerate(spans) if span[0] <= at), default=0)
        beside = spans[max(0, min(len(spans) - 1, index + random.choice((-1, 1))))]
        midi = self._stepped(beside[2], random.choice((-4, -3, -2, -1, -1, -1, 1, 1, 1, 2, 3, 4)))
        if random.random() < 0.08:
            midi = max(_LOWEST, min(_HIGHEST, spans[index][2] + random.choice((-1, 1))))
        bins[spans[index][0]] = bins[spans[index][0]]._replace(midi=midi)

    def _restyle(self, bins: list[Bin], at: int, random: Random) -> None:
        at = max(0, min(BINS - 1, at + random.randint(-1, 2)))
        bins[at] = bins[at]._replace(style=random.choice(_STYLES))

    def _regroup(self, bins: list[Bin], at: int, random: Random) -> None:
        """One or two beats are halved at random, and their notes walk on from the one before."""
        size = random.choice((4, 4, 8))
        start, lengths = at // size * size, _halved(size, random)
        midi = next((s[2] for s in reversed(spans_of(tuple(bins))) if s[0] < start), bins[start].midi)
        way = random.choice((-1, 1))
        if start and bins[start - 1].style == LINK:
            bins[start - 1] = bins[start - 1]._replace(style=END)
        for length in lengths:
            midi = self._stepped(midi, way * random.choice((1, 1, 1, 1, -1, 2)))
            bins[start : start + length] = [Bin(midi, LINK)] * (length - 1) + [Bin(midi, END)]
            start += length

    def _echo(self, bins: list[Bin], at: int, random: Random) -> None:
        """Half a bar is copied from the one beside it, a little higher or lower."""
        start, steps = at // 8 * 8, random.choice((-2, -1, 1, 2))
        source = start - 8 if start else 8
        bins[start : start + 8] = [
            Bin(self._stepped(midi, steps), style) for midi, style in bins[source : source + 8]
        ]


def _random_bin(random: Random) -> Bin:
    return Bin(random.randint(_LOWEST, _HIGHEST), random.choice(_STYLES))


def _halved(size: int, random: Random) -> list[int]:
    if size == 1 or random.random() > {8: 0.8, 4: 0.65, 2: 0.35}[size]:
        return [size]
    return _halved(size // 2, random) + _halved(size // 2, random)
