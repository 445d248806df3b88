"""The rhythm of voices that are written in block chords. kb/harmonic_rhythm.pl says when those are struck."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from discant.music.score import Note, Score, Voice
from discant.prolog.worker import Worker

Span = tuple[Fraction, Fraction]


def with_rhythm(worker: Worker, score: Score) -> Score:
    """Its free bars become unknown notes, on the times of the chords."""
    if not any(voice.free_bars for voice in score.voices):
        return score
    times = worker.chord_times(score)
    voices = (
        replace(
            voice,
            notes=tuple(
                sorted(
                    [*(replace(n, runs_on=False) for n in voice.notes), *_unknowns(score, voice, times)],
                    key=lambda note: note.onset,
                )
            ),
            free_bars=(),
        )
        for voice in score.voices
    )
    return replace(score, voices=tuple(voices))


def _unknowns(score: Score, voice: Voice, times: Sequence[Span]) -> Iterator[Note]:
    stretches: list[Span] = []
    for start, end in map(score.free_span, voice.free_bars):
        stretches.append((stretches.pop()[0] if stretches and stretches[-1][1] == start else start, end))
    for start, end in stretches:
        first, after = (
            bisect_right(times, start, key=lambda t: t[1]),
            bisect_left(times, end, key=lambda t: t[0]),
        )
        for onset, until in times[first:after]:
            yield Note(None, max(onset, start), min(until, end) - max(onset, start))
