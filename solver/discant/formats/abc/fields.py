"""The values of ABC's fields: keys, clefs, metres, lengths and text."""

import html
import re
import unicodedata
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.sheets.sheet import CLEF_NAMES, MODE_NAMES, metre_of
from discant.music.keys import signature_of
from discant.music.pitch import LETTERS, Pitch, parse_name, signature_alterations
from discant.music.score import Metre

ACCIDENTALS = {"^": 1, "^^": 2, "_": -1, "__": -2, "=": 0}
_CLEF_SIGNS = {"treble": "G2", "soprano": "C1", "mezzo": "C2", "mezzosoprano": "C2", "alto": "C3",
               "tenor": "C4", "baritone": "C5", "bass": "F4", "g": "G2", "c": "C3", "f": "F4"}  # fmt: skip
_CLEF = re.compile(
    rf"(?:clef=|(?=\w{{4}}))({'|'.join(_CLEF_SIGNS)}|perc|none)([1-5]?)([+-]8|8)?", re.IGNORECASE | re.ASCII
)
_WORD = re.compile(r'(?:[^\s"]|"[^"]*")+')
_KEY_ACCIDENTAL = r"(\^\^?|__?|=)([A-Ga-g])"
_KEY = re.compile(
    r"(?P<tonic>[A-G][#b]?) ?"
    rf"(?i:(?P<mode>m|{'|'.join(f'{short}[a-z]*' for short in MODE_NAMES)})\b)? ?"
    rf"(?P<explicit>(?i:exp))?(?P<accidentals>(?: ?{_KEY_ACCIDENTAL})*)(?: none)?",
    re.ASCII,
)
_ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308", "c": "\u0327",
            "u": "\u0306", "v": "\u030c", "H": "\u030b"}  # fmt: skip
_ESCAPES = {"ss": "ß", "AE": "Æ", "ae": "æ", "OE": "Œ", "oe": "œ", "AA": "Å", "aa": "å", "/O": "Ø", "/o": "ø",
            "\\": "\\", "%": "%", "&": "&", "n": " "}  # fmt: skip
_ESCAPE = re.compile(
    rf"\\(?:u(?P<code>[0-9a-fA-F]{{4}})|(?P<accent>[{''.join(_ACCENTS)}])(?P<letter>[A-Za-z])"
    rf"|(?P<name>{'|'.join(map(re.escape, _ESCAPES))}))|&#?\w{{1,8}};"
)


class Signature(NamedTuple):
    alterations: dict[int, int]
    """By letter."""
    sharps: int = 0
    tonic: Pitch | None = None
    """None unless a key is named."""
    mode: str = ""


NO_SIGNATURE = Signature(signature_alterations(0))


@dataclass
class StaffOptions:
    """What a K: or V: field says of a staff."""

    name: str | None = None
    clef: str | None = None
    """One of Discant's, `perc`, or empty for any other."""
    shifts: dict[str, int] = field(default_factory=dict)
    """Semitones, by the option that asks for them."""
    other_words: list[str] = field(default_factory=list)


def staff_options(text: str) -> StaffOptions:
    options = StaffOptions()
    joined = re.sub(r"(?<=[a-z]{4}) ?= (?=\S)|(?<=clef) =", "=", " ".join(text.split()))
    for word in _WORD.findall(joined):
        option, _, value = word.partition("=")
        if (clef := _CLEF.fullmatch(word)) and word.lower() != "none":
            sign = _CLEF_SIGNS.get(clef[1].lower(), "??")
            lowered = "v" if clef[3] in ("-8", "8") else ""
            name = CLEF_NAMES.get(sign[0] + lowered + (clef[2] or sign[1]), "")
            options.clef = "perc" if clef[1].lower() == "perc" else name
            options.shifts["clef"] = {"-8": -12, "+8": 12}.get(clef[3], 0)
        elif option in ("name", "nm"):
            options.name = plain_text(value.strip('"'))
        elif option in ("octave", "transpose", "t"):
            if not re.fullmatch("[+-]?[0-9]{1,2}", value):
                raise InputError(f"cannot read {word[:20]}; it takes a whole number")
            is_octave = option == "octave"
            options.shifts["octave" if is_octave else "transpose"] = int(value) * (12 if is_octave else 1)
        elif option in ("shift", "sound", "instrument"):
            raise InputError(f"{option}= is not ABC 2.1; write transpose= and a number of semitones")
        elif not re.fullmatch(r"[a-z]+=.+|[+-]8va", word) or option == "exp":
            options.other_words.append(word)
    return options


def parse_key(words: list[str], before: Signature) -> Signature:
    """The words of a K: field that are no options. Without any, the key stays."""
    text = " ".join(words).replace("♯", "#").replace("♭", "b")
    if not text:
        return before
    if text.lower() == "none":
        return NO_SIGNATURE
    if text in ("HP", "Hp"):  # the Highland pipes
        return Signature(signature_alterations(2), 2)
    if not (found := _KEY.fullmatch(text[:200])):
        raise InputError(f"cannot read the key K:{text[:20]}; write one like K:Bb, K:F#m or K:D dorian")
    tonic, word = parse_name(found["tonic"]), (found["mode"] or "maj").lower()
    mode = "minor" if word == "m" else MODE_NAMES[word[:3]]
    sharps = 0 if found["explicit"] else signature_of(tonic, mode)
    alterations = signature_alterations(sharps) | {
        LETTERS.index(letter.upper()): ACCIDENTALS[sign]
        for sign, letter in re.findall(_KEY_ACCIDENTAL, found["accidentals"])
    }
    fitting = next((n for n in range(-7, 8) if signature_alterations(n) == alterations), sharps)
    is_named = found["mode"] or (alterations == signature_alterations(tonic.fifths))
    return Signature(alterations, fitting, tonic if is_named else None, mode)


def parse_metre(text: str) -> Metre | None:
    """None for free metre, and for signs such as a mensuration."""
    plain = {"C": "4/4", "C|": "2/2"}.get(text.upper(), text)
    found = re.match(r"\(?((?:[0-9]{1,3} ?\+ ?){0,20}[0-9]{1,3})\)?\s*/\s*([0-9]{1,3})", plain)
    return metre_of(sum(map(int, found[1].split("+"))), int(found[2])) if found else None


def parse_unit(text: str) -> Fraction:
    if not (found := re.fullmatch(r"([1-9])\s*(?:/\s*([1-9][0-9]{0,2}))?", text)):
        raise InputError(f"cannot read the note length L:{text[:20]}; write one like L:1/8")
    return Fraction(4 * int(found[1]), int(found[2] or 1))


def plain_text(text: str) -> str:
    """With ABC's ways of writing accents, such as `\\'e` and `&eacute;`, made into letters."""

    def letter(found: re.Match[str]) -> str:
        if found["accent"]:
            return unicodedata.normalize("NFC", found["letter"] + _ACCENTS[found["accent"]])
        if found["name"]:
            return _ESCAPES[found["name"]]
        return html.unescape(f"&#x{found['code']};" if found["code"] else found[0])

    return _ESCAPE.sub(letter, text)
