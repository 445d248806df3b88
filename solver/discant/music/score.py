"""Scores, finished or with unknowns. Times are in quarters from 0; rests are the gaps between notes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from discant.display import ShownInNotebook
from discant.errors import InputError
from discant.lazy import cached_property
from discant.music.chords import ChordPlace, Figures, Numeral
from discant.music.pitch import Pitch
from discant.music.underlay import Underlay

MOST_VOICES = 32
MOST_NOTES = 50_000
MOST_BARS = 50_000
CLEFS = ("treble", "soprano", "mezzo", "alto", "tenor", "baritone", "bass", "treble8")


class Metre(NamedTuple):
    beats: int
    unit: int

    @staticmethod
    def parse(text: str) -> "Metre":
        found = re.fullmatch(r"\s*([1-9][0-9]?)\s*/\s*(1|2|4|8|16|32)\s*", text)
        if not found:
            raise InputError(f"{text.strip()!r} is not a metre; write one like 4/4 or 3/2")
        return Metre(int(found[1]), int(found[2]))

    @property
    def length(self) -> Fraction:
        return _quarters(self.beats, self.unit)

    @property
    def period(self) -> Fraction:
        """After this time the accents come again: half a bar of four beats, or else a bar."""
        return self.length / 2 if self.beats % 4 == 0 else self.length

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


@cache
def _quarters(beats: int, unit: int) -> Fraction:
    return Fraction(4 * beats, unit)


COMMON_TIME = Metre(4, 4)


@dataclass(frozen=True, slots=True)
class Note:
    """Tied notes are one Note, and a chord is several. A pitch of None is for the solver to choose."""

    pitch: Pitch | None
    onset: Fraction
    duration: Fraction
    runs_on: bool = False
    """Tied into the free bar that follows."""

    @property
    def end(self) -> Fraction:
        return self.onset + self.duration

    def __reduce__(self) -> "tuple[type[Note], tuple[Pitch | None, Fraction, Fraction, bool]]":
        """A frozen dataclass's own way to be unpickled takes several times as long."""
        return Note, (self.pitch, self.onset, self.duration, self.runs_on)


def pitch_of(note: Note) -> Pitch:
    assert note.pitch
    return note.pitch


@dataclass(frozen=True, slots=True)
class FreeBar:
    """A bar, or the rest of one, whose rhythm and pitches the solver chooses."""

    onset: Fraction
    runs_on: bool = False
    """Its last note is tied into what follows."""


@dataclass(frozen=True)
class Voice:
    notes: tuple[Note, ...]
    free_bars: tuple[FreeBar, ...] = ()
    name: str = ""
    clef: str | None = None
    range: tuple[Pitch, Pitch] | None = None
    species: int | None = None
    graces: tuple[Note, ...] = ()
    """They have no length, and rules do not see them."""
    shares_staff: bool = False
    """It is engraved on the staff of the voice above."""
    staff: int | None = field(default=None, compare=False)
    """Which of its file's it was read from."""
    program: int | None = None
    """Its instrument in General MIDI, from 1."""

    @property
    def is_empty(self) -> bool:
        return not self.notes and not self.free_bars

    @property
    def unknowns(self) -> int:
        return len(self.free_bars) + sum(note.pitch is None for note in self.notes)

    @property
    def is_cantus(self) -> bool:
        return bool(re.search(r"\b(cantus|c\.?f)\b", self.name.replace("_", " "), re.IGNORECASE))


