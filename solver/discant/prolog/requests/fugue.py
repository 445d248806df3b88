"""What writing a fugue asks. Pitch names are places on the line of fifths."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from discant.clock import Clock
from discant.music.keys import Key
from discant.music.score import Metre
from discant.prolog.connection import Connection


class FugueRequests(Connection):
    def fugue_facts(self, mode: str, metre: Metre) -> dict[str, Any]:
        return dict(self._ask("fugue_facts", mode=mode, metre=list(metre)))

    def know_chords(self, chords: Sequence[tuple[Fraction, Fraction, Sequence[int]]]) -> None:
        """Each has its start, its end and its notes. No time limit stops this, so that it can tidy up."""
        rows = [[start.as_integer_ratio(), end.as_integer_ratio(), notes] for start, end, notes in chords]
        self._ask("know_chords", Clock(), chords=rows)

    def harmonise(self, key: Key) -> list[list[Any]]:
        return list(self._ask("harmonise", key=[key.tonic.fifths, key.mode]))

    def sequences(self, key: Key, count: int, root_before: int) -> list[list[Any]]:
        return list(self._ask("sequences", key=[key.tonic.fifths, key.mode], count=count, before=root_before))
