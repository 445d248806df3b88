"""The rhythms that can finish a bar whose first notes are written."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from discant.grounding.rhythm_graph import Rhythm, rhythm_in_bar
from discant.music.score import FreeBar, Score, Voice
from discant.prolog.rule_files import Cell


def endings(score: Score, voice: Voice, free: FreeBar, offers: Sequence[Sequence[Rhythm]]) -> list[Rhythm]:
    """Of the first of the `offers` that has any, those that begin as the bar does.

    Failing that, any that starts a note where the written ones end will do, or else one long note.
    """
    bar = score.bar_at(free.onset)
    start, end = score.music_span(bar)
    written = [time for time in _ends(rhythm_in_bar(voice, score, bar)) if time < free.onset - start]
    parted = [
        [
            (_ends(rhythm[: cut - 1]), rhythm[cut:])
            for rhythm in rhythms
            for cut in range(1, len(rhythm))
            if _ends(rhythm[:cut])[-1] == free.onset - start
        ]
        for rhythms in offers
    ]
    alike = ([tail for head, tail in own if head == written] for own in parted)
    others = ([tail for _, tail in own] for own in parted)
    found = next(filter(None, [*alike, *others]), [(Cell("note", end - free.onset),)])
    return list(dict.fromkeys(found))


def _ends(rhythm: Rhythm) -> list[Fraction]:
    return list(accumulate(cell.length for cell in rhythm))
