"""Figured bass as it is typed: `6`, `64`, `7#`, `b5`, `6+`, `6/4`, and `_` for a line."""

import re
from fractions import Fraction

from discant.errors import InputError
from discant.music.chords import Figure, Figures

LINE, STROKE = "_", "+"
HIGHEST = 13
_FIGURE = r"(?P<sign>##|bb|[#bn+]|)(?P<number>1[0-3]|[1-9])(?P<stroke>\+?)|(?P<bare>##|bb|[#bn+])|_"
_USUAL_SIGNS = str.maketrans({"♯": "#", "♭": "b", "♮": "n", "x": "##", "\\": STROKE})


def parse_figures(text: str, onset: Fraction) -> Figures:
    """An accidental belongs to the number after it, and a stroke to the one before."""
    figures = []
    for row in re.split("[/,]", text.translate(_USUAL_SIGNS)):
        found = list(re.finditer(_FIGURE, row))
        if (
            not row
            or "".join(each[0] for each in found) != row
            or any(f["sign"] and f["stroke"] for f in found)
        ):
            raise InputError(f"cannot read the figure {text[:40]!r}; write one like 6, 64, 7#, b5, 6+ or _")
        figures += [
            Figure(int(each["number"] or 3), each["sign"] or each["stroke"] or each["bare"] or "")
            for each in found
            if each[0] != LINE
        ]
    return Figures(onset, tuple(figures), LINE in text)


def figures_text(mark: Figures) -> str:
    """With slashes only where it would be misread without them."""
    rows = [*map(figure_text, mark.figures), *LINE * mark.holds]
    joined = "".join(rows)
    try:
        return joined if parse_figures(joined, mark.onset) == mark else "/".join(rows)
    except InputError:
        return "/".join(rows) or "53"


def figure_text(figure: Figure) -> str:
    if figure.sign == STROKE:
        return f"{figure.number}{STROKE}"
    return figure.sign if figure.sign and figure.number == 3 else f"{figure.sign}{figure.number}"
