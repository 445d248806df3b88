"""What `compose` gives, as text and JSON."""

from collections.abc import Iterator
from statistics import fmean

from discant.formats.json_forms import Json, voices_json
from discant.formats.text.writer import score_text
from discant.formats.wording import bar_list
from discant.tasks.compose.api import Composition, Compositions
from discant.views.common import heading
from discant.views.originality import scores_json


def lines(result: Compositions) -> Iterator[str]:
    yield from heading(result.summary, result.remarks)
    for rank, piece in enumerate(result.solutions, 1):
        yield f"\n% {rank}. cost {piece.cost:.2f} bits; {piece.joins}"
        if windows := piece.originality[4]:
            own = result.template_originality.get(4)
            beside = f" (the template piece: {fmean(each.score for each in own):.2f})" if own else ""
            mean = fmean(each.score for each in windows)
            yield f"% likeness to the corpus over four bars: {mean:.2f}{beside}"
        yield score_text(piece.score).rstrip()
        for warning in piece.report.warnings:
            yield f"%    {bar_list(warning.bars)}: {warning.message}"


def json_form(result: Compositions) -> Json:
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
        "template_originality": scores_json(result.template_originality),
        "assumed": result.remarks,
    }


def _piece_json(piece: Composition) -> Json:
    return {
        "voices": voices_json(piece.score),
        "cost": piece.cost,
        "states": [state._asdict() for state in piece.states],
        "backed_off": [state.onset for state in piece.states if not state.seen],
        "originality": scores_json(piece.originality),
    }
