"""The page of any result, and those of `solve` and `repair`."""

import os
from collections.abc import Sequence
from pathlib import Path

from discant.checking.report import Report, rules_of
from discant.formats.files import write_whole
from discant.formats.html.page import Mark, Page, Panel, panel_link, render
from discant.formats.inputs import one_job
from discant.formats.wording import bar_list, plural, sentence
from discant.solving.results import Result, Solution
from discant.tasks.analyse.api import Analysed, Analysis
from discant.tasks.chant.api import Realisations
from discant.tasks.compose.api import Compositions
from discant.tasks.fugue.api import Fugues
from discant.tasks.originality.api import Originality
from discant.tasks.patterns.api import Patterns
from discant.tasks.repair.api import Repair
from discant.tasks.study.api import Study
from discant.tasks.vary.results import Variations
from discant.views.common import choices_text, conflict_lines
from discant.views.pages.analyse import analysis_page
from discant.views.pages.chant import chant_page
from discant.views.pages.check import mark_of, report_panel
from discant.views.pages.compose import compositions_page
from discant.views.pages.fugue import fugues_page
from discant.views.pages.originality import originality_page
from discant.views.pages.patterns import patterns_page
from discant.views.pages.study import study_page
from discant.views.pages.vary import variations_page

MOST_PANELS = 50
HasPage = (Result | Report | Realisations | list[Realisations] | Patterns | Compositions | Fugues | Variations
           | Originality | Study | Analysis | list[Analysed])  # fmt: skip


@one_job()
def write_page(shown: HasPage, path: str | os.PathLike[str]) -> None:
    """Save what a command's function gave as one offline HTML file."""
    write_whole(Path(path), render(page_of(shown)).encode(errors="replace"))


def page_of(shown: object) -> Page:
    match shown:
        case Analysis():
            return analysis_page([Analysed("", shown)])
        case list() if shown and isinstance(shown[0], Analysed):
            return analysis_page(shown)
        case Patterns():
            return patterns_page(shown)
        case Compositions():
            return compositions_page(shown)
        case Study():
            return study_page(shown)
        case Originality():
            return originality_page(shown)
        case Fugues():
            return fugues_page(shown)
        case Variations():
            return variations_page(shown)
        case Realisations():
            return chant_page([shown])
        case list() if shown and isinstance(shown[0], Realisations):
            return chant_page(shown)
        case Report():
            return Page(shown.score.title or "Findings", [report_panel("", shown)], rules=shown.rules)
        case Result():
            return result_page(shown)
    raise TypeError(f"a {type(shown).__name__} has no page")


def result_page(shown: Result, most: int = MOST_PANELS) -> Page:
    solutions = shown.first(most)
    lines = [sentence(shown.summary), *map(sentence, shown.remarks)]
    if shown.status == "unsatisfiable":
        lines.append("No solution." + " These rules cannot all be kept:" * bool(shown.conflict))
        lines += conflict_lines(shown.conflict)
    lines += [sentence(shown.stopped)] if shown.stopped else []
    if len(shown.first(most + 1)) > most:
        lines.append(f"Only the first {most} solutions are shown.")
    panels = [_solution_panel(shown, rank, solution) for rank, solution in enumerate(solutions, 1)]
    title = solutions[0].score.title if solutions else ""
    table = _overview(shown, solutions, panels) if len(solutions) > 1 else ()
    if isinstance(shown, Repair):
        panels.insert(0, report_panel("As written", shown.report, with_setting=False))
    return Page(
        title
        or (
            "Repair"
            if isinstance(shown, Repair)
            else "Harmony"
            if solutions and solutions[0].chords
            else "Counterpoint"
        ),
        panels,
        lines,
        rules_of(shown.rules),
        table,
    )


def _overview(result: Result, solutions: list[Solution], panels: list[Panel]) -> list[Sequence[object]]:
    """A row for each solution. A repair is compared with the score as written, and others with the first."""
    if isinstance(result, Repair):
        noun, original, panels_before = "Repair", result.report.score, 1
        rows: list[Sequence[object]] = [(noun, "Cost in bits", "Changes", "Where")]
    else:
        noun, original, panels_before = "Solution", solutions[0].score, 0
        rows = [(noun, "Cost in bits", "Warnings", "Differs from the first in")]
    for rank, (solution, panel) in enumerate(zip(solutions, panels, strict=True), 1):
        differing = set(original.in_order()) ^ set(solution.score.in_order())
        bars = sorted({original.bar_at(note.onset) for _, note in differing})
        link = panel_link(f"No.\N{NO-BREAK SPACE}{rank}", panels_before + rank)
        rows.append((link, f"{solution.cost:.2f}", len(panel.marks), bar_list(bars) if bars else ""))
    return rows


def _solution_panel(result: Result, rank: int, solution: Solution) -> Panel:
    marks = [mark_of(finding) for finding in result.check(solution).findings]
    heading = f"{rank}. Cost {solution.cost:.2f} bits"
    if isinstance(result, Repair):
        changes = result.changes(solution)
        heading = f"Repaired with {plural(len(changes), 'change')}; cost {solution.cost:.2f} bits"
        marks = [Mark("change", f"bar {c.bar}", f"Voice {c.voice}: {c}.", c.placed) for c in changes]
    heading += result.verdict * (rank == 1)
    costs = sorted(solution.costs.items(), key=lambda item: -item[1])
    chosen = list(map(sentence, choices_text(solution.choices)))
    return Panel(
        heading, solution.score, chosen, marks=marks, costs=costs, cantus_voice=result.setting.cantus_voice
    )
