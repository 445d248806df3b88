"""The four voices that are to be written, with their rhythm."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from discant.formats.numerals import parse_progression
from discant.music.chords import Numeral
from discant.music.four_parts import PARTS
from discant.music.score import COMMON_TIME, Metre, Note, Score, Voice
from discant.prolog.worker import Worker

Span = tuple[Fraction, Fraction]


def progression_score(text: str, metre: Metre | None) -> Score:
    """A bar to each chord, unless bar lines share the bars among them."""
    metre, bars = metre or COMMON_TIME, parse_progression(text)
    notes, numerals = [], []
    for number, chords in enumerate(bars if bars[1:] else [[chord] for chord in bars[0]]):
        onset = number * metre.length
        for (key, numeral), length in zip(chords, _lengths(metre, len(chords)), strict=True):
            notes.append(Note(None, onset, length))
            numerals.append(Numeral(onset, numeral, key))
            onset += length
    key = numerals[0].key
    voices = tuple(Voice(tuple(notes)) for _ in PARTS)
    return Score(
        voices,
        notes[-1].end,
        metre,
        key=key and str(key),
        sharps=key and key.sharps,
        numerals=tuple(numerals),
    )


def _lengths(metre: Metre, count: int) -> list[Fraction]:
    """Where they do not divide the bar's beats evenly, the first chord takes what is left."""
    if count > metre.beats or not metre.beats % count:
        return [metre.length / count] * count
    beat = metre.length / metre.beats
    return [beat * (metre.beats - count + 1), *[beat] * (count - 1)]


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
    for start, end in (score.music_span(score.bar_at(bar.onset)) for bar in voice.free_bars):
        stretches.append((stretches.pop()[0] if stretches and stretches[-1][1] == start else start, end))
    for start, end in stretches:
        first, after = (
            bisect_right(times, start, key=lambda t: t[1]),
            bisect_left(times, end, key=lambda t: t[0]),
        )
        for onset, until in times[first:after]:
            yield Note(None, max(onset, start), min(until, end) - max(onset, start))
