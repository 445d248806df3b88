"""Changing a score a stretch at a time. What is taken out and not replaced is left for the solver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from discant.music.marks import with_marks_moved
from discant.music.pitch import Pitch
from discant.music.score import FreeBar, Note, Score, Voice

Span = tuple[Fraction, Fraction]


class Slot(NamedTuple):
    """A stretch of one voice. An `unknown` has a length but no pitch, and a `free` one has neither."""

    start: Fraction
    end: Fraction
    kind: Literal["note", "rest", "unknown", "free"]
    pitches: tuple[Pitch, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.kind in ("unknown", "free")


def slots_of(score: Score, number: int) -> list[Slot]:
    """They follow each other from the start of the score to its end."""
    voice = score.voices[number - 1]
    events = [Slot(*score.free_span(bar), "free") for bar in voice.free_bars]
    for onset, together in groupby(voice.notes, lambda note: note.onset):
        notes = list(together)
        pitches = tuple(note.pitch for note in notes if note.pitch)
        events.append(Slot(onset, max(note.end for note in notes), "note" if pitches else "unknown", pitches))
    events.sort(key=lambda slot: slot.start)
    slots, time = list[Slot](), Fraction(0)
    for event, limit in zip(events, [*(each.start for each in events[1:]), score.length], strict=False):
        slots += [Slot(*span, "rest") for span in by_bars(score, time, event.start)]
        slots.append(event._replace(end=(time := min(event.end, limit))))
    return [*slots, *(Slot(*span, "rest") for span in by_bars(score, time, score.length))]


def slot_at(score: Score, number: int, time: Fraction) -> Slot:
    slots = slots_of(score, number)
    return next((slot for slot in slots if time < slot.end), slots[-1])


def by_bars(score: Score, start: Fraction, end: Fraction) -> Iterator[Span]:
    if start < end:
        lines = score.barlines[
            score.bar_at(start) - score.first_bar + 1 : score.bar_before(end) - score.first_bar + 1
        ]
        yield from pairwise([start, *lines, end])


def with_voice(score: Score, number: int, voice: Voice) -> Score:
    return replace(score, voices=(*score.voices[: number - 1], voice, *score.voices[number:]))


def overwritten(
    score: Score, number: int, span: Span, notes: Sequence[Note] = (), opened: Iterable[Span] = ()
) -> Score:
    """The span holds only these notes and `opened` stretches, and else rests.

    A note that ran into it is cut short. What is left of one that ran out of it is open.
    """
    (start, end), voice = span, score.voices[number - 1]
    kept, free, left_over = list(notes), list[FreeBar](), set(opened)
    for note in voice.notes:
        if note.end < start or note.onset >= end:
            kept.append(note)
        elif note.onset < start:
            kept.append(Note(note.pitch, note.onset, start - note.onset))
        if note.onset < end < note.end:
            left_over.add((end, note.end))
    for bar in voice.free_bars:
        first, last = score.free_span(bar)
        if last <= start or first >= end:
            free.append(replace(bar, runs_on=bar.runs_on and last != start))
        else:
            left_over |= {(first, start), (end, last)}
    for first, last in sorted(
        (each for stretch in left_over for each in by_bars(score, *stretch)), reverse=True
    ):
        joined = [bar for bar in free if bar.onset == last and score.bar_at(last) == score.bar_at(first)]
        if joined or last == score.music_span(score.bar_at(first))[1]:
            free = [*(bar for bar in free if bar not in joined), FreeBar(first)]
        else:
            kept.append(Note(None, first, last - first))
    tied_into = {bar.onset for bar in free}
    kept = [
        replace(note, runs_on=False) if note.runs_on and note.end not in tied_into else note for note in kept
    ]
    kept.sort(key=lambda note: note.onset)
    free.sort(key=lambda bar: bar.onset)
    return with_voice(score, number, replace(voice, notes=tuple(kept), free_bars=tuple(free)))


def reopened(score: Score, number: int, span: Span) -> Score:
    """Where the span reaches a bar line, its rhythm is free again, as is that of unknown notes before it."""
    start, end = span
    for slot in reversed(slots_of(score, number)):
        if slot.end == start and slot.kind == "unknown" and score.bar_at(slot.start) == score.bar_at(start):
            start = slot.start
    widened = overwritten(score, number, (start, end), opened=[(start, end)])
    is_free = any(bar.onset == start for bar in widened.voices[number - 1].free_bars)
    return widened if is_free else overwritten(score, number, span, opened=[span])


def copied(target: Score, source: Score, number: int, span: Span, shift: Fraction = Fraction(0)) -> Score:
    """With what the voice of the source starts in that span, `shift` later. A tied note comes whole."""
    (start, end), voice = span, source.voices[number - 1]
    slots = [slot for slot in slots_of(source, number) if start <= slot.start < end]
    if not slots:
        return target
    last = min(slots[-1].end + shift, target.length)
    notes = [
        Note(note.pitch, note.onset + shift, min(note.duration, last - note.onset - shift))
        for note in voice.notes
        if start <= note.onset < end and note.onset + shift < last
    ]
    free = [(slot.start + shift, slot.end + shift) for slot in slots if slot.kind == "free"]
    return overwritten(target, number, (slots[0].start + shift, last), notes, free)


def with_bar_added(score: Score) -> Score:
    """An open one, at the end."""
    start = score.barlines[-1]
    voices = tuple(replace(voice, free_bars=(*voice.free_bars, FreeBar(start))) for voice in score.voices)
    starts = (*score.barlines[:-1], start) if score.bar_starts else ()
    longer = replace(score, voices=voices, length=start + score.metre_at(start).length, bar_starts=starts)
    for number in range(1, len(voices) + 1) if score.length < start else ():
        longer = reopened(longer, number, (score.length, start))
    return longer


def without_bar(score: Score, bar: int) -> Score:
    start, end = score.music_span(bar)

    def moved(time: Fraction) -> Fraction | None:
        return time if time < start else None if time < end else time - (end - start)

    def each_moved(times: Iterable[Fraction]) -> tuple[Fraction, ...]:
        return tuple(time for time in map(moved, times) if time is not None)

    voices = []
    for number in range(1, len(score.voices) + 1):
        voice = overwritten(score, number, (start, end)).voices[number - 1]
        notes = (replace(note, onset=each_moved([note.onset])[0]) for note in voice.notes)
        free = map(FreeBar, each_moved(each.onset for each in voice.free_bars))
        voices.append(replace(voice, notes=tuple(notes), free_bars=tuple(free)))
    length = score.length - (end - start)
    metres = {
        max(start, time - (end - start)) if time > start else time: metre
        for time, metre in score.metre_changes
    }
    return replace(
        with_marks_moved(score, moved),
        voices=tuple(voices),
        length=length,
        metre=metres.get(Fraction(0), score.metre),
        metre_changes=tuple((time, metre) for time, metre in metres.items() if 0 < time < length),
        bar_starts=each_moved(score.bar_starts),
        double_bars=tuple(filter(None, each_moved(score.double_bars))),
        fermatas=each_moved(score.fermatas),
    )
