"""Chants as gabc, Volpiano and stemless MusicXML."""

import re
from collections.abc import Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from discant.errors import InputError
from discant.formats.chant import gabc, volpiano
from discant.formats.engraving.appearance import Appearance, note_id, printable
from discant.music.chant import melody_of
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, SYLLABLE, WORD, Underlay

_CLEFS = ("c", 4), ("c", 3), ("f", 3), ("c", 2), ("f", 4), ("c", 1)
"""The most usual first."""
_FOUR_LINES = 13
"""The places that a staff of four lines has."""
_READERS = {".gabc": gabc.read_gabc, ".volpiano": volpiano.read_volpiano}


def original_text(score: Score, extension: str) -> str | None:
    """The text that a chant was read from, if it is in that format and still says the same."""
    original = score.underlay and score.underlay.original
    if not original or original.extension != extension or extension not in _READERS:
        return None
    (again,) = _READERS[extension](original.text)
    has_same_title = extension == ".volpiano" or again.title == score.title
    return original.text if has_same_title and melody_of(again) == melody_of(score) else None


def to_gabc(score: Score, _: Appearance) -> bytes:
    if original := original_text(score, ".gabc"):
        return original.encode()
    pitches, underlay = melody_of(score)
    if doubly_altered := next((pitch for pitch in pitches if abs(pitch.alteration) > 1), None):
        raise InputError(f"gabc has no {doubly_altered}")
    low, high = min(pitch.place for pitch in pitches), max(pitch.place for pitch in pitches)
    bottoms = {f"{sign}{line}": gabc.CLEF_PLACES[sign] - 2 * line - 1 for sign, line in _CLEFS}
    fitting = [clef for clef, bottom in bottoms.items() if bottom <= low and high < bottom + len(gabc.STAFF)]
    if not fitting:
        raise InputError("its notes do not fit under any gabc clef")
    clef = min(
        fitting,
        key=lambda name: (high >= bottoms[name] + _FOUR_LINES, abs(low + high - 2 * bottoms[name] - 12) > 2),
    )
    words = []
    for word in underlay.groups(WORD):
        text, altered = "", dict[int, int]()
        for index in word:
            pitch, kind = pitches[index], underlay.breaks[index]
            letter = gabc.STAFF[pitch.place - bottoms[clef]]
            text += (
                f"{')' * bool(text)}{_gabc_text(underlay.texts[index])}("
                if kind >= SYLLABLE
                else "/" * (kind == NEUME)
            )
            if altered.get(pitch.place, 0) != pitch.alteration:
                altered[pitch.place] = pitch.alteration
                text += letter + ("x" if pitch.alteration < 0 else "#" if pitch.alteration else "y")
            text += letter
        words.append(text + ")")
    name = _gabc_text(score.title).replace(";", ",") or "Chant"
    lines = [f"name: {name};", *["staff-lines: 5;"] * (high >= bottoms[clef] + _FOUR_LINES), "%%"]
    return "\n".join([*lines, f"({clef})", *words, "(::)", ""]).encode()


def _gabc_text(text: str) -> str:
    """Without what gabc or TeX would take for markup."""
    return re.sub(r"[][(){}<>%$\\|_&#^~]", "", printable(text))


def to_volpiano(score: Score, _: Appearance) -> bytes:
    if original := original_text(score, ".volpiano"):
        return original.encode()
    pitches, underlay = melody_of(score)
    gaps = set(underlay.gaps)
    flats, text, lowered = {letter: sign for sign, letter in volpiano.FLATS.items()}, "1", set[str]()
    for number, (pitch, kind) in enumerate(zip(pitches, underlay.breaks, strict=True)):
        text += f"---{volpiano.LACUNA}" * (number in gaps)
        index = pitch.place - volpiano.LOWEST
        letter = volpiano.LETTERS[index] if 0 <= index < len(volpiano.LETTERS) else ""
        if not letter or pitch.alteration not in ((0, -1) if letter in flats else (0,)):
            raise InputError(f"Volpiano has no {pitch}")
        text, lowered = text + "-" * kind, set() if kind == WORD else lowered
        if bool(pitch.alteration) != (letter in lowered):
            text, lowered = (
                text + (flats[letter] if pitch.alteration else flats[letter].upper()),
                lowered ^ {letter},
            )
        text += letter
    return f"{text}---4\n".encode()


