"""What MusicXML holds beside notes: Discant's fields, repeat signs, and marks that are not kept."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from xml.etree.ElementTree import Element

from discant.formats.sheets.sheet import BLANK_FIELD, HAND_FIELD, OWN_FIELD, VOICE_FIELD, Sheet
from discant.formats.text.reader import parse_label
from discant.formats.xml_tree import words_of
from discant.music.keys import NATURAL_FINALS
from discant.music.pitch import NAME

_KINDS = {
    "dynamics": "dynamics wedge",
    "ornaments": "trill-mark turn delayed-turn inverted-turn delayed-inverted-turn vertical-turn "
    "shake mordent inverted-vertical-turn inverted-mordent schleifer haydn other-ornament wavy-line",
    "tremolos": "tremolo",
    "articulations": "articulations",
    "playing marks": "technical arpeggiate non-arpeggiate glissando slide pedal harp-pedals damp damp-all "
    "scordatura string-mute accordion-registration percussion",
    "accidentals over notes": "accidental-mark",
    "tempo marks": "metronome",
    "rehearsal marks": "rehearsal",
    "other signs": "bracket dashes image symbol eyeglasses principal-voice other-direction other-notation",
    "octave doublings": "double",
}
_KIND_OF_TAG = {tag: kind for kind, tags in _KINDS.items() for tag in tags.split()}
_SOUNDED_JUMPS = {"segno": "segno", "tocoda": "to coda", "coda": "coda", "fine": "fine", "dacapo": "D.C.",
                  "dalsegno": "D.S."}  # fmt: skip
_TASK_PART = re.compile(rf"(?i)({NAME} )?({'|'.join(NATURAL_FINALS)})|species \d|{NAME}\d to {NAME}\d")
"""Of words such as `D dorian, species 2`, which Discant puts over a staff that has bars to fill."""


def own_fields(root: Element) -> dict[str, str]:
    """The fields that Discant saved. MuseScore drops them, but keeps a copy that stands in <source>."""
    fields = {each.get("name", ""): words_of(each) for each in root.iterfind("identification/*/*[@name]")}
    with suppress(ValueError, TypeError):
        fields = dict(json.loads(root.findtext("identification/source", ""))) | fields
    return {name: str(value) for name, value in fields.items() if str(name).startswith(OWN_FIELD)}


def stated_of(fields: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(OWN_FIELD): text for name, text in fields.items() if name.startswith(OWN_FIELD)}


def label_staves(sheet: Sheet, fields: Mapping[str, str]) -> None:
    """Give each staff what was saved for it, beside the name and the clef that it shows."""
    for number, staff in enumerate(sheet.staves, 1):
        saved = parse_label(fields.get(f"{VOICE_FIELD}{number}", ""))
        staff.label = replace(saved, name=staff.label.name, clef=staff.label.clef)
        staff.is_one_voice = f"{HAND_FIELD}{number}" in fields
        staff.blank_voices = fields.get(f"{BLANK_FIELD}{number}", "")


def is_interval_figure(lyric: str) -> bool:
    return not lyric.strip("0123456789. ")


def kinds_passed_over(root: Element) -> set[str]:
    kinds = {_KIND_OF_TAG[tag] for tag in {each.tag for each in root.iter()} & _KIND_OF_TAG.keys()}
    syllables = (words_of(text) for lyric in root.iter("lyric") for text in lyric.findall("text"))
    return kinds if all(map(is_interval_figure, syllables)) else kinds | {"lyrics"}


def read_words(words: str, start: Fraction, end: Fraction, sheet: Sheet) -> None:
    is_task = all(part == sheet.stated.get("key") or _TASK_PART.fullmatch(part) for part in words.split(", "))
    if words and not sheet.repeats.direct(words, start, end) and not is_task:
        sheet.passed_over.add("written directions")


def read_direction(direction: Element, start: Fraction, end: Fraction, sheet: Sheet) -> None:
    """A <direction> or a <sound> in the bar from `start` to `end`."""
    for sign in direction.iter():
        if sign.tag in ("segno", "coda"):
            sheet.repeats.direct(sign.tag, start, end)
        elif sign.tag == "words":
            read_words(words_of(sign), start, end, sheet)
        elif sign.tag == "sound":
            for attribute, words in _SOUNDED_JUMPS.items():
                if sign.get(attribute, "no") != "no":
                    sheet.repeats.direct(words, start, end)
            if sign.get("forward-repeat") == "yes":
                sheet.repeats.starts.add(start)


def read_barline(barline: Element, start: Fraction, place: Fraction, end: Fraction, sheet: Sheet) -> None:
    """`place` is where it stands among the notes of its bar."""
    time = {"left": start, "middle": place}.get(barline.get("location", "right"), end)
    repeats, signs = sheet.repeats, barline.findall("repeat")
    for sign in signs:
        if sign.get("direction") == "forward":
            repeats.starts.add(time)
        else:
            times = re.fullmatch(r"[0-9]{1,6}", sign.get("times", ""))
            repeats.ends[time] = max(2, int(times[0]) if times else 2)
    for ending in barline.iterfind("ending[@type='start']"):
        numbers = ending.get("number", "").strip() or words_of(ending) or "1"
        repeats.bracket(start if time == end else time, numbers)
    for name in "segno", "coda":
        if barline.find(name) is not None:
            repeats.direct(name, time, time)
    if barline.find("fermata") is not None:
        sheet.passed_over.add("fermatas over rests or bar lines")
    if not signs and words_of(barline.find("bar-style")) in ("light-light", "light-heavy"):
        sheet.double_bars.add(time)
