"""The subject, and its forms: the answer, and both in other keys."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from discant.errors import RuleError
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Note
from discant.tasks.fugue.lines import Line, in_scale, moved, pitch_of
from discant.tasks.fugue.lore import Lore

ANSWERS = ("auto", "real", "third")
_INTERVALS = {"p5": (4, 7), "p4": (3, 5), "aug4": (3, 6)}


@dataclass(frozen=True)
class Themes:
    lore: Lore
    subject: Line
    """It starts within the first period of a bar."""
    kind_of_answer: str

    @cached_property
    def _answering(self) -> list[tuple[int, int]]:
        """The interval by which each note is answered."""
        names = ["p5"] * len(self.subject)
        if self.kind_of_answer == "auto":
            names = self.lore.for_each_note(self.subject, "answer(N, X)")
        if not set(map(str, names)) <= set(_INTERVALS):
            raise RuleError(f"{self.lore.rules.name}: answer/2 must give p5, p4 or aug4")
        return [_INTERVALS[name] for name in names]

    @property
    def answer_name(self) -> str:
        if self.kind_of_answer == "third":
            return "a third below"
        return "tonal" if _INTERVALS["p4"] in self._answering else "real"

    @cached_property
    def _in_other_mode(self) -> list[Note]:
        changes = self.lore.for_each_note(self.subject, "restated(N, X)")
        if not set(map(str, changes)) <= {"-1", "0", "1"}:
            raise RuleError(f"{self.lore.rules.name}: restated/2 must give -1, 0 or 1")
        return [
            replace(n, pitch=pitch_of(n).moved(0, up)) for n, up in zip(self.subject, changes, strict=True)
        ]

    def statement(self, form: str, key: Key, time: Fraction) -> tuple[list[Note], Key]:
        """The subject or the answer of a fugue in that key, from that time, and the key that it is
        heard in.
        """
        home = self.lore.key
        line = self.subject if key.mode == home.mode else self._in_other_mode
        line = moved(line, time, key.tonic.place - home.tonic.place, key.tonic.midi - home.tonic.midi)
        if form == "subject":
            return line, key
        if self.kind_of_answer == "third":
            return [replace(note, pitch=_third_below(pitch_of(note), key)) for note in line], key
        answer = [
            replace(n, pitch=pitch_of(n).moved(*by)) for n, by in zip(line, self._answering, strict=True)
        ]
        mostly_fourths = 2 * self._answering.count(_INTERVALS["p4"]) > len(line)
        return answer, Key.of_signature(key.sharps + (-1 if mostly_fourths else 1), key.mode)


def _third_below(pitch: Pitch, key: Key) -> Pitch:
    return in_scale(pitch.place - 2, range(key.sharps - 1, key.sharps + 6))
