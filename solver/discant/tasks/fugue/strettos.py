"""Finding a stretto: a second entry that starts before the first is over."""

from fractions import Fraction
from itertools import product
from math import ceil

from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.entries import Entries
from discant.tasks.fugue.lines import Line, height, in_octave, moved, nearest_octave

_MOST_DELAYS = 10
_MOST_BITS = 2.2
"""For each pulse in which both sound, between the two voices."""
_CLOSENESS = 2.0
"""Bits a pulse that the closest stretto may cost more than the loosest."""


def best_stretto(
    entries: Entries, leader: int, follower: int, line: Line
) -> tuple[list[Note], str, Key] | None:
    """The follower's notes, form and key. They overlap by a quarter of the subject at least."""
    lore, subject = entries.lore, entries.themes.subject
    length, time = line[-1].onset - line[0].onset, line[0].onset - subject[0].onset
    stride = lore.pulse * ceil(length / lore.pulse / _MOST_DELAYS)
    delays = [stride * n for n in range(1, _MOST_DELAYS + 1) if stride * n <= length * Fraction(3, 4)]
    kinds = (("subject", lore.key), ("answer", lore.key), ("subject", lore.related_key("subdominant")))
    forms = [(form, *entries.themes.statement(form, key, time)) for form, key in kinds]
    lore.plan([])
    found: list[tuple[float, int, list[Note], str, Key]] = []
    for delay, (rank, (form, notes, key)) in product(delays, enumerate(forms)):
        second = nearest_octave(moved(notes, delay), entries.middle(follower))
        if abs(leader - follower) == 1 and abs(entries.middle(leader) - entries.middle(follower)) < 12:
            second = _clear_of(second, line, follower < leader)
        pair = [second, line] if follower < leader else [line, second]
        report = lore.judge(lore.excerpt(pair))
        between = [f for f in (*report.findings, *report.gains) if len({note.voice for note in f.notes}) > 1]
        bits = sum(finding.cost for finding in between) * lore.pulse / (line[-1].end - second[0].onset)
        if bits <= _MOST_BITS and not report.errors:
            off_beat = bool(delay % lore.metre.period)
            found.append(
                (
                    bits + _CLOSENESS * delay / length + 0.3 * (rank // 2 + off_beat),
                    len(found),
                    second,
                    form,
                    key,
                )
            )
    return min(found)[2:] if found else None


def _clear_of(line: list[Note], other: Line, above: bool) -> list[Note]:
    gap = (height(line) - height(other)) * (1 if above else -1)
    return in_octave(line, (1 if above else -1) * (gap < 4))
