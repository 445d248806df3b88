"""Forms, and the segments that their repeats cut them into. Times are in quarters from the first note."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from discant.clock import applied_clock
from discant.errors import InputError
from discant.lazy import cached_property
from discant.music.keys import Key
from discant.music.score import Metre, Score

MOST_BARS = 1000


class Span(NamedTuple):
    """Spans of one name hold the same music."""

    name: str
    start: Fraction
    end: Fraction
    semitones: int = 0
    place: str = ""
    """Where it is written."""


class Segment(NamedTuple):
    """A stretch that no span starts or ends in, with all its copies."""

    length: Fraction
    copies: Sequence[tuple[Fraction, int]]
    """Each one's start, and its semitones above the first."""
    depth: int
    """In how many spans it lies."""


@dataclass(frozen=True)
class Form:
    metre: Metre
    length: Fraction
    upbeat: Fraction = Fraction(0)
    spans: Sequence[Span] = ()
    phrase_ends: Mapping[Fraction, Fraction | None] = field(default_factory=dict)
    """When the last chord of each phrase starts, and how long it is until the next, if that is fixed."""
    key: Key | None = None
    density: float | None = None
    """Notes in a bar."""
    title: str = ""

    @cached_property
    def frame(self) -> Score:
        """An empty score with its bars."""
        starts = (Fraction(0), self.upbeat) if self.upbeat else ()
        return Score((), self.length, self.metre, bar_starts=starts, title=self.title)

    def place(self, time: Fraction) -> tuple[int, Fraction]:
        """The bar and the quarter in it, both from 1."""
        bars, within = divmod(time - self.upbeat, self.metre.length)
        return bars + 1, within + 1

    def words(self, time: Fraction) -> str:
        bar, beat = self.place(time)
        return f"bar {bar}" + f", beat {float(beat):g}" * (beat != 1)

    @cached_property
    def _links(self) -> list[tuple[Span, Span]]:
        """Each later span with the first of its name, both ways round."""
        firsts: dict[str, Span] = {}
        pairs = [(first, s) for s in self.spans if (first := firsts.setdefault(s.name, s)) is not s]
        for first, span in pairs:
            if span.end - span.start != first.end - first.start:
                lengths = (f"{float(s.end - s.start):g}" for s in (span, first))
                raise InputError(
                    "{}: {} lasts {} quarters here and {} at first; make them equal, or rename one".format(
                        span.place, span.name, *lengths
                    )
                )
            if (span.start - first.start) % self.metre.period:
                raise InputError(
                    f"{span.place}: {span.name} starts on another beat than at first; move it by whole bars"
                )
        return pairs + [(later, first) for first, later in pairs]

    def echoes(self, time: Fraction, ending: bool = False) -> dict[Fraction, int]:
        """Every moment with the same music as this one, and its semitones above it.

        With `ending`, the music is what ends then.
        """
        found, waiting = {time: 0}, [time]
        while waiting:
            applied_clock().check("laying out the form")
            now = waiting.pop()
            for here, there in self._links:
                if here.start < now <= here.end if ending else here.start <= now < here.end:
                    then, shift = (
                        now + there.start - here.start,
                        found[now] + there.semitones - here.semitones,
                    )
                    waiting += [then] * (then not in found)
                    if found.setdefault(then, shift) != shift:
                        raise InputError(
                            f"{there.place}: the spans put {self.words(then)} at two pitches at once; "
                            f"change the transposition of {there.name}, or rename it"
                        )
        return found

    @cached_property
    def body(self) -> "Form":
        """Without the time for which a repeated last chord is held longer than before."""
        last = max(self.phrase_ends, default=self.length)
        ends = [span.end for span, _ in self._links if span.start <= last < span.end < self.length]
        if not ends or last + (self.phrase_ends[last] or 0) < self.length:
            return self
        return replace(self, length=max(ends), phrase_ends={**self.phrase_ends, last: max(ends) - last})

    @cached_property
    def cuts(self) -> list[Fraction]:
        """Where a repeat starts or ends, and the same moments in each copy."""
        starts, ends = set[Fraction](), set[Fraction]()
        for edge in {time for span, _ in self._links for time in (span.start, span.end)}:
            for ending, known in zip((False, True), (starts, ends), strict=True):
                known.update(() if edge in known else self.echoes(edge, ending))
        return sorted({Fraction(0), self.length, *starts, *ends})

    @cached_property
    def segments(self) -> list[Segment]:
        """The most nested first."""
        segments, seen = [], set[Fraction]()
        for start, end in pairwise(self.cuts):
            if start not in seen:
                copies = sorted(self.echoes(start).items())
                seen.update(time for time, _ in copies)
                names = {s.name for s, _ in self._links for time, _ in copies if s.start <= time < s.end}
                segments.append(Segment(end - start, copies, len(names)))
        return sorted(segments, key=lambda segment: (-segment.depth, -len(segment.copies)))

    @cached_property
    def closes(self) -> dict[Fraction, Fraction | None]:
        """The phrase ends with their copies. The last is held to the end."""
        closes: dict[Fraction, Fraction | None] = {}

        def close(time: Fraction, held: Fraction | None) -> None:
            for echo in self.echoes(time) if time not in closes or closes[time] != held else ():
                if held and closes.get(echo) not in (None, held):
                    raise InputError(
                        f"the phrase ends at {self.words(echo)} and {self.words(time)} are one repeated "
                        "chord of two lengths; make them equal, or end the span before it"
                    )
                closes[echo] = held or closes.get(echo)

        for time, held in self.phrase_ends.items():
            close(time, held)
        last, held = max(closes.items(), default=(Fraction(0), Fraction(0)))
        if (last < self.frame.barlines[-2]) if held is None else (last + held < self.length):
            last = max(self.frame.barlines[-2], self.cuts[-2], last + (held or 0))
        close(last, self.length - last)
        if 0 in closes:
            raise InputError(
                "the first chord would end a phrase, so no cadence can lead to it; give more bars or longer "
                "spans, or end the phrase on a later beat"
            )
        for time, held in closes.items():
            if inner := [t for t in (*self.cuts, *closes) if held and time < t < time + held]:
                raise InputError(
                    f"the chord that ends a phrase at {self.words(time)} is still held at "
                    f"{self.words(min(inner))}, where a span or a phrase starts or ends; move one of them"
                )
        return dict(sorted(closes.items()))
