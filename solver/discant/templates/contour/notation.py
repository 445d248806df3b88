"""The notation of contours: `o(d4)-oh-ohl.oh [r: oh-oe] [r]`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from discant.errors import InputError
from discant.music.chant import ALPHABET
from discant.music.pitch import Pitch
from discant.music.underlay import NONE, SEPARATORS, WORD, Stretch

MOST_NOTES = 5_000
MOST_NESTING = 16
_TOKEN = re.compile(
    r"\[\s*(?P<name>\w+)\s*(?:(?P<again>\])|:[ \t]*)|\(\s*(?P<pitch>[^()\s]*)\s*\)|[-.][ \t]*\n\s*|.",
    re.DOTALL,
)


class Sign(NamedTuple):
    """One note of a contour."""

    letter: str
    starts: int
    pitch: int | None = None


@dataclass
class Contour:
    signs: list[Sign] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    """Inner ones come before those around them."""

    def part(self, stretch: Stretch) -> "Contour":
        _, start, end = stretch
        inside = self.stretches[: self.stretches.index(stretch) + 1]
        moved = [Stretch(name, a - start, b - start) for name, a, b in inside if start <= a and b <= end]
        return Contour(self.signs[start:end], moved)


def alphabet_index(pitch: Pitch) -> int:
    if pitch not in ALPHABET:
        raise InputError(f"{pitch} is not one of the white notes from {ALPHABET[0]} to {ALPHABET[-1]}")
    return ALPHABET.index(pitch)


def parse_contour(
    parts: Sequence[tuple[str, str]], letters: Collection[str], known: dict[str, Contour]
) -> Contour:
    """Join some texts, each given with its place.

    `known` holds the patterns so far, and gains the new ones.
    """
    parser = _Parser(letters, known)
    for place, text in parts:
        parser.pending = WORD
        for token in _TOKEN.finditer(text):
            try:
                parser.take(token, place)
            except InputError as error:
                raise InputError(_pointing(place, token, str(error))) from None
    if parser.open:
        _, place, token = parser.open[-1]
        raise InputError(_pointing(place, token, f"the [ of {token['name']} is never closed"))
    return parser.contour


def _pointing(place: str, token: re.Match[str], cause: str) -> str:
    start = max(0, token.start() - 30)
    excerpt = re.sub(r"\s", " ", token.string[start : token.start() + 30])
    pointer = " " * (token.start() - start) + "^"
    return f"{place}: character {token.start() + 1} of the contour: {cause}\n    {excerpt}\n    {pointer}"


class _Parser:
    def __init__(self, letters: Collection[str], known: dict[str, Contour]) -> None:
        self.contour = Contour()
        self.pending = WORD
        self.open: list[tuple[int, str, re.Match[str]]] = []
        self._letters, self._known = letters, known

    def take(self, token: re.Match[str], place: str) -> None:
        signs, text = self.contour.signs, token[0].lower().strip() or " "
        if token["again"]:
            self._repeat(token["name"].lower())
        elif token["name"]:
            if len(self.open) >= MOST_NESTING:
                raise InputError(f"patterns are nested more than {MOST_NESTING} deep")
            self.open.append((len(signs), place, token))
        elif text == "]":
            self._close()
        elif token["pitch"] is not None:
            if self.pending or signs[-1].pitch is not None:
                raise InputError("a pitch must follow the letter of its note, as in o(d4)")
            signs[-1] = signs[-1]._replace(pitch=alphabet_index(Pitch.parse(token["pitch"])))
        elif text in self._letters:
            signs.append(Sign(text, self.pending))
            self.pending = NONE
        elif text in SEPARATORS:
            self.pending = max(self.pending, SEPARATORS.index(text))
        elif text in "[()":
            raise InputError(f"a stray {text}; write [name: ...], [name], or a pitch like (d4)")
        else:
            raise InputError(f"{token[0]!r} is not a contour letter ({', '.join(self._letters)})")
        if len(signs) > MOST_NOTES:
            raise InputError(f"a template has at most {MOST_NOTES:,} notes")

    def _repeat(self, name: str) -> None:
        if name not in self._known:
            raise InputError(f"no pattern {name} has been written out before this, as [{name}: ...]")
        pattern, start = self._known[name], len(self.contour.signs)
        self.contour.signs += [pattern.signs[0]._replace(starts=self.pending), *pattern.signs[1:]]
        self.contour.stretches += [Stretch(own, a + start, b + start) for own, a, b in pattern.stretches]
        self.pending = NONE

    def _close(self) -> None:
        if not self.open:
            raise InputError("this ] closes nothing")
        start, _, token = self.open.pop()
        stretch = Stretch(token["name"].lower(), start, len(self.contour.signs))
        if stretch.end == start:
            raise InputError(f"the pattern {stretch.name} has no notes")
        self.contour.stretches.append(stretch)
        self._known.setdefault(stretch.name, self.contour.part(stretch))


def contour_text(contour: Contour) -> str:
    """Every occurrence of a pattern is written out, since its neumes may differ."""
    text = ""
    for index, (letter, starts, pitch) in enumerate(contour.signs):
        opening = sorted((s for s in contour.stretches if s.start == index), key=lambda s: -s.end)
        text += SEPARATORS[starts] + "".join(f"[{stretch.name}: " for stretch in opening) + letter
        text += "" if pitch is None else f"({ALPHABET[pitch].atom})"
        text += "]" * sum(stretch.end == index + 1 for stretch in contour.stretches)
    return text.strip()
