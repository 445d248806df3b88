"""The draft as the page draws and plays it."""

import re
from dataclasses import replace
from fractions import Fraction

from discant.formats.engraving.appearance import Appearance, note_id
from discant.formats.json_forms import Json
from discant.formats.midi.writer import quarters_a_minute
from discant.formats.pictures import engrave_for_editing
from discant.music.editing import slots_of
from discant.server.workbench.drafts import Draft

WIDTHS = range(700, 4001)
"""Of a system, in tenths of a millimetre."""
_ROOM_FOR_NAMES = 1300


def picture(draft: Draft, width: int) -> Json:
    """Each note and rest names its voice and time, and so its slot."""
    score = draft.shown
    has_cantus = any(voice.is_cantus for voice in score.voices)
    if width < _ROOM_FOR_NAMES:
        short = (replace(voice, name="cf" * voice.is_cantus) for voice in score.voices)
        score = replace(score, voices=tuple(short))
    pages = engrave_for_editing(
        score, Appearance(intervals=has_cantus and len(score.voices) == 2, slots=True), width
    )
    staves = [
        sum(not each.shares_staff for each in score.voices[:number])
        for number in range(1, len(score.voices) + 1)
    ]
    return {
        "svg": re.sub(r'<g id="([nr](\d+)-(\d+)-(\d+)[\w-]*?)(?:_\d+)?"', _with_place, "".join(pages)),
        "staves": staves,
        "slots": [
            [
                [str(slot.start), float(slot.start), slot.kind, score.bar_at(slot.start)]
                for slot in slots_of(score, number)
            ]
            for number in range(1, len(score.voices) + 1)
        ],
        "first_bar": score.first_bar,
        "sounds": [
            [
                note_id(voice, note.onset, note.pitch),
                float(note.onset),
                float(note.duration),
                note.pitch.midi,
                voice,
            ]
            for voice, note in score.in_order()
            if note.pitch
        ],
        "tempo": quarters_a_minute(score),
    }


def _with_place(found: re.Match[str]) -> str:
    note = f' data-note="{found[1]}"' if found[1].startswith("n") else ""
    return f'<g{note} data-voice="{found[2]}" data-time="{float(Fraction(int(found[3]), int(found[4])))}"'
