"""`discant solve` and `discant count`."""

import json
import os
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from discant.cli.arguments import setting_options
from discant.cli.terminal import bar_list, complain, plural, progress_line, say, say_json
from discant.errors import InputError, LimitReached
from discant.formats.files import exists, write_whole
from discant.formats.json_forms import Json, voices_json
from discant.formats.writing import write_score, writer_for
from discant.jobs.solving import Result, Solution, count, solve

_EXIT = {"optimal": 0, "feasible": 0, "unsatisfiable": 1, "unknown": 3}
MOST_FILES = 1000


def run_count(options: Namespace) -> int:
    with progress_line() as progress:
        total = count(
            options.score,
            voices=options.voices,
            below=options.below,
            engine=options.engine,
            time_limit=options.time_limit,
            progress=progress,
            **setting_options(options),
        )
    say(json.dumps({"count": total}) if options.json else str(total))
    return 0 if total else 1


def run_solve(options: Namespace) -> int:
    folder = _check_output(options)
    try:
        with progress_line() as progress:
            result = solve(
                options.score,
                voices=options.voices,
                below=options.below,
                top=options.top,
                min_distance=options.min_distance,
                sample=options.sample,
                uniform=options.uniform,
                all=options.all,
                seed=options.seed,
                engine=options.engine,
                model=options.model,
                time_limit=options.time_limit,
                progress=progress,
                **setting_options(options),
            )
    except LimitReached as limit:
        if options.json:
            say_json({"status": "unknown", "solutions": [], "stopped": str(limit)})
        raise
    if options.output and result.status in ("optimal", "feasible"):
        _save(result, Path(options.output), folder, not options.all)
    solutions = result.stream() if options.all else result.solutions
    if options.json:
        for piece in _json_pieces(result, solutions, not options.all):
            print(piece, end="")
    else:
        _show(result, solutions, options)
    if result.stopped:
        complain(result.stopped + ("" if result.status == "unknown" else "; these are the best found so far"))
    return _EXIT[result.status]


def _check_output(options: Namespace) -> bool:
    """Refuse a bad `-o` before the search. True when it names a folder."""
    if not options.output:
        return False
    path = Path(options.output)
    if options.output.endswith(("/", os.sep)) or (exists(options.output) and path.is_dir()):
        folder, targets = True, list(path.glob("solution-*.musicxml"))
    else:
        writer_for(path)
        folder, targets = False, [path] if exists(options.output) else []
    for source in (options.score, options.rules, options.model):
        if exists(source) and any(target.samefile(source) for target in targets):
            raise InputError(f"{source} is an input; write the result to another file")
    return folder


def _save(result: Result, path: Path, folder: bool, with_costs: bool) -> None:
    if folder:
        if len(result.first(MOST_FILES + 1)) > MOST_FILES:
            raise InputError(f"more than {MOST_FILES:,} files would be written; ask for fewer solutions")
        for rank, solution in enumerate(result.solutions, 1):
            write_score(solution.score, path / f"solution-{rank}.musicxml")
    elif path.suffix.lower() == ".json":
        write_whole(path, "".join(_json_pieces(result, result.solutions, with_costs)).encode())
    else:
        write_score(result.first(1)[0].score, path)


def _json_pieces(result: Result, solutions: Iterable[Solution], with_costs: bool) -> Iterator[str]:
    """One JSON object, in pieces so that a long list can stream."""
    yield f'{{"status": "{result.status}", "solutions": ['
    for number, solution in enumerate(solutions):
        entry: Json = {"voices": voices_json(solution.score), "cost": solution.cost}
        yield ", " * bool(number) + json.dumps(entry | ({"costs": solution.costs} if with_costs else {}))
    setting = result.setting
    rest: Json = {"key": setting.key, "species": setting.species, "cantus_voice": setting.cantus_voice}
    if result.status == "unsatisfiable":
        rest["conflict"] = [{"rule": part.rule, "bars": part.bars} for part in result.conflict]
    if result.stopped:
        rest["stopped"] = result.stopped
    yield "], " + json.dumps(rest)[1:] + "\n"


def _show(result: Result, solutions: Iterable[Solution], options: Namespace) -> None:
    """Everything but the notes is a comment, so that any one solution can be pasted into a text score."""
    ranges = ", ".join(f"voice {voice} from {low} to {high}" for voice, (low, high) in result.ranges.items())
    say(f"% {result.setting}; {ranges}; rules: {options.rules}")
    if result.status == "unsatisfiable":
        say(
            "No solution. With the given notes and this range, these rules cannot all be kept:"
            if result.conflict
            else "No solution."
        )
        for part in result.conflict:
            say(f"  {part.rule}, {bar_list(part.bars)}: {part.description}")
        return
    shown = 0
    for shown, solution in enumerate(solutions, 1):
        label = {"optimal": ", proved best", "feasible": "" if options.sample else ", not proved best"}[
            result.status
        ]
        say(f"\n% {shown}. cost {solution.cost:.2f} bits{label if shown == 1 else ''}\n{solution}")
        if not options.all and solution.costs:
            costs = sorted(solution.costs.items(), key=lambda item: -item[1])
            text = ", ".join(f"{name}\N{NO-BREAK SPACE}{bits:+.2f}" for name, bits in costs)
            say(
                textwrap.fill(text, 100, initial_indent="%    ", subsequent_indent="%    ").replace(
                    "\N{NO-BREAK SPACE}", " "
                )
            )
    if 0 < shown < options.top and result.min_distance > 1 and not result.stopped:
        bars = plural(result.min_distance, "bar")
        say(f"\n% Found no more that differ in {bars}; --min-distance 0 lists closer ones.")
