"""Reading RomanText: an analysis in Roman numerals, by bar and beat, such as `m2 V6 b3 G: ii`."""

import re
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from discant.errors import InputError, blaming
from discant.formats.numerals import parse_key, parse_numeral
from discant.formats.wording import NO_METRE
from discant.music.chords import Numeral
from discant.music.keys import Key
from discant.music.marks import keys_where_they_change
from discant.music.score import COMMON_TIME, MOST_BARS, MOST_NOTES, Metre, Note, Score, Voice

_VOICES = ("soprano", "alto", "tenor", "bass")
_BAR = (
    r"m(?P<first>[0-9]{1,6})(?P<ending>[a-h]?)(?:-m?(?P<last>[0-9]{1,6})[a-h]?)?(?P<variant>\s*var\w*)?"
    r"(?:\s*=\s*m(?P<model>[0-9]{1,6})[a-h]?(?:-m?(?P<model_end>[0-9]{1,6})[a-h]?)?)?(?P<chords>\s.*)?"
)
_NO_CHORD = r"[:|]+|NC|\?.*|KS-?[0-7]"
"""Ends of phrases, repeat signs, silence, keys that the analyst is unsure of, and signatures."""


class _Entry(NamedTuple):
    key: Key | None
    numeral: str
    line: int


def beat_length(metre: Metre) -> Fraction:
    """In quarters. The beat of 6/8, 6/4 and 3/8 is dotted."""
    is_compound = metre.beats % 3 == 0 and (metre.beats > 3 or metre.unit >= 8)
    return Fraction(12 if is_compound else 4, metre.unit)


def numerals_for(text: str, score: Score, name: str) -> tuple[Numeral, ...]:
    """An analysis, laid on its score. A pivot chord is taken in the new key."""
    analysis = _Analysis(text, name, score.metre)
    return _laid_on(score, analysis, analysis.bars_before(score))


def _laid_on(score: Score, analysis: "_Analysis", shift: int) -> tuple[Numeral, ...]:
    """The analysis gives each bar a number that is higher by `shift`."""
    numerals = []
    for number, bar in sorted(analysis.bars.items()):
        for offset, entry in sorted(bar.items()):
            with blaming(f"{analysis.place(entry.line)}: bar {number}"):
                time = _time_in(score, number - shift, offset / analysis.metres[number].length)
                numerals.append(Numeral(time, entry.numeral, entry.key))
    return keys_where_they_change(numerals)


def _time_in(score: Score, bar: int, share: Fraction) -> Fraction:
    """By its share of a full bar, since an analysis in 12/8 may go with a score in 4/4."""
    if bar not in score.bar_numbers:
        raise InputError(f"the score has no such bar; its bars are {score.first_bar} to {score.bars}")
    start, end = score.music_span(bar)
    time = start + share * score.metre_at(start).length - (0 if bar else score.pickup)
    if not start <= time < end:
        raise InputError("a numeral stands on a beat that this bar of the score lacks")
    return time


def read_romantext(text: str) -> list[Score]:
    """Four voices for the solver to write, with a chord for each numeral."""
    analysis = _Analysis(text, "", None)
    frame = analysis.empty_score()
    numerals = _laid_on(frame, analysis, analysis.first_bar - frame.first_bar)
    ends = [*(numeral.onset for numeral in numerals[1:]), frame.length]
    notes = tuple(Note(None, each.onset, end - each.onset) for each, end in zip(numerals, ends, strict=True))
    score = replace(frame, voices=tuple(Voice(notes, name=name) for name in _VOICES), numerals=numerals)
    key = numerals[0].key
    return [replace(score, key=str(key), sharps=key.sharps) if key and abs(key.sharps) <= 7 else score]


