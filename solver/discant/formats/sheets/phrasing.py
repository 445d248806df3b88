"""Fermatas and slurs, from the noteheads that bear them to the notes and voices of a score."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction

from discant.formats.sheets.sheet import Head, Staff
from discant.music.fermatas import fermata_times
from discant.music.score import Note, Voice


def fermatas_of(heads: list[Head]) -> tuple[Fraction, ...]:
    """Fermatas over notes that sound together are one. Ties must have been joined."""
    return fermata_times((h.onset, h.onset + h.duration) for h in heads if h.fermata and h.duration)


def slurs_of(staff: Staff, voices: list[Voice], above: int) -> Iterator[tuple[int, Fraction, Fraction]]:
    """The slurs of a staff that holds `voices`, with `above` voices over it.

    One that passes from voice to voice stays in the first. One within a single note, as from a grace note,
    is dropped.
    """
    for first, last in staff.slurs:
        fits = [(_holds(voice, first), _holds(voice, last)) for voice in voices]
        index = fits.index(max(fits))
        opening, closing = (_latest(voices[index], head.onset) for head in (first, last))
        if opening and closing and opening[0].onset < closing[0].onset:
            yield above + index + 1, opening[0].onset, closing[0].onset


def _latest(voice: Voice, time: Fraction) -> tuple[Note, ...]:
    """The notes that the voice struck last, at that time or before."""
    after = bisect_right(voice.notes, time, key=lambda note: note.onset)
    first = after
    while first and voice.notes[first - 1].onset == voice.notes[after - 1].onset:
        first -= 1
    return voice.notes[first:after]


def _holds(voice: Voice, head: Head) -> bool:
    if not head.duration:
        return Note(head.pitch, head.onset, head.duration) in voice.graces
    notes = _latest(voice, head.onset)
    return any(n.pitch and n.pitch.midi == head.pitch.midi and n.end > head.onset for n in notes)
