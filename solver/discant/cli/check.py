"""`discant check`."""

from typing import Any

from discant.cli.progress import progress_line
from discant.cli.terminal import complain, show
from discant.parallel import all_cores
from discant.tasks.check.api import check_all
from discant.views.check import GRADEBOOK, INDEX, KINDS, json_form, lines, save_marking, summary_lines
from discant.views.saving import output_of


def run_check(as_json: bool, scores: list[str], output: str | None = None, **given: Any) -> int:
    target = output_of(output, KINDS, series="marking")
    if target and target.kind == "/":
        target.folder.reserve([INDEX, GRADEBOOK])
    with progress_line() as progress:
        files = list(check_all(*scores, **given, processes=all_cores(), progress=progress))
    for number, each in enumerate(files):
        if not each.report:
            complain(each.error)
        elif not as_json:
            show(lines(each.label, each.report, first=not number))
    if as_json:
        show(json_form(files))
    elif len(files) > 1:
        show(summary_lines(files))
    if target:
        with progress_line() as progress:
            save_marking(files, target, progress)
    return max(int(bool(each.report.errors)) if each.report else 2 for each in files)
