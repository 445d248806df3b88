"""Asking the knowledge base and the rules about the piece in hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.errors import RuleError
from discant.jobs.checking import Report, verdicts
from discant.jobs.judging import declared_ranges, judge_in_key, load_in_key
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Note, Score, Voice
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
        return dict(self.worker.ask("fugue_facts", mode=self.key.mode, metre=list(self.metre)))

    @cached_property
    def pulse(self) -> Fraction:
        return Fraction(self.facts["pulse"])

    @cached_property
    def division(self) -> int:
        return 3 if self.pulse.numerator % 3 == 0 else 2

    @cached_property
    def ranges(self) -> list[tuple[Pitch, Pitch]]:
        usual = {
            name: (Pitch.parse(low), Pitch.parse(high)) for name, low, high in self.worker.ask("voice_ranges")
        }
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
        found = (each for _, weight, rows in self.worker.ask("check") for each in verdicts(weight, rows))
        return [(None if severity == "error" else float(cost), notes) for severity, cost, notes in found]

    def plan(self, chords: Sequence[Chord]) -> None:
        self.worker.ask(
            "know_chords",
            chords=[[c.start.as_integer_ratio(), c.end.as_integer_ratio(), c.notes] for c in chords],
        )

    def for_each_note(self, line: Sequence[Note], goal: str) -> list[Any]:
        """The value of X in a goal about N, which a rule file may redefine."""
        load_in_key(self.worker, self.rules, self.key, self.excerpt([line]))
        answers = [dict(row) for row in self.worker.ask("query", goal=goal)]
        found = {answer["N"][1]: answer["X"][1] for answer in reversed(answers) if answer["N"][0] == "note"}
        if len(found) < len(line):
            raise RuleError(f"{self.rules.name}: {goal} must hold for each note N of the subject")
        return [found[number] for number in range(len(line))]

    def harmonised(self, lines: Sequence[Sequence[Note]], key: Key) -> list[Chord]:
        load_in_key(self.worker, self.rules, self.key, self.excerpt(lines))
        rows = self.worker.ask("harmonise", key=[key.tonic.fifths, key.mode])
        return [Chord(Fraction(a), Fraction(b), tuple(notes), tuple(scale)) for a, b, notes, scale in rows]

    def sequences(self, key: Key, count: int, root_before: int) -> list[Sequential]:
        rows = self.worker.ask("sequences", key=[key.tonic.fifths, key.mode], count=count, before=root_before)
        return [Sequential(cost, step, [(tuple(n), tuple(s)) for n, s in own]) for cost, step, own in rows]
