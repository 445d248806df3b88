"""Tournaments, one-point crossover, mutation and kept elites. Higher fitness is better."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, NamedTuple, TypeVar

from discant.clock import applied_clock

Gene = TypeVar("Gene", bound=Hashable)
_TRIES = 20
"""For each place in a generation, before copies are let in."""


class Generation(NamedTuple, Generic[Gene]):
    genomes: Sequence[tuple[Gene, ...]]
    fitness: Sequence[float]

    def ranked(self) -> list[int]:
        """The fittest first."""
        return sorted(range(len(self.genomes)), key=lambda index: -self.fitness[index])


@dataclass(frozen=True)
class Breeding(Generic[Gene]):
    mutate: Callable[[tuple[Gene, ...], Random], tuple[Gene, ...]]
    elites: int = 2
    crossover: float = 0.8
    """The share of children that have two parents."""
    identity: Callable[[tuple[Gene, ...]], Hashable] = tuple
    """Equal for genomes that come to the same thing. A generation has only one of them."""
    admits: Callable[[tuple[Gene, ...]], bool] = lambda _: True
    on_birth: Callable[[tuple[Gene, ...]], None] = lambda _: None
    """Told of each new child, which can then be judged while the next is bred."""
    rivals: int = 2
    """A parent is the fittest of so many, drawn by chance."""

    def offspring(self, parents: Generation[Gene], random: Random) -> list[tuple[Gene, ...]]:
        """As many as the parents. Places that no new child can fill go to the fittest parents."""
        size, ranked = len(parents.genomes), [parents.genomes[index] for index in parents.ranked()]
        children = {self.identity(genome): genome for genome in ranked[: self.elites]}
        for _ in applied_clock().each(range(_TRIES * size), "evolving"):
            if len(children) >= size:
                break
            child = self._parent(parents, random)
            if random.random() < self.crossover:
                child = _crossed(child, self._parent(parents, random), random)
            child = self.mutate(child, random)
            if (identity := self.identity(child)) not in children and self.admits(child):
                children[identity] = child
                self.on_birth(child)
        ranked.sort(key=lambda genome: self.identity(genome) in children)
        return [*children.values(), *ranked][:size]

    def generations(
        self, first: Sequence[tuple[Gene, ...]], fitness: Callable[[tuple[Gene, ...]], float], random: Random
    ) -> Iterator[Generation[Gene]]:
        """Without end, from the first on."""
        while True:
            yield (generation := Generation(first, [fitness(genome) for genome in first]))
            first = self.offspring(generation, random)

    def _parent(self, parents: Generation[Gene], random: Random) -> tuple[Gene, ...]:
        rivals = random.choices(range(len(parents.genomes)), k=self.rivals)
        return parents.genomes[max(rivals, key=parents.fitness.__getitem__)]


def _crossed(one: tuple[Gene, ...], other: tuple[Gene, ...], random: Random) -> tuple[Gene, ...]:
    point = random.randint(1, max(1, min(len(one), len(other)) - 1))
    return one[:point] + other[point:]
