"""Where the bar lines of a text score fall."""

import re
from collections.abc import Mapping
from fractions import Fraction

from discant.errors import InputError
from discant.music.score import MOST_BARS, Metre

UPBEAT = 0
"""Its bar number."""
_QUARTERS = re.compile(
    r"(?:(?P<top>[0-9]{1,6})\s*[/r]\s*(?P<bottom>[1-9][0-9]{0,5})|(?P<decimal>[0-9]{0,3}[.,]?[0-9]{1,8}))"
    r"(?:\s*quarters?(?: notes?)?)?",
    re.IGNORECASE,
)


def parse_quarters(text: str) -> Fraction:
    """A length such as 1, 1.5 or 1/3. Someone who writes 1/8 may mean an eighth note, so that is refused."""
    found = _QUARTERS.fullmatch(text)
    if not found or found["bottom"] in ("4", "8", "16", "32"):
        raise InputError(
            f"cannot use {text!r}; give the length in quarters: 1 for a quarter note, 0.5 for an eighth"
        )
    if found["decimal"]:
        return Fraction(found["decimal"].replace(",", "."))
    return Fraction(int(found["top"]), int(found["bottom"]))


def quarters_text(length: Fraction) -> str:
    is_short_decimal = 256 % length.denominator == 0
    return f"{float(length):.12g}" if is_short_decimal else str(length)


class BarCounter:
    """Follows one voice through the bars."""

    def __init__(self, metre: Metre, odd_lengths: Mapping[int, Fraction]) -> None:
        """`odd_lengths` has the bars that are not as long as their metre, by number."""
        self._odd_lengths = odd_lengths
        self.time = Fraction(0)
        self.lines = [self.time]
        """The bar lines so far."""
        self.number = UPBEAT if UPBEAT in odd_lengths else 1
        """Of the bar in which the next note starts."""
        self.take_metre(metre)

    def take_metre(self, metre: Metre) -> None:
        """For this bar and those that follow."""
        self.metre = metre
        self.end = self.lines[-1] + self.length

    @property
    def length(self) -> Fraction:
        return self._odd_lengths.get(self.number) or self.metre.length

    @property
    def filled(self) -> Fraction:
        return self.time - self.lines[-1]

    @property
    def completes_upbeat(self) -> bool:
        return self.number > UPBEAT and self.filled + self._odd_lengths.get(UPBEAT, 0) == self.length

    @property
    def bars_gone(self) -> str:
        """Without the upbeat."""
        return f"{max(0.0, float(self.number - 1 + self.filled / self.length)):g}"

    def advance(self, duration: Fraction) -> None:
        self.time += duration
        while self.time >= self.end:
            if len(self.lines) > MOST_BARS:
                raise InputError(f"more than {MOST_BARS:,} bars")
            self.lines.append(self.end)
            self.number += 1
            self.end += self.length

    def shortfall(self) -> str:
        """Says that the bar is not full."""
        if self.number in self._odd_lengths:
            bar = "the upbeat" if self.number == UPBEAT else "this bar"
        else:
            bar = f"a bar of {self.metre}"
        return f"after {float(self.filled):g} quarters, but {bar} has {float(self.length):g}"
