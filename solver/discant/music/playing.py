"""Playing out a score's repeats."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, groupby, islice
from typing import NamedTuple, TypeVar

from discant.errors import InputError
from discant.music.chords import Figures, Numeral
from discant.music.marks import each_with_key, keys_where_they_change
from discant.music.score import MOST_BARS, MOST_NOTES, Note, Score

NOT_PLAYED_OUT = "repeat signs are not played out"
Value = TypeVar("Value")
Mark = TypeVar("Mark", Figures, Numeral)


class _Leg(NamedTuple):
    """A stretch of the written score, and how much later it is played."""

    start: Fraction
    end: Fraction
    shift: Fraction


def played_out(score: Score) -> Score:
    """The score as it is played. A note or a slur that runs over a jump is cut there."""
    if not score.route:
        return score
    arrivals = accumulate((end - start for start, end in score.route), initial=Fraction(0))
    legs = [_Leg(start, end, at - start) for (start, end), at in zip(score.route, arrivals, strict=False)]
    lines = _bounded(
        _barlines(score, legs), MOST_BARS if len(legs) <= MOST_BARS else 0, f"{MOST_BARS:,} bars"
    )
    voices, room = [], MOST_NOTES
    for voice in score.voices:
        notes = _bounded(_notes(voice.notes, legs), room, f"{MOST_NOTES:,} notes")
        graces = _bounded(_graces(voice.graces, legs), room - len(notes), f"{MOST_NOTES:,} notes")
        room -= len(notes) + len(graces)
        free = tuple(
            replace(b, onset=b.onset + shift) for b, shift in _met(voice.free_bars, legs, lambda b: b.onset)
        )
        voices.append(replace(voice, notes=_tied(notes), graces=tuple(graces), free_bars=free))

    end = legs[-1].end + legs[-1].shift
    ends = [note.end for voice in voices for note in voice.notes]
    length = end if any(voice.free_bars for voice in voices) else max(ends, default=end)
    metre, metre_changes = _changes(score.metre, score.metre_changes, legs, length)
    sharps, signature_changes = _changes(score.sharps or 0, score.signature_changes, legs, length)
    played = replace(
        score,
        voices=tuple(voices),
        length=length,
        metre=metre,
        metre_changes=metre_changes,
        sharps=sharps if sharps or score.sharps is not None else None,
        signature_changes=signature_changes,
        bar_starts=(),
        route=(),
        fermatas=tuple(time + shift for time, shift in _met(score.fermatas, legs, lambda time: time)),
        slurs=_slurs(score, legs),
        figures=tuple(_marks(score.figures, legs)),
        numerals=keys_where_they_change(_marks(each_with_key(score.numerals), legs)),
        remarks=tuple(remark for remark in score.remarks if remark != NOT_PLAYED_OUT),
    )
    starts = _whole_bars(played, lines, {leg.start + leg.shift for leg in legs})
    if starts != played.barlines[: len(starts)]:
        played = replace(played, bar_starts=starts)
    written = score.double_bars  # each belongs to the music before it
    doubles = {
        time + shift
        for start, end, shift in legs
        for time in written[bisect_right(written, start) : bisect_right(written, end)]
    }
    return replace(played, double_bars=tuple(sorted(doubles & {*played.barlines[1:-1]})))


def _bounded(values: Iterator[Value], most: int, limit: str) -> list[Value]:
    if len(kept := list(islice(values, most + 1))) > most:
        raise InputError(f"more than {limit} when its repeats are played out")
    return kept


def _met(
    values: Iterable[Value], legs: list[_Leg], time: Callable[[Value], Fraction]
) -> Iterator[tuple[Value, Fraction]]:
    """Each value whenever the route passes it, with its shift."""
    ordered = sorted(values, key=time)
    for start, end, shift in legs:
        for value in ordered[bisect_left(ordered, start, key=time) : bisect_left(ordered, end, key=time)]:
            yield value, shift


def _barlines(score: Score, legs: list[_Leg]) -> Iterator[Fraction]:
    """With a line at every jump. A repeat sign may stand after the last note."""
    written = replace(score, length=max(score.length, *(leg.end for leg in legs))).barlines
    for leg in legs:
        yield leg.start + leg.shift
        inner = written[bisect_left(written, leg.start) : bisect_left(written, leg.end)]
        yield from (line + leg.shift for line in inner if line > leg.start)


def _whole_bars(played: Score, lines: list[Fraction], jumps: set[Fraction]) -> tuple[Fraction, ...]:
    """The pieces of bars on both sides of a jump are one bar, if they fit in one."""
    starts, changes = lines[:1], dict(played.metre_changes)
    for line, after in zip(lines[1:], [*lines[2:], played.length], strict=False):
        fits = after - starts[-1] <= played.metre_at(starts[-1]).length
        if line < played.length and not (line in jumps and fits and line not in changes):
            starts.append(line)
    return tuple(starts)


class _Piece(NamedTuple):
    """What is played of a note, and whether a jump took its beginning or its end."""

    note: Note
    lost_start: bool
    lost_end: bool


def _notes(notes: tuple[Note, ...], legs: list[_Leg]) -> Iterator[_Piece]:
    ordered = sorted(notes, key=lambda note: note.onset)
    reach = list(accumulate((note.end for note in ordered), max))
    for start, end, shift in legs:
        for note in ordered[bisect_left(reach, start) : bisect_left(ordered, end, key=lambda n: n.onset)]:
            if (first := max(note.onset, start)) < (last := min(note.end, end)):
                cut = replace(note, onset=first + shift, duration=last - first)
                yield _Piece(cut, first > note.onset, last < note.end)


def _tied(pieces: list[_Piece]) -> tuple[Note, ...]:
    """A tie that leaves before a jump and one that arrives after it, on the same pitch, are one tie."""
    notes: list[Note] = []
    waiting: dict[object, int] = {}
    for note, lost_start, lost_end in pieces:
        index = waiting.pop((note.pitch, note.onset), len(notes)) if lost_start else len(notes)
        if index < len(notes):
            notes[index] = replace(notes[index], duration=notes[index].duration + note.duration)
        else:
            notes.append(note)
        if lost_end:
            waiting[note.pitch, note.end] = index
    return tuple(sorted(notes, key=lambda n: (n.onset, n.duration, n.pitch.height if n.pitch else (0, 0))))


def _graces(graces: tuple[Note, ...], legs: list[_Leg]) -> Iterator[Note]:
    return (replace(note, onset=note.onset + shift) for note, shift in _met(graces, legs, lambda n: n.onset))


def _marks(marks: Iterable[Mark], legs: list[_Leg]) -> list[Mark]:
    played = (mark._replace(onset=mark.onset + shift) for mark, shift in _met(marks, legs, lambda m: m.onset))
    return _bounded(played, MOST_NOTES, f"{MOST_NOTES:,} figures or numerals")


def _changes(
    opening: Value, changes: tuple[tuple[Fraction, Value], ...], legs: list[_Leg], length: Fraction
) -> tuple[Value, tuple[tuple[Fraction, Value], ...]]:
    """A jump brings back what was in force at its goal."""
    timed = []
    for leg in legs:
        first, after = (bisect_left(changes, time, key=lambda c: c[0]) for time in (leg.start, leg.end))
        within = {leg.start: changes[first - 1][1] if first else opening} | dict(changes[first:after])
        timed += [(time + leg.shift, value) for time, value in within.items()]
    start, *later = (next(same) for _, same in groupby(timed, lambda change: change[1]))
    return start[1], tuple(change for change in later if change[0] < length)


def _slurs(score: Score, legs: list[_Leg]) -> tuple[tuple[int, Fraction, Fraction], ...]:
    onsets = [sorted({note.onset for note in voice.notes}) for voice in score.voices]
    slurs = set()
    for start, end, shift in legs:
        for number, first, last in score.slurs:
            if first < end and last > start:
                own = onsets[number - 1]
                after = min(bisect_right(own, last), bisect_left(own, end))
                kept = own[bisect_left(own, max(first, start)) : after]
                if len(kept) > 1:
                    slurs.add((number, kept[0] + shift, kept[-1] + shift))
    return tuple(sorted(slurs))
