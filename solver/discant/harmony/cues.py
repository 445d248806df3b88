"""The words that Prolog has for each moment, joined into the names under which the model keeps its costs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from discant.prolog.requests.harmony import Line, Moment

_WIDEST_MOVE = 4


class Cue(NamedTuple):
    moment: int
    names: tuple[str, ...]
    """From the general to the particular; their costs add up."""
    note: int = 0
    next_note: int = 0


def cues_of(moments: Sequence[Moment]) -> dict[str, list[Cue]]:
    """By the kind of their names. Those of `step`, `passage` and `motion` are for the way into a moment."""
    found: dict[str, list[Cue]] = {
        kind: []
        for kind in ("note", "presence", "anchor", "place", "line", "side", "step", "passage", "motion")
    }
    for number, moment in enumerate(moments):
        before, after = moments[max(number - 1, 0)], moments[min(number + 1, len(moments) - 1)]
        for kind, cue in (*_of_notes(number, moment), *_of_place(number, before, moment, after)):
            found[kind].append(cue)
    return found


def _of_notes(number: int, moment: Moment) -> Iterator[tuple[str, Cue]]:
    view, accent = moment.view, moment.accent
    beat = accent if accent in ("offbeat", "between") else "beat"
    present: dict[int, str] = {}
    for note, next_note, voice, timing, length, comes, goes in moment.sounds:
        names = (
            f"{voice} {timing}",
            f"{view} {voice} {timing} {length} {beat}",
            f"{timing} {comes} {goes} {beat}",
            f"{voice} {timing} {length} {comes} {goes} {beat}",
        )
        yield "note", Cue(number, names, note, next_note)
        if timing != "held":
            yield "anchor", Cue(number, ("note", f"{view} {voice} {length}", f"{voice} {comes} {goes}"), note)
        if timing != "later":
            present[note] = "now"
        if length in ("quick", "short"):
            present.setdefault(next_note, "soon")
    for note, when in present.items():
        yield "presence", Cue(number, (f"{view} {when}", f"{view} {when} {beat}"), note)


def _of_place(number: int, before: Moment, moment: Moment, after: Moment) -> Iterator[tuple[str, Cue]]:
    view, accent, position, part = moment.view, moment.accent, moment.position, moment.part
    texture = "full" if view == "full" else "thin"
    beat = accent if accent in ("offbeat", "between") else "beat"
    ending = f"{position} {part}" if position in ("opening", "close", "closed") else position
    yield (
        "place",
        Cue(number, ("any", view, f"{texture} {accent}", f"{position} {beat}", f"{texture} {ending}")),
    )
    for label, note in moment.anchors:
        yield (
            "anchor",
            Cue(number, (f"{label} {view}", f"{label} {part}", f"{label} {texture} {ending}"), note),
        )
    moves = {}
    for side in ("top", "bass"):
        line = getattr(moment, side)
        comes, goes = _move(getattr(before, side), line), _move(line, getattr(after, side))
        moves[side] = comes
        if line and view != "full":
            names = (
                f"{side} from {comes}",
                f"{side} to {goes}",
                f"{side} {position}",
                f"{side} {comes} {goes}",
            )
            yield "line", Cue(number, names, line.note)
            yield "side", Cue(number, (side, f"{side} to {goes}"), line.note)
    steps = (
        accent,
        f"{view} {accent} {moment.footing}",
        f"{texture} {position} {beat}",
        f"{view} {beat} {moves['top']} {moves['bass']}",
        f"{texture} {before.accent} {accent}",
    )
    yield "step", Cue(number, steps)
    yield "passage", Cue(number, (f"{texture} {position if position in ('opening', 'close') else accent}",))
    if before.top and moment.top and not moment.bass:
        yield "motion", Cue(number, (moves["top"],), before.top.note, moment.top.note)


def _move(first: Line | None, second: Line | None) -> str:
    if not (first and second):
        return "?"
    return str(max(-_WIDEST_MOVE, min(_WIDEST_MOVE, second.place - first.place)))
