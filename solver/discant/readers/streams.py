"""music21 streams, and MusicXML by way of them. Importing this module imports music21, which is slow."""

import warnings
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element

from music21 import bar, chord, clef, expressions, harmony, key, meter, note, repeat, spanner, stream
from music21.musicxml.xmlToM21 import MusicXMLImporter

from discant.errors import InputError
from discant.formats.text_reader import parse_label
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import COMMON_TIME, MOST_BARS, MOST_NOTES, Voice
from discant.readers.repeats import Repeats
from discant.readers.sheet import CLEF_NAMES, HAND_FIELD, OWN_FIELD, VOICE_FIELD, Head, Sheet, Staff, metre_of

_Places = dict[int, tuple[Staff, Head]]
"""What each of music21's notes and chords became, by its identity."""


def read_musicxml(root: Element) -> Sheet:
    written = len(root.findall("part/measure/note/pitch"))
    if written > MOST_NOTES or len(root.findall("part/measure")) > 4 * MOST_BARS:
        raise InputError(f"more than {MOST_NOTES:,} notes or bars")
    importer = MusicXMLImporter()
    try:
        with warnings.catch_warnings(action="ignore"):
            importer.xmlRootToScore(root, importer.stream)
    except Exception as error:  # music21 lets every kind of error through
        raise InputError(f"not valid MusicXML: {str(error).partition(chr(10))[0][:200]}") from None
    sheet = read_stream(importer.stream)
    if (found := sum(len(staff.heads) for staff in sheet.staves)) < written:
        raise InputError(f"only {found} of its {written} notes can be read; are all its parts listed?")
    return sheet


def read_stream(music: stream.Stream[Any]) -> Sheet:
    if isinstance(music, stream.Opus):
        raise InputError("an Opus holds several pieces; give one of its scores")
    written: list[stream.Stream[Any]] = [*music[stream.Part]] or [music]
    parts = [part.toSoundingPitch() if part.atSoundingPitch is False else part for part in written]
    data = music.metadata
    fields = {name: str(value) for name, value in data.all(skipContributors=True)} if data else {}
    sheet = Sheet(
        [Staff([], _label(part, fields.get(f"{VOICE_FIELD}{n}", ""))) for n, part in enumerate(parts, 1)]
    )
    for number, staff in enumerate(sheet.staves, 1):
        staff.is_one_voice = f"{HAND_FIELD}{number}" in fields
    sheet.title = (data and (data.title or data.movementName)) or ""
    sheet.stated = {n.removeprefix(OWN_FIELD): v for n, v in fields.items() if n.startswith(OWN_FIELD)}
    rows = [list(part.getElementsByClass(stream.Measure)) for part in parts]
    places: _Places = {}
    if all(rows):
        brackets = {
            id(each.getFirst()): each for whole in (music, *parts) for each in whole[spanner.RepeatBracket]
        }
        _read_bars(rows, sheet, places, brackets)
    else:
        for part, staff in zip(parts, sheet.staves, strict=True):
            _read(part, Fraction(0), staff, sheet, places, {})
    for slur in {id(each): each for whole in (music, *parts) for each in whole[spanner.Slur]}.values():
        if ends := [places[id(each)] for each in slur.getSpannedElements() if id(each) in places]:
            ends.sort(key=lambda place: place[1].onset)
            ends[0][0].slurs.append((ends[0][1], ends[-1][1]))
    return sheet


def _read_bars(
    rows: list[list[stream.Measure]],
    sheet: Sheet,
    places: _Places,
    brackets: dict[int, spanner.RepeatBracket],
) -> None:
    time, metre = Fraction(0), COMMON_TIME
    layers: list[dict[str, int]] = [{} for _ in rows]
    for measures in zip_longest(*rows):
        filled = []
        for measure, staff, names in zip(measures, sheet.staves, layers, strict=True):
            if measure is not None:
                before = len(staff.heads)
                _read(measure, time, staff, sheet, places, names)
                filled.append((len(staff.heads) > before, Fraction(measure.highestTime), measure))
        metre = sheet.metres.get(time, metre)
        _, length, measure = max(filled, key=lambda each: each[:2])
        sheet.barlines.add(time)
        sheet.numbers[time] = str(measure.number or 1)
        start, time = time, time + (length or metre.length)
        for _, _, each in filled:
            _read_repeats(each, start, time, sheet.repeats)
            if (bracket := brackets.get(id(each))) is not None:
                sheet.repeats.bracket(start, ",".join(map(str, bracket.numberRange)))
        lines = [each.rightBarline for _, _, each in filled]
        if any(type(line) is bar.Barline and line.type in ("double", "final") for line in lines):
            sheet.double_bars.add(time)


def _read_repeats(measure: stream.Measure, start: Fraction, end: Fraction, repeats: Repeats) -> None:
    for sign in measure:
        if isinstance(sign, bar.Repeat):
            time = end if sign is measure.rightBarline else start + Fraction(measure.elementOffset(sign))
            if sign.direction == "start":
                repeats.starts.add(time)
            else:
                repeats.ends[time] = max(2, sign.times or 2)
        elif isinstance(sign, expressions.TextExpression):
            repeats.direct(sign.content or "", start, end)
        elif isinstance(sign, repeat.RepeatExpression):
            repeats.direct(type(sign).__name__, start, end)


def _label(part: stream.Stream[Any], kept: str) -> Voice:
    sign = part[clef.Clef].first()
    name = None if sign is None else f"{sign.sign}{'v' * (sign.octaveChange == -1)}{sign.line}"
    return replace(
        parse_label(kept), name=getattr(part, "partName", "") or "", clef=CLEF_NAMES.get(name or "")
    )


def _read(music: stream.Stream[Any], start: Fraction, staff: Staff, sheet: Sheet, places: _Places,
          layers: dict[str, int], layer: int = 0) -> None:  # fmt: skip
    for element in music:
        time = start + Fraction(music.elementOffset(element))
        if isinstance(element, stream.Stream):
            inner = (
                layers.setdefault(str(element.id), len(layers))
                if isinstance(element, stream.Voice)
                else layer
            )
            named = not isinstance(element, stream.Voice) or isinstance(element.id, str)
            inner = inner if named else list(music.voices).index(element)
            _read(element, time, staff, sheet, places, layers, inner)
        elif isinstance(element, meter.TimeSignature):
            sheet.metres[time] = metre_of(element.numerator, element.denominator)
        elif isinstance(element, key.KeySignature) and not element.isNonTraditional:
            sheet.signatures.setdefault(time, element.sharps or 0)
            if isinstance(element, key.Key):
                sheet.named_keys.setdefault(time, f"{element.tonic.name} {element.mode}")
        elif isinstance(element, note.NotRest) and not isinstance(element, harmony.Harmony):
            held = any(isinstance(sign, expressions.Fermata) for sign in element.expressions)
            for member in element.notes if isinstance(element, chord.ChordBase) else [element]:
                if isinstance(member, note.Note):
                    kind = member.tie.type if member.tie else None
                    ties = kind in ("start", "continue"), kind in ("stop", "continue")
                    head = Head(_pitch(member), time, Fraction(element.quarterLength), layer, *ties, held)
                    staff.heads.append(head)
                    places[id(member)] = places[id(element)] = staff, head
                elif (remark := "unpitched notes were left out") not in sheet.remarks:
                    sheet.remarks.append(remark)


def _pitch(member: note.Note) -> Pitch:
    sound = member.pitch
    if sound.alter != int(sound.alter):
        raise InputError(f"cannot use the microtone {sound.nameWithOctave}")
    return Pitch(LETTERS.index(sound.step), int(sound.alter), sound.implicitOctave)
