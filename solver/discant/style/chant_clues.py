"""What a template tells about each note, and which of those facts a restorer weighs together."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.lazy import cached_property
from discant.music.chant import ALPHABET
from discant.music.underlay import NEUME, SEPARATORS, SYLLABLE, WORD, Underlay

WIDTH = len(ALPHABET)
PITCHES = np.arange(WIDTH)
STEPS = np.clip(PITCHES - PITCHES[:, None] + WIDTH // 2, 0, WIDTH - 1)
"""The column of the interval from each pitch to each other. An octave or more is one column."""
STEP_OF_PAIR = np.eye(WIDTH, dtype=np.float32)[STEPS.ravel()]
OPEN, LETTERS = "o", "leh"
"""The letters are for a move down, to the same pitch, and up."""
_REACH = 3
_BELOW = 5
"""Pitches further below a reference share its first column."""

Facts = dict[str, str]


@dataclass(frozen=True)
class Outline:
    """A chant without its pitches. Those that it names are indices in the alphabet."""

    letters: str
    """Each neume starts with `o`, and its other notes have one of `LETTERS`."""
    underlay: Underlay
    ranges: Sequence[tuple[int, int] | None]
    first: int | None
    final: int | None

    @staticmethod
    def of(pitches: Sequence[int], underlay: Underlay) -> "Outline":
        moves = np.sign(np.diff(pitches, prepend=0)) + 1
        letters = (
            OPEN if kind >= NEUME else LETTERS[move]
            for kind, move in zip(underlay.breaks, moves, strict=True)
        )
        ranges = [(min(pitches), max(pitches))] * len(pitches)
        return Outline(OPEN + "".join(letters)[1:], underlay, ranges, pitches[0], pitches[-1])

    def __len__(self) -> int:
        return len(self.letters)

    @cached_property
    def neumes(self) -> list[slice]:
        starts = [note for note, letter in enumerate(self.letters) if letter == OPEN]
        return [slice(*ends) for ends in pairwise([*starts, len(self)])]

    @cached_property
    def facts(self) -> list[Facts]:
        """For each note. What the template leaves open, such as the final, is missing."""
        kinds = (self._contours(), self._neumes(), self._syllables(), self._places())
        return [a | b | c | d for a, b, c, d in zip(*kinds, strict=True)]

    def _contours(self) -> Iterator[Facts]:
        """A sign is a letter that also shows where syllables and words start."""
        signs = "".join(
            SEPARATORS[kind].replace(" ", "_") if kind >= SYLLABLE else letter
            for letter, kind in zip(self.letters, self.underlay.breaks, strict=True)
        )
        letters, signs = ("^" * _REACH + text + "$" * _REACH for text in (self.letters, signs))
        for n in range(_REACH, _REACH + len(self)):
            yield {
                "letter": letters[n],
                "two_letters": letters[n : n + 2],
                "three_letters": letters[n - 1 : n + 2],
                "five_letters": letters[n - 2 : n + 3],
                "seven_letters": letters[n - 3 : n + 4],
                "sign": signs[n],
                "two_signs": signs[n : n + 2],
                "three_signs": signs[n - 1 : n + 2],
                "four_signs": signs[n - 2 : n + 2],
                "signs_before": signs[n - 3 : n + 1],
                "signs_after": signs[n : n + 4],
            }

    def _neumes(self) -> Iterator[Facts]:
        shapes = ["^", *(self.letters[neume] for neume in self.neumes), "$"]
        for before, shape, after in zip(shapes, shapes[1:], shapes[2:], strict=False):
            for place in range(len(shape)):
                yield {"neume": shape, "in_neume": str(place), "neume_before": before, "neume_after": after}

    def _syllables(self) -> Iterator[Facts]:
        groups = list(self.underlay.groups(SYLLABLE))
        kinds = ["^", *map(self._kind_of_syllable, groups), "$"]
        for before, kind, after, group in zip(kinds, kinds[1:], kinds[2:], groups, strict=False):
            for note in group:
                yield {
                    "syllable": kind,
                    "syllable_before": before,
                    "syllable_after": after,
                    "syllable_length": str(min(len(group), 4)),
                    "into_syllable": str(min(note - group.start, 2)),
                    "left_of_syllable": str(min(group.stop - 1 - note, 4)),
                }

    def _kind_of_syllable(self, notes: range) -> str:
        text = unicodedata.normalize("NFD", self.underlay.texts[notes.start])
        if text.endswith(tuple(".:;?!")):
            return "stop"
        if text.endswith(","):
            return "comma"
        if notes.stop == len(self) or self.underlay.breaks[notes.stop] == WORD:
            return "last"
        return "accent" if "\N{COMBINING ACUTE ACCENT}" in text else "plain"

    def _places(self) -> Iterator[Facts]:
        for note, span in enumerate(self.ranges):
            facts = {
                "from_start": str(min(note // 3, 6)),
                "to_end": str(min(len(self) - 1 - note, 12)),
                "tenth": str(10 * note // len(self)),
            }
            if span:
                facts |= {"low": _name(span[0]), "high": _name(span[1]), "width": str(span[1] - span[0])}
            if self.first is not None:
                facts["first"] = _name(self.first)
            if self.final is not None:
                facts["final"] = _name(self.final)
            yield facts

    @cached_property
    def columns(self) -> dict[str, NDArray[np.int64]]:
        """For each view of one note, the column in which each pitch finds its weight; a row a note."""
        lows, highs = np.array([span or (0, 0) for span in self.ranges]).T[..., None]
        views = {
            "pitch": PITCHES,
            "degree": PITCHES - (self.final or 0) + _BELOW,
            "above_first": PITCHES - (self.first or 0) + _BELOW,
            "above_low": PITCHES - lows,
            "below_high": highs - PITCHES,
        }
        shape = len(self), len(PITCHES)
        return {view: np.broadcast_to(own.clip(0, PITCHES[-1]), shape) for view, own in views.items()}


def _name(pitch: int) -> str:
    return str(ALPHABET[pitch])


REFERENCES = {"degree": "final", "above_first": "first", "above_low": "low", "below_high": "high"}
"""The fact that each view counts from."""


class Clue(NamedTuple):
    """Some facts which together bear on one view of a note."""

    view: str
    """`step` is the interval from the note before, `pair` is both pitches, and the others are of one note."""
    facts: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.view, "by", *self.facts]) if self.facts else self.view

    @property
    def needs(self) -> set[str]:
        return {*self.facts, *([REFERENCES[self.view]] if self.view in REFERENCES else [])}

    def cases(self, outline: Outline) -> list[str | None]:
        """For each note, the values of the facts, if all are known."""
        needs = self.needs
        return [
            " ".join([facts[name] for name in self.facts]) if needs <= facts.keys() else None
            for facts in outline.facts
        ]


_FACTS_BY_VIEW = {
    "pair": ["", "sign", "three_letters", "final letter"],
    "pitch": [
        "two_letters", "five_letters", "low high", "high two_letters",
        "final", "final three_letters", "final two_signs", "final low high", "final tenth",
        "neume in_neume", "final neume in_neume", "neume_before neume in_neume", "neume_after neume in_neume",
        "final syllable left_of_syllable",
    ],
    "step": [
        "sign", "three_signs", "four_signs", "signs_before", "signs_after", "five_letters", "seven_letters",
        "neume in_neume", "neume_before neume in_neume", "neume_after neume in_neume",
        "neume_before in_neume sign", "syllable left_of_syllable letter",
        "syllable_before syllable into_syllable syllable_length", "final to_end letter",
        "from_start two_letters",
    ],
    "degree": [
        "", "two_signs", "neume in_neume", "to_end",
        "syllable left_of_syllable", "syllable_before into_syllable", "syllable syllable_after",
    ],
    "above_first": ["from_start"],
    "above_low": ["three_letters"],
    "below_high": ["width", "three_letters", "neume in_neume", "tenth"],
}  # fmt: skip
CLUES = tuple(Clue(view, tuple(facts.split())) for view, own in _FACTS_BY_VIEW.items() for facts in own)
