"""What `convert` wrote, as text and JSON."""

from collections.abc import Iterator

from discant.formats.json_forms import Json, marks_json
from discant.formats.wording import plural
from discant.music.score import Score


def json_form(score: Score) -> Json:
    return {"notes": _note_count(score), "assumed": score.remarks} | marks_json(score)


def lines(score: Score, file: str) -> Iterator[str]:
    yield f"{file}: {plural(len(score.voices), 'voice')}, {plural(_note_count(score), 'note')}"
    yield from (f"  note: {remark}" for remark in score.remarks)


def _note_count(score: Score) -> int:
    return sum(note.pitch is not None for voice in score.voices for note in (*voice.notes, *voice.graces))
