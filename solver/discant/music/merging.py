"""Joining two versions of a score that have each been changed from one original."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from typing import NamedTuple, TypeVar

from discant.music.chords import Figures, Numeral
from discant.music.editing import copied, slots_of, with_bar_added, without_bar
from discant.music.score import Score

Mark = TypeVar("Mark", Figures, Numeral)
_MARKS = 3
Bars = dict[int, list[tuple[object, ...]]]
"""By bar: what each voice starts in it, and then its figures, its numerals and its fermatas."""


class Merged(NamedTuple):
    score: Score
    contested: list[int]
    """Its bars in which both had changed one voice. Ours is kept."""
    unplaced: list[int]
    """Our changed bars that have no place in theirs."""


def merged(original: Score, ours: Score, theirs: Score) -> Merged:
    """Theirs, with our changes bar by bar and voice by voice."""
    before, own, other = map(_contents, (original, ours, theirs))
    came_from, went_to = {new: old for old, new in _aligned(before, own).items()}, _aligned(before, other)
    contested, unplaced, score = [], [], theirs
    voices = _matching_voices(ours, theirs)
    for bar, parts in own.items():
        old = came_from.get(bar)
        changed = [index for index, part in enumerate(parts) if old is None or part != before[old][index]]
        if old is None and bar > max(came_from, default=0) and len(voices) == len(ours.voices):
            score = with_bar_added(score)
        place = (
            score.bars
            if old is None and score.bars > theirs.bars
            else went_to.get(old)
            if old is not None
            else None
        )
        if not changed:
            continue
        span = ours.music_span(bar)
        if place is None or not _fits(span, score.music_span(place)):
            unplaced.append(bar)
            continue
        shift = score.bar_span(place)[0] - span[0]
        for index in changed:
            if index >= len(ours.voices):
                score = _with_marks(score, ours, index - len(ours.voices), span, shift)
            elif index in voices:
                source = replace(ours, voices=(ours.voices[index],) * len(score.voices))
                score = copied(score, source, voices[index] + 1, span, shift)
                if old is not None and other[place][voices[index]] not in (before[old][index], parts[index]):
                    contested.append(place)
            else:
                unplaced.append(bar)
    for old in sorted(before.keys() - came_from.values(), reverse=True):
        if old in went_to and other[went_to[old]] == before[old] and score.bars > 1:
            score = without_bar(score, went_to[old])
    return Merged(score, sorted(set(contested)), sorted(set(unplaced)))


def _fits(one: tuple[Fraction, Fraction], other: tuple[Fraction, Fraction]) -> bool:
    return one[1] - one[0] == other[1] - other[0]


def _matching_voices(ours: Score, theirs: Score) -> dict[int, int]:
    """By their names. Where those do not pair them all, and their number is the same, by their places."""
    places = {voice.name: index for index, voice in enumerate(theirs.voices)}
    named = {index: places[voice.name] for index, voice in enumerate(ours.voices) if voice.name in places}
    if len(ours.voices) != len(theirs.voices) or len(set(named.values())) == len(ours.voices):
        return named

    def cantus_last(score: Score) -> list[int]:
        return sorted(range(len(score.voices)), key=lambda index: score.voices[index].is_cantus)

    return dict(zip(cantus_last(ours), cantus_last(theirs), strict=True))


def _contents(score: Score) -> Bars:
    found: dict[int, list[list[object]]] = {
        bar: [[] for _ in range(len(score.voices) + _MARKS)] for bar in score.bar_numbers
    }
    for index in range(len(score.voices)):
        for slot in slots_of(score, index + 1):
            found[score.bar_at(slot.start)][index].append(
                (score.offset(slot.start), slot.end - slot.start, *slot[2:])
            )
    timed: list[Sequence[tuple[Fraction, object]]] = [
        [(mark.onset, mark[1:]) for mark in score.figures],
        [(mark.onset, mark[1:]) for mark in score.numerals],
        [(time, None) for time in score.fermatas],
    ]
    for index, marks in enumerate(timed, len(score.voices)):
        for time, mark in marks:
            found[score.bar_at(time)][index].append((score.offset(time), mark))
    return {bar: list(map(tuple, parts)) for bar, parts in found.items()}


def _aligned(old: Bars, new: Bars) -> dict[int, int]:
    """Where each bar has gone. With as many bars as before, none has moved.

    Otherwise it goes by the voice that has changed least, unless all its bars are alike.
    """
    if len(old) == len(new):
        return dict(zip(old, new, strict=True))
    old_voices, new_voices = (list(zip(*bars.values(), strict=True))[:-_MARKS] for bars in (old, new))
    matchers = [
        (len(set(a)), SequenceMatcher(None, a, b, autojunk=False)) for a in old_voices for b in new_voices
    ]
    _, steadiest = max(matchers, key=lambda each: each[0] * each[1].ratio() ** 4)
    olds, news = list(old), list(new)
    pairs = (zip(olds[a:b], news[c:d], strict=False) for _, a, b, c, d in steadiest.get_opcodes())
    return {before: after for pair in pairs for before, after in pair}


def _with_marks(
    score: Score, ours: Score, kind: int, span: tuple[Fraction, Fraction], shift: Fraction
) -> Score:
    def is_inside(time: Fraction) -> bool:
        return span[0] <= time < span[1]

    def joined(theirs: tuple[Mark, ...], own: tuple[Mark, ...]) -> tuple[Mark, ...]:
        kept = [mark for mark in theirs if not is_inside(mark.onset - shift)]
        kept += [mark._replace(onset=mark.onset + shift) for mark in own if is_inside(mark.onset)]
        return tuple(sorted(kept, key=lambda mark: mark.onset))

    if kind == 0:
        return replace(score, figures=joined(score.figures, ours.figures))
    if kind == 1:
        return replace(score, numerals=joined(score.numerals, ours.numerals))
    fermatas = [time for time in score.fermatas if not is_inside(time - shift)]
    return replace(
        score,
        fermatas=tuple(sorted([*fermatas, *(time + shift for time in ours.fermatas if is_inside(time))])),
    )
