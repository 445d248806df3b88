"""What `fugue` gives, as text and JSON."""

from collections.abc import Iterator

from discant.formats.json_forms import Json, note_json, voices_json
from discant.formats.text.writer import score_text
from discant.formats.wording import sentence
from discant.tasks.fugue.api import Fugue, Fugues
from discant.views.common import conflict_json, conflict_lines, heading

_SHOWN_GENERATIONS = 6


def lines(result: Fugues) -> Iterator[str]:
    yield from heading(result.summary, result.remarks)
    if curve := result.fitness:
        shown = sorted({(len(curve) - 1) * n // _SHOWN_GENERATIONS for n in range(_SHOWN_GENERATIONS + 1)})
        yield "% best fitness, by generation: " + ", ".join(f"{n}: {curve[n].best:.1f}" for n in shown)
    if result.obstacle:
        yield sentence(result.obstacle) + " These rules cannot all be kept:"
    yield from conflict_lines(result.conflict, indent="  ")
    for piece in result.solutions:
        for passage in (each for each in piece.passages if not each.kind.startswith("countersubject")):
            yield f"%    {piece.place(passage)}: {passage}"
        yield f"\n{score_text(piece.score).rstrip()}"


def json_form(result: Fugues) -> Json:
    form: Json = {"status": result.status, "solutions": [_fugue_json(piece) for piece in result.solutions]}
    form |= {
        "key": str(result.key),
        "fitness": [each._asdict() for each in result.fitness],
        "assumed": result.remarks,
    }
    return form | ({"conflict": conflict_json(result.conflict)} if result.obstacle else {})


def _fugue_json(piece: Fugue) -> Json:
    return {
        "voices": voices_json(piece.score),
        "cost": piece.cost,
        "subject": [note_json(note) for note in piece.subject],
        "answer": [note_json(note) for note in piece.answer],
        "countersubjects": [[note_json(note) for note in line] for line in piece.countersubjects],
        "passages": [
            each._asdict() | {"start": float(each.start), "end": float(each.end)} for each in piece.passages
        ],
    }
