"""The chords of a figured bass. They come from the figures alone, so all realisations have the same."""

from collections.abc import Sequence
from dataclasses import replace

from discant.music.chords import ChordPlace
from discant.music.score import Score


def with_upper_voices_unknown(score: Score) -> Score:
    return score.with_notes(
        lambda voice, note: note if voice == len(score.voices) else replace(note, pitch=None)
    )


def joined_over_the_bass(score: Score, places: Sequence[ChordPlace]) -> tuple[ChordPlace, ...]:
    """Figures such as 4 3 over one bass note make one chord."""
    if not score.figures:
        return tuple(places)
    starts = {note.onset for note in score.voices[-1].notes} | {numeral.onset for numeral in score.numerals}
    joined: list[ChordPlace] = []
    for place in places:
        goes_on = (
            joined
            and place.onset not in starts
            and joined[-1].readings == place.readings == place.readings[:1]
        )
        joined.append(joined.pop()._replace(end=place.end) if goes_on else place)
    return tuple(joined)
