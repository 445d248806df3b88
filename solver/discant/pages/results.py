"""The pages of `solve`, `repair` and `check`."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from discant.formats.files import write_whole
from discant.formats.inputs import one_job
from discant.formats.wording import bar_list, plural, sentence
from discant.jobs.chanting import Realisations
from discant.jobs.checking import Checked, Finding, Report, rules_of
from discant.jobs.composing import Compositions
from discant.jobs.discovering import Patterns
from discant.jobs.fuguing import Fugues
from discant.jobs.repairing import Repair
from discant.jobs.solving import Result, Solution
from discant.pages.chants import chant_page
from discant.pages.compositions import compositions_page
from discant.pages.fugues import fugues_page
from discant.pages.page import Link, Mark, Page, Panel, render
from discant.pages.patterns import patterns_page
from discant.pages.variations import variations_page
from discant.variation.results import Variations

MOST_PANELS = 50


@one_job()
def write_page(
    shown: Result | Report | Realisations | Patterns | Compositions | Fugues | Variations,
    path: str | os.PathLike[str],
) -> None:
    """Save what a command's function gave as one offline HTML file."""
    match shown:
        case Patterns():
            page = patterns_page(shown)
        case Compositions():
            page = compositions_page(shown)
        case Fugues():
            page = fugues_page(shown)
        case Variations():
            page = variations_page(shown)
        case Realisations():
            page = chant_page([shown])
        case _:
            page = page_of(shown)
    write_whole(Path(path), render(page).encode(errors="replace"))


def page_of(shown: Result | Report, most: int = MOST_PANELS) -> Page:
    if isinstance(shown, Report):
        return Page(shown.score.title or "Findings", [report_panel("", shown)], rules=shown.rules)
    solutions = shown.first(most)
    lines = [sentence(shown.summary), *map(sentence, shown.remarks)]
    if shown.status == "unsatisfiable":
        lines.append("No solution." + " These rules cannot all be kept:" * bool(shown.conflict))
        lines += [f"{part.rule}, {bar_list(part.bars)}: {part.description}" for part in shown.conflict]
    if len(shown.first(most + 1)) > most:
        lines.append(f"Only the first {most} solutions are shown.")
    panels = [_solution_panel(shown, rank, solution) for rank, solution in enumerate(solutions, 1)]
    title = solutions[0].score.title if solutions else ""
    if isinstance(shown, Repair):
        panels.insert(0, report_panel("As written", shown.report, with_setting=False))
    return Page(
        title or ("Repair" if isinstance(shown, Repair) else "Counterpoint"),
        panels,
        lines,
        rules_of(shown.rules),
    )


def _solution_panel(result: Result, rank: int, solution: Solution) -> Panel:
    marks = [_mark(finding) for finding in result.check(solution).findings]
    heading = f"{rank}. Cost {solution.cost:.2f} bits"
    if isinstance(result, Repair):
        changes = result.changes(solution)
        heading = f"Repaired with {plural(len(changes), 'change')}; cost {solution.cost:.2f} bits"
        marks = [Mark("change", f"bar {c.bar}", f"Voice {c.voice}: {c}.", c.placed) for c in changes]
    heading += result.verdict * (rank == 1)
    costs = sorted(solution.costs.items(), key=lambda item: -item[1])
    return Panel(heading, solution.score, marks=marks, costs=costs, cantus_voice=result.setting.cantus_voice)


def _mark(finding: Finding) -> Mark:
    return Mark(finding.severity, bar_list(finding.bars), finding.message, finding.notes, finding.rule)


def report_panel(heading: str, report: Report, with_setting: bool = True) -> Panel:
    assumed = [str(report.setting), *report.score.remarks] if with_setting else []
    marks = [_mark(finding) for finding in (*report.errors, *report.warnings)]
    return Panel(
        heading,
        report.score,
        [*map(sentence, assumed), sentence(report.tally)],
        marks,
        cantus_voice=report.setting.cantus_voice,
    )


def check_page(files: Sequence[Checked]) -> Page:
    """One or several files on one page."""
    panels = [
        report_panel(each.label if len(files) > 1 else "", each.report)
        if each.report
        else Panel(each.label, lines=[each.error])
        for each in files
    ]
    rules = next((each.report.rules for each in files if each.report), {})
    if len({each.file for each in files}) > 1:
        links = [f"#panel-{number}" for number in range(1, len(files) + 1)]
        return Page("Findings", panels, rules=rules, table=_summary(files, links))
    title = files[0].report.score.title if files[0].report else ""
    name = Path(files[0].file).name
    return (
        Page(title or "Findings", panels, rules=rules)
        if name == "score"
        else Page(name, panels, [title], rules)
    )


def index_page(files: Sequence[Checked], page_names: dict[str, str]) -> Page:
    return Page(
        "Findings", [], table=_summary(files, [quote(os.fsencode(page_names[each.file])) for each in files])
    )


def _summary(files: Sequence[Checked], links: Sequence[str]) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [("File", "Errors", "Warnings", "Broken rules")]
    for each, link in zip(files, links, strict=True):
        if report := each.report:
            broken = ", ".join(dict.fromkeys(error.rule for error in report.errors))
            rows.append((Link(each.label, link), len(report.errors), len(report.warnings), broken))
        else:
            rows.append((Link(each.label, link), "", "", each.error))
    return rows
