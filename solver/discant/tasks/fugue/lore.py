"""Asking the knowledge base and the rules about the piece in hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from discant.checking.judging import declared_ranges, judge_in_key, load_in_key
from discant.checking.report import Report
from discant.clock import Clock
from discant.errors import RuleError
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Note, Score, Voice
from discant.prolog.connection import PATIENCE
from discant.prolog.rule_files import Cell, RuleSet, parse_rhythm
from discant.prolog.worker import Worker

VOICES = ("soprano", "alto", "bass")


class Chord(NamedTuple):
    """Notes are perfect fifths above C. The root comes first."""

    start: Fraction
    end: Fraction
    notes: tuple[int, ...]
    scale: tuple[int, ...]


class Sequential(NamedTuple):
    """Chords that lead to a key, each pair `step` letter names above the one before."""

    cost: float
    step: int
    chords: list[tuple[tuple[int, ...], tuple[int, ...]]]


@dataclass(frozen=True)
class Lore:
    worker: Worker
    rules: RuleSet
    key: Key
    metre: Metre
    clock: Clock

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.worker.fugue_facts(self.key.mode, self.metre)

    @cached_property
    def pulse(self) -> Fraction:
        return Fraction(self.facts["pulse"])

    @cached_property
    def division(self) -> int:
        return 3 if self.pulse.numerator % 3 == 0 else 2

    @cached_property
    def ranges(self) -> list[tuple[Pitch, Pitch]]:
        usual = self.worker.singers_ranges()
        declared = declared_ranges(self.rules, len(VOICES))
        return [declared.get(number, usual[name]) for number, name in enumerate(VOICES, 1)]

    def related_key(self, name: str) -> Key:
        fifths, mode = next(row[1:] for row in self.facts["keys"] if row[0] == name)
        return Key.of_signature(self.key.tonic.fifths + fifths - 3 * (mode == "minor"), mode)

    def complements(self, part: str, attacks: int) -> list[tuple[Cell, ...]]:
        """In shares of a pulse. A `tie` is held from before."""
        rows = [row for row in self.facts["complements"] if row[:2] == [part, self.division]]
        attacks = min(attacks, max(row[2] for row in rows))
        return [parse_rhythm(row[3]) for row in rows if row[2] == attacks]

    def excerpt(self, lines: Sequence[Sequence[Note]], length: Fraction | None = None) -> Score:
        """Without a length, empty bars follow, so that rules do not take its end for the piece's."""
        end = max(note.end for line in lines for note in line) + 2 * self.metre.length
        return Score(tuple(Voice(tuple(line)) for line in lines), length or end, self.metre)

    def judge(self, score: Score) -> Report:
        self.clock.tick("checking a draft")
        return judge_in_key(self.worker, self.rules, self.key, score)

    def charges(self, score: Score) -> list[tuple[float | None, list[int]]]:
        """Each finding's cost, or None for an error, and its notes by number. It is quicker than a report."""
        self.clock.tick("breeding a subject")
        load_in_key(self.worker, self.rules, self.key, score)
        found = self.worker.verdicts(PATIENCE)
        return [(None if severity == "error" else cost, notes) for _, severity, cost, notes in found]

    def plan(self, chords: Sequence[Chord]) -> None:
        self.worker.know_chords([(chord.start, chord.end, chord.notes) for chord in chords])

    def for_each_note(self, line: Sequence[Note], goal: str) -> list[Any]:
        """The value of X in a goal about N, which a rule file may redefine."""
        load_in_key(self.worker, self.rules, self.key, score := self.excerpt([line]))
        answers = self.worker.query(goal, notes := score.placed_notes())
        found = {answer["N"]: answer["X"] for answer in reversed(answers) if answer["N"] in notes}
        if len(found) < len(line):
            raise RuleError(f"{self.rules.name}: {goal} must hold for each note N of the subject")
        return [found[note] for note in notes]

    def harmonised(self, lines: Sequence[Sequence[Note]], key: Key) -> list[Chord]:
        load_in_key(self.worker, self.rules, self.key, self.excerpt(lines))
        rows = self.worker.harmonise(key)
        return [Chord(Fraction(a), Fraction(b), tuple(notes), tuple(scale)) for a, b, notes, scale in rows]

    def sequences(self, key: Key, count: int, root_before: int) -> list[Sequential]:
        rows = self.worker.sequences(key, count, root_before)
        return [Sequential(cost, step, [(tuple(n), tuple(s)) for n, s in own]) for cost, step, own in rows]
