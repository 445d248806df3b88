"""A progression as a score of four unknown voices."""

from fractions import Fraction

from discant.errors import InputError
from discant.formats.numerals import parse_progression
from discant.music.chords import Numeral
from discant.music.four_parts import PARTS
from discant.music.keys import Key
from discant.music.score import COMMON_TIME, Metre, Note, Score, Voice


def progression_score(text: str, metre: Metre | None, named: str | None = None) -> Score:
    """A bar to each chord, unless bar lines share the bars among them."""
    metre, bars = metre or COMMON_TIME, parse_progression(text)
    notes, numerals = [], []
    for number, chords in enumerate(bars if bars[1:] else [[chord] for chord in bars[0]]):
        onset = number * metre.length
        for (key, numeral), length in zip(chords, _lengths(metre, len(chords)), strict=True):
            notes.append(Note(None, onset, length))
            numerals.append(Numeral(onset, numeral, key))
            onset += length
    key = numerals[0].key
    if key and named and key != Key.parse(named):
        raise InputError(f"the chords start in {key}, but the key is given as {named}; leave one of them out")
    if not (key or named) and "i" in (numeral.text for numeral in numerals):
        key = Key.parse("C minor")
    voices = tuple(Voice(tuple(notes)) for _ in PARTS)
    return Score(
        voices,
        notes[-1].end,
        metre,
        key=key and str(key),
        sharps=key and key.sharps,
        numerals=tuple(numerals),
    )


def _lengths(metre: Metre, count: int) -> list[Fraction]:
    """Where they do not divide the bar's beats evenly, the first chord takes what is left."""
    if count > metre.beats or not metre.beats % count:
        return [metre.length / count] * count
    beat = metre.length / metre.beats
    return [beat * (metre.beats - count + 1), *[beat] * (count - 1)]
