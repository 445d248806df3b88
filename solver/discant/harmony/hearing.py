"""Hearing a score's chords. Prolog tells the situation at each moment, and the model prices the readings."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from discant.engines.chain import Chain, Costs
from discant.harmony.lattice import FORBIDDEN, Lattice, lattice_of
from discant.harmony.model import ModelSource, harmony_model
from discant.harmony.states import pitch_at
from discant.harmony.written import written_readings
from discant.lazy import cached_property
from discant.music.chords import Chord, ChordPlace
from discant.music.keys import Key
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.requests.harmony import Moment
from discant.prolog.worker import Worker

_HOPELESS = 100.0
"""So many bits more mean that a reading contradicts a known note, or is banned."""


def hear(
    worker: Worker, score: Score, setting: Setting, model: ModelSource = None, key_is_given: bool = False
) -> "Hearing":
    """The worker holds the settled score. It may have any number of voices, and unknown notes."""
    ticks, (tonic, mode), tonics, moments = worker.situations_of_chords(score, key_is_given)
    written = written_readings(worker, score, Key(pitch_at(tonic), mode))
    fixed = [None if moment.numeral is None else written[moment.numeral] for moment in moments]
    if all(fixed):
        chain = Chain(np.zeros((len(fixed), 1)), np.zeros((max(len(fixed) - 1, 0), 1, 1)))
        return Hearing(
            ticks, moments, Lattice(chain, np.arange(len(fixed))[:, None], list(filter(None, fixed)))
        )
    return Hearing(ticks, moments, lattice_of(worker, harmony_model(model), tonics, moments, fixed))


def chords_of(worker: Worker, score: Score) -> tuple[Chord, ...]:
    """From the first reading of each of `score.chords`."""
    firsts = [(onset, end, *readings[0]) for onset, end, readings in score.chords]
    meanings = worker.meanings([(key.mode, numeral) for _, _, key, numeral in firsts])
    return tuple(
        Chord(onset, end - onset, key, numeral, pitch_at(key.tonic.fifths + meanings[key.mode, numeral].root))
        for onset, end, key, numeral in firsts
    )


@dataclass(frozen=True)
class Hearing:
    """The likely readings of each moment, with their costs in bits."""

    ticks: int
    moments: Sequence[Moment]
    lattice: Lattice

    def best(self) -> tuple[ChordPlace, ...]:
        """With one reading each."""
        return tuple(self._place(run, [self._path[run[0]]]) for run in self._runs)

    def offers(self, most: int, within_bits: float) -> tuple[ChordPlace, ...]:
        """The places of `best`. One that is free has its likeliest readings, the best first."""
        if not any(moment.is_free for moment in self.moments):
            return self.best()
        extra = self.lattice.chain.min_marginals()
        places = []
        for run in self._runs:
            first, own = self._path[run[0]], extra[run[0]]
            likely = own.argsort(kind="stable") if self.moments[run[0]].is_free else ()
            others = [n for n in likely if n != first and own[n] <= min(within_bits, _HOPELESS)]
            places.append(self._place(run, [first, *others[: max(most - 1, 0)]]))
        return tuple(places)

    def bits(self, places: Sequence[ChordPlace]) -> tuple[list[Costs], list[Costs]]:
        """The cost of each reading of these places, and a matrix for each two neighbours, each from 0 up."""
        chain, nodes, ends = self.lattice.chain, [], []
        for place in places:
            run = range(self._moment_at(place.onset), self._moment_at(place.end))
            columns = [self.lattice.columns(moment, place.readings) for moment in run]
            costs = sum(
                np.where(own < 0, FORBIDDEN, chain.nodes[n, own]) for n, own in zip(run, columns, strict=True)
            )
            costs = np.asarray(costs) + sum(
                chain.edges[n, *pair] for n, pair in zip(run, pairwise(columns), strict=False)
            )
            nodes.append(np.asarray(costs - np.min(costs)))
            ends.append((run[0], columns[0], columns[-1]))
        edges = [
            chain.edges[start - 1][np.ix_(last, first)] for (*_, last), (start, first, _) in pairwise(ends)
        ]
        return nodes, [matrix - matrix.min() for matrix in edges]

    def in_key(self, key: Key) -> "Hearing":
        """Another key is only taken where it has no reading."""
        lattice = self.lattice
        states = np.unique(lattice.kept).tolist()
        is_foreign = np.isin(lattice.kept, [state for state in states if lattice.readings[state].key != key])
        return self._with(Chain(lattice.chain.nodes + FORBIDDEN * is_foreign, lattice.chain.edges))

    def _with(self, chain: Chain) -> "Hearing":
        return replace(self, lattice=self.lattice._replace(chain=chain))

    @cached_property
    def _path(self) -> list[int]:
        return self.lattice.chain.best_path() if self.moments else []

    @cached_property
    def _runs(self) -> list[range]:
        """The moments of each place."""
        readings = [self.lattice.reading(*each) for each in enumerate(self._path)]
        starts = [
            n
            for n, moment in enumerate(self.moments)
            if moment.starts_place or readings[n] != readings[n - 1]
        ]
        return [range(*pair) for pair in pairwise([*starts, len(self.moments)])]

    def _place(self, run: range, columns: Sequence[int]) -> ChordPlace:
        onset, end = self.moments[run[0]].start, self.moments[run[-1]].end
        readings = tuple(self.lattice.reading(run[0], column) for column in columns)
        return ChordPlace(Fraction(onset, self.ticks), Fraction(end, self.ticks), readings)

    def _moment_at(self, time: Fraction) -> int:
        return bisect_left(self.moments, round(time * self.ticks), key=lambda moment: moment.start)
