"""From slices to a score, and what the corpus says of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from discant.music.score import Note, Score, Voice
from discant.tasks.compose.joins import Placed
from discant.tasks.compose.layout import Layout
from discant.tasks.compose.slices import TICKS, pitch_of

_CHOIR = (("Soprano", "treble"), ("Alto", "treble"), ("Tenor", "treble8"), ("Bass", "bass"))
_HANDS = (("", "treble"), ("", "bass"))


class Transition(NamedTuple):
    onset: Fraction
    """Of the state that it reaches."""
    bits: float
    seen: bool
    """Whether the corpus has it, from just this state to just that."""


def notes_of(layout: Layout, placed: Placed) -> list[tuple[int, int, int]]:
    """Voice, pitch code, and how much longer it sounded in the corpus."""
    corpus, row = layout.model.corpus, placed.row
    columns = corpus.voices[row], corpus.pitches[row] + placed.shift, corpus.lasting[row]
    return [note for note in zip(*(column.tolist() for column in columns), strict=True) if note[0]]


def score_of(layout: Layout, slices: Sequence[Placed]) -> Score:
    corpus, form, key = layout.model.corpus, layout.whole, layout.model.key
    lines: list[list[Note]] = [[] for _ in range(corpus.staves)]
    held: dict[tuple[int, int], int] = {}
    last_chords = {layout.tick(time) for time in form.body.echoes(max(form.body.closes))}
    for placed in slices:
        before, held, was = held, {}, corpus.length.item(placed.row)
        for voice, code, lasting in notes_of(layout, placed):
            fills_slice = lasting >= was or corpus.is_choral or placed.time in last_chords
            length = Fraction(placed.length if fills_slice else min(lasting, placed.length), TICKS)
            if placed.time in last_chords and placed is slices[-1]:
                length += form.length - form.body.length
            line = lines[voice - 1]
            if (index := before.get((voice, code))) is None:
                index = len(line)
                line.append(Note(pitch_of(code), layout.quarters(placed.time), length))
            else:
                line[index] = replace(line[index], duration=line[index].duration + length)
            held |= {(voice, code): index} if placed.holds and lasting > was else {}
    labels = _CHOIR if corpus.is_choral else _HANDS if corpus.staves == 2 else [("", None)] * corpus.staves
    voices = tuple(
        Voice(tuple(line), name=name, clef=clef) for line, (name, clef) in zip(lines, labels, strict=True)
    )
    score = replace(form.frame, voices=voices, key=str(key), sharps=key.sharps)
    if corpus.is_choral or corpus.has_fermatas:
        return replace(score, fermatas=tuple(form.body.closes))
    melody = sorted({note.onset for note in lines[0]})
    phrases = (
        [t for t in melody if start < t <= end] for start, end in pairwise([Fraction(-1), *form.body.closes])
    )
    return replace(score, slurs=tuple((1, own[0], own[-1]) for own in phrases if own[1:]))


class Transitions:
    """How often each state followed each in the pieces of the model."""

    def __init__(self, layout: Layout) -> None:
        self._layout, model = layout, layout.model
        rows = model.own_rows[~model.corpus.is_last[model.own_rows]]
        corpus, (rows, shifts) = model.corpus, model.placed(rows)
        tops = corpus.pitches[:, 0]
        states = corpus.beat[rows], corpus.shape[rows], tops[rows] + shifts
        moves = corpus.length[rows], corpus.shape[rows + 1], tops[rows + 1] - tops[rows]
        self._table = np.array([*states, *moves])[:, np.argsort(corpus.shape[rows])]

    def of(self, slices: Sequence[Placed]) -> list[Transition]:
        """A copy is taken in the key and on the beat of the first, and a join of two keys in any key."""
        layout, found = self._layout, []
        corpus = layout.model.corpus
        for one, other in pairwise(slices):
            top, onward = (corpus.pitches.item(each.row, 0) + each.shift for each in (one, other))
            (_, later, up), (_, next_later, then) = (layout.copy_at(each.time) for each in (one, other))
            first, after = np.searchsorted(self._table[1], corpus.shape[one.row] + np.arange(2))
            beats, _, tops, *moves = self._table[:, first:after]
            here, there = ((one.time - each) % layout.bar for each in (later, next_later))
            leaving = (beats == here) | (beats == there)
            if up == then and not layout.model.spacing:
                leaving &= tops == top - up
            move = [one.length, corpus.shape[other.row], onward - top]
            count = (leaving & (np.transpose(moves) == move).all(axis=1)).sum()
            bits = -math.log2(count / leaving.sum() if count else layout.model.preferences.unseen_join)
            found.append(Transition(layout.quarters(other.time), bits, bool(count)))
        return found
