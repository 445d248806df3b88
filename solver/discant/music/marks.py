"""Carrying figures and numerals along when a score's times change."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction

from discant.music.chords import Numeral
from discant.music.keys import Key
from discant.music.score import Score


def with_marks_moved(score: Score, move: Callable[[Fraction], Fraction | None]) -> Score:
    """`move` gives each mark's new time, or None to leave it out. Every numeral stays in its key."""
    if not (score.figures or score.numerals):
        return score
    figures = (mark._replace(onset=time) for mark in score.figures if (time := move(mark.onset)) is not None)
    numerals = (
        mark._replace(onset=time)
        for mark in each_with_key(score.numerals)
        if (time := move(mark.onset)) is not None
    )
    return replace(score, figures=tuple(figures), numerals=keys_where_they_change(numerals))


def each_with_key(numerals: Iterable[Numeral]) -> list[Numeral]:
    """Those before the first key still have none."""
    key: Key | None = None
    return [numeral._replace(key=(key := numeral.key or key)) for numeral in numerals]


def keys_where_they_change(numerals: Iterable[Numeral]) -> tuple[Numeral, ...]:
    kept, key = [], None
    for numeral in numerals:
        kept.append(numeral._replace(key=None) if numeral.key == key else numeral)
        key = numeral.key or key
    return tuple(kept)
