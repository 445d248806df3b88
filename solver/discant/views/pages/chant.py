"""The page of `chant`."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from discant.formats.engraving.appearance import PATTERN_COLOURS
from discant.formats.html.page import Page, Panel, panel_link
from discant.formats.html.plots import Curve, Plot
from discant.formats.wording import sentence
from discant.tasks.chant.api import Realisation, Realisations
from discant.views.chant import ESTIMATED

MOST_PANELS = 5
FEWEST_TO_PLOT = 50
"""Draws, for a plot of how their information is spread."""
_SMOOTHED_NOTES = 15
_SIGNS = "Slurs group neumes, and brackets mark patterns. "
_SAMPLE_KEY = (
    f"These are plausible realisations, not restorations. {_SIGNS}"
    "Below each note stand its probability and its information content in bits."
)
_CONSENSUS_KEY = (
    f"The consensus is the melody that fits and has the most pitches expected to be right. {_SIGNS}"
    "Below each note stands the chance, in per cent, that its pitch is right. "
    "Black notes have 80 or more, blue ones 50 or more, and orange ones less."
)
_COLUMNS = ("Notes", "Fixed pitches", "Words", "Syllables", "Neumes", "In patterns", "No contour")
_LINE, _FAINT, _REFERENCE = PATTERN_COLOURS[0], "#b4c8e2", "#1c1c1c"


def chant_page(files: Sequence[Realisations], most: int = MOST_PANELS) -> Page:
    """The best few of one template, or the best of each."""
    alone = len(files) == 1
    panels = [panel for each in files for panel in _panels(each, most if alone else 1, alone)]
    if alone and len(files[0].drawn_bits) >= FEWEST_TO_PLOT:
        panels.append(Panel(f"All {len(files[0].drawn_bits):,} draws", plots=[_spread(files[0])]))
    title = _name(files[0]) if alone and files[0].solutions else "Chants"
    key = _CONSENSUS_KEY if any(each.method == "consensus" for each in files) else _SAMPLE_KEY
    return Page(title, panels, [key], table=_table(files))


def _name(each: Realisations) -> str:
    return each.solutions[0].template.title if each.solutions else each.file


def _table(files: Sequence[Realisations]) -> list[Sequence[object]]:
    known = [each.statistics for each in files if each.statistics]
    if len(files) == 1:
        return [_COLUMNS, _cells(known[0])] if known else []
    rows: list[Sequence[object]] = [
        (
            panel_link(_name(each), number),
            *(_cells(each.statistics) if each.statistics else [""] * len(_COLUMNS)),
        )
        for number, each in enumerate(files, 1)
    ]
    if len(known) > 1:
        rows.append(("Mean", *_cells([fmean(column) for column in zip(*known, strict=True)])))
    return [("Template", *_COLUMNS), *rows]


def _cells(statistics: Sequence[float]) -> list[str]:
    *counts, in_patterns, without_contour = statistics
    return [*(f"{count:,.0f}" for count in counts), f"{in_patterns:.0%}", f"{without_contour:.0%}"]


def _panels(each: Realisations, most: int, alone: bool) -> Iterator[Panel]:
    if not each.solutions:
        reasons = [str(each.error or "No melody fits."), *(clash.description for clash in each.conflict)]
        yield Panel(each.file, lines=reasons)
    for rank, solution in enumerate(each.solutions[:most], 1):
        if solution.confidence:
            name, figure = "Consensus", f"{solution.expected_right:.0%} of the pitches expected to be right"
        else:
            name, figure = f"Melody {rank}", f"{solution.bits_per_note:.2f} bits a note ({each.method})"
        yield Panel(
            f"{name if alone else _name(each)}: {figure}",
            solution.score,
            [sentence(f"it is {ESTIMATED}")] if solution.confidence and each.approximate else [],
            costs=list(solution.costs.items()),
            bits=solution.bits.tolist(),
            confidence=solution.confidence,
            plots=[_along(solution, each.corpus_bits)],
        )


def _along(solution: Realisation, corpus_bits: float | None) -> Plot:
    bits, reach = solution.bits.tolist(), _SMOOTHED_NOTES // 2
    means = [fmean(bits[max(0, note - reach) : note + reach + 1]) for note in range(len(bits))]
    curves = [Curve("Each note", bits, _FAINT), Curve(f"Mean of {_SMOOTHED_NOTES} notes", means, _LINE)]
    if corpus_bits is not None:
        curves.append(_corpus_line([corpus_bits] * len(bits), corpus_bits))
    return Plot("Information content, in bits", "note", 1, 0, _ceiling(max(*bits, corpus_bits or 0)), curves)


def _spread(each: Realisations) -> Plot:
    """A histogram, as a line of steps."""
    counts, edges = np.histogram(each.drawn_bits, min(30, len(each.drawn_bits) // 8))
    shares = (100 * counts / counts.sum()).tolist()
    high = _ceiling(max(shares))
    curves = [Curve("Draws", [0, *np.repeat(shares, 2), 0], _LINE, places=np.repeat(edges, 2).tolist())]
    if each.corpus_bits is not None:
        curves.append(_corpus_line([0, high], each.corpus_bits)._replace(places=[each.corpus_bits] * 2))
    return Plot("Share of the draws, in per cent, by information content", "bits a note", 0, 0, high, curves)


def _corpus_line(values: Sequence[float], corpus_bits: float) -> Curve:
    return Curve(f"The model's corpus: {corpus_bits:.2f}", values, _REFERENCE, "5 4")


def _ceiling(value: float) -> float:
    """The top of a plot whose four levels are whole numbers."""
    return 4 * (value // 4 + 1)
