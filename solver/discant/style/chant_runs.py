"""Counts of runs of whole neumes, to be looked up by their contour.

A run is written as its chant's final and its pitches, each a letter from `a` (A3) to `o` (A5): `d dfgf`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.style.chant_clues import OPEN, PITCHES, STEPS, Outline

LENGTHS = (1, 2, 3, 4, 6)
"""In neumes."""
LONGEST_MATCH = 3
"""A longer run is a formula, and is kept only if several chants have it."""
MOST_RUNS = 100_000
VOICES = 3
"""For each length: the pitches in chants of this final, those in any chant, and the intervals."""
_OTHER_FINAL = 0.25
"""What an interval counts in a chant of another final."""
_NOTES_OF_A_VOTE = 8
_RUN = re.compile("[a-o] [a-o]+")

Runs = Counter[tuple[str, str]]
"""By contour and run, how many chants have it."""


def _spans(outline: Outline, length: int) -> Iterator[slice]:
    neumes = outline.neumes
    return (slice(first.start, last.stop) for first, last in zip(neumes, neumes[length - 1 :], strict=False))


def runs_of(outline: Outline, pitches: Sequence[int], lengths: Sequence[int]) -> Runs:
    text = "".join(chr(ord("a") + pitch) for pitch in pitches)
    spans = (span for length in lengths for span in _spans(outline, length))
    return Counter({(outline.letters[span], f"{text[-1]} {text[span]}"): 1 for span in spans})


def _fewest(contour: str) -> int:
    return 1 if contour.count(OPEN) <= LONGEST_MATCH else 2


class _Matches(NamedTuple):
    finals: NDArray[np.int64]
    pitches: NDArray[np.int64]
    """A row for each run."""
    counts: NDArray[np.int64]


@dataclass(frozen=True)
class Concordance:
    counts: Mapping[str, Mapping[str, int]]
    """By contour, and then by run."""
    _matches: dict[str, _Matches] = field(default_factory=dict, init=False, compare=False, repr=False)

    @staticmethod
    def of(chants: Sequence[Runs]) -> "Concordance":
        total = Runs()
        for runs in chants:
            total.update(runs)
        kept = Counter({key: count for key, count in total.items() if count >= _fewest(key[0])})
        counts: dict[str, dict[str, int]] = {}
        for (contour, run), count in sorted(kept.most_common(MOST_RUNS)):
            counts.setdefault(contour, {})[run] = count
        return Concordance(counts)

    @staticmethod
    def checked(counts: Mapping[str, Mapping[str, int]]) -> "Concordance":
        for contour, runs in counts.items():
            if not runs or not all(
                _RUN.fullmatch(run) and len(run) == len(contour) + 2 and type(n) is int and 0 < n < 2**31
                for run, n in runs.items()
            ):
                raise ValueError(f"the runs of the contour {contour:.40} are not counts of its pitches")
        return Concordance(counts)

    def votes(self, outline: Outline, own: Runs | None = None) -> NDArray[np.float32]:
        """How strongly the runs with the outline's contours speak for each pitch or interval of each note.

        The axes are voice, length, note and column. A chant that was counted names its `own` runs, which
        are left out.
        """
        votes = np.zeros((VOICES, len(LENGTHS), len(outline), len(PITCHES)), np.float32)
        known: dict[tuple[str, tuple[int, int]], NDArray[np.float64]] = {}
        left_out: dict[str, set[str]] = {}
        for contour, run in own or ():
            left_out.setdefault(contour, set()).add(run)
        for index, length in enumerate(LENGTHS):
            for span in _spans(outline, length):
                if (contour := outline.letters[span]) not in self.counts:
                    continue
                ranges = [each or (0, len(PITCHES)) for each in outline.ranges[span]]
                key = contour, (min(ranges)[0], max(high for _, high in ranges))
                if key not in known:
                    known[key] = self._shares(*key, outline.final, left_out.get(contour, set()))
                votes[:, index, span] += known[key]
        return np.sqrt(votes)

    def _shares(
        self, contour: str, span: tuple[int, int], final: int | None, left_out: set[str]
    ) -> NDArray[np.float64]:
        finals, pitches, counts = self._matching(contour)
        shares = np.zeros((VOICES, len(contour), len(PITCHES)))
        counts = counts - [run in left_out for run in self.counts[contour]]
        if not (counts := counts * (counts >= _fewest(contour))).any():
            return shares
        inside = counts * ((pitches >= span[0]) & (pitches <= span[1])).all(axis=1)
        alike = finals == final
        shares[0] = _tally(pitches, inside * alike)
        shares[1] = _tally(pitches, inside)
        shares[2, 1:] = _tally(
            STEPS[pitches[:, :-1], pitches[:, 1:]], counts * np.where(alike, 1, _OTHER_FINAL)
        )
        return shares * len(contour) / _NOTES_OF_A_VOTE

    def _matching(self, contour: str) -> _Matches:
        if contour not in self._matches:
            runs = self.counts[contour]
            codes = np.frombuffer("".join(runs).encode(), np.uint8).reshape(len(runs), -1)
            indices = codes.astype(np.int64) - ord("a")
            self._matches[contour] = _Matches(indices[:, 0], indices[:, 2:], np.array([*runs.values()]))
        return self._matches[contour]


def _tally(columns: NDArray[np.int64], weights: NDArray[np.number]) -> NDArray[np.float64]:
    """For each note, each column's share of the weights. One more is held back, so that few count less."""
    notes, width = columns.shape[1], len(PITCHES)
    cells = columns + width * np.arange(notes)
    totals = np.bincount(cells.ravel(), weights.repeat(notes), notes * width)
    return np.asarray(totals.reshape(notes, width) / (weights.sum() + 1))
