"""Pitches, lengths, metres and transpositions, as MusicXML writes them."""

from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.formats.sheets.sheet import dotted, summed_metre
from discant.formats.sheets.transposition import Transposition
from discant.formats.xml_tree import decimal, integer, words_of
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import Metre

_TYPES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
QUARTERS = {name: Fraction(32, 2**halvings) for halvings, name in enumerate(_TYPES.split())}
_ACCIDENTALS = {"sharp": 1, "natural-sharp": 1, "double-sharp": 2, "sharp-sharp": 2, "flat": -1,
                "natural-flat": -1, "flat-flat": -2}  # fmt: skip


def pitch_of(note: Element, pitch: Element) -> Pitch:
    """<alter> says what sounds. Without it, an accidental that stands before the note does."""
    step = pitch.findtext("step", "").strip().upper()
    if len(step) != 1 or step not in LETTERS:
        raise InputError(f"a note's <step> is {step[:20]!r}, but must be a letter from A to G")
    octave = integer(pitch.findtext("octave"), "a note's <octave>", 0, 9)
    if not (alter := pitch.findtext("alter")):
        alteration = _ACCIDENTALS.get(note.findtext("accidental", "").strip(), 0)
    elif decimal(alter, "a note's <alter>", signed=True).denominator > 1:
        raise InputError(f"cannot use the microtone on {step}{octave}")
    else:
        alteration = integer(alter, "a note's <alter>", -3, 3)
    return Pitch(LETTERS.index(step), alteration, octave)


def lengths_of(note: Element, division: Fraction) -> tuple[Fraction, Fraction]:
    """In quarters, as the file counts it and exactly. They differ where a tuplet's length was rounded."""
    duration, tuplet = note.findtext("duration"), note.find("time-modification")
    if duration is not None and tuplet is None:
        counted = _counted(duration, *division.as_integer_ratio())
        return counted, counted
    shown = dotted(QUARTERS.get(words_of(note.find("type")), Fraction(0)), len(note.findall("dot")))
    if tuplet is not None:
        shown *= integer(tuplet.findtext("normal-notes"), "a tuplet's <normal-notes>", 1, 9999)
        shown /= integer(tuplet.findtext("actual-notes"), "a tuplet's <actual-notes>", 1, 9999)
    if duration is None and shown:
        return shown, shown
    counted = _counted(duration, *division.as_integer_ratio())
    return counted, shown if shown and abs(shown - counted) < max(division, shown / 20) else counted


@lru_cache(maxsize=1024)
def _counted(duration: str | None, quarters: int, divisions: int) -> Fraction:
    return decimal(duration, "a note's <duration>") * quarters / divisions


def ties_of(note: Element) -> tuple[bool, bool]:
    """To the next note, and from the one before. Some programs write only the curve, <tied>."""
    curves = (tied for each in note.findall("notations") for tied in each.findall("tied"))
    kinds = {sign.get("type") for sign in note.findall("tie") or curves}
    return bool(kinds & {"start", "continue"}), bool(kinds & {"stop", "continue"})


def metre_in(time: Element) -> Metre | None:
    """None for music without a metre."""
    counts, units = time.findall("beats"), time.findall("beat-type")
    if len(counts) != len(units):
        raise InputError("a <time> needs both <beats> and <beat-type>")
    terms = [(words_of(count), words_of(unit)) for count, unit in zip(counts, units, strict=True)]
    return summed_metre(terms) if terms else None


def transposition_in(transpose: Element) -> Transposition:
    diatonic = transpose.findtext("diatonic")
    return Transposition.of(
        integer(transpose.findtext("chromatic") or "0", "a transposition's <chromatic>", -60, 60),
        integer(diatonic, "a transposition's <diatonic>", -60, 60) if diatonic else None,
    ).with_octaves(integer(transpose.findtext("octave-change") or "0", "<octave-change>", -5, 5))
