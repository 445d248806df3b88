"""What a page is told after each command."""

from discant.formats.figures import figures_text
from discant.formats.json_forms import Json
from discant.formats.numerals import numeral_text
from discant.server.workbench.cursor import Cursor
from discant.server.workbench.seat import Seat

_KINDS = {"rest": "a rest", "unknown": "an empty note", "free": "empty"}


def state_of(seat: Seat, cursor: Cursor) -> Json:
    work = seat.work
    score, slot, handed_in = work.draft.score, cursor.slot(work.draft.score), work.notes.get("handed_in")
    voice, bars = score.voices[cursor.voice - 1], cursor.bars(score)
    what = " ".join(map(str, slot.pitches)) or _KINDS[slot.kind]
    bar = f"bar {number}" if (number := score.bar_at(slot.start)) else "upbeat"
    place = f"{bar}, beat {float(score.offset(slot.start) + 1):.3g}"
    return {
        "revision": work.revision,
        "cursor": cursor.fields(),
        "selected": [cursor.voice, float(slot.start), float(slot.end)],
        "caret": None if cursor.caret is None else float(cursor.caret),
        "bars": None if cursor.anchor is None else [bars[0], bars[-1]],
        "where": f"{(voice.name or f'voice {cursor.voice}').capitalize()}, {place}: {what}",
        "figures": " ".join(
            figures_text(mark) for mark in score.figures if slot.start <= mark.onset < slot.end
        ),
        "numerals": " ".join(
            numeral_text(m.key, m.text) for m in score.numerals if slot.start <= m.onset < slot.end
        ),
        "title": score.title,
        "file": work.notes.get("name"),
        "key": score.key,
        "voices": [
            {"name": each.name or f"voice {number}", "species": None if each.is_cantus else each.species}
            for number, each in enumerate(score.voices, 1)
        ],
        "on_two_staves": work.draft.on_two_staves,
        "can_undo": work.can_undo,
        "can_redo": work.can_redo,
        "is_new": work.notes.get("openings") == 1
        and not (work.can_undo or work.can_redo)
        and work.notes.get("is_default", False),
        "student": seat.name,
        "handed_in": handed_in
        and {"time": handed_in["time"], "is_current": handed_in["text"] == work.draft.text},
    }
