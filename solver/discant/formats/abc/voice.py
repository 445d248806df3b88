"""One voice of an ABC tune: where its notes fall, and at what pitch."""

import math
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

from discant.errors import InputError
from discant.formats.abc.fields import ACCIDENTALS, NO_SIGNATURE, Signature, StaffOptions
from discant.formats.sheets.sheet import Head, Staff
from discant.formats.sheets.sizes import exact_time, refuse_oversize
from discant.formats.sheets.transposition import Transposition
from discant.music.pitch import LETTERS, Pitch, usual_steps
from discant.music.score import COMMON_TIME, Metre

LENGTH = r"(?:[0-9]{0,4}(?:/[0-9]{0,3}){0,6})"
NOTE = rf"(\^\^?|__?|=)?([A-Ga-g])([,']*)({LENGTH})(-?)"
"""An accidental, a letter, octave marks, a length and a tie."""
_DEEPEST_TUPLET = 8
_START = Fraction(0)


@dataclass
class Settings:
    """What the header gives each voice, and a field in the music changes for one."""

    unit: Fraction | None = None
    metre: Metre | None = None
    signature: Signature = NO_SIGNATURE
    shifts: dict[str, int] = field(default_factory=dict)
    propagation: str = "pitch"
    """An accidental holds to the bar line in every octave (`pitch`), in its own (`octave`), or `not`."""
    name: str = ""
    clef: str = ""

    def apply(self, options: StaffOptions) -> None:
        self.shifts = self.shifts | options.shifts
        self.name = self.name if options.name is None else options.name
        self.clef = self.clef if options.clef is None else options.clef


