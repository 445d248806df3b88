"""The pages of `check`."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from discant.checking.report import UNANSWERED, Finding, Report
from discant.formats.html.page import Link, Mark, Page, Panel, panel_link
from discant.formats.wording import bar_list, sentence
from discant.tasks.check.api import Checked
from discant.views.common import choices_text


def mark_of(finding: Finding) -> Mark:
    return Mark(finding.severity, bar_list(finding.bars), finding.message, finding.notes, finding.rule)


def report_panel(heading: str, report: Report, with_setting: bool = True) -> Panel:
    assumed = [str(report.setting), *report.score.remarks] if with_setting else []
    marks = [mark_of(finding) for finding in (*report.errors, *report.warnings)]
    return Panel(
        heading,
        report.score,
        [*map(sentence, [*assumed, *choices_text(report.choices)]), sentence(report.tally)],
        marks,
        cantus_voice=report.setting.cantus_voice,
    )


def check_page(files: Sequence[Checked], index: str | None = None) -> Page:
    """One or several files on one page. `index` is the name of the file beside it that lists the class."""
    panels = [
        report_panel(each.label if len(files) > 1 else "", each.report)
        if each.report
        else Panel(each.label, lines=[each.error])
        for each in files
    ]
    rules = next((each.report.rules for each in files if each.report), {})
    links = [panel_link(each.label, number) for number, each in enumerate(files, 1)]
    title = files[0].report.score.title if files[0].report else ""
    name, lines = Path(files[0].file).name, [title] if title else []
    if len({each.file for each in files}) > 1:
        name, lines = "Findings", []
    elif name == "score":
        name, lines = title or "Findings", []
    table = _summary(files, links) if len(files) > 1 else ()
    return Page(name, panels, lines, rules, table, _file_link("All files", index) if index else None)


def index_page(files: Sequence[Checked], page_names: dict[str, str]) -> Page:
    links = [_file_link(each.label, page_names[each.file]) for each in files]
    return Page("Findings", [], table=_summary(files, links))


def _file_link(text: str, name: str) -> Link:
    return Link(text, quote(os.fsencode(name)))


def _summary(files: Sequence[Checked], links: Sequence[Link]) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [("File", "Errors", "Warnings", "Broken rules")]
    for each, link in zip(files, links, strict=True):
        if (report := each.report) and report.untouched:
            rows.append((link, "", "", report.unfinished))
        elif report:
            rules = [error.rule for error in report.errors if error.rule != UNANSWERED]
            broken = ", ".join(filter(None, dict.fromkeys([report.unfinished, *rules])))
            rows.append((link, len(report.errors), len(report.warnings), broken))
        else:
            rows.append((link, "", "", each.error))
    return rows
