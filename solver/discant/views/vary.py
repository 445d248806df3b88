"""What `vary` gives, as text and JSON."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from discant.errors import InputError
from discant.formats.json_forms import Json, voices_json
from discant.formats.text.writer import voice_lines
from discant.music.score import Score
from discant.tasks.vary.results import Variation, Variations
from discant.views.common import heading


def melody_line(score: Score) -> str:
    """As a text score, which has one metre and no odd bars."""
    try:
        return voice_lines(score, [""])[0]
    except InputError:
        return voice_lines(replace(score, metre_changes=(), bar_starts=()), [""])[0].replace(" |", "")


def lines(result: Variations) -> Iterator[str]:
    if result.path:
        yield from heading(result.summary, result.remarks)
        yield "% step, distance, melody"
        for number, step in enumerate(result.path):
            broken = f"  % breaks {', '.join(step.broken)}" * bool(step.broken)
            yield f"{number:2}. {step.cost:.3f}  {melody_line(step.score)}{broken}"
    elif result.rated or result.solutions[0].favourite:
        yield f"\n% {'favourites' if result.solutions[0].favourite else 'the best rated'}"
        for rank, each in enumerate(result.solutions, 1):
            yield f"{rank}. {melody_line(each.score)}  % {each.verdict}"
    if result.file:
        yield f"% to resume: discant vary {shlex.quote(str(result.file))}"


def json_form(result: Variations) -> Json:
    form: Json = {
        "status": result.status,
        "solutions": [_variation_json(each) for each in result.solutions],
        "assumed": result.remarks,
    }
    if result.path:
        return form | {"path": [_variation_json(step) | {"broken": step.broken} for step in result.path]}
    return form | {"session": result.file and str(result.file)}


def _variation_json(each: Variation) -> Json:
    return {
        "voices": voices_json(each.score),
        "cost": each.cost,
        "key": each.score.key,
        "generation": each.generation,
        "rating": each.rating,
        "favourite": each.favourite,
    }
