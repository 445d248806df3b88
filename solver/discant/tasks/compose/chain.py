"""A corpus in one key and metre, as a Markov chain: a step is a slice and the state that followed it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import Bools, Ints
from discant.lazy import cached_property
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.preferences import Preferences
from discant.tasks.compose.slices import OCTAVE, SEMITONE, code_of, metre_code, ticks
from discant.templates.form.pieces import FERMATA

Floats = NDArray[np.float64]
EXACT, SIMILAR, OUTLINE = range(3)
"""The levels of back-off. Two states count as one if they are equal; if they have the same outer notes and
pitch classes, on any beat; or if they have the same outer notes."""
_FURTHEST = 7 * SEMITONE + 64
_FIFTH = 7 * SEMITONE + 4
_CODES = 128 * SEMITONE


@dataclass(frozen=True)
class Model:
    """The part of a corpus that a piece may be made of."""

    corpus: Corpus
    key: Key
    metre: Metre
    preferences: Preferences
    left_out: Sequence[int] = ()
    ranges: Mapping[int, tuple[Pitch, Pitch]] = field(default_factory=dict)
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
        for voice, pitches in self.ranges.items():
            limits[voice] = [pitch.midi for pitch in pitches]
        voices, heights = self.corpus.voices[rows], (self.corpus.pitches[rows] + shifts[:, None]) // SEMITONE
        within = (limits[voices, 0] <= heights) & (heights <= limits[voices, 1])
        return np.asarray(((voices == 0) | within).all(axis=1))

    def harmonies(self, rows: Ints, shifts: Ints) -> Ints:
        """The pitch classes and the bass's, as one number."""
        semitones, classes = (shifts + 64) // SEMITONE % 12, self.corpus.pitch_classes[rows]
        turned = (classes << semitones | classes >> (12 - semitones)) & 0xFFF
        return np.asarray(turned * 12 + (self.corpus.lowest[rows] + shifts) // SEMITONE % 12)

    def shares(self, chosen: Bools | None, harmonies: Ints) -> Floats:
        """For each harmony, its share among the chosen slices of the mode, or among all."""
        among = self.rows if chosen is None else self.rows[chosen[self.rows]]
        home = code_of(self.key.tonic) - self.corpus.tonic[among]
        return np.bincount(self.harmonies(among, home), minlength=12 << 12)[harmonies] / max(1, len(among))


class LastChord(NamedTuple):
    """The last chord of a form, in the first copy of its segment."""

    beat: int
    length: int
    rise: int = 0
    """From there to the end of the piece."""


class Chain:
    """Columns, with a row for each step, in order of beat."""

    def __init__(self, model: Model, backoff: int, closes: set[tuple[int, int]], last: LastChord) -> None:
        """`closes` has the beat and length of each held phrase end."""
        self.model, self.backoff, corpus = model, backoff, model.corpus
        self.bar, self._last, self.prefers = ticks(model.metre.length), last, model.preferences
        self.unseen = self.prefers.unseen_join
        """The weight of a join that only similar states have."""
        self.last_resort = self.unseen if backoff > EXACT else 0
        """The weight of what the exact chain rules out."""
        table = np.hstack([self._steps(closes), self._finals(last)])
        table = table[:, model.in_range(table[0], table[1])]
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
        if backoff > EXACT:
            outer = (when * _CODES + tops) * _CODES + corpus.lowest[both[0]] + both[1]
            similar = outer * (12 << 12) + model.harmonies(*both)
            self.groupings.append((Grouping(self, similar), self.unseen))
            if backoff == OUTLINE:
                self.groupings.append((Grouping(self, outer), self.unseen**2))
        weights = np.where(retimed, self.unseen, 1.0) * self._tonal_fit()
        totals = np.bincount(self.exact.source, weights * ~self.stops, self.exact.count)
        self.weight: Floats = weights / np.maximum(totals, 1)[self.exact.source]

    def __len__(self) -> int:
        return len(self.row)

    def state_key(self, beat: Ints | int, shape: Ints | int, top: Ints | int) -> Ints:
        return np.asarray((beat * len(self.model.corpus.shape) + shape) * _CODES + top)

    def _steps(self, closes: set[tuple[int, int]]) -> Ints:
        """Beyond EXACT, a slice may also move to another pulse, or to any phrase end."""
        model, corpus = self.model, self.model.corpus
        rows = model.own_rows if self.backoff == EXACT else model.rows
        rows = rows[~corpus.is_last[rows]]
        rows = rows[corpus.regular[rows + 1].astype(bool) & (corpus.metre[rows + 1] == corpus.metre[rows])]
        chords = np.column_stack([corpus.shape, corpus.pitches[:, 0], corpus.closes])
        places = np.column_stack([corpus.piece, corpus.beat, corpus.length])
        steps = np.hstack([places[rows], chords[rows], chords[rows + 1]])
        rows = rows[np.sort(np.unique(steps, axis=0, return_index=True)[1])]  # a repeat counts once
        rows, shifts = model.placed(rows, model.spacing)
        beats, lengths = corpus.beat[rows], corpus.length[rows]
        own = corpus.metre[rows] == metre_code(model.metre)
        tables = [_table(rows, shifts, beats, lengths)[:, own]]

        def add_retimed(wanted: Bools, beat: Ints | int, length: Ints | int) -> None:
            is_new = ~own | (beats != beat) | (lengths != length)
            tables.append(_table(rows, shifts, beat, length, retimed=True)[:, wanted & is_new])

        if self.backoff > EXACT:
            pulse = self.prefers.pulses[metre_code(model.metre)]
            metres = [code for code, its_pulse in self.prefers.pulses.items() if its_pulse == pulse]
            for start in range(0, self.bar, pulse):
                beat = beats % pulse + start
                add_retimed(np.isin(corpus.metre[rows], metres) & (beat < self.bar), beat, lengths)
            for close, held in closes:
                add_retimed(corpus.closes[rows] > 0, close, held)
        return np.hstack(tables)

    def _finals(self, last: LastChord) -> Ints:
        """Each chord with a harmony that may end a piece, at the length that the form asks for."""
        model, corpus = self.model, self.model.corpus
        chords = np.column_stack([corpus.shape, corpus.pitches[:, 0], corpus.tonic, corpus.closes])
        rows = model.rows[np.unique(chords[model.rows], axis=0, return_index=True)[1]]
        rows, shifts = model.placed(rows, model.spacing)
        kept = self._ending_shares(model.harmonies(rows, shifts)) > 0
        return _table(rows, shifts - last.rise, last.beat, last.length, stops=True)[:, kept]

    def _ending_shares(self, harmonies: Ints) -> Floats:
        return self.model.shares(self.model.corpus.ends == self.prefers.ending.harmony_place, harmonies)

    def _tonal_fit(self) -> Floats:
        """Spacings know no key, so each step is weighed by how common its harmony is in this one."""
        if not self.model.spacing:
            return np.ones(len(self))
        shares = self.model.shares(None, self.harmony)
        return np.minimum(1, shares / self.prefers.rare_share + self.prefers.rarest)

    @cached_property
    def typicality(self) -> Floats:
        """How usual each step's texture is on its beat. Without this, paths drift to thin chords."""
        corpus, rows = self.model.corpus, self.model.own_rows
        thickness = (corpus.voices[:, :, None] == np.arange(1, min(corpus.staves, 4) + 1)).sum(axis=1)
        textures = np.minimum(thickness, 2) @ 3 ** np.arange(thickness.shape[1])
        counts = np.ones((self.bar, 3 ** thickness.shape[1]))
        np.add.at(counts, (corpus.beat[rows], textures[rows]), 1)
        usual = (counts / counts.max(axis=1, keepdims=True)) ** self.prefers.texture
        return np.asarray(usual[self.beat, textures[self.row]])

    @cached_property
    def harmony(self) -> Ints:
        return self.model.harmonies(self.row, self.shift)

    @cached_property
    def opening(self) -> Floats:
        """The weight of each step as the first of a piece."""
        (weights, chosen, power), opens = self.prefers.opening, np.roll(self.model.corpus.ends, 1)
        harmony = self.model.shares(opens == chosen, self.harmony) ** power + self.prefers.rarest**power
        place = np.take(weights, opens[self.row])
        return np.asarray(place * harmony / self.weight * np.where(self.seen, 1, self.unseen))

    @cached_property
    def ending(self) -> Floats:
        """The weight of each step as the last of a piece."""
        (weights, _, power), corpus = self.prefers.ending, self.model.corpus
        harmony = self._ending_shares(self.model.harmonies(self.row, self.shift + self._last.rise))
        is_full = np.all([(corpus.voices[self.row] == v).any(axis=1) for v in (1, corpus.staves)], axis=0)
        place = np.take(weights, corpus.ends[self.row])
        return np.asarray(place * np.where(is_full, 1, self.prefers.thin_ending) * harmony**power)

    def suits(self, marks: Ints, wanted: Bools | bool) -> Floats:
        """The weight of slices that do or do not end a phrase in the corpus, where one is to end or not."""
        misfit = max(self.prefers.misplaced_close, self.last_resort)
        return np.where(np.where(wanted, marks > 0, marks != FERMATA), 1, misfit)

    def with_note(self, voice: int, pitch: int, following: bool) -> Bools:
        """The steps whose slice has it, or whose following slice does."""
        if (key := (voice, pitch, following)) not in self._with_note:
            corpus, rows = self.model.corpus, self.following if following else self.row
            same = (corpus.voices[rows] == voice) & (corpus.pitches[rows] == pitch - self.shift[:, None])
            self._with_note[key] = np.asarray(same.any(axis=1))
        return self._with_note[key]


class Grouping:
    """Numbers for the states that steps leave and reach, and for each state within one piece."""

    def __init__(self, chain: Chain, keys: Ints) -> None:
        """`keys` has the state that each step leaves, then the one that each reaches. Beats sort first."""
        self.keys, numbers = np.unique(keys, return_inverse=True)
        self.count = len(self.keys)
        self.source, self.target = np.split(numbers, 2)
        pieces = len(chain.model.corpus.names)
        pairs, numbers = np.unique(numbers * pieces + np.tile(chain.piece, 2), return_inverse=True)
        self.state_of_pair = pairs // pieces
        self.source_pair, self.target_pair = np.split(numbers, 2)


def _table(*columns: Ints | int, retimed: bool = False, stops: bool = False) -> Ints:
    """Steps, from their rows, shifts, beats and lengths."""
    return np.array(np.broadcast_arrays(*columns, retimed, stops))
