"""A score has one fermata for each pause, however many of its voices show the sign."""

from collections.abc import Iterable
from fractions import Fraction


def fermata_times(spans: Iterable[tuple[Fraction, Fraction]]) -> tuple[Fraction, ...]:
    """From the start and end of all that bear the sign. Those that sound together give the latest start."""
    onsets: list[Fraction] = []
    until = Fraction(0)
    for onset, end in sorted(spans):
        if onset < until:
            onsets[-1], until = onset, min(until, end)
        else:
            onsets.append(onset)
            until = end
    return tuple(onsets)
