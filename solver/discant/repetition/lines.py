"""A piece's notes as single lines, laid end to end."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from discant.lazy import cached_property
from discant.repetition.piece import Floats, Piece
from discant.repetition.points import ROW, Ints, Points

_AFTER_REST = 4
"""In semitones of leap, what it costs a line to go on after a rest."""


@dataclass(frozen=True, eq=False)
class Lines:
    piece: Piece
    notes: Ints
    """The piece's notes, line after line. A place is an index into these."""
    line: Ints

    @staticmethod
    def of(piece: Piece) -> "Lines":
        lines = [line for voice in np.unique(piece.voices) for line in _strands(piece, int(voice))]
        return Lines(piece, np.concatenate(lines), np.repeat(np.arange(len(lines)), list(map(len, lines))))

    def __len__(self) -> int:
        return len(self.notes)

    @cached_property
    def points(self) -> Points:
        """In letter names, with each line far later than the one before."""
        ticks = self.piece.ticks[self.notes] + 3 * self.piece.times[-1] * self.line
        return Points(ticks * ROW + self.piece.steps[self.notes])

    @cached_property
    def opens(self) -> Ints:
        """1 for a note that follows a rest or starts a line, and once more at the end."""
        rests = self.piece.ticks[self.notes[1:]] > self.piece.ends[self.notes[:-1]]
        return np.concatenate(([1], rests | (np.diff(self.line) > 0), [1])).astype(np.int64)

    @cached_property
    def moves(self) -> Ints:
        """A number for the time and the interval from each note to the next; a line's last has its own."""
        vectors = np.append(np.diff(self.points.keys), 0)
        last = np.flatnonzero(np.diff(self.line, append=-1))
        vectors[last] = -1 - last
        return np.unique(vectors, return_inverse=True)[1].astype(np.int64)

    @cached_property
    def bits(self) -> Floats:
        """How surprising each move is, alone and after the one before. Scales tell little."""
        alone = np.bincount(self.moves)[self.moves]
        _, pairs, counts = np.unique(
            self.moves * len(self) + np.roll(self.moves, 1), return_inverse=True, return_counts=True
        )
        chance = (alone / len(self) + (counts[pairs] - 1) / (np.roll(alone, 1) + 4)) / 2
        bits: Floats = np.minimum(-np.log2(chance), 6.0)
        return bits


def _strands(piece: Piece, voice: int) -> list[list[int]]:
    """A voice's notes, parted where they sound together. Each goes on from the nearest that has ended."""
    ticks, ends, midi = piece.ticks.tolist(), piece.ends.tolist(), piece.midi.tolist()
    strands: list[list[int]] = []
    for tick, group in groupby(np.flatnonzero(piece.voices == voice).tolist(), ticks.__getitem__):
        chord = set(group)
        free = {number for number, strand in enumerate(strands) if ends[strand[-1]] <= tick}
        if (
            len(strands) == len(chord) == 1
            and ends[strands[0][-1]] - tick <= (tick - ticks[strands[0][-1]]) / 8
        ):
            free = {0}  # legato, as a MIDI file has it
        joins = sorted(
            (abs(midi[note] - midi[last]) + _AFTER_REST * (ends[last] < tick), note, number)
            for number in free
            for last in strands[number][-1:]
            for note in chord
        )
        for _, note, number in joins:
            if note in chord and number in free:
                strands[number].append(note)
                chord.remove(note)
                free.remove(number)
        strands += [[note] for note in sorted(chord)]
    return strands