class _Analysis:
    """Its bars are numbered through, as they stand in the score: a second ending follows the first."""

    def __init__(self, text: str, name: str, metre: Metre | None) -> None:
        self.bars: dict[int, dict[Fraction, _Entry]] = {}
        """The chords of each, by quarters since its downbeat."""
        self.metres: dict[int, Metre] = {}
        self._metre = metre or COMMON_TIME
        self._beat = beat_length(self._metre)
        self._names_metre = False
        self._name, self._title = name, ""
        self._key: Key | None = None
        self._extra_bars = self._chords = 0
        for self._line, line in enumerate(text.splitlines(), 1):
            with blaming(self.place(self._line)):
                self._read(line.strip("\ufeff \t"))
        if not any(self.bars.values()):
            raise InputError(f"{name}{': ' * bool(name)}no numerals found; write them like m1 C: I b3 V")

    def place(self, line: int) -> str:
        return f"{self._name}:{line}" if self._name else f"line {line}"

    @property
    def first_bar(self) -> int:
        return next(number for number, bar in self.bars.items() if bar)

    def bars_before(self, score: Score) -> int:
        """Some analysts call an upbeat bar 1, and some scores fill it up with rests."""
        first = self.first_bar
        if score.pickup:
            return int(first == 1 and min(self.bars[1]) == score.pickup and max(self.bars) > score.bars)
        return -1 if first == 0 else 0

    def empty_score(self) -> Score:
        """Its bars. If it starts within one, that is an upbeat, which the last bar completes if it can."""
        first, stated = self.first_bar, sorted(self.metres)
        metres = [self.metres[stated[bisect_right(stated, n) - 1]] for n in range(first, stated[-1] + 1)]
        pickup = min(self.bars[first]) if metres[1:] else Fraction(0)
        starts, changes, time = [], [], -pickup
        for index, metre in enumerate(metres):
            starts.append(max(time, Fraction(0)))
            changes += [(time, metre)] if index and metre != metres[index - 1] else []
            time += metre.length
        completed = starts[-1] + pickup
        is_short = pickup and starts[-1] + max(self.bars[stated[-1]], default=0) < completed < time
        return Score(
            (),
            completed if is_short else time,
            metres[0],
            tuple(changes),
            title=self._title,
            bar_starts=tuple(starts) if pickup else (),
            remarks=() if self._names_metre else (NO_METRE,),
        )

    def _read(self, line: str) -> None:
        header, _, value = (part.strip() for part in line.partition(":"))
        if found := re.fullmatch(_BAR, line):
            if not found["variant"]:
                self._bar_line(found)
        elif re.match("m[0-9]", line):
            raise InputError(f"cannot read {line[:20]!r}; write a bar like m3 I b3 V, or m5-8 = m1-4")
        elif header.lower() == "time signature":
            self._take_metre(value)
        elif header.lower() in ("title", "piece"):
            self._title = self._title or " ".join(value.split())

    def _take_metre(self, text: str) -> None:
        """In a slow 6/8, the beat is an eighth."""
        written = re.sub("slow|fast", "", text).strip(" ?")
        self._metre = Metre.parse({"c": "4/4", "c|": "2/2", "cut": "2/2"}.get(written.lower(), written[:20]))
        self._beat = Fraction(4, self._metre.unit) if "slow" in text else beat_length(self._metre)
        self._names_metre = True

    def _bar_line(self, found: re.Match[str]) -> None:
        latest = next(reversed(self.bars), -1)
        if found["ending"] > "a":
            self._extra_bars = max(self._extra_bars, latest + 1 - int(found["first"]))
        first, last = (int(found[end] or found["first"]) + self._extra_bars for end in ("first", "last"))
        if last > MOST_BARS:
            raise InputError(f"more than {MOST_BARS:,} bars")
        if not latest <= first <= last:
            raise InputError(f"bar {found['first']} is out of order")
        with blaming(f"bar {found['first']}"):
            if found["model"]:
                self._copy(
                    range(first, last + 1), int(found["model"]), int(found["model_end"] or found["model"])
                )
            else:
                self.metres[first] = self._metre
                self._chords_of(self.bars.setdefault(first, {}), (found["chords"] or "").replace(":", ": "))
        if self._chords > MOST_NOTES // len(_VOICES):
            raise InputError(f"more than {MOST_NOTES // len(_VOICES):,} chords")

    def _copy(self, numbers: range, model: int, model_end: int) -> None:
        """The chords keep their keys."""
        if model_end - model + 1 != len(numbers) or model_end >= numbers[0]:
            raise InputError("it must repeat as many earlier bars as it has, as in m5-8 = m1-4")
        for number, original in zip(numbers, range(model, model_end + 1), strict=True):
            self.metres[number], self.bars[number] = self._metre, {}
            for offset, entry in self.bars.get(original, {}).items():
                self._key = entry.key
                self.bars[number][offset] = entry._replace(line=self._line)
                self._chords += 1

    def _chords_of(self, bar: dict[Fraction, _Entry], text: str) -> None:
        """Of two chords on one beat, the later counts."""
        offset = Fraction(0)
        for word in text.split():
            if re.fullmatch(_NO_CHORD, word):
                continue
            if word.endswith(":"):
                self._key = parse_key(word.rstrip(";:"))
            elif re.match("b[0-9]", word):
                offset = _beats_gone(word) * self._beat
                if offset >= self._metre.length:
                    raise InputError(f"a bar of {self._metre} has no beat {word[1:20]}")
            elif offset in bar and bar[offset].key == self._key and not re.search(r"\bb[0-9]", text):
                raise InputError(
                    f"{bar[offset].numeral} and {word[:20]} stand on one beat; name the next, like b3"
                )
            else:
                bar[offset] = _Entry(self._key, parse_numeral(word), self._line)
                self._chords += 1


def _beats_gone(word: str) -> Fraction:
    """`b2.5` is one and a half. `b1.33` is a third, and `b1.66.5` half of a third after two thirds."""
    found = re.fullmatch(r"b([1-9][0-9]?)(?:\.([0-9]{1,6}))?(?:\.([0-9]{1,6}))?\.?", word)
    if not found:
        raise InputError(f"cannot read the beat {word[:20]!r}; write one like b2 or b3.5")
    part, smaller = _simplest(found[2] or "0"), _simplest(found[3] or "0")
    return int(found[1]) - 1 + part + smaller / part.denominator


def _simplest(decimals: str) -> Fraction:
    """The fraction that was rounded or cut to these decimals."""
    written = Fraction(f"0.{decimals}")
    near = (Fraction(round(written * parts), parts) for parts in range(1, 49))
    return next(
        (each for each in near if abs(each - written) < Fraction(1, 10 ** max(2, len(decimals)))), written
    )
