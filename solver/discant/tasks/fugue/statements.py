"""The subject, and its forms: the answer, and both in other keys."""

from dataclasses import dataclass, replace
from fractions import Fraction

from discant.lazy import cached_property
from discant.music.keys import Key
from discant.music.score import Note, pitch_of
from discant.tasks.fugue.lines import Line, in_key, moved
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
        return _each_moved(self.subject, [(0, int(change)) for change in changes])

    def of(self, form: str, key: Key, time: Fraction) -> tuple[list[Note], Key]:
        """The subject or the answer in that key, from that time, and the key that it is heard in."""
        home = self.rules.key
        line = self.subject if key.mode == home.mode else self._in_other_mode
        line = moved(line, time, key.tonic.place - home.tonic.place, key.tonic.midi - home.tonic.midi)
        if form == "subject":
            return line, key
        if self.kind_of_answer == "third":
            return [replace(note, pitch=in_key(pitch_of(note).place - 2, key)) for note in line], key
        mostly_fourths = 2 * self._answering.count(_FOURTH) > len(line)
        heard = Key.of_signature(key.sharps + (-1 if mostly_fourths else 1), key.mode)
        return _each_moved(line, self._answering), heard


def _each_moved(line: Line, intervals: list[tuple[int, int]]) -> list[Note]:
    return [replace(note, pitch=pitch_of(note).moved(*by)) for note, by in zip(line, intervals, strict=True)]
