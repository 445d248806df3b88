"""The page of `fugue`."""

from discant.formats.engraving.appearance import PATTERN_COLOURS
from discant.formats.html.page import Family, Page, Panel
from discant.formats.html.plots import Curve, Plot
from discant.formats.wording import plural, sentence
from discant.tasks.fugue.api import Fugue, Fugues
from discant.views.common import conflict_lines

_LABELS = {
    "subject": "S",
    "answer": "A",
    "countersubject 1": "CS1",
    "countersubject 2": "CS2",
    "inversion": "S inv.",
    "augmentation": "S aug.",
}


def fugues_page(result: Fugues) -> Page:
    lines = [sentence(line) for line in (result.summary, *result.remarks, result.obstacle) if line]
    lines += conflict_lines(result.conflict)
    panels = [_panel(piece) for piece in result.solutions]
    if result.fitness:
        best, mean = zip(*result.fitness, strict=True)
        curves = [Curve("Best", best, PATTERN_COLOURS[0]), Curve("Mean", mean, PATTERN_COLOURS[2], "7 4")]
        plot = Plot("Fitness", "generation", 0, min(mean), max(best), curves)
        panels.append(Panel("How the subject evolved", plots=[plot]))
    return Page(result.solutions[0].score.title if result.solutions else "Fugue", panels, lines)


def _panel(piece: Fugue) -> Panel:
    notes, families = piece.score.placed_notes(), []
    for (kind, label), colour in zip(_LABELS.items(), PATTERN_COLOURS, strict=False):
        occurrences = [
            (
                f"{piece.place(passage)}" + f", {passage.detail}" * bool(passage.detail),
                [n for n in notes if n.voice == passage.voice and passage.start <= n.onset < passage.end],
            )
            for passage in piece.passages
            if passage.kind == kind
        ]
        if occurrences := [each for each in occurrences if each[1]]:
            families.append(Family(label, f"{kind}, {plural(len(occurrences), 'time')}", colour, occurrences))
    others = [sentence(f"{piece.place(each)}: {each}") for each in piece.passages if each.voice is None]
    return Panel("", piece.score, others, intervals=False, families=families)
