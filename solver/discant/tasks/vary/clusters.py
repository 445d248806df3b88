"""Parting a population around a few medoids."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from discant.tasks.vary.melody import Melody
from discant.tasks.vary.similarity import Strings, Weights

Similarity = Callable[[int, int], float]
_ROUNDS = 10


def similarities(melodies: Sequence[Melody], weights: Weights) -> Similarity:
    """By index. Only the pairs that are asked for are matched."""
    strings = [Strings(melody) for melody in melodies]

    @cache
    def similarity(one: int, other: int) -> float:
        return similarity(other, one) if one > other else strings[one].similarity(strings[other], weights)

    return similarity


def medoids_of(members: Sequence[int], count: int, similarity: Similarity, random: Random) -> list[int]:
    """By k-medoids, from a start that is spread out."""
    medoids = [random.choice(members)]
    while len(medoids) < min(count, len(members)):
        others = [index for index in members if index not in medoids]
        far = [(1 - max(similarity(index, medoid) for medoid in medoids)) ** 4 + 1e-9 for index in others]
        medoids += random.choices(others, far)
    for _ in range(_ROUNDS):
        before, clusters = medoids, clustered(members, medoids, similarity)
        medoids = [max(own, key=lambda one: sum(similarity(one, other) for other in own)) for own in clusters]
        if medoids == before:
            break
    return medoids


def clustered(members: Sequence[int], medoids: Sequence[int], similarity: Similarity) -> list[list[int]]:
    """Each cluster starts with its medoid."""
    clusters = {medoid: [medoid] for medoid in medoids}
    for index in members:
        if index not in clusters:
            clusters[max(medoids, key=lambda medoid: similarity(index, medoid))].append(index)
    return list(clusters.values())
