"""Which notes of a staff are printed with a sharp, a flat or a natural."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from discant.formats.engraving.symbols import Symbol
from discant.music.pitch import Pitch, signature_alterations


def mark_accidentals(bars: Iterable[tuple[int, list[Symbol]]]) -> None:
    """Takes each bar of a staff as its key signature and the symbols of all its layers.

    A sign holds for its line or space until the bar ends, and a tie carries it over. One is also printed
    wherever a reader might doubt: after the same letter was otherwise altered in another octave, in the bar
    before, or on a note that is tied into the bar.
    """
    before: dict[int, set[int]] = {}
    for sharps, symbols in bars:
        signature = signature_alterations(sharps)
        in_force: dict[int, set[int]] = {}
        doubts = {place: own - {signature[place % 7]} for place, own in before.items()}
        before = {}
        for _, together in groupby(sorted(symbols, key=_moment), _moment):
            heads = [(symbol, note) for symbol in together for note in symbol.notes]
            sounding = _alterations(note.pitch for _, note in heads if note.pitch)
            struck = [(s, note.pitch) for s, note in heads if note.pitch and note.onset == s.start]
            for symbol, pitch in struck:
                readings = {
                    *in_force.get(pitch.place, [signature[pitch.letter]]),
                    *doubts.get(pitch.place, ()),
                }
                for place in range(pitch.letter, 70, 7):
                    readings.update(sounding.get(place, ()))
                if readings != {pitch.alteration}:
                    symbol.accidentals.add(pitch)
            for place, alterations in _alterations(pitch for _, pitch in struck).items():
                in_force[place], doubts[place] = alterations, set()
            for place, alterations in sounding.items():
                for other in range(place % 7, 70, 7):
                    doubts.setdefault(other, set()).update(alterations)
            before |= sounding


def _moment(symbol: Symbol) -> tuple[object, ...]:
    """Grace notes come before the notes that they lead to."""
    return symbol.start, bool(symbol.length)


def _alterations(pitches: Iterable[Pitch]) -> dict[int, set[int]]:
    by_place = defaultdict(set)
    for pitch in pitches:
        by_place[pitch.place].add(pitch.alteration)
    return by_place
