"""Every numeral in every key that a score may be heard in, as arrays. Notes are counted in fifths above C."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from discant.harmony.model import FACTORS, Numbers
from discant.music.chords import Reading
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.prolog.requests.harmony import Demand, Entry

MODES = ("major", "minor")
NO_NOTE = 1000


def pitch_at(fifths: int) -> Pitch:
    return Key.of_signature(fifths, "major").tonic


class States:
    """They are numbered by mode, tonic and numeral. The mode with fewer numerals repeats its last."""

    def __init__(self, catalogue: Sequence[Entry], tonics: Sequence[tuple[int, int]]) -> None:
        own = [[entry for entry in catalogue if entry.mode == mode] for mode in MODES]
        width = max(map(len, own))
        self.shape = (len(MODES), len(tonics), width)
        self.entries = [entries[min(n, len(entries) - 1)] for entries in own for n in range(width)]
        self._tagged: dict[str, NDArray[np.bool_]] = {}
        self.mode, rank, column = np.indices(self.shape).reshape(3, -1)
        self.key = self.mode * len(tonics) + rank
        self.entry = self.mode * width + column
        self.tonic = np.array(tonics)[rank, self.mode]
        self.notes = self._in_keys([entry.notes for entry in self.entries])
        self.foreign = self._in_keys([entry.foreign for entry in self.entries])
        self.root = self.notes[:, 0]
        inversions = np.array([entry.inversion for entry in self.entries])[self.entry]
        self.bass = self.notes[np.arange(len(inversions)), inversions]
        self.is_usual = (column < np.array(list(map(len, own)))[self.mode]) & ~self.tagged("unusual")
        self.names = {
            "numeral": [f"{entry.mode} {entry.numeral}" for entry in self.entries],
            "stem": [entry.stem for entry in self.entries],
            "quality": [entry.quality for entry in self.entries],
            "shape": [f"{entry.quality} {entry.inversion}" for entry in self.entries],
        }
        self.by_chord = self._classes("shape", self.root)
        self.by_stem = self._classes("stem", self.tonic)
        self.by_key = _classes(self.key)
        self.by_entry = _classes(self.entry)
        self.by_state = _classes(np.arange(len(self.key)))
        self._failures: dict[tuple[str, str, tuple[int, ...]], NDArray[np.int8]] = {}

    def _in_keys(self, of_entries: Sequence[Sequence[int]]) -> Numbers:
        padded = [[*notes, *[NO_NOTE] * (FACTORS - 1 - len(notes))] for notes in of_entries]
        return np.asarray(np.array(padded)[self.entry] + self.tonic[:, None])

    def _classes(self, kind: str, notes: Numbers) -> tuple[Numbers, Numbers]:
        return _classes(np.unique(self.names[kind], return_inverse=True)[1][self.entry] * NO_NOTE + notes)

    def tagged(self, tag: str) -> NDArray[np.bool_]:
        if tag not in self._tagged:
            self._tagged[tag] = np.array([tag in entry.tags for entry in self.entries]).take(self.entry)
        return self._tagged[tag]

    def reading(self, state: int) -> Reading:
        entry = self.entries[self.entry[state]]
        return Reading(Key(pitch_at(int(self.tonic[state])), entry.mode), entry.numeral)

    def in_key(self, tonic: int, mode: str) -> NDArray[np.bool_]:
        return np.asarray((self.tonic == tonic) & (self.mode == MODES.index(mode)))

    def number(self, reading: Reading) -> int:
        key, numeral = reading
        entry = self.names["numeral"].index(f"{key.mode} {numeral}")
        return int(np.flatnonzero((self.entry == entry) & (self.tonic == key.tonic.fifths))[0])

    def failures(self, demand: Demand) -> NDArray[np.int8]:
        """How often each state fails it."""
        if demand[:3] not in self._failures:
            self._failures[demand[:3]] = self._failing(*demand[:3]).astype(np.int8)
        return self._failures[demand[:3]]

    def _failing(self, kind: str, tag: str, notes: tuple[int, ...]) -> NDArray[np.generic]:
        def among(own: Numbers) -> NDArray[np.bool_]:
            return np.asarray(np.logical_or.reduce([own == note for note in notes]))

        match kind:
            case "has":
                return np.asarray(~among(self.notes).any(axis=1))
            case "bass":
                return ~among(self.bass)
            case "within" | "heard":
                own = self.notes if kind == "within" else self.foreign
                return np.asarray((~among(own) & (own < NO_NOTE // 2)).sum(axis=1))
            case "is":
                return ~self.tagged(tag)
            case "not":
                return self.tagged(tag) & among(self.bass) if notes else self.tagged(tag)
        return ~self.in_key(notes[0], tag)


def _classes(values: Numbers) -> tuple[Numbers, Numbers]:
    """A state of each class, and the class of each state."""
    _, samples, classes = np.unique(values, return_index=True, return_inverse=True)
    return samples, classes


@lru_cache(maxsize=64)
def states_of(catalogue: tuple[Entry, ...], tonics: tuple[tuple[int, int], ...]) -> States:
    return States(catalogue, tonics)
