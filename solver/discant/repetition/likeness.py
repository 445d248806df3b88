"""How much of a piece stands in others: the cardinality score of each window of bars."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from discant.clock import applied_clock
from discant.engines.problem import Ints
from discant.music.score import Score
from discant.repetition.overlaying import Chords, Overlay

FINE_TICKS = 64 * 9 * 5 * 7 * 11 * 13
"""To a quarter. The usual tuplets fall on them."""


class Likeness(NamedTuple):
    """A window's highest cardinality score, and the piece and the bar at which it is reached."""

    score: float
    source: str
    bar: int | None


def notes_of(score: Score, ticks: int = FINE_TICKS) -> Ints:
    """Three rows: the onset, MIDI number and bar of each distinct note, in the order of time."""
    notes = {(note.onset, note.pitch.midi) for voice in score.voices for note in voice.notes if note.pitch}
    rows = {(round(onset * ticks), midi): score.bar_at(onset) for onset, midi in notes}
    return np.array(sorted((*note, bar) for note, bar in rows.items()), np.int64).reshape(-1, 3).T


def likenesses(
    score: Score, others: Iterable[tuple[str, Ints]], lengths: Sequence[int], ticks: int = FINE_TICKS
) -> dict[int, list[Likeness]]:
    """For each length of window, one for each bar at which it can start. The others are as `notes_of` gives.

    A window is laid over each of them at every shift of time and pitch, and set against the notes under it.
    """
    lines = np.array([round(line * ticks) for line in score.barlines], np.int64)
    lines[-1] = max(lines[-1], (notes := notes_of(score, ticks))[0].max(initial=0) + 1)
    scores = np.zeros((len(lengths), len(lines)))
    sources, places = np.zeros((2, *scores.shape), np.int64)
    overlay = Overlay(Chords(*notes[:2]), lines, np.array(lengths, np.int64), scores, sources, places)
    pieces = list(others)
    for number, (_, own) in enumerate(pieces):
        applied_clock().check("comparing with the corpus")
        overlay.compare(Chords(*own[:2]), number)

    def likeness(row: int, bar: int) -> Likeness:
        if not scores[row, bar]:
            return Likeness(0.0, "", None)
        name, own = pieces[sources[row, bar]]
        return Likeness(round(float(scores[row, bar]), 3), name, int(own[2, places[row, bar]]))

    return {n: [likeness(row, bar) for bar in range(len(lines) - n)] for row, n in enumerate(lengths)}
