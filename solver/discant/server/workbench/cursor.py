"""Where a tab is writing, and how the keys move that place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from discant.errors import InputError
from discant.music.editing import Slot, slot_at, slots_of
from discant.music.score import Score

LONGEST = 16
"""Quarters."""


@dataclass(frozen=True)
class Cursor:
    voice: int = 1
    time: Fraction = Fraction(0)
    """The slot that holds this time is selected."""
    caret: Fraction | None = None
    """Where the next note goes, just after one has been entered. Otherwise it replaces the selected one."""
    length: Fraction | None = None
    """Of the next note. None fills the slot."""
    anchor: int | None = None
    """The bar at the other end of a selection of bars."""

    @staticmethod
    def of(fields: Mapping[str, Any]) -> "Cursor":
        match fields:
            case {
                "voice": int(voice),
                "time": time,
                "caret": caret,
                "length": length,
                "anchor": int() | None as anchor,
            }:
                return Cursor(
                    voice,
                    quarters(time),
                    quarters(caret) if caret else None,
                    note_length(length) if length else None,
                    anchor,
                )
        raise InputError("the request is not one that the page makes")

    @staticmethod
    def first(score: Score, length: str | None) -> "Cursor":
        """On the first blank, or else the first note that is not the cantus's."""
        voices = enumerate(score.voices, 1)
        number, _ = max(voices, key=lambda each: (bool(each[1].unknowns), not each[1].is_cantus, -each[0]))
        start = next((slot.start for slot in slots_of(score, number) if slot.is_open), Fraction(0))
        return Cursor(length=Fraction(length) if length else None).selecting(score, number, start)

    def fields(self) -> dict[str, object]:
        times = {"time": self.time, "caret": self.caret, "length": self.length}
        return {"voice": self.voice, "anchor": self.anchor} | {
            name: None if time is None else str(time) for name, time in times.items()
        }

    def within(self, score: Score) -> "Cursor":
        """The score may have changed under it."""
        voice = min(max(1, self.voice), len(score.voices))
        time = self.time if self.time < score.length else slots_of(score, voice)[-1].start
        anchor = self.anchor if self.anchor in score.bar_numbers else None
        return replace(
            self, voice=voice, time=time, caret=self.caret and min(self.caret, score.length), anchor=anchor
        )

    def slot(self, score: Score) -> Slot:
        return slot_at(score, self.voice, self.time)

    def bars(self, score: Score) -> range:
        """Those that are selected, or the one that it is in."""
        own = score.bar_at(self.time)
        first, last = sorted((own, own if self.anchor is None else self.anchor))
        return range(first, last + 1)

    def selecting(self, score: Score, voice: int, time: Fraction, extends: bool = False) -> "Cursor":
        """A note lends its length to the next, unless it is one of the cantus."""
        anchor = (score.bar_at(self.time) if self.anchor is None else self.anchor) if extends else None
        moved = Cursor(voice, time, None, self.length, anchor).within(score)
        slot = moved.slot(score)
        is_lent = slot.kind in ("note", "unknown") and not score.voices[moved.voice - 1].is_cantus
        length = min(slot.end - slot.start, Fraction(LONGEST)) if is_lent else self.length
        return replace(moved, time=moved.time if extends else slot.start, length=length)

    def moved(self, score: Score, by: str, way: int, extends: bool) -> "Cursor":
        slot, voice, time = self.slot(score), self.voice, self.time
        if by == "voice":
            voice += way
        elif by == "end":
            time = score.length if way > 0 else Fraction(0)
        elif by == "bar" or extends:
            is_first_press = extends and self.anchor is None
            bar = score.bar_at(
                time if extends or way < 0 else max(time, slot.end - Fraction(1, 1024))
            ) + way * (not is_first_press)
            time = score.bar_span(min(max(bar, score.first_bar), score.bars))[0]
        else:
            time = slot.end if way > 0 else max(Fraction(0), slot.start - Fraction(1, 1024))
        return self.selecting(score, voice, time, extends)


def quarters(text: object) -> Fraction:
    if not isinstance(text, str) or not re.fullmatch(r"[0-9]{1,6}(/[1-9][0-9]{0,3})?", text):
        raise InputError("the request is not one that the page makes")
    return Fraction(text)


def note_length(text: object) -> Fraction:
    length = quarters(text)
    if not 0 < length <= LONGEST or 96 % length.denominator:
        raise InputError("a note cannot have that length")
    return length
