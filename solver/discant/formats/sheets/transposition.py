"""From what a transposing instrument reads to what it sounds: pitches, signatures and keys."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from discant.formats.sheets.sheet import Sheet
from discant.music.keys import NATURAL_FINALS, Key
from discant.music.pitch import Pitch, parse_name, usual_steps


class Transposition(NamedTuple):
    steps: int = 0
    semitones: int = 0

    @staticmethod
    def of(semitones: int, steps: int | None) -> "Transposition":
        """Steps that are missing, or that do not fit the semitones, are the usual ones."""
        if steps is None or abs(Transposition(steps, semitones).fifths) > 12:
            steps = usual_steps(semitones)
        return Transposition(steps, semitones)

    @property
    def fifths(self) -> int:
        return 7 * self.semitones - 12 * self.steps

    def with_octaves(self, octaves: int) -> "Transposition":
        return Transposition(self.steps + 7 * octaves, self.semitones + 12 * octaves)

    def sounding(self, written: Pitch) -> Pitch:
        return written.moved(self.steps, self.semitones) if any(self) else written


class WrittenKey(NamedTuple):
    """What one staff says of its key."""

    time: Fraction
    sharps: int | None
    mode: str = ""
    final: Pitch | None = None
    transposition: Transposition = Transposition()


def set_keys(sheet: Sheet, keys: Sequence[WrittenKey]) -> None:
    """The top staff decides. Horns may go without a signature, so staves at pitch come before all others."""
    for key in [key for key in keys if not key.transposition.fifths] or keys:
        if key.sharps is not None:
            sheet.signatures.setdefault(key.time, key.sharps + key.transposition.fifths)
        if key.mode in NATURAL_FINALS and (key.final or key.sharps is not None):
            natural = parse_name(NATURAL_FINALS[key.mode])
            fifths = key.final.fifths if key.final else natural.fifths + (key.sharps or 0)
            final = Key.of_signature(fifths + key.transposition.fifths, "major").tonic
            sheet.named_keys.setdefault(key.time, f"{final.name} {key.mode}")
