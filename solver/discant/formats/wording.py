"""Small pieces of English."""

from collections.abc import Iterable, Sequence

from discant.music.pitch import Pitch

NO_METRE = "the file gives no metre"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
             "eleventh", "twelfth", "thirteenth", "fourteenth")  # fmt: skip
_SIZES = {0: "unison", 7: "octave", 14: "double octave"}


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


def ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def interval_name(one: Pitch, other: Pitch, is_simple: bool = False) -> str:
    """`a major sixth`, `an octave`. A simple one is reduced to within an octave."""
    low, high = sorted((one, other), key=lambda pitch: (pitch.place, pitch.midi))
    steps, fifths = high.place - low.place, high.fifths - low.fifths
    steps = (steps - 1) % 7 + 1 if is_simple and steps else steps
    if abs(fifths) <= 1:
        quality = "perfect " if fifths else ""
    elif abs(fifths) <= 5:
        quality = "major " if fifths > 0 else "minor "
    else:
        quality = "doubly " * (abs(fifths) > 12) + ("augmented " if fifths > 0 else "diminished ")
    name = quality + (_SIZES.get(steps) or ordinal(steps + 1))
    return f"{'an' if name[0] in 'ao' else 'a'} {name}"
