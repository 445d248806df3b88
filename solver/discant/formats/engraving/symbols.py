"""A voice as the symbols of a staff: notes, chords and rests that each have one written value."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from discant.music.pitch import Pitch
from discant.music.score import Note, Score, Voice

_MOST_REMEMBERED = 4096
_LONGEST = Fraction(16)


class Stroke(NamedTuple):
    """Notes that share a stem from `start` to `end`. A grace note has no length, and a rest no notes."""

    start: Fraction
    end: Fraction
    notes: Sequence[Note] = ()


@dataclass(eq=False)
class Symbol:
    voice: int
    start: Fraction
    length: Fraction
    notes: Sequence[Note]
    accidentals: set[Pitch] = field(default_factory=set)
    """The pitches that are printed with a sign."""
    beams: list[str] = field(default_factory=list)
    tuplet: list[str] = field(default_factory=list)
    """Whether a tuplet starts or stops here."""
    slurs: list[tuple[str, int]] = field(default_factory=list)
    fermata: str = ""
    stem: str = ""

    @property
    def end(self) -> Fraction:
        return self.start + self.length

    @property
    def pitches(self) -> list[Pitch]:
        return [note.pitch for note in self.notes if note.pitch]

    @property
    def value(self) -> Fraction:
        """Its length as it is written, without its dots and outside its tuplet."""
        return _value_and_dots(*self.length.as_integer_ratio())[0]

    @property
    def dots(self) -> int:
        return _value_and_dots(*self.length.as_integer_ratio())[1]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _value_and_dots(numerator: int, denominator: int) -> tuple[Fraction, int]:
    plain = Fraction(numerator, denominator) / _tuplet_ratio(denominator)
    value = _power_of_two(plain) if plain else Fraction(1, 2)
    return value, (plain / value).denominator.bit_length() - 1


def tuplet_ratio(length: Fraction) -> Fraction:
    """2/3 for a length in a triplet, 4/5 in a quintuplet, and 1 outside tuplets."""
    return _tuplet_ratio(length.denominator)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _tuplet_ratio(denominator: int) -> Fraction:
    odd = denominator // (denominator & -denominator)
    return _power_of_two(Fraction(odd)) / odd


def _power_of_two(most: Fraction) -> Fraction:
    power = Fraction(2) ** (most.numerator.bit_length() - most.denominator.bit_length())
    return power if power <= most else power / 2


def layers_of(voice: Voice) -> list[list[Stroke]]:
    """The voice's chords, in as few layers as hold them without overlap."""
    spans = groupby(sorted(voice.notes, key=lambda n: (n.onset, n.end)), lambda n: (n.onset, n.end))
    strokes = [*_graces(voice), *(Stroke(start, end, list(notes)) for (start, end), notes in spans)]
    layers: list[list[Stroke]] = [[]]
    for stroke in sorted(strokes, key=lambda stroke: stroke.start):
        free = next((layer for layer in layers if not layer or layer[-1].end <= stroke.start), None)
        if free is None:
            layers.append(free := [])
        free.append(stroke)
    return layers


def single_layer(voice: Voice) -> list[Stroke]:
    """The voice in one layer: a note that is held against others is tied from chord to chord.

    The note struck last comes first in its chord, for that one bears the chord's slurs.
    """
    notes = sorted(voice.notes, key=lambda note: -note.onset)
    times = sorted({time for note in (*notes, *voice.graces) for time in (note.onset, note.end)})
    sounding: list[list[Note]] = [[] for _ in times[1:]]
    for note in notes:
        for index in range(bisect_left(times, note.onset), bisect_left(times, note.end)):
            sounding[index].append(note)
    chords = (Stroke(*span, own) for span, own in zip(pairwise(times), sounding, strict=True) if own)
    return sorted([*_graces(voice), *chords], key=lambda stroke: stroke.start)


def _graces(voice: Voice) -> list[Stroke]:
    return [Stroke(grace.onset, grace.onset, [grace]) for grace in voice.graces]


def symbols_by_bar(
    score: Score, voice: int, layer: list[Stroke], has_whole_rests: bool = False
) -> dict[int, list[Symbol]]:
    """The layer with its rests, tuplets and beams. A bar in which it is silent is left out."""
    strokes: dict[int, list[Stroke]] = defaultdict(list)
    for start, end, notes in layer:
        first = min(score.bar_at(start), score.bars)
        for bar in range(first, max(first, score.bar_before(end)) + 1):
            opening, close = score.bar_span(bar)
            strokes[bar].append(Stroke(max(start, opening), min(end, close), notes))
    return {bar: bar_symbols(score, bar, voice, own, has_whole_rests) for bar, own in strokes.items()}