class AbcVoice:
    def __init__(self, settings: Settings) -> None:
        self.settings = replace(settings)
        self.staff = Staff()
        self.changes_clef = False
        self.time = _START
        self.signatures: dict[Fraction, int] = {}
        self.named_keys: dict[Fraction, str] = {}
        self.fermata = False
        """The coming note has one."""
        self.directions: list[tuple[str, Fraction]] = []
        """Words in this bar, such as D.C."""
        self._barlines = [_START]
        self._rests: list[tuple[Fraction, Fraction, int]] = []
        """Those of several bars: the start, the length of a bar, and how many."""
        self._resting_bars = 0
        self._layer, self._bar_end = 0, _START
        self._accidentals: dict[int, int] = {}
        self._ties: dict[int, dict[int, int]] = {}
        """For each layer, the alterations of the notes that are tied onward, by their place."""
        self._latest: tuple[int, Fraction, dict[int, int]] = (0, _START, {})
        """The latest chord or rest: where its heads start, its onset and its alterations."""
        self._tuplets: list[tuple[Fraction, int]] = []
        """The ratio of each, and how many of its notes are still to come."""
        self._latest_tuplet: tuple[Fraction, int, Fraction] | None = None
        """With its time: a sign that was typed twice counts once."""
        self._broken = Fraction(1)
        """What a broken rhythm does to the coming note."""
        self._slurs: list[int] = []
        """Where in the heads the open ones start."""
        self._transposition = Transposition()
        self.configure(StaffOptions())

    @property
    def bars(self) -> int:
        """By its bar lines, or if those are fewer, by the metre."""
        by_metre = self.time // (self.settings.metre or COMMON_TIME).length
        written = len(self._barlines) - 1 + self._resting_bars
        return written if self._barlines[-1] == self.time else max(written, by_metre)

    @property
    def is_transposed(self) -> bool:
        return bool(self._transposition.semitones % 12)

    def barlines(self) -> set[Fraction]:
        inner = (start + n * length for start, length, count in self._rests for n in range(1, count))
        return {*self._barlines, *inner}

    def configure(self, options: StaffOptions, signature: Signature | None = None) -> None:
        settings = self.settings
        settings.apply(options)
        if signature:
            settings.signature, self._accidentals = signature, {}
        if not self.staff.heads:
            clef = settings.clef if settings.clef != "perc" else ""
            self.staff.label = replace(self.staff.label, name=settings.name, clef=clef or None)
        elif (settings.clef or "treble") != (self.staff.label.clef or "treble"):
            self.changes_clef = True
        key, semitones = settings.signature, sum(settings.shifts.values())
        interval = Transposition(usual_steps(semitones), semitones)
        if semitones % 12 and abs(sharps := key.sharps + interval.fifths) > 6:  # name the key the other way
            interval = Transposition(interval.steps + (1 if sharps > 0 else -1), semitones)
        self._transposition = interval
        self.signatures[self.time] = key.sharps + interval.fifths
        self.named_keys[self.time] = f"{interval.sounding(key.tonic).name} {key.mode}" if key.tonic else ""

    def barline(self) -> None:
        self.time = max(self.time, self._bar_end)
        if self.time != self._barlines[-1]:
            self._barlines.append(self.time)
        self._accidentals, self._layer, self.fermata = {}, 0, False
        refuse_oversize(bars=self.bars)

    def overlay(self) -> None:
        self._bar_end = max(self.time, self._bar_end)
        self.time, self._layer = self._barlines[-1], self._layer + 1
        self._tuplets, self._latest_tuplet = [], None
        refuse_oversize(voices=self._layer + 1)

    def tuplet(self, count: int, within: int = 0, notes: int = 0) -> None:
        """`count` notes in the time of `within`, for the next `notes`; 0 stands for the usual."""
        compound = self.settings.metre is not None and self.settings.metre.beats in (6, 9, 12)
        within = within or (3 if count in (2, 4, 8) or (count not in (3, 6) and compound) else 2)
        ratio, notes = Fraction(within, count), notes or count
        # One that has too few notes left to hold the new one is over.
        self._tuplets = [outer for outer in self._tuplets if outer[1] >= notes]
        if (ratio, notes, self.time) != self._latest_tuplet:
            self._tuplets.append((ratio, notes))
        self._latest_tuplet = ratio, notes, self.time
        if len(self._tuplets) > _DEEPEST_TUPLET:
            raise InputError(f"more than {_DEEPEST_TUPLET} tuplets within one another")

    def tie(self) -> None:
        first, _, alterations = self._latest
        if self._ties.get(self._layer) is alterations:
            return
        self.staff.heads[first:] = [head._replace(tied=True) for head in self.staff.heads[first:]]
        self._ties[self._layer] = alterations

    def break_rhythm(self, signs: str) -> None:
        first, onset, _ = self._latest
        if onset >= self.time or self._broken != 1:
            raise InputError(f"{signs} must stand between two notes")
        shift = (1 - Fraction(1, 2 ** len(signs))) * (1 if ">" in signs else -1)
        self._broken = 1 - shift
        self.time += (self.time - onset) * shift
        self.staff.heads[first:] = [
            head._replace(duration=head.duration * (1 + shift))
            if head.duration
            else head._replace(onset=self.time)
            for head in self.staff.heads[first:]
        ]

    def open_slur(self) -> None:
        self._slurs.append(len(self.staff.heads))

    def close_slur(self) -> None:
        heads = self.staff.heads
        if self._slurs and (first := self._slurs.pop()) < len(heads):
            self.staff.slurs.append((heads[first], heads[-1]))

    def graces(self, notes: str) -> None:
        for note in re.findall(NOTE, notes):
            sounding = self._transposition.sounding(self._written(note))
            self.staff.heads.append(Head(sounding, self.time, _START, self._layer))

    def rest(self, length: str) -> None:
        self._stay_silent(self._unit() * _length(length))

    def rest_for_bars(self, count: str) -> None:
        bars, length = _length(count), (self.settings.metre or COMMON_TIME).length
        self._rests.append((self.time, length, int(bars)))
        self._resting_bars += max(0, int(bars) - 1)
        self._stay_silent(bars * length)

    def _stay_silent(self, length: Fraction) -> None:
        self._latest = len(self.staff.heads), self.time, {}
        self._ties[self._layer] = {}
        self._advance(length)

    def sound(self, chord: str, length: str = "", tied: bool = False) -> None:
        """The next note follows a chord after the length of its first."""
        notes = re.findall(NOTE, chord)
        unit = self._unit() * _length(length) if length else self._unit()
        alterations, ties = dict[int, int](), {}
        self._latest = len(self.staff.heads), self.time, alterations
        for note in notes:
            written, is_tied = self._written(note), tied or bool(note[4])
            alterations[written.place] = written.alteration
            if is_tied:
                ties[written.place] = written.alteration
            sounding, duration = self._transposition.sounding(written), unit * _length(note[3])
            self.staff.heads.append(
                Head(sounding, self.time, duration, self._layer, is_tied, fermata=self.fermata)
            )
        self._ties[self._layer] = ties
        self._advance(self.staff.heads[-len(notes)].duration)

    def _advance(self, length: Fraction) -> None:
        self.time, self.fermata = exact_time(self.time + length), False

    def _unit(self) -> Fraction:
        """The unit length for the coming note, which uses up its share of tuplets and broken rhythm."""
        unit = self.settings.unit
        assert unit
        if self._tuplets or self._broken != 1:
            unit *= self._broken * math.prod(ratio for ratio, _ in self._tuplets)
            self._tuplets = [(ratio, left - 1) for ratio, left in self._tuplets if left > 1]
            self._broken = Fraction(1)
        return unit

    def _written(self, note: tuple[str, ...]) -> Pitch:
        sign, name, marks = note[:3]
        letter, octave = LETTERS.index(name.upper()), 4 + name.islower() + marks.count("'") - marks.count(",")
        place = 7 * octave + letter
        scope = letter if self.settings.propagation == "pitch" else place
        if sign:
            if self.settings.propagation != "not":
                self._accidentals[scope] = ACCIDENTALS[sign]
            return Pitch(letter, ACCIDENTALS[sign], octave)
        in_force = self._accidentals.get(scope, self.settings.signature.alterations[letter])
        return Pitch(letter, self._ties.get(self._layer, {}).get(place, in_force), octave)


@lru_cache(maxsize=256)
def _length(text: str) -> Fraction:
    top, *divisors = text.split("/")
    numbers = [int(top or 1), *(int(divisor or 2) for divisor in divisors)]
    if not all(numbers):
        raise InputError(f"cannot read the length {text!r}")
    return Fraction(numbers[0], math.prod(numbers[1:]))
