"""How the notes of a chant group into neumes, syllables and words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from discant.lazy import cached_property

NONE, NEUME, SYLLABLE, WORD = range(4)
"""The largest group that a note starts."""
SEPARATORS = ("", ".", "-", " ")


class Stretch(NamedTuple):
    """One occurrence of a named pattern. Notes count from 0, and `end` is past its last."""

    name: str
    start: int
    end: int


class Original(NamedTuple):
    """A chant as its file wrote it, so that writing it in the same format loses nothing."""

    extension: str
    text: str
    marks: frozenset[str]
    """What it has beside notes, neumes and syllables, each in the plural."""


@dataclass(frozen=True)
class Underlay:
    breaks: tuple[int, ...]
    """One for each note."""
    syllables: tuple[str, ...] = ()
    """Their texts, or none at all."""
    stretches: tuple[Stretch, ...] = ()
    gaps: tuple[int, ...] = ()
    """The notes, from 0, before which the manuscript has lost some."""
    original: Original | None = field(default=None, compare=False)

    def groups(self, level: int) -> Iterator[range]:
        starts = [index for index, kind in enumerate(self.breaks) if kind >= level]
        return (range(start, end) for start, end in pairwise([*starts, len(self.breaks)]))

    def numbers(self, level: int) -> list[int]:
        """For each note, the number of its neume, syllable or word, from 1."""
        return list(accumulate(int(kind >= level) for kind in self.breaks))

    @cached_property
    def texts(self) -> list[str]:
        """For each note, the text of its syllable."""
        return [self.syllables[number - 1] if self.syllables else "" for number in self.numbers(SYLLABLE)]

    @property
    def text(self) -> str:
        """As in a template: `Do-mi-nus De-us`."""
        starts = (group.start for group in self.groups(SYLLABLE))
        return "".join(SEPARATORS[self.breaks[n]] + (self.texts[n] or "_") for n in starts).strip() * bool(
            self.syllables
        )
