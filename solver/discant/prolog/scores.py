"""Scores and settings as the worker takes them."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from discant.music.choices import as_fact
from discant.music.pitch import NAME, Pitch, parse_name
from discant.music.score import Note, Score, Voice
from discant.music.setting import Setting
from discant.prolog.connection import PATIENCE

Fact = Sequence[object]
"""A name and its arguments, of which None is unbound."""
ScoreJson = dict[str, object]


class Timeline:
    """Turns times into the whole numbers that requests carry."""

    def __init__(self, score: Score, other_times: Iterable[Fraction] = ()) -> None:
        self.score = score
        own = (time for voice in score.voices for note in voice.notes for time in (note.onset, note.duration))
        marked = (mark.onset for marks in (score.figures, score.numerals, score.chords) for mark in marks)
        times = (*own, *marked, *score.barlines, score.length, score.pickup, *other_times)
        self.ticks = lcm(*{time.denominator for time in times})
        self._lines, self._pickup = list(map(self._tick, score.barlines)), self._tick(score.pickup)
        self._first_bar = score.first_bar

    def _tick(self, time: Fraction) -> int:
        return time.numerator * self.ticks // time.denominator

    def span(self, onset: Fraction, end: Fraction, opens: bool, closes: bool) -> list[object]:
        stop = self._tick(end)
        is_whole = not self.ticks % end.denominator
        return [*self._place(self._tick(onset), stop), self._bar_before(stop + (not is_whole)), opens, closes]

    def _bar_before(self, tick: int) -> int:
        return bisect_left(self._lines, tick) - 1 + self._first_bar

    def _place(self, start: int, stop: int) -> list[int]:
        """The score would find the same bar, but fractions are slow to compare."""
        index = bisect_right(self._lines, start) - 1
        bar = index + self._first_bar
        return [start, stop, bar, start - self._lines[index] + (0 if bar else self._pickup)]

    def score_json(self, notes: Iterable[tuple[int, tuple[int, Note]]]) -> ScoreJson:
        """The score with these notes, each given as (id, (voice, note))."""
        score = self.score
        onsets = [
            [self._tick(note.onset) for note in voice.notes]
            + [self._tick(bar.onset) for bar in voice.free_bars]
            for voice in score.voices
        ]
        limits = [(min(times, default=0), max(times, default=0)) for times in onsets]
        rows = []
        for number, (voice, note) in notes:
            first, last = limits[voice - 1]
            start = self._tick(note.onset)
            if note.runs_on:  # a note tied into a free bar is taken to be held as long again
                end = note.end + min(note.duration, score.metre_at(note.end).length)
                span = self.span(note.onset, end, start == first, start == last)
            else:
                stop = start + self._tick(note.duration)
                span = [*self._place(start, stop), self._bar_before(stop), start == first, start == last]
            rows.append([number, voice, note.pitch.atom if note.pitch else "?", *span])
        lines = [*self._lines[:-1], self._tick(score.length)]
        bars = [
            [bar, *score.metre_at(score.barlines[index]), *lines[index : index + 2]]
            for index, bar in enumerate(score.bar_numbers)
        ]
        return {
            "ticks": self.ticks,
            "voices": len(score.voices),
            "bars": json.dumps(bars),
            "fermatas": [int(time * self.ticks) for time in score.fermatas],
            "names": [first_word(voice) for voice in score.voices],
            "notes": json.dumps(rows),
            **self._harmony_json(),
        }

    def _harmony_json(self) -> ScoreJson:
        score, tick = self.score, self._tick
        tables = {
            "figures": [[tick(onset), holds, figures] for onset, figures, holds in score.figures],
            "numerals": [[tick(numeral.onset), numeral.text] for numeral in score.numerals],
            "chords": [
                [tick(onset), tick(end), [[name_atom(key.tonic), key.mode, text] for key, text in readings]]
                for onset, end, readings in score.chords
            ],
        }
        found: ScoreJson = {
            name: json.dumps(rows, ensure_ascii=False) for name, rows in tables.items() if rows
        }
        if score.figures:
            signatures = [(Fraction(0), score.sharps), *score.signature_changes]
            found["signatures"] = [[tick(time), sharps] for time, sharps in reversed(signatures)]
        return found


def score_json(score: Score) -> ScoreJson:
    return Timeline(score).score_json(enumerate(score.in_order()))


def first_word(voice: Voice) -> str:
    """Of its name, which may tell who sings it."""
    return next(iter(re.findall("[a-z]+", voice.name.lower())), "")


def name_atom(pitch: Pitch) -> str:
    return pitch.atom[:-1]


def scale_facts(scale: Sequence[Pitch] | str | None) -> list[Fact]:
    return [["scale", scale if isinstance(scale, str) else [name_atom(p) for p in scale]]] if scale else []


def written_key_facts(score: Score) -> list[Fact]:
    """The signature of a score's file, and the key that it names. MIDI has both or neither."""
    is_signed = score.sharps is not None and (score.spelled or score.key_hint)
    facts: list[Fact] = [["signature", score.sharps]] if is_signed else []
    if hint := re.fullmatch(rf"({NAME}) (\w+)", (score.key_hint or "").lower()):
        facts.append(["hint", name_atom(parse_name(hint[1])), hint[2]])
    return facts


def setting_facts(setting: Setting) -> list[Fact]:
    facts: list[Fact] = [
        ["cantus", setting.cantus_voice or "none"],
        ["mode", name_atom(setting.final), setting.mode],
    ]
    facts += [["species", voice, species] for voice, species in enumerate(setting.species, 1)]
    facts += [["range", voice, low.atom, high.atom] for voice, (low, high) in setting.ranges.items()]
    facts += [["equal_voices"]] if setting.has_equal_voices else []
    facts += [as_fact(key, value) for key, value in setting.choices.items()]
    return facts + scale_facts(setting.scale)


def patience_for(score: Score) -> float:
    """Seconds that one rule may take: longer scores get more."""
    return PATIENCE + score.bars / 10
