"""Small pieces of English."""

from collections.abc import Iterable, Sequence

NO_METRE = "the file gives no metre"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def listed(names: Iterable[str]) -> str:
    """`a, b and c`, each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def passed_over(kinds: Iterable[str]) -> list[str]:
    """The remark, if any, on what a file holds and its score does not. Each kind is a plural: `lyrics`."""
    ordered = sorted(kinds)
    return [f"its {listed(ordered)} were passed over"] if ordered else []


def bar_list(bars: Sequence[int], noun: str = "bar") -> str:
    """`bar 3`, `bars 3-5, 8`."""
    every = set(bars)
    starts = [bar for bar in bars if bar - 1 not in every]
    ends = [bar for bar in bars if bar + 1 not in every]
    runs = ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
    return f"{noun}{'s' * (len(bars) > 1)} {runs}" if bars else "the whole piece"
