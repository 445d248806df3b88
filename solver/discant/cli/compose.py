"""`discant compose`."""

from argparse import Namespace
from statistics import fmean

from discant.cli.pieces import deliver, piece_output
from discant.cli.terminal import progress_line, say
from discant.formats.json_forms import Json, voices_json
from discant.formats.text.writer import score_text
from discant.formats.wording import bar_list
from discant.parallel import all_cores
from discant.tasks.compose.api import Composition, Compositions, compose
from discant.tasks.compose.originality import Likeness

_OPTIONS = (
    "corpus",
    "like",
    "template",
    "bars",
    "key",
    "meter",
    "rules",
    "states",
    "sample",
    "seed",
    "time_limit",
)


def run_compose(options: Namespace) -> int:
    with piece_output(options, count=options.sample) as output, progress_line() as progress:
        result = compose(
            **{name: getattr(options, name) for name in _OPTIONS}, processes=all_cores(), progress=progress
        )
    deliver(result, output, options.json, lambda: _json(result), lambda: _show(result))
    return 0


def _show(result: Compositions) -> None:
    for line in (result.summary, *(f"note: {remark}" for remark in result.remarks)):
        say(f"% {line}")
    for rank, piece in enumerate(result.solutions, 1):
        say(f"\n% {rank}. cost {piece.cost:.2f} bits; {piece.joins}")
        if windows := piece.originality[4]:
            own = result.template_originality.get(4)
            beside = f" (the template piece: {fmean(each.score for each in own):.2f})" if own else ""
            mean = fmean(each.score for each in windows)
            say(f"% likeness to the corpus over four bars: {mean:.2f}{beside}")
        say(score_text(piece.score).rstrip())
        for warning in piece.report.warnings:
            say(f"%    {bar_list(warning.bars)}: {warning.message}")


def _json(result: Compositions) -> Json:
    form = result.form
    spans = [
        {"name": span.name, "start": float(span.start), "end": float(span.end), "semitones": span.semitones}
        for span in form.spans
    ]
    return {
        "status": result.status,
        "solutions": [_piece_json(piece) for piece in result.solutions],
        "key": str(result.key),
        "metre": str(form.metre),
        "upbeat": float(form.upbeat),
        "spans": spans,
        "phrase_ends": [float(time) for time in form.body.closes],
        "template_originality": _scores(result.template_originality),
        "assumed": result.remarks,
    }


def _piece_json(piece: Composition) -> Json:
    return {
        "voices": voices_json(piece.score),
        "cost": piece.cost,
        "states": [state._asdict() for state in piece.states],
        "backed_off": [state.onset for state in piece.states if not state.seen],
        "originality": _scores(piece.originality),
    }


def _scores(windows: dict[int, list[Likeness]]) -> Json:
    return {str(length): [each.score for each in own] for length, own in windows.items()}