@dataclass(frozen=True)
class Score(ShownInNotebook):
    """Voices from the top down."""

    voices: tuple[Voice, ...]
    length: Fraction
    metre: Metre = COMMON_TIME
    metre_changes: tuple[tuple[Fraction, Metre], ...] = ()
    title: str = ""
    key: str | None = None
    """A mode with or without its final, such as `D dorian`."""
    sharps: int | None = None
    """The key signature; flats are negative."""
    signature_changes: tuple[tuple[Fraction, int], ...] = ()
    bar_starts: tuple[Fraction, ...] = ()
    """Given only when some bar is not as long as its metre says."""
    double_bars: tuple[Fraction, ...] = ()
    route: tuple[tuple[Fraction, Fraction], ...] = ()
    """The stretches in the order that its repeat signs give; empty when it is played as written."""
    fermatas: tuple[Fraction, ...] = ()
    """The onsets of the notes or rests that bear one; where the voices differ, the latest."""
    slurs: tuple[tuple[int, Fraction, Fraction], ...] = ()
    """A voice number, and the onsets of the first and the last note."""
    tempo: int | None = None
    """Quarters a minute."""
    key_hint: str | None = None
    """The key that a notation file names. Editors write `C major` unasked, so the notes must bear it out."""
    key_hint_changes: tuple[tuple[Fraction, str], ...] = ()
    scale: str | None = None
    """Note names that replace the key's, or `chromatic`."""
    rules: str | None = None
    """The shipped set that it asks for, or several with commas or plus signs between them."""
    choose: str | None = None
    """The values that it gives to the rules' choices, such as `delay=4, interval=fifth`."""
    without_cantus: bool = False
    """It says that no voice is a cantus."""
    notated: bool = False
    """From a notation file."""
    rests_stand: bool = field(default=False, compare=False)
    """The file says that its empty bars are rests."""
    spelled: bool = True
    """False when the file only gave key numbers, and the spelling is ours."""
    underlay: Underlay | None = None
    """The neumes and text of a chant."""
    figures: tuple[Figures, ...] = ()
    """Under its lowest voice, in order of time."""
    numerals: tuple[Numeral, ...] = ()
    """Those that are written in it, in order of time."""
    chords: tuple[ChordPlace, ...] = field(default=(), compare=False)
    """What the rules are told of its harmony. They are worked out from the rest, and never saved."""
    ontimes: tuple[tuple[Fraction, int, float], ...] = field(default=(), compare=False)
    """From a point set: each onset and MIDI note, with the time as the file writes it."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """What was assumed in reading it."""

    @cached_property
    def barlines(self) -> tuple[Fraction, ...]:
        """Where each bar starts, and where the last one ends."""
        if not (self.metre_changes or self.bar_starts):
            (top, bottom), bars = self.metre.length.as_integer_ratio(), -(-self.length // self.metre.length)
            if bars <= MOST_BARS:
                return tuple(Fraction(bar * top, bottom) for bar in range(bars + 1))
        changes = [time for time, _ in self.metre_changes]
        lines = list(self.bar_starts) or [Fraction(0)]
        while lines[-1] < self.length:
            if len(lines) > MOST_BARS:
                raise InputError(f"more than {MOST_BARS:,} bars")
            later = bisect_right(changes, lines[-1])
            lines.append(min([lines[-1] + self.metre_at(lines[-1]).length, *changes[later : later + 1]]))
        return tuple(lines)

    @cached_property
    def _barlines_in_ticks(self) -> tuple[int, list[int]]:
        """With the ticks to a quarter. Fractions are slow to compare."""
        ticks = lcm(*{line.denominator for line in self.barlines})
        return ticks, [line.numerator * ticks // line.denominator for line in self.barlines]

    @cached_property
    def pickup(self) -> Fraction:
        """What the first bar lacks, when it is an upbeat."""
        return (
            max(Fraction(0), self.metre.length - self.bar_starts[1]) if self.bar_starts[1:] else Fraction(0)
        )

    @property
    def may_have_blanks(self) -> bool:
        """An empty bar may be one that is still to be written, or may part two exercises."""
        return self.notated and not self.rests_stand

    @cached_property
    def first_bar(self) -> int:
        """An upbeat is bar 0."""
        return 0 if self.pickup else 1

    @property
    def bars(self) -> int:
        """The number of the last bar."""
        return len(self.barlines) - 2 + self.first_bar

    @property
    def bar_numbers(self) -> range:
        return range(self.first_bar, self.bars + 1)

    def bar_span(self, bar: int) -> tuple[Fraction, Fraction]:
        return self.barlines[bar - self.first_bar], self.barlines[bar - self.first_bar + 1]

    def music_span(self, bar: int) -> tuple[Fraction, Fraction]:
        """The same, except that a short last bar ends with the music."""
        start, end = self.bar_span(bar)
        return start, min(end, self.length)

    def free_span(self, free: FreeBar) -> tuple[Fraction, Fraction]:
        return free.onset, self.music_span(self.bar_at(free.onset))[1]

    def engraved_span(self, bar: int) -> tuple[Fraction, Fraction]:
        """Rests fill a short last bar, unless it is just what the upbeat lacks."""
        start, end = self.music_span(bar)
        return (start, end) if bar == self.bars and end - start == self.pickup else self.bar_span(bar)

    def bar_at(self, time: Fraction) -> int:
        """The number of the bar in which a note that starts at `time` lies."""
        (ticks, lines), (top, bottom) = self._barlines_in_ticks, time.as_integer_ratio()
        return bisect_right(lines, top * ticks // bottom) - 1 + self.first_bar

    def bar_before(self, time: Fraction) -> int:
        """The number of the bar in which a note that ends at `time` ends."""
        (ticks, lines), (top, bottom) = self._barlines_in_ticks, time.as_integer_ratio()
        return bisect_left(lines, -(-top * ticks // bottom)) - 1 + self.first_bar

    def bars_of(self, note: Note) -> range:
        """The numbers of those in which it sounds."""
        (ticks, lines), (start, per) = self._barlines_in_ticks, note.onset.as_integer_ratio()
        length, unit = note.duration.as_integer_ratio()
        end = -(-(start * unit + length * per) * ticks // (per * unit))
        return range(self.bar_at(note.onset), bisect_left(lines, end) + self.first_bar)

    def offset(self, time: Fraction) -> Fraction:
        """Quarters since the downbeat."""
        bar = self.bar_at(time)
        return time - self.bar_span(bar)[0] + (0 if bar else self.pickup)

    def metre_at(self, time: Fraction) -> Metre:
        index = bisect_right(self.metre_changes, time, key=lambda change: change[0])
        return self.metre_changes[index - 1][1] if index else self.metre

    def remarking(self, *remarks: str) -> "Score":
        return replace(self, remarks=(*self.remarks, *remarks))

    def with_notes(self, change: Callable[[int, Note], Note | None]) -> "Score":
        """`change` takes a note with its voice number, and gives what is to stand there, if anything."""
        voices = (
            replace(voice, notes=tuple(filter(None, (change(number, note) for note in voice.notes))))
            for number, voice in enumerate(self.voices, 1)
        )
        return replace(self, voices=tuple(voices))

    def in_order(self) -> list[tuple[int, Note]]:
        """Each note with its voice number, by onset and then from the top voice down."""
        notes = [(number, note) for number, voice in enumerate(self.voices, 1) for note in voice.notes]
        onsets = [note.onset.as_integer_ratio() for _, note in notes]
        ticks = lcm(*{bottom for _, bottom in onsets})
        times = [top * ticks // bottom for top, bottom in onsets]
        return [notes[place] for place in sorted(range(len(notes)), key=times.__getitem__)]

    def placed_notes(self) -> "list[PlacedNote]":
        """The notes of a finished score, in order."""
        return [PlacedNote(v, self.bar_at(n.onset), n.onset, n.pitch) for v, n in self.in_order() if n.pitch]


@dataclass(frozen=True, slots=True)
class PlacedNote:
    """A note as findings and answers name it."""

    voice: int
    bar: int
    onset: Fraction
    pitch: Pitch
