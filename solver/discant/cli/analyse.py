"""Running `analyse`."""

import json
from typing import Any

import discant
from discant.cli.progress import progress_line
from discant.cli.terminal import complain, show
from discant.errors import InputError
from discant.formats.engraving.appearance import PLAIN
from discant.formats.writing import WRITERS
from discant.parallel import all_cores
from discant.views.analyse import files_json, lines
from discant.views.saving import output_of, save, unique_names

_WITH_NUMERALS = (".html", ".json", ".rntxt", ".txt", ".musicxml", ".xml", ".mxl", ".svg", ".png")


def run_analyse(as_json: bool, scores: list[str], output: str | None = None, **given: Any) -> int:
    target = output_of(
        output, [*(kind for kind in _WITH_NUMERALS if kind in WRITERS), "/"], series="analyses"
    )
    with progress_line() as progress:
        files = discant.analyse_all(*scores, **given, processes=all_cores(), progress=progress)
    if len(files) == 1 and files[0].error:
        raise InputError(files[0].error)
    if target and files[1:] and target.kind not in (".html", ".json", "/"):
        raise InputError(
            f"cannot write {target.path}: it would hold one analysis of {len(files)}; "
            "name an .html file or a folder"
        )
    if target:
        names = unique_names([each.label for each in files], ".rntxt")
        analysed = {names[each.label]: (each.analysis.score, PLAIN) for each in files if each.analysis}
        save(target, files, lambda: json.dumps(files_json(files)) + "\n", analysed, is_answer=False)
    if as_json:
        show(files_json(files))
    for each in files:
        if not each.analysis:
            complain(each.error)
        elif not as_json:
            show(lines(each.analysis, each.label if files[1:] else ""))
    return 2 if any(each.error for each in files) else 0
