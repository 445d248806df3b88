"""What writing a fugue asks. Pitch names are places on the line of fifths."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.music.chords import Reading
from discant.music.keys import Key
from discant.prolog.connection import Connection, with_fractions


class Chord(NamedTuple):
    start: Fraction
    end: Fraction
    notes: Sequence[int]
    """The root comes first."""
    scale: Sequence[int]


class FugueRequests(Connection):
    def fugue_tables(self) -> dict[str, list[list[Any]]]:
        """By name, the answers to each rule of kb/fugue.pl, in the loaded score's key and metre."""
        return dict(with_fractions(self._ask("fugue_tables")))

    def know_chords(self, chords: Sequence[Chord]) -> None:
        """No time limit stops this, so that it can tidy up."""
        rows = [[c.start.as_integer_ratio(), c.end.as_integer_ratio(), c.notes] for c in chords]
        self._ask("know_chords", Clock(), chords=rows)

    def notes_and_scales(self, readings: Sequence[Reading]) -> list[list[list[int]]]:
        rows = [[[key.tonic.fifths, key.mode], numeral] for key, numeral in readings]
        return list(self._ask("notes_and_scales", readings=rows))

    def sequences(self, key: Key, count: int, root_before: int) -> list[tuple[float, int, list[Any]]]:
        """Each way to the key's dominant: its cost, the step between its pairs of chords, and the chords."""
        rows = self._ask("sequences", key=[key.tonic.fifths, key.mode], count=count, before=root_before)
        return list(with_fractions(rows))
