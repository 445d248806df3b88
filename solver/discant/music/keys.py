"""Naming keys and modes. kb/keys.pl finds them."""

import re
from typing import NamedTuple

from discant.errors import InputError, suggestion
from discant.music.pitch import NAME, Pitch, parse_name

NATURAL_FINALS = {"dorian": "D", "phrygian": "E", "lydian": "F", "mixolydian": "G", "aeolian": "A",
                  "ionian": "C", "locrian": "B", "major": "C", "minor": "A"}  # fmt: skip
"""Where each mode needs no signature."""


class Key(NamedTuple):
    tonic: Pitch
    """In the octave of middle C."""
    mode: str

    @staticmethod
    def parse(text: str, mode: str = "major") -> "Key":
        """Read `C minor`, `F sharp major`, `Ebm`, or a tonic alone, which is in `mode`."""
        found = re.fullmatch(rf"({NAME})[ -]*(major|maj|ionian|minor|min|m|aeolian|)", _with_signs(text))
        if not found:
            raise InputError(f"{text!r} is not a key; write one like 'F major' or 'C# minor'")
        named = "major" if found[2] in ("major", "maj", "ionian") else "minor"
        key = Key(parse_name(found[1]), named if found[2] else mode)
        if abs(key.sharps) > 7:
            raise InputError(f"{key} would need {abs(key.sharps)} sharps or flats; name it the other way")
        return key

    @staticmethod
    def of_signature(sharps: int, mode: str) -> "Key":
        fifths = sharps + 3 * (mode == "minor")
        return Key(Pitch(4 * fifths % 7, (fifths + 1) // 7, 4), mode)

    @property
    def sharps(self) -> int:
        return signature_of(self.tonic, self.mode)

    def __str__(self) -> str:
        return f"{self.tonic.name} {self.mode}"


def parse_mode(text: str) -> tuple[Pitch | None, str | None]:
    """The final and the mode of `G dorian`, `B flat major` or `F#m`. Either may stand alone."""
    words = _with_signs(text).replace("hypo", "").split()
    if short := re.fullmatch(rf"({NAME})[ -]*(maj|min|m)", " ".join(words)):
        words = [short[1], "major" if short[2] == "maj" or text.strip().endswith("M") else "minor"]
    if len(words) == 1 and len(words[0]) <= 3:
        return parse_name(words[0]), None
    if not 1 <= len(words) <= 2 or words[-1] not in NATURAL_FINALS:
        hint = suggestion(words[-1] if words else "", list(NATURAL_FINALS))
        raise InputError(
            f"{text!r} is not a mode; write one of {', '.join(NATURAL_FINALS)}, or one like 'G dorian'{hint}"
        )
    return parse_name(words[0]) if words[1:] else None, words[-1]


def signature_of(final: Pitch, mode: str) -> int:
    """Sharps, or flats when negative."""
    return final.fifths - parse_name(NATURAL_FINALS[mode]).fifths


def _with_signs(text: str) -> str:
    return re.sub(r"[ -]sharp", "#", re.sub(r"[ -]flat", "b", text.strip().lower()))
