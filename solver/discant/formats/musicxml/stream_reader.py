"""music21 streams. Importing this module imports music21, which is slow."""

from fractions import Fraction
from itertools import zip_longest
from typing import Any

import music21 as m21

from discant.errors import InputError
from discant.formats.musicxml.marks import is_interval_figure, label_staves, read_words, stated_of
from discant.formats.sheets.sheet import CLEF_NAMES, Head, Sheet, Staff, metre_of
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import COMMON_TIME, Voice

_MARKS: dict[type, str] = {
    m21.dynamics.Dynamic: "dynamics",
    m21.dynamics.DynamicWedge: "dynamics",
    m21.harmony.Harmony: "chord symbols",
    m21.tempo.TempoIndication: "tempo marks",
    m21.expressions.RehearsalMark: "rehearsal marks",
    m21.expressions.Ornament: "ornaments",
    m21.expressions.ArpeggioMark: "playing marks",
    m21.spanner.Glissando: "playing marks",
}
_Stream = m21.stream.Stream[Any]
_Places = dict[int, tuple[Staff, Head]]
"""What each of music21's notes and chords became, by its identity."""


def read_stream(music: _Stream) -> Sheet:
    if isinstance(music, m21.stream.Opus):
        raise InputError("an Opus holds several pieces; give one of its scores")
    has_octave_lines = any(line.transposing for line in music[m21.spanner.Ottava])
    if has_octave_lines or any(each.atSoundingPitch is False for each in (music, *music[m21.stream.Part])):
        music = music.toSoundingPitch()
    parts: list[_Stream] = [*music[m21.stream.Part]] or [music]
    data = music.metadata
    fields = {name: str(value) for name, value in data.all(skipContributors=True)} if data else {}
    sheet = Sheet([Staff([], _label(part)) for part in parts], stated=stated_of(fields))
    sheet.title = (data and (data.title or data.movementName)) or ""
    label_staves(sheet, fields)
    for element in music.recurse():
        sheet.passed_over |= _marks(element)
    rows = [list(part.getElementsByClass(m21.stream.Measure)) for part in parts]
    places: _Places = {}
    if all(rows):
        brackets = (each for whole in (music, *parts) for each in whole[m21.spanner.RepeatBracket])
        _read_bars(rows, sheet, places, {id(each.getFirst()): each for each in brackets})
    else:
        for part, staff in zip(parts, sheet.staves, strict=True):
            _read(part, Fraction(0), staff, sheet, places, {})
    for slur in {id(each): each for whole in (music, *parts) for each in whole[m21.spanner.Slur]}.values():
        if ends := [places[id(each)] for each in slur.getSpannedElements() if id(each) in places]:
            ends.sort(key=lambda place: place[1].onset)
            ends[0][0].slurs.append((ends[0][1], ends[-1][1]))
    return sheet


def _read_bars(
    rows: list[list[m21.stream.Measure]],
    sheet: Sheet,
    places: _Places,
    brackets: dict[int, m21.spanner.RepeatBracket],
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
            _read_repeats(each, start, time, sheet)
            if (bracket := brackets.get(id(each))) is not None:
                sheet.repeats.bracket(start, ",".join(map(str, bracket.numberRange)))
        lines = [each.rightBarline for _, _, each in filled]
        if any(type(line) is m21.bar.Barline and line.type in ("double", "final") for line in lines):
            sheet.double_bars.add(time)


def _read_repeats(measure: m21.stream.Measure, start: Fraction, end: Fraction, sheet: Sheet) -> None:
    repeats = sheet.repeats
    for sign in measure:
        if isinstance(sign, m21.bar.Repeat):
            time = end if sign is measure.rightBarline else start + Fraction(measure.elementOffset(sign))
            if sign.direction == "start":
                repeats.starts.add(time)
            else:
                repeats.ends[time] = max(2, sign.times or 2)
        elif isinstance(sign, m21.expressions.TextExpression):
            read_words(sign.content or "", start, end, sheet)
        elif isinstance(sign, m21.repeat.RepeatExpression):
            repeats.direct(type(sign).__name__, start, end)


def _marks(element: object) -> set[str]:
    """The kinds of marks that it is or bears, and that a score does not keep."""
    signs = [element, *element.expressions] if isinstance(element, m21.note.GeneralNote) else [element]
    kinds = {kind for sign in signs for mark, kind in _MARKS.items() if isinstance(sign, mark)}
    if isinstance(element, m21.note.GeneralNote):
        if not all(is_interval_figure(lyric.text or "") for lyric in element.lyrics):
            kinds.add("lyrics")
        if element.articulations:
            kinds.add("articulations")
    return kinds


def _label(part: _Stream) -> Voice:
    sign = part[m21.clef.Clef].first()
    name = None if sign is None else f"{sign.sign}{'v' * (sign.octaveChange == -1)}{sign.line}"
    return Voice((), name=getattr(part, "partName", "") or "", clef=CLEF_NAMES.get(name or ""))


def _read(music: _Stream, start: Fraction, staff: Staff, sheet: Sheet, places: _Places,
          layers: dict[str, int], layer: int = 0) -> None:  # fmt: skip
    for element in music:
        time = start + Fraction(music.elementOffset(element))
        if isinstance(element, m21.stream.Stream):
            inner = layer
            if isinstance(element, m21.stream.Voice):
                by_name = layers.setdefault(str(element.id), len(layers))
                inner = by_name if isinstance(element.id, str) else list(music.voices).index(element)
            _read(element, time, staff, sheet, places, layers, inner)
        elif isinstance(element, m21.meter.TimeSignature):
            sheet.metres[time] = metre_of(element.numerator, element.denominator)
        elif isinstance(element, m21.key.KeySignature) and not element.isNonTraditional:
            sheet.signatures.setdefault(time, element.sharps or 0)
            if isinstance(element, m21.key.Key):
                sheet.named_keys.setdefault(time, f"{_pitch(element.tonic).name} {element.mode}")
        elif isinstance(element, m21.note.NotRest) and not isinstance(element, m21.harmony.Harmony):
            held = any(isinstance(sign, m21.expressions.Fermata) for sign in element.expressions)
            length = Fraction(element.quarterLength)
            for member in element.notes if isinstance(element, m21.chord.ChordBase) else [element]:
                if isinstance(member, m21.note.Note):
                    kind = member.tie.type if member.tie else None
                    ties = kind in ("start", "continue"), kind in ("stop", "continue")
                    head = Head(_pitch(member.pitch), time, length, layer, *ties, held)
                    staff.heads.append(head)
                    places[id(member)] = places[id(element)] = staff, head
                else:
                    sheet.passed_over.add("unpitched notes")


def _pitch(sound: m21.pitch.Pitch) -> Pitch:
    if sound.alter != int(sound.alter):
        raise InputError(f"cannot use the microtone {sound.nameWithOctave}")
    return Pitch(LETTERS.index(sound.step), int(sound.alter), sound.implicitOctave)
