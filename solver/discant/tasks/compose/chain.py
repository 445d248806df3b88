"""A corpus in one key and metre, as a Markov chain: a step is a slice and the state that followed it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre
from discant.solving.problem import Bools, Ints
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.slices import OCTAVE, SEMITONE, TICKS, code_of, metre_code, ticks
from discant.templates.form.pieces import FERMATA

Floats = NDArray[np.float64]
EXACT, SIMILAR, OUTLINE = range(3)
"""How alike two states must be to count as one: wholly; in their outer notes and pitch classes, on any
beat; or in their outer notes."""
COARSE = 2.0**-18
"""The weight of a transition that only coarser states have, against one that was seen."""
_RARE = 0.001
_FURTHEST = 7 * SEMITONE + 64
_FIFTH = 7 * SEMITONE + 4
_CODES = 128 * SEMITONE


@dataclass(frozen=True)
class Material:
    """What a piece may be made of."""

    corpus: Corpus
    key: Key
    metre: Metre
    left_out: Sequence[int] = ()
    ranges: Mapping[int, tuple[Pitch, Pitch]] | None = None
    spacing: bool = False
    """A state is a beat and a spacing, so that a slice may stand at any pitch."""

    @cached_property
    def rows(self) -> Ints:
        """The slices of its mode."""
        corpus = self.corpus
        fits = corpus.regular.astype(bool) & (corpus.minor == (self.key.mode == "minor"))
        return np.flatnonzero(fits & ~np.isin(corpus.piece, self.left_out))

    @cached_property
    def own_rows(self) -> Ints:
        """Those in its metre."""
        return np.compress(self.corpus.metre[self.rows] == metre_code(self.metre), self.rows)

    def placed(self, rows: Ints, anywhere: bool = False) -> tuple[Ints, Ints]:
        """Rows, each with a transposition into the key: the nearest, and the other way if that is as near."""
        home = code_of(self.key.tonic) - self.corpus.tonic[rows]
        moves = [fifths * _FIFTH for fifths in (range(-5, 7) if anywhere else (0,))]
        shifts = np.array([(home + move + _FURTHEST) % OCTAVE - _FURTHEST for move in moves])
        shifts = np.vstack([shifts, shifts + OCTAVE])
        near = shifts <= _FURTHEST
        return np.broadcast_to(rows, shifts.shape)[near], shifts[near]

    def in_range(self, rows: Ints, shifts: Ints) -> Bools:
        limits = np.tile([21, 108], (self.corpus.staves + 1, 1))
        for voice, pitches in (self.ranges or {}).items():
            limits[voice] = [pitch.midi for pitch in pitches]
        voices, heights = self.corpus.voices[rows], (self.corpus.pitches[rows] + shifts[:, None]) // SEMITONE
        return np.asarray(
            ((voices == 0) | ((limits[voices, 0] <= heights) & (heights <= limits[voices, 1]))).all(1)
        )

    def harmonies(self, rows: Ints, shifts: Ints) -> Ints:
        """The pitch classes and the bass's, as one number."""
        turns, classes = (shifts + 64) // SEMITONE % 12, self.corpus.pitch_classes[rows]
        turned = (classes << turns | classes >> (12 - turns)) & 0xFFF
        return np.asarray(turned * 12 + (self.corpus.lowest[rows] + shifts) // SEMITONE % 12)

    def shares(self, among: Ints, harmonies: Ints) -> Floats:
        """For each harmony, its share among some slices of the corpus."""
        home = code_of(self.key.tonic) - self.corpus.tonic[among]
        return np.bincount(self.harmonies(among, home), minlength=12 << 12)[harmonies] / max(1, len(among))


class Last(NamedTuple):
    """The last chord of a form, in the first copy of its segment."""

    beat: int
    length: int
    rise: int = 0
    """From there to the end of the piece."""


class Chain:
    """Columns, with a row for each step, in order of beat."""

    def __init__(self, material: Material, grain: int, closes: set[tuple[int, int]], last: Last) -> None:
        """`closes` has the beat and length of each held phrase end."""
        self.material, self.grain, corpus = material, grain, material.corpus
        self.bar, self._last = ticks(material.metre.length), last
        table = np.hstack([self._steps(closes), self._finals(last)])
        table = table[:, material.in_range(table[0], table[1])]
        table = table[:, np.argsort(table[2], kind="stable")]
        rows, shifts, beats, lengths, retimed, stops = table
        following = np.where(stops, rows, rows + 1)
        holds = (corpus.lasting[rows] > corpus.length[rows, None]).any(axis=1) & (stops == 0)
        self.row, self.shift, self.beat, self.length, self.holds = rows, shifts, beats, lengths, holds
        self.following: Ints = following
        self.end_beat: Ints = (beats + lengths) % self.bar
        self.piece, self.shape = corpus.piece[rows], corpus.shape[rows]
        self.top, self.bass = corpus.pitches[rows, 0] + shifts, corpus.lowest[rows] + shifts
        self.stops: Bools = stops > 0
        """A last chord, from which nothing follows."""
        self.seen: Bools = (retimed == 0) & ~self.stops
        self.notes: Ints = corpus.struck[rows].sum(axis=1)
        self.closes, self.arrives = corpus.closes[rows], corpus.closes[following]
        self._with_note: dict[tuple[int, int, bool], Bools] = {}
        self.at_beat = np.searchsorted(beats, np.arange(self.bar + 1))

        both = np.concatenate([rows, following]), np.tile(shifts, 2)
        when = np.concatenate([beats, self.end_beat])
        tops = corpus.pitches[both[0], 0] + both[1]
        self.exact = Grouping(self, self.state_key(when, corpus.shape[both[0]], tops))
        self.groupings = [(self.exact, 1.0)]
        if grain > EXACT:
            outer = (when * _CODES + tops) * _CODES + corpus.lowest[both[0]] + both[1]
            similar = outer * (12 << 12) + material.harmonies(*both)
            self.groupings.append((Grouping(self, similar), COARSE))
            self.groupings += [(Grouping(self, outer), COARSE**2)] * (grain == OUTLINE)
        weights = np.where(retimed, COARSE, 1.0) * self._tonal_fit()
        totals = np.bincount(self.exact.source, weights * ~self.stops, self.exact.count)
        self.weight: Floats = weights / np.maximum(totals, 1)[self.exact.source]

    def __len__(self) -> int:
        return len(self.row)

    def state_key(self, beat: Ints | int, shape: Ints | int, top: Ints | int) -> Ints:
        return np.asarray((beat * len(self.material.corpus.shape) + shape) * _CODES + top)

    def _steps(self, closes: set[tuple[int, int]]) -> Ints:
        """Row, shift, beat, length, whether it is moved in time, and 0."""
        material, corpus = self.material, self.material.corpus
        rows = material.own_rows if self.grain == EXACT else material.rows
        rows = rows[~corpus.is_last[rows]]
        rows = rows[corpus.regular[rows + 1].astype(bool) & (corpus.metre[rows + 1] == corpus.metre[rows])]
        content = np.column_stack(
            [corpus.piece, corpus.beat, corpus.length, corpus.shape, corpus.pitches[:, 0]]
        )
        alike = np.column_stack(
            [content[rows], content[rows + 1, 3:], corpus.closes[rows], corpus.closes[rows + 1]]
        )
        rows = rows[np.sort(np.unique(alike, axis=0, return_index=True)[1])]
        rows, shifts = material.placed(rows, material.spacing)
        beats, lengths = corpus.beat[rows], corpus.length[rows]
        own = corpus.metre[rows] == metre_code(material.metre)
        timings = [(own, beats, lengths)]
        if self.grain > EXACT:
            pulse = _pulse(material.metre)
            pulses = [
                code
                for code in np.unique(corpus.metre).tolist()
                if _pulse(Metre(*divmod(code, 100))) == pulse
            ]
            movable = np.isin(corpus.metre[rows], pulses)
            timings += [(movable, beats % pulse + start, lengths) for start in range(0, self.bar, pulse)]
            timings += [
                (corpus.closes[rows] > 0, 0 * beats + beat, 0 * beats + held) for beat, held in closes
            ]
        tables = [
            np.array([rows, shifts, when, long, 0 * rows + (n > 0), 0 * rows])[
                :, kept & ((n == 0) | ~own | (when != beats) | (long != lengths))
            ]
            for n, (kept, when, long) in enumerate(timings)
        ]
        return np.hstack(tables)

    def _finals(self, last: Last) -> Ints:
        """Each chord with the harmony of a piece's last, at the length that the form asks for."""
        material, corpus = self.material, self.material.corpus
        rows = material.rows
        rows = rows[
            np.unique(
                np.column_stack([corpus.shape, corpus.pitches[:, 0], corpus.tonic, corpus.closes])[rows],
                axis=0,
                return_index=True,
            )[1]
        ]
        rows, shifts = material.placed(rows, material.spacing)
        kept = material.shares(self._last_rows, material.harmonies(rows, shifts)) > 0
        constants = (0 * rows + value for value in (last.beat, last.length, 0, 1))
        return np.array([rows, shifts - last.rise, *constants])[:, kept]

    @cached_property
    def _last_rows(self) -> Ints:
        return self.material.rows[self.material.corpus.is_last[self.material.rows]]

    def _tonal_fit(self) -> Floats:
        """Spacings know no key, so each step is weighed by how common its harmony is in this one."""
        material = self.material
        if not material.spacing:
            return np.ones(len(self))
        return np.minimum(1, 100 * material.shares(material.rows, self.harmony) + _RARE)

    @cached_property
    def typicality(self) -> Floats:
        """How usual each step's texture is on its beat.

        Pieces share bare states most, so paths drift to them.
        """
        corpus, rows = self.material.corpus, self.material.own_rows
        thickness = (corpus.voices[:, :, None] == np.arange(1, min(corpus.staves, 4) + 1)).sum(axis=1)
        textures = np.minimum(thickness, 2) @ 3 ** np.arange(thickness.shape[1])
        counts = np.ones((self.bar, 3 ** thickness.shape[1]))
        np.add.at(counts, (corpus.beat[rows], textures[rows]), 1)
        return np.asarray((counts / counts.max(axis=1, keepdims=True))[self.beat, textures[self.row]])

    @cached_property
    def harmony(self) -> Ints:
        return self.material.harmonies(self.row, self.shift)

    @cached_property
    def opening(self) -> Floats:
        """The weight of each step as the first of a piece.

        One that opens a phrase will do, or a plain one.
        """
        corpus, rows = self.material.corpus, self.material.rows
        is_first, follows_close = np.roll(corpus.is_last, 1), np.roll(corpus.closes > 0, 1)
        standing = np.where(is_first[self.row], 1, np.where(follows_close[self.row], 0.2, _RARE))
        shares = self.material.shares(rows[is_first[rows]], self.harmony) ** 2 + _RARE**2
        return np.asarray(standing * shares / self.weight * np.where(self.seen, 1, COARSE))

    @cached_property
    def ending(self) -> Floats:
        """The weight of each step as the last of a piece."""
        standing = np.where(self.material.corpus.is_last[self.row], 1, np.where(self.closes, 0.01, _RARE))
        corpus, harmony = (
            self.material.corpus,
            self.material.harmonies(self.row, self.shift + self._last.rise),
        )
        is_full = np.all([(corpus.voices[self.row] == v).any(axis=1) for v in (1, corpus.staves)], axis=0)
        return np.asarray(
            standing * np.where(is_full, 1, COARSE**3) * self.material.shares(self._last_rows, harmony) ** 2
        )

    def suits(self, marks: Ints, wanted: Bools | bool) -> Floats:
        """The weight of slices that do or do not end a phrase in the corpus, where one is to end or not."""
        misfit = COARSE * (self.grain > EXACT) if self.material.corpus.has_fermatas else 0.05
        return np.where(np.where(wanted, marks > 0, marks != FERMATA), 1, misfit)

    def with_note(self, voice: int, pitch: int, following: bool) -> Bools:
        """The steps whose slice has it, or whose following slice does."""
        if (key := (voice, pitch, following)) not in self._with_note:
            corpus, rows = self.material.corpus, self.following if following else self.row
            same = (corpus.voices[rows] == voice) & (corpus.pitches[rows] == pitch - self.shift[:, None])
            self._with_note[key] = np.asarray(same.any(axis=1))
        return self._with_note[key]


class Grouping:
    """Numbers for the states that steps leave and reach, and for each state within one piece."""

    def __init__(self, chain: Chain, keys: Ints) -> None:
        """`keys` has the state that each step leaves, and then the one that each reaches.

        Beats sort first.
        """
        self.keys, numbers = np.unique(keys, return_inverse=True)
        self.count = len(self.keys)
        self.source, self.target = np.split(numbers, 2)
        pieces = len(chain.material.corpus.names)
        pairs, numbers = np.unique(numbers * pieces + np.tile(chain.piece, 2), return_inverse=True)
        self.state_of_pair = pairs // pieces
        self.source_pair, self.target_pair = np.split(numbers, 2)


def _pulse(metre: Metre) -> int:
    return 4 * TICKS // metre.unit * (3 if metre.beats % 3 == 0 and metre.unit >= 8 else 1)
