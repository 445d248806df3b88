"""From repeat signs, endings and directions such as D.C. to the order in which a piece is played.

Signs that make no sense are passed over: they never keep a file from being read.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, pairwise

from discant.music.score import MOST_BARS

Stretch = tuple[Fraction, Fraction]
_START = Fraction(0)


@dataclass
class Repeats:
    starts: set[Fraction] = field(default_factory=set)
    ends: dict[Fraction, int] = field(default_factory=dict)
    """With how often the passage is played."""
    endings: dict[Fraction, set[int]] = field(default_factory=dict)
    """Where each bracket starts, and its numbers."""
    sections: dict[Fraction, str] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    """Names of sections. Where the file gives them, they overrule the signs."""
    segno: Fraction | None = None
    fine: Fraction | None = None
    codas: set[Fraction] = field(default_factory=set)
    jump: tuple[Fraction, bool] | None = None
    """Where D.C. or D.S. stands, and whether it is the latter."""

    def bracket(self, time: Fraction, numbers: str) -> None:
        """An ending, numbered like `1`, `1, 2` or `1-3`."""
        for first, last in re.findall(r"(\d{1,2})(?:-(\d{1,2}))?", numbers):
            self.endings.setdefault(time, set()).update(range(int(first), int(last or first) + 1))

    def direct(self, text: str, start: Fraction, end: Fraction) -> bool:
        """Take note of words that stand in the bar from `start` to `end`. False if they direct no repeat."""
        words = re.sub(r"[\s.,()<>@]", "", text.lower())
        if found := re.fullmatch("(dc|dacapo|ds|dalsegno)(alsegno)?(al(?:la)?(?:fine|coda))?", words):
            self.jump = self.jump or (end, "s" in found[1] or bool(found[2]))
        elif words == "fine":
            self.fine = end if self.fine is None else self.fine
        elif words == "segno":
            self.segno = start if self.segno is None else self.segno
        elif words in ("coda", "tocoda", "alcoda", "dacoda"):
            self.codas.add(start if self.jump and start >= self.jump[0] else end)
        else:
            return False
        return True


def route_of(repeats: Repeats, end: Fraction, double_bars: set[Fraction]) -> tuple[Stretch, ...]:
    """Empty when the piece is played as written. One too long to play out is cut off just past the limit."""
    end = max([end, *repeats.ends, repeats.jump[0] if repeats.jump else end])
    stretches = _listed(repeats, end) or _directed(repeats, end, double_bars)
    route = tuple(islice(_joined(islice(stretches, 4 * MOST_BARS)), MOST_BARS + 1))
    return route if len(route) > 1 else ()


def _joined(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    held = None
    for start, end in stretches:
        if start >= end:
            continue
        if held and held[1] != start:
            yield held
        held = (held[0] if held and held[1] == start else start), end
    if held:
        yield held


def _listed(repeats: Repeats, end: Fraction) -> list[Stretch]:
    times = sorted(repeats.sections)
    spans = {repeats.sections[start]: (start, stop) for start, stop in pairwise([*times, end])}
    if not repeats.order or not spans.keys() >= set(repeats.order):
        return []
    names = repeats.order[:1]
    for before, name in pairwise(repeats.order):
        # A list that runs from a first ending into the second has forgotten the repeat between them.
        forgot = (before, name) == (f"{name[:-1]}1", f"{name[:-1]}2") and spans[before][1] in repeats.ends
        names += [name[:-1], name] if forgot and name[:-1] in spans else [name]
    return [(_START, times[0]), *(spans[name] for name in names)]


def _directed(repeats: Repeats, end: Fraction, double_bars: set[Fraction]) -> Iterator[Stretch]:
    """After D.C. or D.S., nothing is repeated, and the last endings are taken."""
    brackets = _brackets(repeats)
    jump, to_segno = repeats.jump or (end, False)
    target = repeats.segno if to_segno else _START
    if not repeats.jump or target is None or target >= jump:
        yield from _repeated(repeats, brackets, double_bars, _START, end)
        return
    yield from _repeated(repeats, brackets, double_bars, _START, jump)
    leave = min((time for time in repeats.codas if target < time < jump), default=None)
    fine = repeats.fine if repeats.fine is not None and target < repeats.fine <= jump else None
    stop = fine or leave or jump
    for start, close in sorted(brackets.items()):
        if target <= start and close < stop:
            yield target, start
            target = close
    yield target, stop
    if not fine:
        coda = min((time for time in repeats.codas if time >= jump), default=jump)
        yield from _repeated(repeats, brackets, double_bars, coda, end)


def _brackets(repeats: Repeats) -> dict[Fraction, Fraction]:
    """The endings that lead back, each up to its repeat sign, however short the bracket is drawn."""
    ends, others = sorted(repeats.ends), sorted({*repeats.starts, *repeats.endings})
    brackets = {}
    for start, numbers in repeats.endings.items():
        close, other = _next(ends, start), _next(others, start)
        if close and close <= (other or close) and (1 in numbers or close in repeats.endings):
            brackets[start] = close
    return brackets


def _next(times: list[Fraction], time: Fraction) -> Fraction | None:
    index = bisect_right(times, time)
    return times[index] if index < len(times) else None


def _repeated(
    repeats: Repeats,
    brackets: dict[Fraction, Fraction],
    double_bars: set[Fraction],
    time: Fraction,
    end: Fraction,
) -> Iterator[Stretch]:
    """A repeat without an opening sign starts where the one before it ended."""
    marks = sorted({end, *repeats.starts, *repeats.ends, *repeats.endings, *double_bars})
    back, turn, in_last_ending = time, 1, False
    while time < end:
        if time > back and (time in repeats.starts or (in_last_ending and time in double_bars)):
            back, turn, in_last_ending = time, 1, False
        if close := brackets.get(time):
            if turn in repeats.endings[time]:
                yield time, close
                time, turn = back, turn + 1
            elif (time := close) not in repeats.endings:
                back, turn = time, 1
            continue
        if time in repeats.endings and turn > 1 and time > back:
            back, turn, in_last_ending = time, 1, True
        start, time = time, marks[bisect_right(marks, time)]
        yield start, time
        if time in repeats.ends:
            in_last_ending = False
            time, back, turn = (back, back, turn + 1) if turn < repeats.ends[time] else (time, time, 1)
