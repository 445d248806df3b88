"""Evolving a subject from random notes, on a grid of equal bins. Its fitness comes from a rule file."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from discant.checking.judging import LineJudge, setting_in_key
from discant.clock import applied_clock
from discant.errors import RuleError
from discant.music.score import Note, Score, Voice
from discant.music.spelling import spell
from discant.prolog.requests.scores import Verdict
from discant.solving.evolution import Breeding
from discant.tasks.fugue.rules import FugueRules

LINK, END, REST = range(3)
_STYLES = (LINK, LINK, END, REST)
"""Links are twice as likely as ends or rests, so that not every note is as short as a bin."""
_SURVIVORS = 0.6
"""Of each generation. In so small a population, many generations of few children climb highest."""
_CHANCES_TO_DIVIDE = {12: 0.95, 8: 0.8, 6: 0.85, 4: 0.65, 2: 0.35}


class Bin(NamedTuple):
    midi: int
    style: int


Genome = tuple[Bin, ...]
Spans = tuple[tuple[int, int, int], ...]


class Fitness(NamedTuple):
    """Of one generation."""

    best: float
    mean: float


class Judgement(NamedTuple):
    fitness: float
    fault_bins: list[int]
    fault_costs: list[float]


@lru_cache(maxsize=64)
def spans_of(genome: Genome) -> Spans:
    """The first bin, the number of bins and the pitch of each note. A link into a rest ends its note."""
    notes: list[tuple[int, int, int]] = []
    for index, (midi, style) in enumerate(genome):
        if style != REST and index and genome[index - 1].style == LINK:
            notes[-1] = notes[-1][0], notes[-1][1] + 1, notes[-1][2]
        elif style != REST:
            notes.append((index, 1, midi))
    return tuple(notes)


class Breeder:
    def __init__(self, rules: FugueRules) -> None:
        self._rules, sharps = rules, rules.key.sharps
        self._bins, self._bin_length = rules["subject_grid"][0], Fraction(rules["subject_grid"][1])
        self._group = 6 if rules.division == 3 else 4
        """The bins that mutations treat as a beat."""
        self._lowest, self._highest = rules["subject_pitches"]
        self._spelled = {midi: spell(midi, sharps) for midi in range(self._lowest, self._highest + 1)}
        self._scale = [midi for midi, pitch in self._spelled.items() if -1 <= pitch.fifths - sharps <= 5]
        if not self._scale:
            raise RuleError(f"{rules.rule_set.name}: subject_pitches spans no note of the key")
        frame = Score((Voice(()),), self._bins * self._bin_length, rules.metre)
        self._judge = LineJudge(rules.rule_set, frame, self._bin_length.denominator)
        self._setting = setting_in_key(rules.rule_set, rules.key, frame)
        self._at_the_judge: dict[Spans, Iterator[Verdict]] = {}
        self._judged_children: dict[Spans, Judgement] = {}
        """They guide no mutation until their generation is complete."""
        self._judgements: dict[Spans, Judgement] = {}

    def evolved(self, population: int, generations: int, random: Random) -> tuple[list[Note], list[Fitness]]:
        places = applied_clock().each(range(population), "breeding a subject")
        first = [tuple(self._random_bin(random) for _ in range(self._bins)) for _ in places]
        breeding = Breeding(
            self._mutated,
            elites=max(1, int(population * _SURVIVORS)),
            crossover=0.1,
            rivals=5,
            identity=spans_of,
            admits=lambda g: bool(spans_of(g)),
            on_birth=self._submit,
        )
        curve = []
        for generation in islice(breeding.generations(first, self._fitness, random), generations + 1):
            curve.append(Fitness(max(generation.fitness), round(fmean(generation.fitness), 3)))
        return self.notes(generation.genomes[generation.ranked()[0]]), curve

    def notes(self, genome: Genome) -> list[Note]:
        unit = self._bin_length
        return [Note(self._spelled[midi], at * unit, count * unit) for at, count, midi in spans_of(genome)]

    def _random_bin(self, random: Random) -> Bin:
        return Bin(random.randint(self._lowest, self._highest), random.choice(_STYLES))

    def _submit(self, genome: Genome) -> None:
        """Prolog judges it while the verdicts on the one before are read, and the next is bred."""
        spans = spans_of(genome)
        if spans in self._judgements or spans in self._judged_children or spans in self._at_the_judge:
            return
        self._rules.clock.tick("breeding a subject")
        unit = self._bin_length.numerator
        notes = [(self._spelled[midi].atom, at * unit, (at + count) * unit) for at, count, midi in spans]
        verdicts = self._judge.verdicts(notes, self._setting)
        self._read_verdicts()
        self._at_the_judge[spans] = verdicts

    def _read_verdicts(self) -> None:
        error_cost = float(self._rules["subject_error_cost"])
        while self._at_the_judge:
            spans, verdicts = self._at_the_judge.popitem()
            charges = [(error_cost if v.severity == "error" else v.cost, v.notes) for v in verdicts]
            faults = [(spans[note][0], cost) for cost, own in charges if cost > 0 for note in own]
            fitness = round(-sum(cost for cost, _ in charges), 3)
            bins, costs = [at for at, _ in faults], [cost for _, cost in faults]
            self._judged_children[spans] = Judgement(fitness, bins, costs)

    def _fitness(self, genome: Genome) -> float:
        if (spans := spans_of(genome)) not in self._judgements:
            self._submit(genome)
            if spans in self._at_the_judge:
                self._read_verdicts()
            self._judgements[spans] = self._judged_children.pop(spans)
        return self._judgements[spans].fitness

    def _mutated(self, genome: Genome, random: Random) -> Genome:
        """Changes fall mostly where the rules found fault, and there are more while there are many faults."""
        _, places, costs = self._judgements.get(spans_of(genome), (0, [], []))
        bins = list(genome)
        for _ in range(1 + int(random.random() * sum(costs) / 25)):
            is_aimed = sum(costs) and random.random() < 0.6
            at = random.choices(places, costs)[0] if is_aimed else random.randrange(self._bins)
            (mutate,) = random.choices(
                [self._repitch, self._restyle, self._regroup, self._echo, self._shift, self._settle],
                [6, 1, 4, 1, 1.5, 1.5],
            )
            mutate(bins, at, random)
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
            midi = max(self._lowest, min(self._highest, spans[index][2] + random.choice((-1, 1))))
        bins[spans[index][0]] = bins[spans[index][0]]._replace(midi=midi)

    def _shift(self, bins: list[Bin], at: int, random: Random) -> None:
        """A note and one or two before it move together, so that their intervals stay."""
        steps, spans = random.choice((-2, -1, 1, 2)), [s for s in spans_of(tuple(bins)) if s[0] <= at]
        for start, _, midi in spans[-random.choice((2, 3)) :]:
            bins[start] = bins[start]._replace(midi=self._stepped(midi, steps))

    def _settle(self, bins: list[Bin], at: int, random: Random) -> None:
        """Two beats become one note, next to the one before."""
        size = 2 * self._group
        self._walk(bins, at // size * size, [size], random)

    def _restyle(self, bins: list[Bin], at: int, random: Random) -> None:
        at = max(0, min(self._bins - 1, at + random.randint(-1, 2)))
        bins[at] = bins[at]._replace(style=random.choice(_STYLES))

    def _regroup(self, bins: list[Bin], at: int, random: Random) -> None:
        """A beat or two are divided at random, and their notes walk on from the one before."""
        size = self._group * random.choice((1, 1, 2))
        self._walk(bins, at // size * size, _divided(size, random), random)

    def _walk(self, bins: list[Bin], start: int, lengths: list[int], random: Random) -> None:
        midi = next((s[2] for s in reversed(spans_of(tuple(bins))) if s[0] < start), bins[start].midi)
        way = random.choice((-1, 1))
        if start and bins[start - 1].style == LINK:
            bins[start - 1] = bins[start - 1]._replace(style=END)
        for length in lengths:
            midi = self._stepped(midi, way * random.choice((1, 1, 1, 1, -1, 2)))
            bins[start : start + length] = [Bin(midi, LINK)] * (length - 1) + [Bin(midi, END)]
            start += length
        del bins[self._bins :]

    def _echo(self, bins: list[Bin], at: int, random: Random) -> None:
        """Two beats are copied from those beside them, a little higher or lower."""
        size = 2 * self._group
        start, steps = at // size * size, random.choice((-2, -1, 1, 2))
        source = start - size if start else size
        copied = bins[source : source + size][: self._bins - start]
        bins[start : start + len(copied)] = [Bin(self._stepped(midi, steps), style) for midi, style in copied]


def _divided(size: int, random: Random) -> list[int]:
    """Six bins fall into a long note and a short one, or into three. Any others are halved."""
    if size == 1 or random.random() > _CHANCES_TO_DIVIDE[size]:
        return [size]
    parts = (4, 2) if size == 6 else (size // 2, size // 2)
    return [length for part in parts for length in _divided(part, random)]
