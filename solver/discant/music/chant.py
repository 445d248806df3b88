"""Chants as scores: one voice, a quarter and a bar to each note, so that a note's bar is its position.

An empty bar stands for a lacuna.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from discant.errors import InputError
from discant.music.pitch import Pitch
from discant.music.score import MOST_NOTES, Metre, Note, Score, Voice
from discant.music.underlay import NEUME, WORD, Underlay

ALPHABET = tuple(Pitch(place % 7, 0, place // 7) for place in range(26, 41))
"""The white notes from A3 to A5."""
_SHIFTS = (0, 7, -7, 4, -4, 3, -3, 1, -1, 2, -2, 5, -5, 6, -6, 14, -14, 11, -11, 10, -10)
"""In letter names. Octaves, fifths and fourths keep the most of a mode."""
_MODES = ("D dorian", "E phrygian", "F lydian", "G mixolydian")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")


def chant_score(
    pitches: Sequence[Pitch | None], underlay: Underlay, title: str = "", mode: str | None = None
) -> Score:
    if not 0 < len(pitches) <= MOST_NOTES:
        raise InputError(f"more than {MOST_NOTES:,} notes" if pitches else "no notes found")
    notes = tuple(
        Note(pitch, Fraction(index + bisect_right(underlay.gaps, index)), Fraction(1))
        for index, pitch in enumerate(pitches)
    )
    voice = Voice(notes, name="chant")
    return Score((voice,), notes[-1].end, Metre(1, 4), title=title, key_hint=mode, underlay=underlay)


def numbered_mode(text: str) -> str | None:
    """The final and the name of a mode that is given as 1 to 8 or I to VIII, untransposed."""
    found = re.fullmatch(r"([1-8])(?:\s*[a-g*][a-g0-9*]?)?|([iv]{1,4})", text.lower().strip(" ."))
    if not found or not (found[1] or found[2] in _NUMERALS):
        return None
    return _MODES[(int(found[1]) - 1 if found[1] else _NUMERALS.index(found[2])) // 2]


def unbroken_runs(underlay: Underlay) -> list[slice]:
    """The notes from one lacuna to the next."""
    return [slice(*ends) for ends in pairwise([0, *underlay.gaps, len(underlay.breaks)])]


def melody_of(score: Score) -> tuple[list[Pitch], Underlay]:
    """Any score of one line. Without neumes of its own, each note is one."""
    lines = [voice.notes for voice in score.voices if not voice.is_empty]
    pitches = [note.pitch for note in lines[0] if note.pitch] if lines else []
    if len(lines) != 1 or len({note.onset for note in lines[0]}) != len(pitches) or not pitches:
        raise InputError("a chant is one line of notes, without chords or ?")
    return pitches, score.underlay or Underlay((WORD, *[NEUME] * (len(pitches) - 1)))


def in_alphabet(pitches: Sequence[Pitch]) -> tuple[list[int], int]:
    """Each note's index in the alphabet, flats ignored, and the letter names by which it was moved to fit."""
    indices = [pitch.place - ALPHABET[0].place for pitch in pitches]
    for shift in _SHIFTS:
        if min(indices) + shift >= 0 and max(indices) + shift < len(ALPHABET):
            return [index + shift for index in indices], shift
    raise InputError(f"it does not fit within {len(ALPHABET)} notes, from {ALPHABET[0]} to {ALPHABET[-1]}")
