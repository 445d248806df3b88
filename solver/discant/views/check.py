"""What `check` gives, as text and JSON, and what it saves."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from discant.checking.report import UNANSWERED, Finding, Report
from discant.clock import Progress
from discant.errors import InputError
from discant.formats.files import write_whole
from discant.formats.json_forms import Json, choices_json, placed_json, setting_json
from discant.formats.tables import Row, aligned, to_csv
from discant.formats.wording import bar_list, plural
from discant.parallel import all_cores, each_of
from discant.tasks.check.api import Checked
from discant.views.common import choices_text
from discant.views.saving import Output, unique_names

if TYPE_CHECKING:
    from discant.formats.folders import ResultFolder

KINDS = (".html", ".csv", ".json", ".svg", ".png", ".musicxml", ".xml", ".mxl", "/")
INDEX, GRADEBOOK = "index.html", "gradebook.csv"


def lines(name: str, report: Report, first: bool) -> Iterator[str]:
    bits = "" if report.bits_per_note is None else f"{report.bits_per_note:.2f} bits a note"
    yield f"{'' if first else chr(10)}{name}: {bits or report.setting}"
    for remark in report.score.remarks:
        yield f"  note: {remark}"
    yield from (f"  {text}" for text in choices_text(report.choices))
    unit = "position" if report.score.underlay else "bar"
    for finding in report.findings:
        by_voice = groupby(
            sorted(finding.notes, key=lambda note: (note.voice, note.onset)), lambda note: note.voice
        )
        notes = "; ".join(f"voice {voice}: {' '.join(str(n.pitch) for n in own)}" for voice, own in by_voice)
        yield f"  {bar_list(finding.bars, unit)}: {finding.severity}: {finding.message}"
        yield f"      {finding.rule}{f' ({notes})' if notes else ''}"
    yield report.tally


def summary_lines(files: Sequence[Checked]) -> Iterator[str]:
    reports = [each.report for each in files if each.report]
    yield "\n" + "\n".join(aligned([("file", "errors", "warnings", ""), *map(_row, files)]))
    marked = [report for report in reports if not report.untouched]
    faulty = sum(bool(report.errors) for report in marked)
    tally = f"{len(marked) - faulty} without errors, {faulty} with, {len(files) - len(reports)} unreadable"
    untouched = f", {len(reports) - len(marked)} {UNANSWERED}" if len(marked) < len(reports) else ""
    yield f"{plural(len(files), 'score')}: {tally}{untouched}"
    broken = Counter(
        rule for report in marked for rule in dict.fromkeys(error.rule for error in report.errors)
    )
    if broken:
        yield "Most often broken: " + ", ".join(f"{rule} ({count})" for rule, count in broken.most_common(5))


def _row(each: Checked) -> tuple[str, int | str, int | str, str]:
    if not each.report or each.report.untouched:
        return each.label, UNANSWERED if each.report else "unreadable", "", ""
    return each.label, len(each.report.errors), len(each.report.warnings), each.report.unfinished


def json_form(files: Sequence[Checked]) -> Json:
    return {"files": [_file_json(each) for each in files]}


def _file_json(each: Checked) -> Json:
    entry: Json = {"file": each.file} | ({"exercise": each.exercise} if each.exercise else {})
    if not (report := each.report):
        return entry | {"error": each.error}
    entry |= {
        "findings": [_finding_json(finding) for finding in report.findings],
        "gains": [_finding_json(finding) for finding in report.gains],
        "ranking_costs": [_finding_json(finding) for finding in report.ranking_costs],
        "cost": report.cost,
        "choices": choices_json(report.choices),
        **setting_json(report.setting),
        "assumed": report.score.remarks,
        "unanswered_bars": report.unanswered_bars,
        "untouched": report.untouched,
    }
    return entry if report.bits_per_note is None else entry | {"bits_per_note": report.bits_per_note}


def _finding_json(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "notes": [placed_json(note) for note in finding.notes],
        "cost": finding.cost,
    }


def gradebook(files: Sequence[Checked]) -> bytes:
    """With a byte order mark, without which Excel garbles accents."""
    reports = [each.report for each in files if each.report]
    rules = reports[0].rules if reports else {}
    shown = [name for name, rule in rules.items() if not rule.effect.startswith(("gains", "choice"))]
    found = [finding.rule for report in reports for finding in report.findings]
    names = list(dict.fromkeys([*shown, *found]))
    rows: list[Row] = [["file", "errors", "warnings", *names, "problem"]]
    for each in files:
        if report := each.report:
            counts = Counter(finding.rule for finding in report.findings)
            totals = ["", ""] if report.untouched else [len(report.errors), len(report.warnings)]
            rows.append([each.label, *totals, *(counts[name] for name in names), report.unfinished])
        else:
            rows.append([each.label, *[""] * (2 + len(names)), each.error])
    return to_csv(rows).encode("utf-8-sig", "replace")


def save_marking(files: list[Checked], output: Output, progress: Progress | None) -> None:
    path = output.path
    if output.kind == "/":
        _save_folder(files, output.folder, progress)
    elif output.kind == ".json":
        write_whole(path, json.dumps(json_form(files)).encode())
    elif output.kind == ".csv":
        write_whole(path, gradebook(files))
    elif not any(each.report for each in files):
        return
    elif output.kind == ".html":
        _save_page((files, path, None))
    elif len(files) > 1 or not files[0].report:
        raise InputError(
            f"cannot write {path}: it would hold one score of {len(files)}; name an .html file or a folder"
        )
    else:
        from discant.formats.writing import write_score
        from discant.views.pages.check import report_panel

        write_score(files[0].report.score, path, report_panel("", files[0].report).appearance)


def _save_folder(files: list[Checked], folder: "ResultFolder", progress: Progress | None) -> None:
    from discant.formats.html.page import render
    from discant.views.pages.check import index_page

    names = unique_names([each.file for each in files], ".html", INDEX)
    folder.reserve([INDEX, GRADEBOOK, *names.values()])
    with folder.renewed() as drafts:
        write_whole(drafts / GRADEBOOK, gradebook(files))
        write_whole(drafts / INDEX, render(index_page(files, names)).encode(errors="replace"))
        pages = [
            (list(own), drafts / names[file], INDEX) for file, own in groupby(files, lambda each: each.file)
        ]
        list(each_of(_save_page, pages, all_cores(), progress))


def _save_page(job: tuple[list[Checked], Path, str | None]) -> None:
    from discant.formats.html.page import render
    from discant.views.pages.check import check_page

    files, path, index = job
    write_whole(path, render(check_page(files, index)).encode(errors="replace"))
