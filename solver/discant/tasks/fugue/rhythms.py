"""Rhythms that complement other voices', pulse by pulse."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

from discant.errors import RuleError
from discant.music.score import Note
from discant.prolog.rule_files import Cell
from discant.tasks.fugue.draft import Draft


class FreeRhythm:
    """Wherever the other voices have the same rhythm, so has this one, which gives its line a character."""

    def __init__(self, draft: Draft, part: str, plain: bool = False, lasting: bool = True) -> None:
        """A `plain` one takes the simplest rhythm each time. Unless it is `lasting`, each bar draws anew."""
        self._lasting = lasting
        self._rules, self._part, self._random, self._plain = draft.rules, part, draft.random, plain
        self._chosen: dict[tuple[object, ...], list[Cell]] = {}

    def against(self, onsets: Collection[Fraction], start: Fraction, end: Fraction) -> list[Note]:
        """Notes without pitch from `start` to `end`."""
        pulse, notes = self._rules.pulse, list[Note]()
        for number in range(floor(start / pulse), ceil(end / pulse)):
            time = number * pulse
            if not self._lasting and time % self._rules.metre.length == 0:
                self._chosen.clear()
            attacks = sum(time <= onset < time + pulse for onset in onsets)
            for kind, share in self._rhythm(attacks, time):
                first, last = max(time, start), min(time + share * pulse, end)
                if first < last and kind == "tie" and notes and notes[-1].duration >= last - first:
                    notes[-1] = replace(notes[-1], duration=last - notes[-1].onset)
                elif first < last:
                    notes.append(Note(None, first, last - first))
                time += share * pulse
        return notes

    def _rhythm(self, attacks: int, time: Fraction) -> list[Cell]:
        """Only an accented pulse is tied into. A part does not hold one note on both kinds of pulse."""
        is_accented = time % self._rules.metre.period == 0
        if (case := (attacks, is_accented)) not in self._chosen:
            rules, kind = self._rules, [self._part, self._rules.division]
            rows = [row[2:] for row in rules.tables["free_rhythm"] if row[:2] == kind]
            nearest = max((count for count, _ in rows if count <= attacks), default=None)
            rhythms = [list(map(_cell, shares)) for count, shares in rows if count == nearest]
            if not (rhythms := [r for r in rhythms if is_accented or r[0].kind != "tie"]):
                wanted = f"{self._part}, {rules.division}, {attacks}, ..."
                raise RuleError(
                    f"{rules.rule_set.name}: a rhythm without a tie is missing: free_rhythm({wanted})"
                )
            other = self._chosen.get((attacks, not is_accented))
            lively = [r for r in rhythms if len(r) > 1] if other and len(other) == 1 else []
            self._chosen[case] = (
                min(rhythms, key=len) if self._plain else self._random.choice(lively or rhythms)
            )
        return self._chosen[case]


def _cell(share: Any) -> Cell:
    return Cell(*share) if isinstance(share, list) else Cell("note", share)
