"""`discant chant` and `discant template`."""

import hashlib
import json
import os
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Sequence

import numpy as np

from discant.cli.outputs import Output, output_of, unique_names
from discant.cli.terminal import complain, progress_line, put, say, say_json
from discant.errors import InputError
from discant.formats.files import write_whole
from discant.formats.folders import ResultFolder
from discant.formats.wording import plural
from discant.formats.writing import WRITERS, write_score
from discant.music.chant import ALPHABET
from discant.parallel import all_cores
from discant.tasks.chant.api import Realisation, Realisations, chant_all, template_files
from discant.tasks.template.api import template

MOST_DETAILED = 100
"""JSON gives each note's bits for no more solutions than this."""
_OPTIONS = (
    "sample",
    "top",
    "method",
    "model",
    "rules",
    "seed",
    "every_repeat",
    "drift",
    "discover",
    "time_limit",
)
_METHODS = {
    "exact": "exact samples",
    "approximate": "approximate samples: its patterns or rules are too entangled for exact ones",
    "walk": "the best of some random walks",
}


def run_template(options: Namespace) -> int:
    output = output_of(options.output, [".pl"])
    names = ("kind", "shortest", "fixed", "open", "bars", "meter")
    text = template(options.score, **{name: getattr(options, name) for name in names})
    if output:
        write_whole(output.path, text.encode())
    if options.json:
        say_json({"template": text})
    elif not output:
        say(text.rstrip())
    return 0


def run_chant(options: Namespace) -> int:
    output = output_of(options.output, [*WRITERS, "/"])
    names = unique_names([os.fspath(each) for each in template_files(options.templates)], ".gabc")
    if output and output.kind == "/":
        _folder(output, options.templates).reserve(names.values())
    elif output and output.kind not in (".json", ".html") and len(names) > 1:
        raise InputError(
            f"cannot write {output.path}: it would hold one chant of {len(names)}; "
            "name an .html file or a folder"
        )
    given = {name: getattr(options, name) for name in _OPTIONS}
    with progress_line() as progress:
        files = list(
            chant_all(
                *options.templates,
                together=options.together,
                processes=all_cores(),
                progress=progress,
                **given,
            )
        )
    if output and output.kind == "/":
        _save_folder(files, _folder(output, options.templates), names)
    elif output:
        _save(files, output)
    if options.json:
        put(_json_pieces(files))
    for each in files:
        if each.error:
            complain(str(each.error))
        elif not options.json:
            _show(each)
    statuses = {each.error.exit_status if each.error else int(not each.solutions) for each in files}
    return 2 if 2 in statuses else max(statuses)


def _folder(output: Output, templates: list[str]) -> ResultFolder:
    """Chants for other templates may lie in it too, and are not stale."""
    asked = os.fsencode("\n".join(sorted(map(os.path.realpath, templates))))
    return ResultFolder(output.path, f"chants {hashlib.sha256(asked).hexdigest()[:16]}")


def _save_folder(files: list[Realisations], folder: ResultFolder, names: dict[str, str]) -> None:
    if best := {each.file: each.solutions[0] for each in files if each.solutions}:
        with folder.renewed() as drafts:
            for file, solution in best.items():
                write_score(solution.score, drafts / names[file], solution.appearance)
    elif not any(each.error for each in files):
        folder.clear()


def _save(files: list[Realisations], output: Output) -> None:
    if output.kind == ".json":
        write_whole(output.path, "".join(_json_pieces(files)).encode())
    elif output.kind == ".html":
        from discant.formats.html.page import render
        from discant.views.pages.chant import chant_page

        write_whole(output.path, render(chant_page(files)).encode(errors="replace"))
    elif solutions := files[0].solutions:
        write_score(solutions[0].score, output.path, solutions[0].appearance)


def _spelled(solutions: Sequence[Realisation], pieces: list[list[str]]) -> Iterator[str]:
    """Each melody, from the piece of text for each position and pitch.

    A million notes take a moment this way.
    """
    table, rows = np.array(pieces, object), np.arange(len(pieces))
    return ("".join(table[rows, solution.indices]) for solution in solutions)


def _show(each: Realisations) -> None:
    if not each.solutions:
        say(f"{each.file}: no melody fits." + " These cannot all be kept:" * bool(each.conflict))
        for clash in each.conflict:
            say(f"  {clash.description}")
        return
    underlay = each.solutions[0].template.underlay
    say(f"% {each.file}: {plural(len(underlay.breaks), 'note')}; {_METHODS[each.method]}")
    if underlay.text:
        say(
            textwrap.fill(
                underlay.text, 100, initial_indent="% ", subsequent_indent="% ", break_on_hyphens=False
            )
        )
    joints = [(" ", ", ", ", ", " | ")[kind] * bool(note) for note, kind in enumerate(underlay.breaks)]
    melodies = _spelled(each.solutions, [[joint + str(pitch) for pitch in ALPHABET] for joint in joints])
    for rank, (solution, melody) in enumerate(zip(each.solutions, melodies, strict=True), 1):
        heading = f"% {rank}. cost {solution.cost:.2f} bits; {solution.bits_per_note:.2f} bits a note"
        put([f"\n{heading}\n{melody}\n"])


def _json_pieces(files: Sequence[Realisations]) -> Iterator[str]:
    """All solutions in one list, each with its file; `files` says what became of each template."""
    worst = next(
        status
        for status in ("unsatisfiable", "unknown", "feasible")
        if status in {each.status for each in files}
    )
    yield f'{{"status": "{worst}", "solutions": ['
    comma = ""
    for each in files:
        count = len(each.solutions[0].indices) if each.solutions else 0
        heads = [f'{{"pitch": "{pitch}", "midi": {pitch.midi}, "onset": ' for pitch in ALPHABET]
        pieces = [[f'{", " * bool(n)}{head}{n}.0, "duration": 1.0}}' for head in heads] for n in range(count)]
        for solution, notes in zip(each.solutions, _spelled(each.solutions, pieces), strict=True):
            rest = {
                "cost": solution.cost,
                "bits_per_note": solution.bits_per_note,
                "costs": solution.costs,
                "file": each.file,
            }
            rest |= (
                {"bits": [round(bits, 3) for bits in solution.bits.tolist()]}
                if len(each.solutions) <= MOST_DETAILED
                else {}
            )
            yield f'{comma}{{"voices": [[{notes}]], {json.dumps(rest)[1:]}'
            comma = ", "
    conflicts = [
        [{"rule": c.rule, "bars": c.bars, "description": c.description} for c in each.conflict]
        for each in files
    ]
    summary: dict[str, object] = {"approximate": any(each.method == "approximate" for each in files)}
    summary["files"] = [
        {"file": each.file, "status": each.status, "method": each.method, "conflict": conflict}
        | ({"error": str(each.error)} if each.error else {})
        for each, conflict in zip(files, conflicts, strict=True)
    ]
    summary |= {"conflict": next(filter(None, conflicts), [])} if worst == "unsatisfiable" else {}
    yield "], " + json.dumps(summary)[1:] + "\n"
