"""What `why-not` gives, as text and JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from discant.formats.json_forms import Json
from discant.formats.wording import plural
from discant.tasks.why_not.api import Candidate


def json_form(candidates: Sequence[Candidate]) -> Json:
    plain = [{"onset": float(c.onset), "beat": float(c.beat), "pitch": str(c.pitch)} for c in candidates]
    return {"candidates": [asdict(each) | own for each, own in zip(candidates, plain, strict=True)]}


def lines(candidates: Sequence[Candidate], bar: int) -> Iterator[str]:
    for (voice, beat, note), group in groupby(candidates, lambda c: (c.voice, c.beat, c.chord_note)):
        in_chord = f", note {note} of the chord from the bottom" if note else ""
        yield f"Voice {voice}, bar {bar}, beat {float(beat):g}{in_chord}"
        for each in group:
            yield f"  {each.pitch!s:4} {_verdict(each)}{' (as written)' * each.written}"


def _verdict(candidate: Candidate) -> str:
    if candidate.jointly:
        return f"no: together, {' + '.join(candidate.excluded_by)}"
    if candidate.excluded_by:
        return f"no: {', '.join(candidate.excluded_by)}"
    verdict = (
        plural(candidate.completions, "completion")
        if candidate.completions
        else "allowed, with errors elsewhere"
    )
    return verdict + (f"; warns of {', '.join(candidate.warnings)}" if candidate.warnings else "")
