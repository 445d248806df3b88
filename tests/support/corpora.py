"""Fux's own solutions, from the folder that DISCANT_CORPORA names."""

import json
import os
from fractions import Fraction
from pathlib import Path

from discant import Note, Pitch, Score, Voice

MODES = {"D": "dorian", "E": "phrygian", "F": "lydian", "G": "mixolydian", "A": "aeolian", "C": "ionian"}


def fux_solutions(voices=2):
    """Pairs of an entry and its score, or None when the corpora are not at hand."""
    folder = os.environ.get("DISCANT_CORPORA")
    if not folder:
        return None
    entries = json.loads((Path(folder) / "fux/solutions.json").read_text())
    return [(entry, _score(entry["parts"])) for entry in entries if entry["voices"] == voices]


def _score(parts):
    voices = []
    for events in parts:
        notes, time, tied = [], Fraction(0), False
        for name, quarters, tie in events:
            length = Fraction(quarters)
            if tied:
                notes[-1] = Note(notes[-1].pitch, notes[-1].onset, notes[-1].duration + length)
            elif name != "r":
                notes.append(Note(Pitch.parse(name), time, length))
            time, tied = time + length, tie in ("start", "continue")
        voices.append(Voice(tuple(notes)))
    return Score(tuple(voices), time)
