"""What a student has still to write."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from discant.music.exercises import empty_bars
from discant.music.score import FreeBar, Score, Voice
from discant.prolog.rule_files import RuleSet, parse_rhythm


class Gap(NamedTuple):
    """From the end of one written note to the start of the next."""

    voice: int
    start: Fraction
    end: Fraction


def open_bars(score: Score, voice: Voice) -> set[int]:
    """The bars that have a `?`."""
    times = [bar.onset for bar in voice.free_bars] + [note.onset for note in voice.notes if not note.pitch]
    return set(map(score.bar_at, times))


def blank_bars(score: Score, number: int, cantus: int | None, rules: RuleSet) -> set[int]:
    """A voice's empty bars, but for those that may be meant as rests.

    Such are any that the rules' rhythms allow, a first bar alone, and those under a held last note.
    """
    voice = score.voices[number - 1]
    rhythms = map(parse_rhythm, rules.declared.get(("rhythms", 0), []))
    if voice.notes and any(all(cell.kind == "rest" for cell in rhythm) for rhythm in rhythms):
        return set()
    guide = score.voices[cantus - 1].notes if cantus else ()
    last = score.bar_at(guide[-1].onset) if guide else score.bars
    blank = {bar for bar in empty_bars(score, voice) if bar <= last} - open_bars(score, voice)
    return blank if score.first_bar + 1 in blank else blank - {score.first_bar}


def gaps_in(score: Score, number: int, bars: Collection[int]) -> list[Gap]:
    """The silences of a voice that touch these bars. Unknown notes count as silence."""
    written = [note for note in score.voices[number - 1].notes if note.pitch]
    in_order, gaps, time = sorted(bars), [], Fraction(0)
    for onset, end in [*((note.onset, note.end) for note in written), (score.barlines[-1],) * 2]:
        touched = bisect_left(in_order, score.bar_at(time)) < bisect_right(in_order, score.bar_before(onset))
        if time < onset and touched:
            gaps.append(Gap(number, time, onset))
        time = max(time, end)
    return gaps


def written_part(score: Score) -> Score:
    voices = (
        replace(v, notes=tuple(replace(n, runs_on=False) for n in v.notes if n.pitch), free_bars=())
        for v in score.voices
    )
    return replace(score, voices=tuple(voices))


def with_gaps_open(score: Score, gaps: Collection[Gap]) -> Score:
    """So that the note before a gap is not taken for its voice's last, nor the one after for its first."""
    voices = (
        replace(voice, free_bars=tuple(FreeBar(gap.start) for gap in gaps if gap.voice == number))
        for number, voice in enumerate(score.voices, 1)
    )
    return replace(score, voices=tuple(voices))