def bar_symbols(
    score: Score, bar: int, voice: int, strokes: list[Stroke], has_whole_rests: bool = False
) -> list[Symbol]:
    time, close = score.engraved_span(bar)
    metre, downbeat = score.metre_at(time), time - score.offset(time)
    is_compound = metre.beats % 3 == 0 and (metre.beats > 3 or metre.unit > 4)
    beat = Fraction(4, metre.unit) * 3 if is_compound else max(Fraction(1), Fraction(4, metre.unit))
    symbols = []
    for stroke in [*strokes, Stroke(close, close)]:
        for start, end, notes in (Stroke(time, stroke.start), stroke):
            if notes and start == end:
                symbols.append(Symbol(voice, start, Fraction(0), notes))
            for length in _written_lengths(start - downbeat, end - downbeat, beat, is_rest=not notes):
                symbols.append(Symbol(voice, start, length, notes))
                start += length
        time = stroke.end
    if not has_whole_rests and all(len(symbol.notes) != 1 for symbol in symbols):
        symbols = [half for symbol in symbols for half in _without_whole_rest(symbol)]
    for group in _tuplet_groups([symbol for symbol in symbols if symbol.length], downbeat):
        if tuplet_ratio(group[0].length) != 1:
            group[0].tuplet.append("start")
            group[-1].tuplet.append("stop")
        for (_, is_flagged), run in groupby(
            group, lambda each: ((each.start - downbeat) // beat, bool(each.notes) and each.value < 1)
        ):
            if is_flagged:
                _beam(list(run))
    return symbols


def _without_whole_rest(symbol: Symbol) -> list[Symbol]:
    """In a bar with no single note, music21 takes a lone whole or breve rest to last the whole bar."""
    if symbol.notes or symbol.length not in (4, 8):
        return [symbol]
    half = symbol.length / 2
    return [Symbol(symbol.voice, start, half, ()) for start in (symbol.start, symbol.start + half)]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _written_lengths(start: Fraction, end: Fraction, beat: Fraction, is_rest: bool) -> tuple[Fraction, ...]:
    """Values that add up to a stretch of a bar, parted at the beats where one will not do."""
    if start == end:
        return ()
    length, ratio = end - start, tuplet_ratio(end - start)
    plain = min(_LONGEST, _power_of_two(length / ratio)) * ratio
    is_single = length in (plain, plain * Fraction(3, 2), plain * Fraction(7, 4))
    in_step = all(ratio.denominator % tuplet_ratio(time).denominator == 0 for time in (start, end))
    if is_single and in_step and not (is_rest and start % beat):
        return (length,)
    for step in (beat, Fraction(1)) if ratio != 1 or not in_step else (beat,):
        cut = (start // step + 1) * step if start % step else end // step * step
        if start < cut < end:
            return _written_lengths(start, cut, beat, is_rest) + _written_lengths(cut, end, beat, is_rest)
    if is_single:
        return (length,)
    first = plain * Fraction(3, 2) if length > plain * Fraction(3, 2) else plain
    return first, *_written_lengths(start + first, end, beat, is_rest)


def _tuplet_groups(symbols: list[Symbol], downbeat: Fraction) -> Iterator[list[Symbol]]:
    """Each tuplet, and each run of symbols between tuplets."""
    for ratio, run in groupby(symbols, lambda symbol: tuplet_ratio(symbol.length)):
        group: list[Symbol] = []
        for symbol in run:
            group.append(symbol)
            length = symbol.end - group[0].start
            if ratio == 1 or tuplet_ratio(length) != 1:
                continue
            if (symbol.end - downbeat) % 1 == 0 or length >= 2 * max(each.length for each in group):
                yield group
                group = []
        if group:
            yield group


def _beam(symbols: list[Symbol]) -> None:
    value = Fraction(1, 2)
    while len(symbols) > 1 and any(symbol.value <= value for symbol in symbols):
        for has_beam, run in groupby(symbols, lambda symbol: symbol.value <= value):  # noqa: B023
            first, *others = run
            if has_beam and not others:
                first.beams.append("forward hook" if first is symbols[0] else "backward hook")
            elif has_beam:
                first.beams.append("begin")
                for symbol in others:
                    symbol.beams.append("end" if symbol is others[-1] else "continue")
        value /= 2
