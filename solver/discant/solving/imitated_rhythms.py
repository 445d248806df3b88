"""What a voice needs to imitate another: time to enter late, and the rhythms that the other is given."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from discant.grounding.rhythm_graph import Rhythm, rhythm_between
from discant.lazy import cached_property
from discant.music.score import Score, Voice
from discant.prolog.rule_files import Cell

MOST_BARS_WAITED = 4


@dataclass(frozen=True)
class Imitator:
    score: Score
    voice: Voice
    first_free: int | None
    """The bar in which it can enter first; None if it has sounded before its free bars."""
    delay: Fraction | None
    """If the user has chosen one."""

    @cached_property
    def entry_bars(self) -> range:
        """It waits a third of the piece at most, unless the user has given a delay or written its rests."""
        score, first = self.score, self.first_free
        if first is None:
            return range(0)
        if first > max(1, score.first_bar):
            return range(first, first + 1)
        if self.delay:
            start = min((v.notes[0].onset for v in score.voices if self._starts_given(v)), default=None)
            start = score.metre.length / 2 if start is None else start
            latest = score.bar_at(min(start + self.delay * (len(score.voices) - 1), score.barlines[-2]))
        else:
            latest = 1 + min(MOST_BARS_WAITED, max(1, score.bars // 3)) * (len(score.voices) - 1)
        free, last = {score.bar_at(bar.onset) for bar in self.voice.free_bars}, first
        while last < min(latest, score.bars - 1) and last + 1 in free:
            last += 1
        return range(first, last + 1)

    @property
    def unbroken_bars(self) -> range:
        """Here it has rests only to wait with, unless another voice has some for it to imitate."""
        has_rests = any(
            before.end < after.onset and all(bar.onset != before.end for bar in voice.free_bars)
            for voice in self.score.voices
            for before, after in pairwise(voice.notes)
        )
        return range(0) if has_rests else self.entry_bars

    def may_enter_inside(self, bar: int) -> bool:
        """After the longest wait that is not asked for, it enters on the downbeat."""
        return bar in (self.entry_bars[1:] if self.delay else self.entry_bars[1:-1])

    def rhythms(self, bar: int) -> Iterator[Rhythm]:
        """A bar's rest to wait with, and the given notes of each other voice that would fall in this bar."""
        score = self.score
        start, end = score.music_span(bar)
        if bar in self.entry_bars[:-1]:
            yield (Cell("rest", end - start),)
        for other in score.voices:
            if other is self.voice or other.is_cantus or not self._starts_given(other):
                continue
            free = [score.music_span(score.bar_at(each.onset)) for each in other.free_bars]
            for delay in self._delays_after(other):
                since, until = start - delay, end - delay
                if until <= score.length and not any(a < until and since < b for a, b in free):
                    yield rhythm_between(other, since, until)

    def _delays_after(self, other: Voice) -> list[Fraction]:
        """Whole beats, or halves of a bar in duple time. A delay is negative where this voice leads."""
        score, lead = self.score, other.notes[0].onset
        if not self.entry_bars:
            return [note.onset - lead for note in self.voice.notes[:1] if note.onset != lead]
        start, end = score.music_span(self.entry_bars[0])[0], score.music_span(self.entry_bars[-1])[1]
        metre = score.metre_at(start)
        unit = self.delay or metre.length / (3 if metre.beats % 2 else 2)
        counts = range(-(lead // unit), (end - lead) // unit + 1)
        return [count * unit for count in counts if count and start <= lead + count * unit < end]

    @staticmethod
    def _starts_given(voice: Voice) -> bool:
        return bool(voice.notes) and all(voice.notes[0].onset < bar.onset for bar in voice.free_bars)
