"""The page of `analyse`."""

from collections.abc import Sequence

from discant.formats.html.page import Mark, Page, Panel
from discant.formats.wording import sentence
from discant.tasks.analyse.api import Analysed, Analysis
from discant.views.analyse import cadence_text, ornament_text, summary


def analysis_panel(heading: str, analysis: Analysis) -> Panel:
    """The notes outside the chord are coloured."""
    score = analysis.score
    cadences = [f"bar {each.bar}: {cadence_text(score, each)}" for each in analysis.cadences]
    marks = [
        Mark("change", f"bar {each.note.bar}", sentence(ornament_text(score, each)), [each.note])
        for each in analysis.non_chord_tones
    ]
    said = [summary(analysis), *score.remarks, *cadences]
    return Panel(heading, score, list(map(sentence, said)), marks, intervals=False)


def analysis_page(files: Sequence[Analysed]) -> Page:
    panels = [
        analysis_panel(each.label if files[1:] else "", each.analysis)
        if each.analysis
        else Panel(each.label, lines=[each.error])
        for each in files
    ]
    only = None if files[1:] else files[0].analysis
    return Page((only and only.score.title) or "Analysis", panels)
