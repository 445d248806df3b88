"""`discant fugue`."""

from argparse import Namespace

from discant.cli.pieces import deliver, piece_output
from discant.cli.terminal import progress_line, say
from discant.formats.json_forms import Json, note_json, voices_json
from discant.formats.text.writer import score_text
from discant.formats.wording import bar_list, sentence
from discant.tasks.fugue.api import Fugue, Fugues, fugue

_OPTIONS = (
    "template",
    "key",
    "meter",
    "answer",
    "rules",
    "subject_rules",
    "population",
    "generations",
    "seed",
    "time_limit",
)
_SHOWN_GENERATIONS = 6


def run_fugue(options: Namespace) -> int:
    given = {name: value for name in _OPTIONS if (value := getattr(options, name)) is not None}
    with piece_output(options) as output, progress_line() as progress:
        result = fugue(options.subject, **given, progress=progress)
    deliver(result, output, options.json, lambda: _json(result), lambda: _show(result))
    return int(not result.solutions)


def _show(result: Fugues) -> None:
    for line in (result.summary, *(f"note: {remark}" for remark in result.remarks)):
        say(f"% {line}")
    if curve := result.fitness:
        shown = sorted({(len(curve) - 1) * n // _SHOWN_GENERATIONS for n in range(_SHOWN_GENERATIONS + 1)})
        say("% best fitness, by generation: " + ", ".join(f"{n}: {curve[n].best:.1f}" for n in shown))
    if result.obstacle:
        say(sentence(result.obstacle) + " These rules cannot all be kept:")
    for part in result.conflict:
        say(f"  {part.rule}, {bar_list(part.bars)}: {part.description}")
    for piece in result.solutions:
        for passage in (each for each in piece.passages if not each.kind.startswith("countersubject")):
            say(f"%    {piece.place(passage)}: {passage}")
        say(f"\n{score_text(piece.score).rstrip()}")


def _json(result: Fugues) -> Json:
    form: Json = {"status": result.status, "solutions": [_fugue_json(piece) for piece in result.solutions]}
    form |= {
        "key": str(result.key),
        "fitness": [each._asdict() for each in result.fitness],
        "assumed": result.remarks,
    }
    conflict = [{"rule": part.rule, "bars": part.bars} for part in result.conflict]
    return form | ({"conflict": conflict} if result.obstacle else {})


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
