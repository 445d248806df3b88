"""What `solve` and `repair` give, as text and JSON."""

import json
import textwrap
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, cast

from discant.formats.engraving.appearance import COLOURS, Appearance
from discant.formats.json_forms import Json, choices_json, chord_json, note_json, setting_json, voices_json
from discant.formats.wording import plural
from discant.solving.results import Result, Solution
from discant.views.common import choices_text, conflict_json, conflict_lines, heading

if TYPE_CHECKING:
    from discant.tasks.repair.api import Change, Repair

WithCosts = Callable[[int], bool]
"""Whether to break down the cost of the solution of that rank, which takes longer than finding it."""


def _changes(result: Result, solution: Solution) -> "list[Change] | None":
    """Only a repair has any."""
    return cast("Repair", result).changes(solution) if hasattr(result, "changes") else None


def appearance(result: Result, solution: Solution) -> Appearance:
    """With the intervals unless it has chords, and the notes that a repair changed in colour."""
    changes = _changes(result, solution) or []
    changed = [(note.voice, note.onset, note.pitch) for change in changes for note in change.placed]
    return Appearance(dict.fromkeys(changed, COLOURS["change"]), intervals=not solution.score.chords)


def json_pieces(result: Result, with_costs: WithCosts, streamed: bool = False) -> Iterator[str]:
    """One JSON object, in pieces so that a long list can stream."""
    yield f'{{"status": "{result.status}", "solutions": ['
    for number, solution in enumerate(result.stream() if streamed else result.solutions):
        entry: Json = {"voices": voices_json(solution.score), "cost": solution.cost}
        entry["choices"] = choices_json(solution.choices)
        if solution.chords:
            entry["chords"] = [chord_json(chord) for chord in solution.chords]
        if (changes := _changes(result, solution)) is not None:
            entry["changes"] = [_change_json(change) for change in changes]
        if with_costs(number + 1):
            entry["costs"] = solution.costs
        yield ", " * bool(number) + json.dumps(entry)
    rest = setting_json(result.setting) | {"assumed": result.remarks}
    if result.status == "unsatisfiable":
        rest["conflict"] = conflict_json(result.conflict)
        rest["reasons"] = [part.description for part in result.conflict]
    if result.bound is not None:
        rest["bound"] = result.bound
    if result.approximate:
        rest["approximate"] = True
    if result.stopped:
        rest["stopped"] = result.stopped
    yield "], " + json.dumps(rest)[1:] + "\n"


def _change_json(change: "Change") -> Json:
    old, new = (note and note_json(note) for note in (change.old, change.new))
    return {"voice": change.voice, "bar": change.bar, "old": old, "new": new}


def lines(result: Result, with_costs: WithCosts, top: int) -> Iterator[str]:
    """Everything but the notes is a comment, so that any one solution can be pasted into a text score."""
    yield from heading(result.summary, result.remarks)
    if result.status == "unsatisfiable":
        why = " With the given notes and this range, these rules cannot all be kept:"
        yield "No solution." + why * bool(result.conflict)
        yield from conflict_lines(result.conflict, indent="  ")
        return
    shown = 0
    for shown, solution in enumerate(result.stream(), 1):
        changes = _changes(result, solution)
        counted = "" if changes is None else f"{plural(len(changes), 'change')}, "
        yield f"\n% {shown}. {counted}cost {solution.cost:.2f} bits{result.verdict * (shown == 1)}"
        yield str(solution)
        for text in choices_text(solution.choices):
            yield _comment(text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"))
        for change in changes or ():
            yield f"%    bar {change.bar}, voice {change.voice}: {change}"
        if changes is None and with_costs(shown) and solution.costs:
            costs = sorted(solution.costs.items(), key=lambda item: -item[1])
            text = ", ".join(f"{name}\N{NO-BREAK SPACE}{bits:+.2f}" for name, bits in costs)
            yield _comment(text)
    if 0 < shown < top and result.min_distance > 1 and not result.stopped:
        bars = plural(result.min_distance, "bar")
        yield f"\n% Found no more that differ in {bars}; --min-distance 0 lists closer ones."


def best_so_far(solution: Solution) -> str:
    return f"% best so far: cost {solution.cost:.2f} bits\n{solution}"


def _comment(text: str) -> str:
    filled = textwrap.fill(text, 100, initial_indent="%    ", subsequent_indent="%    ")
    return filled.replace("\N{NO-BREAK SPACE}", " ")
