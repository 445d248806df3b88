"""What a voice needs in order to imitate another: time to enter late, and the rhythms that the other is given."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from discant.grounding.rhythm_graph import Rhythm, rhythm_between
from discant.music.score import Score, Voice
from discant.prolog.rule_files import Cell

MOST_BARS_WAITED = 4


def entry_bars(score: Score, voice: Voice, first: int) -> range:
    """Those in which a voice may enter that can do so in bar `first`. It waits a third of the piece at most."""
    latest = 1 + min(MOST_BARS_WAITED, max(1, score.bars // 3)) * (len(score.voices) - 1)
    free, last = {score.bar_at(bar.onset) for bar in voice.free_bars}, first
    is_settled = first > max(1, score.first_bar)  # the score has said how long it rests
    while not is_settled and last < min(latest, score.bars - 2) and last + 1 in free:
        last += 1
    return range(first, last + 1)


def has_rests_to_imitate(score: Score) -> bool:
    """Some voice rests between two of its given notes."""
    return any(
        before.end < after.onset and all(bar.onset != before.end for bar in voice.free_bars)
        for voice in score.voices
        for before, after in pairwise(voice.notes)
    )


def whole_rest(score: Score, bar: int) -> Rhythm:
    start, end = score.music_span(bar)
    return (Cell("rest", end - start),)


def imitated_rhythms(score: Score, voice: Voice, entries: range, bar: int) -> Iterator[Rhythm]:
    """The given notes of each other voice that fall in this bar, if they are moved to where this voice enters."""
    start, end = score.music_span(bar)
    for other in score.voices:
        if other is voice or not other.notes or other.is_cantus:
            continue
        free = [score.music_span(score.bar_at(each.onset)) for each in other.free_bars]
        for entry in _entry_times(score, voice, entries):
            delay = entry - other.notes[0].onset
            since, until = start - delay, end - delay
            if delay and until <= score.length and not any(a < until and since < b for a, b in free):
                yield rhythm_between(other, since, until)


def _entry_times(score: Score, voice: Voice, entries: range) -> list[Fraction]:
    """Any written beat, counted from the bar line or from where another voice starts."""
    if not entries:
        return [note.onset for note in voice.notes[:1]]
    start, end = score.music_span(entries[0])[0], score.music_span(entries[-1])[1]
    beat = min(Fraction(1), Fraction(4, score.metre_at(start).unit))
    origins = {start, *(each.notes[0].onset for each in score.voices if each.notes)}
    firsts = {start + (origin - start) % beat for origin in origins}
    return sorted(t for first in firsts for n in range((end - start) // beat + 1) if (t := first + n * beat) < end)
