"""Chants as gabc, Volpiano and stemless MusicXML."""

import re
from fractions import Fraction
from xml.etree.ElementTree import Element, indent, tostring

from discant.errors import InputError
from discant.formats.chant import gabc, volpiano
from discant.formats.engraving.appearance import DOUBT_COLOURS, Appearance, note_id, percent_sure, printable
from discant.formats.engraving.elements import add, add_direction, add_fields, add_pitch
from discant.music.chant import melody_of
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, SYLLABLE, WORD, Underlay

_CLEFS = ("c", 4), ("c", 3), ("f", 3), ("c", 2), ("f", 4), ("c", 1)
"""The most usual first."""
_FOUR_LINES = 13
"""The places that a staff of four lines has."""
_SYLLABIC = {(WORD, WORD): "single", (WORD, SYLLABLE): "begin",
             (SYLLABLE, SYLLABLE): "middle", (SYLLABLE, WORD): "end"}  # fmt: skip
"""A syllable's place in its word, by what it starts and what the next one starts."""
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
        syllables, altered = list[str](), dict[int, int]()
        for index in word:
            pitch, kind = pitches[index], underlay.breaks[index]
            letter = gabc.STAFF[pitch.place - bottoms[clef]]
            if kind >= SYLLABLE:
                syllables.append(f"{_gabc_text(underlay.texts[index])}(")
            elif kind == NEUME:
                syllables[-1] += "/"
            if altered.get(pitch.place, 0) != pitch.alteration:
                altered[pitch.place] = pitch.alteration
                syllables[-1] += letter + ("x" if pitch.alteration < 0 else "#" if pitch.alteration else "y")
            syllables[-1] += letter
        words.append(")".join(syllables) + ")")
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
        text += "-" * kind
        if kind == WORD:
            lowered.clear()
        if bool(pitch.alteration) != (letter in lowered):
            text += flats[letter] if pitch.alteration else flats[letter].upper()
            lowered ^= {letter}
        text += letter
    return f"{text}---4\n".encode()


def to_chant_musicxml(score: Score, appearance: Appearance) -> bytes:
    """An unbarred measure for each neume, numbered by its first note.

    music21 would take seconds over this.
    """
    pitches, underlay = melody_of(score)
    onsets = [note.onset for voice in score.voices for note in voice.notes]
    root = Element("score-partwise", version="4.0")
    add(add(root, "work"), "work-title", printable(score.title))
    add(add(add(root, "part-list"), "score-part", id="P1"), "part-name", "Chant", print_object="no")
    part, alterations = add(root, "part", id="P1"), dict[int, int]()
    for neume in underlay.groups(NEUME):
        measure = add(part, "measure", number=str(neume.start + 1), implicit="yes")
        if not neume.start:
            attributes = add(measure, "attributes")
            add(attributes, "divisions", 1)
            add(add(attributes, "time", print_object="no"), "senza-misura")
            add_fields(add(attributes, "clef"), sign="G", line=2)
        if neume.start in underlay.gaps:
            add(rest := add(measure, "note"), "rest")
            add_fields(rest, duration=1, type="quarter")
        for index in neume:
            pitch = pitches[index]
            _brackets(measure, underlay, index, "start")
            note = _note(measure, pitch, onsets[index], appearance, bool(alterations.get(pitch.place)))
            alterations[pitch.place] = pitch.alteration
            if len(neume) > 1 and index in (neume[0], neume[-1]):
                side = "start" if index == neume[0] else "stop"
                add(add(note, "notations"), "slur", type=side, placement="above")
            _lyrics(note, underlay, index, appearance)
            _brackets(measure, underlay, index, "stop")
        style = "light-light" if neume.stop == len(pitches) else "none"
        add(add(measure, "barline", location="right"), "bar-style", style)
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"  # type: ignore[no-any-return]


def _note(
    measure: Element, pitch: Pitch, onset: Fraction, appearance: Appearance, was_altered: bool
) -> Element:
    note = add(measure, "note", id=f"{note_id(1, onset, pitch)}_1")
    if colour := appearance.colours.get((1, onset, pitch)):
        note.set("color", colour)
    add_pitch(note, pitch)
    natural = "natural" if was_altered else None
    accidental = "flat" if pitch.alteration < 0 else "sharp" if pitch.alteration else natural
    add_fields(note, duration=1, type="quarter", accidental=accidental, stem="none")
    return note


def _lyrics(note: Element, underlay: Underlay, index: int, appearance: Appearance) -> None:
    """The text, and below it how sure the pitch is, or else its probability and information content."""
    if underlay.breaks[index] >= SYLLABLE and underlay.texts[index]:
        following = next((kind for kind in underlay.breaks[index + 1 :] if kind >= SYLLABLE), WORD)
        syllabic = _SYLLABIC[underlay.breaks[index], following]
        add_fields(add(note, "lyric", number="1"), syllabic=syllabic, text=printable(underlay.texts[index]))
    if appearance.confidence:
        sure = appearance.confidence[index]
        add_fields(add(note, "lyric", number="2"), text=str(percent_sure(sure)))
        if shade := next((colour for below, colour in DOUBT_COLOURS if sure < below), None):
            note.set("color", note.get("color", shade))
    elif bits := appearance.bits:
        probability = f"{min(2 ** -bits[index], 0.99):.2f}".removeprefix("0")
        add_fields(add(note, "lyric", number="2"), text=probability)
        add_fields(add(note, "lyric", number="3"), text=f"{bits[index]:.1f}")


def _brackets(measure: Element, underlay: Underlay, index: int, side: str) -> None:
    for name, start, end in underlay.stretches:
        if index == (start if side == "start" else end - 1):
            depth = sum(other.start <= start and end <= other.end for other in underlay.stretches)
            if side == "start":
                add(add_direction(measure), "words", name)
            style = {"number": str(min(depth, 16)), "line_end": "down", "line_type": "solid"}
            add(add_direction(measure), "bracket", type=side, **style)
