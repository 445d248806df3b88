"""`discant solve`, `discant count` and `discant repair`."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator

from discant.cli.arguments import setting_options
from discant.cli.outputs import Output, output_of
from discant.cli.pieces import MOST_FILES, piece_output, require_few_files, save_solutions
from discant.cli.terminal import complain, progress_line, put, say
from discant.clock import Clock, Progress
from discant.formats.engraving.appearance import COLOURS, Appearance
from discant.formats.files import write_whole
from discant.formats.json_forms import Json, note_json, voices_json
from discant.formats.wording import bar_list, plural
from discant.formats.writing import WRITERS, write_score
from discant.solving.results import Result, Solution
from discant.tasks.repair.api import Repair, repair
from discant.tasks.solve.api import count, solve

_EXIT = {"optimal": 0, "feasible": 0, "unsatisfiable": 1, "unknown": 3}
_GRACE = 1.0
"""Seconds past a given time limit, in which the costs of solutions are still broken down."""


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
    if options.sample and (output := output_of(options.output, [*WRITERS, "/"])) and output.kind == "/":
        require_few_files(options.sample)
    return _run(
        options,
        options.sample or options.top,
        lambda progress: solve(
            options.score,
            voices=options.voices,
            below=options.below,
            top=options.top,
            min_distance=options.min_distance,
            sample=options.sample,
            uniform=options.uniform,
            all=options.all,
            seed=options.seed,
            prove=options.prove,
            engine=options.engine,
            model=options.model,
            time_limit=options.time_limit,
            progress=progress,
            **setting_options(options),
        ),
    )


def run_repair(options: Namespace) -> int:
    return _run(
        options,
        options.top,
        lambda progress: repair(
            options.score,
            against=options.against,
            top=options.top,
            engine=options.engine,
            model=options.model,
            time_limit=options.time_limit,
            progress=progress,
            **setting_options(options),
        ),
    )


def _run(options: Namespace, wanted: int, search: Callable[[Progress | None], Result]) -> int:
    clock = Clock(options.time_limit)

    def with_costs(rank: int) -> bool:
        """Working them out takes longer than finding a solution."""
        return not options.all and (rank == 1 or clock.remaining > -_GRACE)

    with piece_output(options, count=wanted) as output, progress_line() as progress:
        result = search(progress)
    is_answer = result.status != "unknown"
    if output and (
        result.first(1) or output.kind in (".html", ".json") or (output.kind == "/" and is_answer)
    ):
        _save(result, output, with_costs)
    solutions = result.stream() if options.all else result.solutions
    if options.json:
        put(_json_pieces(result, solutions, with_costs))
    else:
        _show(result, solutions, options, with_costs)
    if result.stopped:
        outcomes = {"optimal": "; the first is proved best", "feasible": "; these are the best found so far"}
        complain(result.stopped + outcomes.get(result.status, ""))
    return _EXIT[result.status]


def _save(result: Result, output: Output, with_costs: Callable[[int], bool]) -> None:
    if output.kind == "/":
        save_solutions([solution.score for solution in result.first(MOST_FILES + 1)], output)
    elif output.kind == ".json":
        write_whole(output.path, "".join(_json_pieces(result, result.solutions, with_costs)).encode())
    elif output.kind == ".html":
        from discant.views.pages.results import write_page

        write_page(result, output.path)
    else:
        best = result.first(1)[0]
        changed = (
            [note for c in result.changes(best) for note in c.placed] if isinstance(result, Repair) else []
        )
        colours = {(note.voice, note.onset, note.pitch): COLOURS["change"] for note in changed}
        write_score(best.score, output.path, Appearance(colours, intervals=True))


def _json_pieces(
    result: Result, solutions: Iterable[Solution], with_costs: Callable[[int], bool]
) -> Iterator[str]:
    """One JSON object, in pieces so that a long list can stream."""
    yield f'{{"status": "{result.status}", "solutions": ['
    for number, solution in enumerate(solutions):
        entry: Json = {"voices": voices_json(solution.score), "cost": solution.cost}
        if isinstance(result, Repair):
            entry["changes"] = [
                {
                    "voice": c.voice,
                    "bar": c.bar,
                    "old": c.old and note_json(c.old),
                    "new": c.new and note_json(c.new),
                }
                for c in result.changes(solution)
            ]
        yield ", " * bool(number) + json.dumps(
            entry | ({"costs": solution.costs} if with_costs(number + 1) else {})
        )
    setting = result.setting
    rest: Json = {"key": setting.key, "species": setting.species, "cantus_voice": setting.cantus_voice}
    rest["assumed"] = result.remarks
    if result.status == "unsatisfiable":
        rest["conflict"] = [{"rule": part.rule, "bars": part.bars} for part in result.conflict]
    if result.bound is not None:
        rest["bound"] = result.bound
    if result.approximate:
        rest["approximate"] = True
    if result.stopped:
        rest["stopped"] = result.stopped
    yield "], " + json.dumps(rest)[1:] + "\n"


def _show(
    result: Result, solutions: Iterable[Solution], options: Namespace, with_costs: Callable[[int], bool]
) -> None:
    """Everything but the notes is a comment, so that any one solution can be pasted into a text score."""
    for line in (result.summary, *(f"note: {remark}" for remark in result.remarks)):
        say(f"% {line}")
    if result.status == "unsatisfiable":
        why = " With the given notes and this range, these rules cannot all be kept:"
        say("No solution." + why * bool(result.conflict))
        for part in result.conflict:
            say(f"  {part.rule}, {bar_list(part.bars)}: {part.description}")
        return
    shown = 0
    for shown, solution in enumerate(solutions, 1):
        changes = result.changes(solution) if isinstance(result, Repair) else None
        counted = "" if changes is None else f"{plural(len(changes), 'change')}, "
        say(f"\n% {shown}. {counted}cost {solution.cost:.2f} bits{result.verdict * (shown == 1)}\n{solution}")
        for change in changes or ():
            say(f"%    bar {change.bar}, voice {change.voice}: {change}")
        if changes is None and with_costs(shown) and solution.costs:
            costs = sorted(solution.costs.items(), key=lambda item: -item[1])
            text = ", ".join(f"{name}\N{NO-BREAK SPACE}{bits:+.2f}" for name, bits in costs)
            lines = textwrap.fill(text, 100, initial_indent="%    ", subsequent_indent="%    ")
            say(lines.replace("\N{NO-BREAK SPACE}", " "))
    if 0 < shown < options.top and result.min_distance > 1 and not result.stopped:
        bars = plural(result.min_distance, "bar")
        say(f"\n% Found no more that differ in {bars}; --min-distance 0 lists closer ones.")
