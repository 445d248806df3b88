"""Filling in a rule's message with the notes of a finding, their voices and their chords."""

import re
from collections.abc import Sequence
from fractions import Fraction

from discant.formats.wording import interval_name, ordinal
from discant.lazy import cached_property
from discant.music.chords import ChordPlace, place_at
from discant.music.four_parts import PARTS
from discant.music.score import PlacedNote, Score
from discant.prolog.worker import Worker

_KINDS = "voice|chord|last chord|key|factor|motion|interval|simple interval|raised|lowered"
_FIELD = r"\{(?:(" + _KINDS + r") )?([1-9][0-9]?)(?: ([1-9][0-9]?))?\}"
_NOTES_TAKEN = {"motion": (2,), "interval": (2,), "simple interval": (2,), "chord": (1, 2)}


class Messages:
    """For one score, which the worker holds."""

    def __init__(self, worker: Worker, score: Score, cantus_voice: int | None) -> None:
        self._worker, self._score, self._cantus_voice = worker, score, cantus_voice
        self.notes: list[PlacedNote] = score.placed_notes()

    def filled(self, template: str, places: Sequence[int]) -> str:
        """{1} is the pitch of the first note that the rule lists. A field that cannot be filled stays."""

        def text(field: re.Match[str]) -> str:
            numbers = [int(number) for number in field.groups()[1:] if number]
            if max(numbers) > len(places) or len(numbers) not in _NOTES_TAKEN.get(field[1], (1,)):
                return field[0]
            return self._field(field[1], *(places[number - 1] for number in numbers))

        return re.sub(_FIELD, text, template) if "{" in template else template

    def _field(self, kind: str | None, place: int, other: int = 0) -> str:
        note = self.notes[place]
        if not kind:
            return str(note.pitch)
        if kind == "voice":
            return PARTS[note.voice - 1] if len(self._score.voices) == len(PARTS) else self._name(note.voice)
        if kind in ("raised", "lowered"):
            return str(note.pitch.moved(0, 1 if kind == "raised" else -1))
        if kind in ("interval", "simple interval"):
            return interval_name(note.pitch, self.notes[other].pitch, is_simple=kind != "interval")
        if kind == "motion":
            rise = self.notes[other].pitch.midi - note.pitch.midi
            return "rises" if rise > 0 else "falls" if rise else "stays"
        if kind == "factor":
            return self._factors.get(note, "note")
        chord = (
            self._last_chord(place)
            if kind == "last chord"
            else place_at(self._score.chords, self.notes[max(place, other)].onset)
        )
        if not chord:
            return "the key" if kind == "key" else "the chord"
        return str(chord.readings[0].key) if kind == "key" else chord.readings[0].numeral

    def _name(self, voice: int) -> str:
        count = len(self._score.voices)
        names = [each.name for each in self._score.voices]
        if (name := names[voice - 1])[:1].isalpha() and names.count(name) == 1:
            return name
        if voice == self._cantus_voice:
            return "cantus"
        if count <= 2 and (self._cantus_voice or count == 1):
            return "counterpoint" if self._cantus_voice else "melody"
        places = {2: "middle voice" if count == 3 else "second voice", 1: "top voice", count: "bottom voice"}
        return places.get(voice) or f"{ordinal(voice)} voice"

    def _last_chord(self, place: int) -> ChordPlace | None:
        return place_at(self._score.chords, self._ends[place], before=True)

    @cached_property
    def _ends(self) -> list[Fraction]:
        return [note.end for _, note in self._score.in_order() if note.pitch]

    @cached_property
    def _factors(self) -> dict[PlacedNote, str]:
        return {self.notes[place]: factor for place, factor in self._worker.chord_factors()}
