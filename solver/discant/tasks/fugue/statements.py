"""The subject, and its forms: the answer, and both in other keys."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note
from discant.tasks.fugue.lines import Line, in_scale, moved, pitch_of
from discant.tasks.fugue.rules import FugueRules

ANSWERS = ("auto", "real", "third")
_FOURTH, _FIFTH = (3, 5), (4, 7)


@dataclass(frozen=True)
class Statements:
    rules: FugueRules
    subject: Line
    """It starts within the first period of a bar."""
    kind_of_answer: str

    @cached_property
    def _answering(self) -> list[tuple[int, int]]:
        """The steps and semitones by which each note is answered."""
        if self.kind_of_answer != "auto":
            return [_FIFTH] * len(self.subject)
        sizes = {name: (steps, semitones) for name, steps, semitones in self.rules.tables["answer_interval"]}
        return [sizes[name] for name in self.rules.for_each_note(self.subject, "answer", sizes)]

    @property
    def answer_name(self) -> str:
        if self.kind_of_answer == "third":
            return "a third below"
        return "tonal" if _FOURTH in self._answering else "real"

    @cached_property
    def _in_other_mode(self) -> list[Note]:
        changes = self.rules.for_each_note(self.subject, "restated", (-1, 0, 1))
        return [
            replace(n, pitch=pitch_of(n).moved(0, int(up)))
            for n, up in zip(self.subject, changes, strict=True)
        ]

    def of(self, form: str, key: Key, time: Fraction) -> tuple[list[Note], Key]:
        """The subject or the answer in that key, from that time, and the key that it is heard in."""
        home = self.rules.key
        line = self.subject if key.mode == home.mode else self._in_other_mode
        line = moved(line, time, key.tonic.place - home.tonic.place, key.tonic.midi - home.tonic.midi)
        if form == "subject":
            return line, key
        if self.kind_of_answer == "third":
            return [replace(note, pitch=_third_below(pitch_of(note), key)) for note in line], key
        answer = [
            replace(n, pitch=pitch_of(n).moved(*by)) for n, by in zip(line, self._answering, strict=True)
        ]
        mostly_fourths = 2 * self._answering.count(_FOURTH) > len(line)
        return answer, Key.of_signature(key.sharps + (-1 if mostly_fourths else 1), key.mode)


def _third_below(pitch: Pitch, key: Key) -> Pitch:
    return in_scale(pitch.place - 2, range(key.sharps - 1, key.sharps + 6))