def to_chant_musicxml(score: Score, appearance: Appearance) -> bytes:
    """An unbarred measure for each neume, numbered by its first note.

    music21 would take seconds over this.
    """
    pitches, underlay = melody_of(score)
    onsets = [note.onset for voice in score.voices for note in voice.notes]
    root = Element("score-partwise", version="4.0")
    _add(_add(root, "work"), "work-title", printable(score.title))
    _add(_add(_add(root, "part-list"), "score-part", id="P1"), "part-name", "Chant", **{"print-object": "no"})
    part, flats = _add(root, "part", id="P1"), set[int]()
    for neume in underlay.groups(NEUME):
        measure = _add(part, "measure", number=str(neume.start + 1), implicit="yes")
        if not neume.start:
            attributes = _add(measure, "attributes")
            _add(attributes, "divisions", "1")
            _add(_add(attributes, "time", **{"print-object": "no"}), "senza-misura")
            _add(clef := _add(attributes, "clef"), "sign", "G")
            _add(clef, "line", "2")
        if neume.start in underlay.gaps:
            _add(rest := _add(measure, "note"), "rest")
            _add(rest, "duration", "1")
            _add(rest, "type", "quarter")
        for index in neume:
            _brackets(measure, underlay, index, "start")
            note = _note(measure, pitches[index], onsets[index], appearance, pitches[index].place in flats)
            flats = (
                flats | {pitches[index].place}
                if pitches[index].alteration
                else flats - {pitches[index].place}
            )
            if len(neume) > 1 and index in (neume[0], neume[-1]):
                _add(
                    _add(note, "notations"),
                    "slur",
                    type="start" if index == neume[0] else "stop",
                    placement="above",
                )
            _lyrics(note, underlay, index, appearance.bits)
            _brackets(measure, underlay, index, "stop")
        _add(
            _add(measure, "barline", location="right"),
            "bar-style",
            "light-light" if neume.stop == len(pitches) else "none",
        )
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"  # type: ignore[no-any-return]


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = text
    return child


def _note(
    measure: Element, pitch: Pitch, onset: Fraction, appearance: Appearance, was_altered: bool
) -> Element:
    note = _add(measure, "note", id=f"{note_id(1, onset, pitch)}_1")
    if colour := appearance.colours.get((1, onset, pitch)):
        note.set("color", colour)
    sound = _add(note, "pitch")
    for tag, value in (("step", pitch.name[0]), ("alter", pitch.alteration), ("octave", pitch.octave)):
        _add(sound, tag, str(value))
    _add(note, "duration", "1")
    _add(note, "type", "quarter")
    if pitch.alteration or was_altered:
        _add(
            note, "accidental", "flat" if pitch.alteration < 0 else "sharp" if pitch.alteration else "natural"
        )
    _add(note, "stem", "none")
    return note


def _lyrics(note: Element, underlay: Underlay, index: int, bits: Sequence[float]) -> None:
    """The text, and below it each note's probability and information content."""
    if underlay.breaks[index] >= SYLLABLE and underlay.texts[index]:
        goes_on = next((kind for kind in underlay.breaks[index + 1 :] if kind >= SYLLABLE), WORD) == SYLLABLE
        lyric = _add(note, "lyric", number="1")
        _add(
            lyric,
            "syllabic",
            (("end", "middle"), ("single", "begin"))[underlay.breaks[index] == WORD][goes_on],
        )
        _add(lyric, "text", printable(underlay.texts[index]))
    if bits:
        for number, figure in ((2, f"{min(2 ** -bits[index], 0.99):.2f}"[1:]), (3, f"{bits[index]:.1f}")):
            _add(_add(note, "lyric", number=str(number)), "text", figure)


def _brackets(measure: Element, underlay: Underlay, index: int, side: str) -> None:
    for stretch in underlay.stretches:
        if index == (stretch.start if side == "start" else stretch.end - 1):
            depth = sum(
                other.start <= stretch.start and stretch.end <= other.end for other in underlay.stretches
            )
            if side == "start":
                _add(
                    _add(_add(measure, "direction", placement="above"), "direction-type"),
                    "words",
                    stretch.name,
                )
            kind = _add(_add(measure, "direction", placement="above"), "direction-type")
            _add(
                kind,
                "bracket",
                type=side,
                number=str(min(depth, 16)),
                **{"line-end": "down", "line-type": "solid"},
            )
