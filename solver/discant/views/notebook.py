"""Scores and results as HTML for a notebook."""

from discant.formats.html.page import Page, Panel, snippet
from discant.music.score import Score
from discant.solving.results import Result, Solution
from discant.tasks.chant.api import Realisations
from discant.tasks.compose.api import Composition
from discant.tasks.fugue.api import Fugue
from discant.views.pages.chant import chant_page
from discant.views.pages.results import page_of, result_page


def notebook_html(shown: object) -> str:
    match shown:
        case Composition() | Fugue():
            return notebook_html(shown.score)
        case Score():
            return snippet(Page("", [Panel(shown.title, shown, intervals=False)]))
        case Solution():
            return snippet(Page("", [Panel(f"Cost {shown.cost:.2f} bits", shown.score)]))
        case Result():
            return snippet(result_page(shown, most=5))
        case Realisations():
            return snippet(chant_page([shown], most=1))
    return snippet(page_of(shown))
