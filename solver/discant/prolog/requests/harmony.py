"""What hearing chords asks. Notes are counted in perfect fifths above C; kb/hearing.pl has the words."""

from collections.abc import Sequence
from typing import NamedTuple

from discant.lazy import cached_property
from discant.music.score import Score
from discant.prolog.connection import Connection
from discant.prolog.scores import patience_for


class Entry(NamedTuple):
    """A numeral of the catalogue."""

    mode: str
    numeral: str
    stem: str
    """The same for all the inversions and sevenths of a triad."""
    quality: str
    inversion: int
    notes: tuple[int, ...]
    """Above the tonic, from the root up."""
    foreign: tuple[int, ...]
    """Those of them that its key lacks."""
    tags: tuple[str, ...]


class Meaning(NamedTuple):
    root: int
    """Above the tonic."""
    quality: str
    inversion: int


class Sound(NamedTuple):
    note: int
    next_note: int
    voice: str
    timing: str
    length: str
    comes: str
    goes: str


class Demand(NamedTuple):
    """See kb/demands.pl."""

    kind: str
    tag: str
    notes: tuple[int, ...]
    bits: float


class Ban(NamedTuple):
    """On the way from the chord before."""

    kind: str
    notes: Sequence[int]
    bits: float


class Line(NamedTuple):
    note: int
    place: int
    """Letter names above C0."""


class Moment(NamedTuple):
    """A time at which a chord may start."""

    start: int
    end: int
    starts_place: bool
    """Even if the chord stays."""
    is_free: bool
    """Some note is unknown, and no numeral or figure decides."""
    view: str
    accent: str
    position: str
    part: str
    footing: str
    numeral: int | None
    """Which of the score's holds here."""
    top: Line | None
    bass: Line | None
    sounds: list[Sound]
    anchors: list[tuple[str, int]]
    """Notes that tell of the key, each with what it is."""
    demands: list[Demand]
    bans: list[Ban]


class Situations(NamedTuple):
    ticks: int
    """To a quarter."""
    home: tuple[int, str]
    tonics: list[tuple[int, int]]
    """Of the keys to choose from: a major and a minor one for each signature."""
    moments: list[Moment]


class HarmonyRequests(Connection):
    def situations_of_chords(self, score: Score, key_is_given: bool) -> Situations:
        """Of the loaded score."""
        ticks, home, tonics, rows = self._ask(
            "situations_of_chords",
            patience=patience_for(score),
            key_is_given=key_is_given,
            sharps=score.sharps if score.spelled or score.key_hint else None,
            free_bars=[
                [number, score.bar_at(bar.onset)]
                for number, voice in enumerate(score.voices, 1)
                for bar in voice.free_bars
            ],
            numerals=[numeral.onset.as_integer_ratio() for numeral in score.numerals],
        )
        moments = [
            Moment._make((
                *row[:4],
                *words,
                None if numeral < 0 else numeral,
                Line(*top) if top else None,
                Line(*bass) if bass else None,
                list(map(Sound._make, sounds)),
                anchors,
                [Demand(kind, tag, tuple(notes), bits) for kind, tag, notes, bits in demands],
                list(map(Ban._make, bans)),
            ))
            for row in rows
            for words, numeral, top, bass, sounds, anchors, demands, bans in [row[4:]]
        ]  # fmt: skip
        return Situations(ticks, tuple(home), list(map(tuple, tonics)), moments)

    def needs_chords(self, goal: str) -> bool:
        """Whether the answers to a query may depend on them."""
        return bool(self._ask("needs_chords", goal=goal))

    def catalogue(self, others: Sequence[tuple[str, str]] = ()) -> tuple[Entry, ...]:
        """The usual numerals, and these, each after its mode."""
        return self._catalogue(others) if others else self._usual_catalogue

    @cached_property
    def _usual_catalogue(self) -> tuple[Entry, ...]:
        return self._catalogue(())

    def _catalogue(self, others: Sequence[tuple[str, str]]) -> tuple[Entry, ...]:
        rows = self._ask("catalogue", others=others)
        return tuple(
            Entry._make((*row, tuple(notes), tuple(foreign), tuple(tags)))
            for *row, notes, foreign, tags in rows
        )

    def meanings(self, numerals: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Meaning]:
        """Of those, each after its mode, that are understood."""
        distinct = list(dict.fromkeys(numerals))
        rows = self._ask("meanings", numerals=distinct)
        return {numeral: Meaning(*row) for numeral, row in zip(distinct, rows, strict=True) if row}
