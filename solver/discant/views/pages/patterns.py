"""The page of `patterns`."""

from itertools import cycle

from discant.formats.engraving.appearance import PATTERN_COLOURS
from discant.formats.html.page import Family, Page, Panel
from discant.formats.wording import sentence
from discant.tasks.patterns.api import Patterns
from discant.views.patterns import description, outline, place, remarks, summary

MOST_SHOWN = 30


def patterns_page(found: Patterns) -> Page:
    families = [
        Family(
            pattern.label,
            description(pattern),
            colour,
            [(place(found, pattern, each), each.notes) for each in pattern.occurrences],
        )
        for (_, pattern), colour in zip(outline(found.patterns[:MOST_SHOWN]), cycle(PATTERN_COLOURS))
    ]
    lines = [sentence(summary(found)), *map(sentence, remarks(found))]
    if len(found.patterns) > MOST_SHOWN:
        lines.append(f"Only the best {MOST_SHOWN} are shown.")
    panel = Panel("", found.score, families=families, intervals=False)
    return Page(found.score.title or "Patterns", [panel], lines)
