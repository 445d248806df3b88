"""Figures and numerals in a text score. They stand in braces after a note, and share its time evenly."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from discant.errors import InputError, blaming
from discant.formats.figures import figures_text, parse_figures
from discant.formats.numerals import keyed_words, numeral_text, parse_numeral
from discant.formats.text.voice import Braces
from discant.music.chords import Figures, Numeral
from discant.music.score import Score

Mark = Figures | Numeral
NOTHING_NEW = "."
"""It takes a share of the time."""


def with_marks(score: Score, voices: list[list[Braces]], name: str) -> Score:
    """`voices` has the braces of each, from the top down."""
    found: dict[tuple[Fraction, bool], Mark] = {}
    for number, own in enumerate(voices, 1):
        for braces in own:
            with blaming(f"{name}:{braces.line}: voice {number}, bar {braces.bar}"):
                for mark in _parse_braces(braces.text, braces.start, min(braces.end, score.length)):
                    is_figure = isinstance(mark, Figures)
                    if is_figure and number < len(voices):
                        raise InputError(
                            f"figures belong under the lowest voice, which is voice {len(voices)}"
                        )
                    other = found.setdefault((mark.onset, is_figure), mark)
                    if other != mark:
                        raise InputError(f"{{{_word(other)}}} and {{{_word(mark)}}} stand at the same time")
    marks = [found[place] for place in sorted(found)]
    return replace(
        score,
        figures=tuple(mark for mark in marks if isinstance(mark, Figures)),
        numerals=tuple(mark for mark in marks if isinstance(mark, Numeral)),
    )


def _parse_braces(token: str, start: Fraction, end: Fraction) -> list[Mark]:
    if not token.endswith("}") or "{" in token[1:]:
        raise InputError("a { is not closed; write a figure like D3{6}, and a numeral like C3{I}")
    words = keyed_words(token[1:-1])
    if not words:
        raise InputError("empty braces; write a figure like D3{6}, and a numeral like C3{I}")
    marks: list[Mark] = []
    for index, (key, word) in enumerate(words):
        onset = start + (end - start) * index / len(words)
        if key or re.match(r"[#b♯♭-]*(?![bnx])[A-Za-z]", word):
            marks.append(Numeral(onset, parse_numeral(word), key))
        elif word != NOTHING_NEW:
            marks.append(parse_figures(word, onset))
    if len(set(map(type, marks))) > 1:
        raise InputError("figures and numerals need braces of their own, like D3{6}{viio6}")
    return marks


class BraceWriter:
    """Gives the braces for any stretch of a score."""

    def __init__(self, score: Score) -> None:
        self._kinds: tuple[Sequence[Mark], ...] = (score.figures, score.numerals)

    def cuts(self, start: Fraction, end: Fraction) -> list[Fraction]:
        """Where a note must be split and tied: nowhere, if its marks share it evenly."""
        kinds = self._within(start, end)
        if all(_shares(marks, start, end) == len(marks) for marks in kinds):
            return []
        return sorted({mark.onset for marks in kinds for mark in marks} - {start})

    def text(self, start: Fraction, end: Fraction) -> str:
        braces = ""
        for marks in self._within(start, end):
            words = [NOTHING_NEW] * _shares(marks, start, end)
            for mark in marks:
                words[(mark.onset - start) * len(words) // (end - start)] = _word(mark)
            braces += f"{{{' '.join(words)}}}"
        return braces

    def _within(self, start: Fraction, end: Fraction) -> list[Sequence[Mark]]:
        def place(marks: Sequence[Mark], time: Fraction) -> int:
            return bisect_left(marks, time, key=lambda mark: mark.onset)

        return [own for marks in self._kinds if (own := marks[place(marks, start) : place(marks, end)])]


def _word(mark: Mark) -> str:
    return figures_text(mark) if isinstance(mark, Figures) else numeral_text(mark.key, mark.text)


def _shares(marks: Sequence[Mark], start: Fraction, end: Fraction) -> int:
    """The fewest equal parts of the time such that each mark starts one."""
    return lcm(*(((mark.onset - start) / (end - start)).denominator for mark in marks))
