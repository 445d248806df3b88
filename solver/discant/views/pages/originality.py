"""The page of `originality`."""

from collections.abc import Sequence
from itertools import cycle

from discant.formats.engraving.appearance import PATTERN_COLOURS
from discant.formats.html.page import Page, Panel
from discant.formats.html.plots import Curve, Plot
from discant.formats.wording import plural, sentence
from discant.music.score import Score
from discant.tasks.originality.api import Originality
from discant.views.originality import summary, table


def originality_page(result: Originality) -> Page:
    curves = [
        Curve(plural(length, "bar"), [each.score for each in windows], colour)
        for (length, windows), colour in zip(result.windows.items(), cycle(PATTERN_COLOURS))
    ]
    heading, *rows = table(result)
    return Page(
        result.score.title or "Originality",
        [Panel("", result.score, intervals=False, plots=[likeness_plot(result.score, curves)])],
        [sentence(line) for line in (summary(result), *result.remarks)],
        table=[[word.capitalize() for word in heading], *rows],
    )


def likeness_plot(score: Score, curves: Sequence[Curve]) -> Plot:
    title = "Likeness to the nearest passage of the corpus (1 is a copy)"
    return Plot(title, "first bar of the window", score.first_bar, 0, 1, curves)
