"""Finding what repeats in a sequence, and ranking it by how unlikely that is to be chance."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from discant.clock import applied_clock
from discant.engines.problem import shared_variables
from discant.music.underlay import NEUME, Stretch
from discant.style.ppm import Ppm, count_grams, grams
from discant.templates.contour.template import Suite

MOST_PATTERNS = 40
MOST_CANDIDATES = 400
_ORDER = 1


class Repeat(NamedTuple):
    starts: tuple[int, ...]
    length: int
    significance: float
    """In bits: -log2 of how many repeats as surprising chance would bring. Above 0, fewer than one."""

    def stretches(self, name: str) -> list[Stretch]:
        return [Stretch(name, start, start + self.length) for start in self.starts]


def repeats_in(
    lines: Sequence[Sequence[str]], shortest: int, cuts: Sequence[bool] | None = None
) -> list[Repeat]:
    """The longest repeats, most significant first.

    Positions run on through the lines, and start and end at `cuts`.
    """
    symbols = [symbol for line in lines for symbol in line]
    chance = Ppm(count_grams(lines, _ORDER), _ORDER)
    bits = [
        0.0,
        *accumulate(chance.bits(gram[:-1], gram[-1]) for line in lines for gram in grams(line, _ORDER)),
    ]
    codes = np.unique(symbols, return_inverse=True)[1]
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    allowed = np.array([*(cuts or [True] * len(symbols)), True])
    text = "".join(map(chr, codes))
    repeats = []
    for piece in {text[start:end] for start, end in _matches(codes, owners, allowed, shortest)}:
        starts, start = [], text.find(piece)
        while start >= 0:
            end = start + len(piece)
            fits = allowed[start] and allowed[end] and owners[start] == owners[end - 1]
            if fits:
                starts.append(start)
            start = text.find(piece, end if fits else start + 1)
        if len(starts) > 1:
            places = math.log2(math.comb(int(allowed.sum()), len(starts)))
            surprise = (len(starts) - 1) * (bits[starts[0] + len(piece)] - bits[starts[0]])
            repeats.append(Repeat(tuple(starts), len(piece), round(surprise - places, 1)))
    return sorted(repeats, key=lambda repeat: (-repeat.significance, repeat.starts, repeat.length))


def _matches(
    codes: np.ndarray, owners: np.ndarray, allowed: np.ndarray, shortest: int
) -> Iterator[tuple[int, int]]:
    """Each stretch that comes again at some distance, without overlapping itself."""
    for distance in applied_clock().each(range(shortest, len(codes) - shortest + 1), "finding patterns"):
        same = codes[:-distance] == codes[distance:]
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2)
        for start, end in edges[edges[:, 1] - edges[:, 0] >= shortest].tolist():
            within = np.arange(start, min(end, start + distance) + 1)
            cuts = within[allowed[within] & allowed[within + distance]]
            if len(cuts) and cuts[-1] - cuts[0] >= shortest and owners[cuts[0]] == owners[cuts[-1] - 1]:
                yield int(cuts[0]), int(cuts[-1])


def nested(repeats: Sequence[Repeat], given: Sequence[Stretch], notes: int, prefix: str,
           agrees: Callable[[list[Stretch]], bool] = lambda _: True) -> list[tuple[str, Repeat]]:  # fmt: skip
    """Name the repeats in turn, keeping the occurrences that brackets can show, if they say anything new."""
    stretches, chosen = list(given), list[tuple[str, Repeat]]()
    names = (
        name
        for n in range(1, MOST_PATTERNS + len(given) + 1)
        if (name := f"{prefix}{n}") not in {s.name for s in given}
    )
    name = next(names)
    for repeat in applied_clock().each(repeats[:MOST_CANDIDATES], "finding patterns"):
        starts = tuple(
            s.start for s in repeat.stretches("") if not any(_cross(s, other) for other in stretches)
        )
        firsts: dict[str, Stretch] = {}
        pairs = [
            (firsts.setdefault(s.name, s).start + n, s.start + n)
            for s in stretches
            for n in range(s.end - s.start)
        ]
        variables = shared_variables(notes, pairs)
        repeat = repeat._replace(starts=starts)
        is_new = len({tuple(variables[start : start + repeat.length]) for start in starts}) > 1
        if is_new and agrees([*stretches[len(given) :], *repeat.stretches(name)]):
            stretches += repeat.stretches(name)
            chosen.append((name, repeat))
            if len(chosen) == MOST_PATTERNS:
                break
            name = next(names)
    return chosen


def _cross(a: Stretch, b: Stretch) -> bool:
    return a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end


def contour_repeats(suite: Suite, shortest: int) -> list[Repeat]:
    """Runs of whole neumes with the same letters, when that is unlikely to be chance."""
    signs = [template.contour.signs for template in suite.templates]
    cuts = [sign.starts >= NEUME for line in signs for sign in line]
    lines = [[f"{sign.letter}." if sign.starts >= NEUME else sign.letter for sign in line] for line in signs]
    return [repeat for repeat in repeats_in(lines, shortest, cuts) if repeat.significance > 0]
