"""What rules need to know about a score besides its notes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
    is_species: bool = field(default=True, compare=False)
    """Whether the rules are for species counterpoint."""
    is_key_named: bool = field(default=False, compare=False)
    """By the user or the score, and not read from the notes."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """What was assumed in settling it."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Those of the rules that the user or the score has made."""
    has_equal_voices: bool = field(default=False, compare=False)
    """The rules are for voices that need no cantus."""

    @property
    def key(self) -> str:
        return f"{self.final.name} {self.mode}"

    @property
    def scale_text(self) -> str | None:
        return " ".join(p.name for p in self.scale) if isinstance(self.scale, tuple) else self.scale

    @property
    def _is_free(self) -> bool:
        return self.has_equal_voices and set(self.species) == {5}

    def __str__(self) -> str:
        parts = [f"scale {self.scale_text}" if self.scale else self.key]
        if self.cantus_voice or (self.is_species and not self._is_free):
            others = (str(s) for voice, s in enumerate(self.species, 1) if voice != self.cantus_voice)
            parts.append("species " + ",".join(others))
        if self.cantus_voice:
            parts.append(f"cantus in voice {self.cantus_voice}")
        elif self.is_species and self.species[1:] and not self.has_equal_voices:
            parts.append("no cantus")
        return ", ".join(parts)
