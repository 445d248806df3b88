"""The subject, and its forms: the answer, the inversion and the augmentation, in any key."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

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
        return _restated(self.rules, self.subject)

    @cached_property
    def _inverted(self) -> dict[str, list[Note]]:
        """By mode. It is mirrored in the major scale, and restated from there in the minor."""
        major = replace(self.rules, key=Key.of_signature(self.rules.key.tonic.fifths, "major"))
        axis = major.key.tonic.place + self.rules["inversion_axis"] - 1
        axis += (pitch_of(self.subject[0]).place - axis + 3) // 7 * 7
        line = [replace(n, pitch=in_key(2 * axis - pitch_of(n).place, major.key)) for n in self.subject]
        lines = {"major": line, "minor": _restated(major, line)}
        return {mode: _with_chromatic_steps(own, self.subject) for mode, own in lines.items()}

    @cached_property
    def _augmented_notes(self) -> int:
        """How many of its notes an augmentation has. A long subject is cut after an accented one."""
        latest = self.subject[0].onset + self.rules["longest_augmented"] * self.rules.pulse
        early = [note for note in self.subject if note.onset <= latest]
        accented = [
            n for n, note in enumerate(early, 1) if n > 2 and note.onset % self.rules.metre.period == 0
        ]
        return accented[-1] if accented and len(early) < len(self.subject) else len(early)

    def upbeat(self, form: str) -> Fraction:
        """The time from the start of its period to its first note."""
        return self.subject[0].onset * (2 if form == "augmentation" else 1) % self.rules.metre.period

    def _augmented(self, line: Line) -> list[Note]:
        slow = [replace(n, onset=2 * n.onset, duration=2 * n.duration) for n in line[: self._augmented_notes]]
        return moved(slow, self.upbeat("augmentation") - slow[0].onset)

    def of(self, form: str, key: Key, time: Fraction) -> tuple[list[Note], Key]:
        """That form in that key, from that time, and the key that it is heard in."""
        home = self.rules.key
        line = self.subject if key.mode == home.mode else self._in_other_mode
        if form == "inversion":
            line = self._inverted[key.mode]
        elif form == "augmentation":
            line = self._augmented(line)
        line = moved(line, time, key.tonic.place - home.tonic.place, key.tonic.midi - home.tonic.midi)
        if form != "answer":
            return line, key
        if self.kind_of_answer == "third":
            return [replace(note, pitch=in_key(pitch_of(note).place - 2, key)) for note in line], key
        mostly_fourths = 2 * self._answering.count(_FOURTH) > len(line)
        heard = Key.of_signature(key.sharps + (-1 if mostly_fourths else 1), key.mode)
        return _each_moved(line, self._answering), heard


def _restated(rules: FugueRules, line: Line) -> list[Note]:
    changes = rules.for_each_note(line, "restated", (-1, 0, 1))
    return _each_moved(line, [(0, int(change)) for change in changes])


def _with_chromatic_steps(mirrored: Line, model: Line) -> list[Note]:
    """Where the model has two forms of one note in a row, so has its mirror, in the other direction."""
    pitches = [pitch_of(note) for note in mirrored]
    for at, (one, other) in enumerate(pairwise(map(pitch_of, model))):
        if one.place == other.place and (fall := other.midi - one.midi):
            second = pitches[at].moved(0, -fall)
            if second.midi in [pitch.midi for pitch in pitches[at + 2 : at + 3]]:
                pitches[at] = pitches[at + 1].moved(0, fall)
            else:
                pitches[at + 1] = second
    return [replace(note, pitch=pitch) for note, pitch in zip(mirrored, pitches, strict=True)]


def _each_moved(line: Line, intervals: list[tuple[int, int]]) -> list[Note]:
    return [replace(note, pitch=pitch_of(note).moved(*by)) for note, by in zip(line, intervals, strict=True)]
