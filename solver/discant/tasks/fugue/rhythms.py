"""Rhythms that complement other voices', pulse by pulse."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from math import floor
from random import Random

from discant.music.score import Note
from discant.prolog.rule_files import Cell
from discant.tasks.fugue.lore import Lore


class Complement:
    """It answers like pulses alike, so that the line that it gives has a character."""

    def __init__(self, lore: Lore, part: str, random: Random, plain: bool = False) -> None:
        """A `plain` one takes the simplest rhythm each time."""
        self._lore, self._part, self._random, self._plain = lore, part, random, plain
        self._chosen: dict[tuple[object, ...], tuple[Cell, ...]] = {}

    def against(self, onsets: Collection[Fraction], start: Fraction, end: Fraction) -> list[Note]:
        """Notes without pitch from `start` to `end`."""
        pulse, notes = self._lore.pulse, list[Note]()
        for number in range(floor(start / pulse), -floor(-end / pulse)):
            time = number * pulse
            attacks = sum(time <= onset < time + pulse for onset in onsets)
            for kind, share in self._rhythm(attacks, time):
                first, last = max(time, start), min(time + share * pulse, end)
                if first < last and kind == "tie" and notes and notes[-1].duration >= last - first:
                    notes[-1] = replace(notes[-1], duration=last - notes[-1].onset)
                elif first < last:
                    notes.append(Note(None, first, last - first))
                time += share * pulse
        return notes

    def _rhythm(self, attacks: int, time: Fraction) -> tuple[Cell, ...]:
        """Only an accented pulse is tied into. Where the others plod, the part does not."""
        is_accented = time % self._lore.metre.period == 0
        if (case := (attacks, is_accented)) not in self._chosen:
            rhythms = [
                r for r in self._lore.complements(self._part, attacks) if is_accented or r[0].kind != "tie"
            ]
            other = self._chosen.get((attacks, not is_accented))
            lively = [r for r in rhythms if len(r) > 1] if other and len(other) == 1 else []
            self._chosen[case] = (
                min(rhythms, key=len) if self._plain else self._random.choice(lively or rhythms)
            )
        return self._chosen[case]
