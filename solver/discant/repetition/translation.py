"""SIA, SIATEC and the compactness trawler of SIACT.

The maximal translatable pattern of a vector is every point that the vector takes to another point.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discant.repetition.points import Ints, Points

_BATCH = 500_000
"""Pairs of points that are sorted at once."""
_SLACK = 1e-9


class Translatable(NamedTuple):
    vector: int
    pattern: Ints


class _Table(NamedTuple):
    """Pairs of points, by vector and then by origin."""

    vectors: Ints
    origins: Ints
    targets: Ints


def _tables(points: Points) -> Iterator[_Table]:
    """SIA's table of vectors, a few rises at a time so that it is never whole in memory."""
    rows = {int(height): np.flatnonzero(points.heights == height) for height in np.unique(points.heights)}
    rises = sorted({high - low for low in rows for high in rows})
    batch: list[Ints] = []
    for rise in rises:
        for height, origins in rows.items():
            if (targets := rows.get(height + rise)) is not None:
                first, second = np.nonzero(origins[:, None] < targets)
                vectors = points.keys[targets[second]] - points.keys[origins[first]]
                batch.append(vectors * len(points) + origins[first])
        if batch and (rise == rises[-1] or sum(map(len, batch)) > _BATCH):
            vectors, origins = np.divmod(np.sort(np.concatenate(batch)), len(points))
            batch = []
            yield _Table(vectors, origins, np.searchsorted(points.keys, points.keys[origins] + vectors))


def _groups(table: _Table, least: int) -> tuple[Ints, Ints]:
    """Where the pairs of each vector start, and how many they are; the most first."""
    starts = np.flatnonzero(np.diff(table.vectors, prepend=0))
    sizes = np.diff(starts, append=len(table.vectors))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= least)]
    return starts[order], sizes[order]


def maximal_patterns(points: Points, least: int = 1) -> Iterator[Translatable]:
    """SIA."""
    for table in _tables(points):
        for start, size in zip(*_groups(table, least), strict=True):
            yield Translatable(int(table.vectors[start]), table.origins[start : start + size].copy())


def trawled(points: Points, compactness: float, least: int, both: bool = False) -> Iterator[Translatable]:
    """SIACT: the compact stretches of every maximal pattern, with at least so many points.

    A stretch grows while it holds that share of the points from its first to its last, and the point that
    would spoil it starts the next. With `both`, its image must be as compact. All patterns advance in step.
    """
    for table in _tables(points):
        starts, sizes = _groups(table, least)
        opened = starts.copy()
        found: list[tuple[int, int]] = []
        alive = np.searchsorted(-sizes, -np.arange(sizes.max(initial=0) + 1))
        for step, count in enumerate(alive[1:].tolist(), 1):
            here, first = starts[:count] + step, opened[:count]
            region = table.origins[here] - table.origins[first]
            if both:
                region = np.maximum(region, table.targets[here] - table.targets[first])
            spoiled = here - first + 1 + _SLACK < compactness * (region + 1)
            if (kept := spoiled & (here - first >= least)).any():
                found += zip(first[kept].tolist(), here[kept].tolist(), strict=True)
            first[spoiled] = here[spoiled]
        kept = starts + sizes - opened >= least
        found += zip(opened[kept].tolist(), (starts + sizes)[kept].tolist(), strict=True)
        for start, end in found:
            yield Translatable(int(table.vectors[start]), table.origins[start:end].copy())


def translators(points: Points, pattern: Ints) -> Ints:
    """SIATEC: every vector that takes the whole pattern onto points, the zero vector included."""
    vectors: Ints = points.keys - points.keys[pattern[0]]
    done, width = 1, 1
    while done < len(pattern):
        images = vectors[:, None] + points.keys[pattern[done : done + width]]
        vectors = vectors[(points.find(images) >= 0).all(axis=1)]
        done, width = done + width, 4 * width
    return vectors


def overlaps(points: Points, pattern: Ints, least: float) -> tuple[Ints, Ints]:
    """The vectors that take at least so many points of a pattern onto points, and how many each takes."""
    vectors, hits = np.unique(points.keys - points.keys[pattern][:, None], return_counts=True)
    return vectors[hits + _SLACK >= least], hits[hits + _SLACK >= least]
