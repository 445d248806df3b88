"""A score laid out on staves, with all the signs that its symbols bear."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from statistics import fmean

from discant.formats.engraving.accidentals import mark_accidentals
from discant.formats.engraving.appearance import fitting_clef, is_a_hand, ledger_lines
from discant.formats.engraving.symbols import Stroke, Symbol, layers_of, single_layer, symbols_by_bar
from discant.music.editing import slots_of
from discant.music.score import Score, Voice
from discant.music.short_score import is_short_score

_MOST_SLURS = 16
"""MusicXML tells so many apart at a time."""
_WORTH_A_CLEF = 2.5
"""The ledger lines a note that a change of clef must save in its first bar."""


@dataclass
class Staff:
    numbers: list[int]
    voices: list[Voice]
    bars: dict[int, dict[int, list[Symbol]]]
    """By bar and then by layer, from 1. Layers that are silent in a bar are left out."""
    clefs: dict[int, str] = field(default_factory=dict)
    """By the bar in which each starts."""

    def symbols(self, bar: int) -> list[Symbol]:
        return [symbol for layer in self.bars[bar].values() for symbol in layer]


def staves_of(score: Score, with_slots: bool = False) -> list[Staff]:
    """`with_slots`, each voice has one layer, in which every rest and unknown stands by itself."""
    staves = [_staff(score, numbers, with_slots) for numbers in _voices_by_staff(score)]
    struck: dict[tuple[int, Fraction], Symbol] = {}
    released: dict[tuple[int, Fraction], Symbol] = {}
    for staff in staves:
        mark_accidentals((signature_of(score, bar), staff.symbols(bar)) for bar in staff.bars)
        for symbol in (symbol for bar in staff.bars for symbol in staff.symbols(bar) if symbol.length):
            for note in symbol.notes:
                struck.setdefault((symbol.voice, note.onset), symbol)
                if symbol.end == note.end:
                    released.setdefault((symbol.voice, note.onset), symbol)
        _add_slurs(score, staff, struck)
        _add_clefs(score, staff)
    _add_fermatas(score, released)
    return staves


def signature_of(score: Score, bar: int) -> int:
    """A change within a bar is printed at its start, but the first bar keeps the opening signature."""
    start, end = score.bar_span(bar)
    changes = bisect_left(score.signature_changes, end, key=lambda change: change[0]) if start else 0
    return max(-7, min(7, score.signature_changes[changes - 1][1] if changes else score.sharps or 0))


def _voices_by_staff(score: Score) -> list[list[int]]:
    staves: list[list[int]] = []
    for number, voice in enumerate(score.voices, 1):
        if not (voice.shares_staff and staves):
            staves.append([])
        staves[-1].append(number)
    return staves


def _staff(score: Score, numbers: list[int], with_slots: bool) -> Staff:
    """Voices that share a staff have one layer each, by which a reader tells them apart again."""
    voices = [score.voices[number - 1] for number in numbers]
    known = [replace(voice, notes=tuple(note for note in voice.notes if note.pitch)) for voice in voices]
    if with_slots:
        layers = [
            (
                number,
                sorted([*single_layer(voice), *_silences(score, number)], key=lambda stroke: stroke.start),
            )
            for number, voice in zip(numbers, known, strict=True)
        ]
    elif len(voices) == 1:
        layers = [(numbers[0], layer) for layer in layers_of(known[0])]
    else:
        layers = list(zip(numbers, map(single_layer, known), strict=True))
    bars: dict[int, dict[int, list[Symbol]]] = {bar: {} for bar in score.bar_numbers}
    for rank, (number, layer) in enumerate(layers, 1):
        for bar, symbols in symbols_by_bar(score, number, layer, with_slots).items():
            bars[bar][rank] = symbols
    in_short_score = is_short_score(score)
    for together in bars.values():
        if in_short_score:
            for rank, symbols in together.items():
                _point_stems(symbols, "up" if rank == 1 else "down")
        elif len(together) > 1:
            _turn_stems(list(together.values()))
    return Staff(numbers, voices, bars)


def _silences(score: Score, number: int) -> list[Stroke]:
    return [Stroke(slot.start, slot.end) for slot in slots_of(score, number) if not slot.pitches]


def _turn_stems(layers: list[list[Symbol]]) -> None:
    """Up in the highest of the layers that share a bar, and down in the others."""
    highest = max(
        layers, key=lambda layer: fmean([pitch.place for each in layer for pitch in each.pitches] or [0])
    )
    for layer in layers:
        _point_stems(layer, "up" if layer is highest else "down")


def _point_stems(symbols: list[Symbol], direction: str) -> None:
    for symbol in symbols:
        if symbol.notes and symbol.length:
            symbol.stem = direction


def _add_clefs(score: Score, staff: Staff) -> None:
    """A singer keeps one clef. A pianist's hand changes it where it strays far from the staff."""
    clef = staff.voices[0].clef or fitting_clef(staff.voices)
    staff.clefs[score.first_bar] = clef
    if not any(map(is_a_hand, staff.voices)) or is_short_score(score):
        return
    usual = fitting_clef(staff.voices)
    for bar in score.bar_numbers[1:]:
        pitches = [pitch for symbol in staff.symbols(bar) for pitch in symbol.pitches]
        best = min("treble", "bass", key=lambda name: ledger_lines(pitches, name))
        saving = ledger_lines(pitches, clef) - ledger_lines(pitches, best)
        if saving >= (1 if best == usual else _WORTH_A_CLEF):
            staff.clefs[bar] = clef = best


def _add_slurs(score: Score, staff: Staff, struck: dict[tuple[int, Fraction], Symbol]) -> None:
    """Each takes the number that has been free the longest, since layers are written one after another."""
    ends = dict.fromkeys(range(1, _MOST_SLURS + 1), Fraction(-1))
    for voice, first, last in sorted(score.slurs, key=lambda slur: slur[1]):
        if voice in staff.numbers and (voice, first) in struck and (voice, last) in struck:
            number = min(ends, key=ends.__getitem__)
            ends[number] = last
            struck[voice, first].slurs.append(("start", number))
            struck[voice, last].slurs.append(("stop", number))


def _add_fermatas(score: Score, released: dict[tuple[int, Fraction], Symbol]) -> None:
    """Over the top voice and under the bottom one. An inner voice gets one only if it alone moves there."""
    onsets: dict[Fraction, dict[int, Fraction]] = defaultdict(dict)
    times = sorted(score.fermatas)
    for number, note in score.in_order() if times else ():
        for time in times[bisect_left(times, note.onset) : bisect_left(times, note.end)]:
            if note.pitch:
                onsets[time][number] = note.onset
    for by_voice in onsets.values():
        top, bottom = min(by_voice), max(by_voice)
        latest = max((top, bottom, *sorted(by_voice)), key=by_voice.__getitem__)
        for number in {top, bottom, latest}:
            released[number, by_voice[number]].fermata = "inverted" if number == bottom != top else "upright"
