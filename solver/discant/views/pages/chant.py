"""The page of `chant`."""

from collections.abc import Sequence

from discant.formats.html.page import Page, Panel, panel_link
from discant.tasks.chant.api import Realisations

MOST_PANELS = 5
_KEY = (
    "These are plausible realisations, not restorations. Slurs group neumes, and brackets mark patterns. "
    "Below each note stand its probability and its information content in bits."
)


def chant_page(files: Sequence[Realisations], most: int = MOST_PANELS) -> Page:
    """The best few of one template, or the best of each."""
    panels = []
    for each in files:
        if not each.solutions:
            panels.append(
                Panel(
                    each.file,
                    lines=[str(each.error or "No melody fits."), *(c.description for c in each.conflict)],
                )
            )
        for rank, solution in enumerate(each.solutions[: most if len(files) == 1 else 1], 1):
            name = f"{solution.template.title}:" if len(files) > 1 else f"Melody {rank}:"
            heading = f"{name} {solution.bits_per_note:.2f} bits a note ({each.method})"
            panels.append(
                Panel(
                    heading, solution.score, costs=list(solution.costs.items()), bits=solution.bits.tolist()
                )
            )
    alone = len(files) == 1 and files[0].solutions
    title = files[0].solutions[0].template.title if alone else "Chants"
    rows = [(panel_link(panel.heading, number),) for number, panel in enumerate(panels, 1)]
    return Page(title, panels, [_KEY], table=[("On this page",), *rows] if len(files) > 1 else [])
