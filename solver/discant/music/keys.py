"""Major and minor keys: naming one, and estimating it from notes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from discant.errors import InputError
from discant.music.pitch import NAME, Pitch, parse_name
from discant.music.score import Note

_PROFILES = {
    "major": (0.238, 0.006, 0.111, 0.006, 0.137, 0.094, 0.016, 0.214, 0.009, 0.080, 0.008, 0.081),
    "minor": (0.220, 0.006, 0.104, 0.123, 0.019, 0.103, 0.012, 0.214, 0.062, 0.022, 0.061, 0.052),
}
"""How often each semitone above the tonic sounds (Albrecht and Shanahan, 2013)."""
_CLUE = 0.07
"""What a signature, a named key or a last bass note adds to the mean log-likelihood of a note."""


class Key(NamedTuple):
    tonic: Pitch
    """In the octave of middle C."""
    mode: str

    @staticmethod
    def parse(text: str, mode: str = "major") -> "Key":
        """Read `C minor`, `F sharp major`, `Ebm`, or a tonic alone, which is in `mode`."""
        plain = re.sub(r"[ -]sharp", "#", re.sub(r"[ -]flat", "b", text.strip().lower()))
        found = re.fullmatch(rf"({NAME})[ -]*(major|maj|ionian|minor|min|m|aeolian|)", plain)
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
        return self.tonic.fifths - 3 * (self.mode == "minor")

    def __str__(self) -> str:
        return f"{self.tonic.name} {self.mode}"


def likelihoods(notes: Sequence[Note]) -> dict[Key, float]:
    """For each of the 24 keys, spelled as the notes are, the mean log-likelihood of a note."""
    times: Counter[Pitch] = Counter()
    for note in notes:
        if note.pitch:
            times[note.pitch] += min(math.ceil(12 * note.duration), 48)
    centre = fmean([pitch.fifths for pitch in times], list(times.values())) - 2
    flattest = max(-7, min(-4, round(centre) - 6))
    keys = [Key.of_signature(sharps, mode) for sharps in range(flattest, flattest + 12) for mode in _PROFILES]
    return {
        key: fmean(
            [math.log(_PROFILES[key.mode][(pitch.midi - key.tonic.midi) % 12]) for pitch in times],
            list(times.values()),
        )
        for key in keys
    }


def estimate_key(notes: Sequence[Note], sharps: int | None = None, hint: str | None = None) -> Key:
    """The likeliest key of a passage, given what its file says."""
    last = max(note.onset for note in notes)
    bass = min(note.pitch.midi for note in notes if note.pitch and note.end > last)
    hinted = (hint or "").replace("-", "b").lower()

    def clues(key: Key) -> int:
        return ((bass - key.tonic.midi) % 12 == 0) + (key.sharps == sharps) + (str(key).lower() == hinted)

    return max(likelihoods(notes).items(), key=lambda each: each[1] + _CLUE * clues(each[0]))[0]
