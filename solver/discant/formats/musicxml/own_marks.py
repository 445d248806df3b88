"""The fields and marks that Discant itself puts in a MusicXML file or a music21 stream."""

import re
from collections.abc import Mapping
from dataclasses import replace

from discant.formats.sheets.sheet import HAND_FIELD, MODE_NAMES, OWN_FIELD, VOICE_FIELD, Sheet
from discant.formats.text.reader import parse_label
from discant.music.pitch import NAME

_TASK_PART = rf"({NAME} )?({'|'.join(MODE_NAMES.values())})|species \d|{NAME}\d to {NAME}\d"


def stated_of(fields: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(OWN_FIELD): text for name, text in fields.items() if name.startswith(OWN_FIELD)}


def label_staves(sheet: Sheet, fields: Mapping[str, str]) -> None:
    """Give each staff what was saved for it, beside the name and the clef that it shows."""
    for number, staff in enumerate(sheet.staves, 1):
        saved = parse_label(fields.get(f"{VOICE_FIELD}{number}", ""))
        staff.label = replace(saved, name=staff.label.name, clef=staff.label.clef)
        staff.is_one_voice = f"{HAND_FIELD}{number}" in fields


def is_task(words: str, sheet: Sheet) -> bool:
    """Words such as `D dorian, species 2`, which stand over a staff that has bars to fill."""
    return all(
        part == sheet.stated.get("key") or re.fullmatch(_TASK_PART, part, re.IGNORECASE)
        for part in words.split(", ")
    )


def is_interval_figure(lyric: str) -> bool:
    return not lyric.strip("0123456789. ")
