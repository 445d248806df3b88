"""What `check` saves: JSON, a gradebook, marked scores and pages."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from discant.checking.report import Finding
from discant.cli.outputs import Output, unique_names
from discant.clock import Progress
from discant.errors import InputError
from discant.formats.files import write_whole
from discant.formats.folders import ResultFolder
from discant.formats.json_forms import Json, placed_json
from discant.formats.tables import Row, to_csv
from discant.formats.writing import write_score
from discant.parallel import all_cores, each_of
from discant.tasks.check.api import Checked

KINDS = (".html", ".csv", ".json", ".svg", ".png", ".musicxml", ".xml", ".mxl", "/")
INDEX, GRADEBOOK = "index.html", "gradebook.csv"


def check_json(files: Sequence[Checked]) -> Json:
    return {"files": [_file_json(each) for each in files]}


def _file_json(each: Checked) -> Json:
    entry: Json = {"file": each.file} | ({"exercise": each.exercise} if each.exercise else {})
    if not (report := each.report):
        return entry | {"error": each.error}
    return (
        entry
        | {
            "findings": [_finding_json(finding) for finding in report.findings],
            "gains": [_finding_json(finding) for finding in report.gains],
            "cost": report.cost,
            "key": report.setting.key,
            "species": report.setting.species,
            "cantus_voice": report.setting.cantus_voice,
            "assumed": report.score.remarks,
            "unanswered_bars": report.unanswered_bars,
            "untouched": report.untouched,
        }
        | ({} if report.bits_per_note is None else {"bits_per_note": report.bits_per_note})
    )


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
    names = [
        name for r in reports[:1] for name, rule in r.rules.items() if not rule.effect.startswith("gains")
    ]
    names = list(
        dict.fromkeys([*names, *(finding.rule for report in reports for finding in report.findings)])
    )
    rows: list[Row] = [["file", "errors", "warnings", *names, "problem"]]
    for each in files:
        if report := each.report:
            counts = Counter(finding.rule for finding in report.findings)
            totals = ["", ""] if report.untouched else [len(report.errors), len(report.warnings)]
            rows.append([each.label, *totals, *(counts[name] for name in names), report.unfinished])
        else:
            rows.append([each.label, *[""] * (2 + len(names)), each.error])
    return to_csv(rows).encode("utf-8-sig", "replace")


def marking_folder(output: Output) -> ResultFolder:
    return ResultFolder(output.path, "marking")


def save_marking(files: list[Checked], output: Output, progress: Progress | None) -> None:
    path = output.path
    if output.kind == "/":
        _save_folder(files, marking_folder(output), progress)
    elif output.kind == ".json":
        write_whole(path, json.dumps(check_json(files)).encode())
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
        from discant.views.pages.results import report_panel

        write_score(files[0].report.score, path, report_panel("", files[0].report).appearance)


def _save_folder(files: list[Checked], folder: ResultFolder, progress: Progress | None) -> None:
    from discant.formats.html.page import render
    from discant.views.pages.results import index_page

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
    from discant.views.pages.results import check_page

    files, path, index = job
    write_whole(path, render(check_page(files, index)).encode(errors="replace"))
