"""The slices of many pieces."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from discant.engines.problem import Bools, Ints
from discant.lazy import cached_property
from discant.music.score import Metre
from discant.tasks.compose.slices import SEMITONE, TICKS, Slices, metre_code
from discant.templates.form.pieces import FERMATA

MOST_STATES = 4
"""So many in a row may come from one source."""
PLACES = ("piece", "phrase", "neither")
"""What a slice may open or end."""
_TUNE_NOTES = 6
_SAME_TUNE = 0.5
"""Two pieces that share so much of their melody are versions of one."""


@dataclass(frozen=True)
class Corpus(Slices):
    """Pieces with the same number of voices or staves, one after the other."""

    piece: Ints
    shape: Ints
    """Equal for slices that are transpositions of each other, voice by voice."""
    names: Sequence[str]
    remarks: Sequence[str]
    """What was left out."""

    @staticmethod
    def of(pieces: dict[str, Slices], remarks: Sequence[str]) -> "Corpus":
        parts = [piece.columns for piece in pieces.values()]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        width = int((columns["voices"] > 0).sum(axis=1).max())
        columns = {name: each[:, :width] if each.ndim > 1 else each for name, each in columns.items()}
        pitches, voices = columns["pitches"], columns["voices"]
        spacings = np.hstack([voices, np.where(voices, pitches - pitches[:, :1], 0)])
        return Corpus(
            **columns,
            piece=np.repeat(np.arange(len(parts)), [len(part["bar"]) for part in parts]),
            shape=np.unique(spacings, axis=0, return_inverse=True)[1].ravel(),
            names=list(pieces),
            remarks=remarks,
        )

    @cached_property
    def staves(self) -> int:
        return int(self.voices.max())

    @cached_property
    def is_choral(self) -> bool:
        """Four voices that hardly ever divide."""
        return self.staves == 4 and float(((self.voices > 0).sum(axis=1) > 4).mean()) < 0.02

    @cached_property
    def is_last(self) -> Bools:
        return np.append(np.diff(self.piece) != 0, True)

    @cached_property
    def ends(self) -> Ints:
        """Which of the PLACES each slice ends. The next slice opens one of the same."""
        return np.select([self.is_last, self.closes > 0], [0, 1], 2)

    @cached_property
    def has_fermatas(self) -> bool:
        """Whether its phrases end in them, as a rule."""
        return int((self.closes == FERMATA).sum()) > 3 * len(self.names)

    @cached_property
    def lowest(self) -> Ints:
        return np.asarray(np.where(self.voices, self.pitches, self.pitches[:, :1]).min(axis=1))

    @cached_property
    def pitch_classes(self) -> Ints:
        """Of each slice, as bits."""
        return np.asarray(np.bitwise_or.reduce((self.voices > 0) << self.pitches // SEMITONE % 12, axis=1))

    @cached_property
    def passages(self) -> set[tuple[int, ...]]:
        """Every run of states that is too long to be copied."""
        states = list(zip(self.shape.tolist(), self.pitches[:, 0].tolist(), strict=True))
        starts = np.flatnonzero(self.piece[:-MOST_STATES] == self.piece[MOST_STATES:]).tolist()
        return {passage(states[start : start + MOST_STATES + 1]) for start in starts}

    def pieces_by_metre(self) -> Counter[Metre]:
        starts = np.append(True, self.is_last[:-1] | (np.diff(self.metre) != 0))
        pairs = set(zip(self.piece[starts].tolist(), self.metre[starts].tolist(), strict=True))
        return Counter(Metre(*divmod(code, 100)) for _, code in sorted(pairs))

    def rewritten_in(self, metre: Metre) -> "Corpus":
        """With pieces put into that metre if theirs differs only in notation, as 3/4 from 3/2."""
        beats, units = np.divmod(self.metre, 100)
        is_duple = (
            np.isin(beats, (2, 4)) & (metre.beats in (2, 4)) & (beats * metre.unit == metre.beats * units)
        )
        alike = (beats == metre.beats) | is_duple
        up, down = np.where(alike & ~is_duple, units, 1), np.where(alike & ~is_duple, metre.unit, 1)
        return replace(
            self,
            beat=self.beat * up // down,
            length=self.length * up // down,
            lasting=self.lasting * up[:, None] // down[:, None],
            regular=self.regular * (self.beat * up % down == 0) * (self.length * up % down == 0),
            metre=np.where(alike, metre_code(metre), self.metre),
        )

    def versions_of(self, other: Slices) -> list[int]:
        """The pieces that have its tune, in any key and harmonisation, or of which it is a part."""
        tune, edges = _tune(other, slice(None)), np.searchsorted(self.piece, range(len(self.names) + 1))
        tunes = (_tune(self, slice(start, end)) for start, end in pairwise(edges.tolist()))
        return [n for n, own in enumerate(tunes) if len(tune & own) > _SAME_TUNE * min(len(tune), len(own))]


def passage(states: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    """What some slices, each a shape and its first pitch, have in common with their transpositions."""
    return tuple(part for shape, top in states for part in (shape, top - states[0][1]))


def _tune(slices: Slices, rows: slice) -> set[tuple[int, ...]]:
    """Runs of the top voice's intervals. Passing notes and repeated ones vary between versions."""
    heard = (slices.beat[rows] % TICKS == 0) & (slices.voices[rows, 0] == 1)
    moves = np.diff(slices.pitches[rows, 0][heard] // SEMITONE)
    line = moves[moves != 0].tolist()
    return {tuple(line[start : start + _TUNE_NOTES]) for start in range(len(line) - _TUNE_NOTES + 1)}
