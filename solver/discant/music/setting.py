"""What rules need to know about a score besides its notes."""

from collections.abc import Mapping
from dataclasses import dataclass

from discant.music.pitch import Pitch


@dataclass(frozen=True)
class Setting:
    cantus_voice: int | None
    species: tuple[int, ...]
    """One for each voice, from the top."""
    final: Pitch
    """Only its name counts."""
    mode: str
    sharps: int | None
    scale: tuple[Pitch, ...] | str | None
    """Note names that replace the mode's, or `chromatic`."""
    diatonic: bool
    ranges: Mapping[int, tuple[Pitch, Pitch]]

    @property
    def key(self) -> str:
        return f"{self.final.name} {self.mode}"

    def __str__(self) -> str:
        parts = [self.key]
        if self.scale:
            names = self.scale if isinstance(self.scale, str) else " ".join(p.name for p in self.scale)
            parts = [f"scale {names}"]
        parts.append(
            "species " + ",".join(str(s) for v, s in enumerate(self.species, 1) if v != self.cantus_voice)
        )
        if self.cantus_voice:
            parts.append(f"cantus in voice {self.cantus_voice}")
        return ", ".join(parts)
