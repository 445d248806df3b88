"""The rules of the fugue in hand: those that judge its notes, and those of kb/fugue.pl that build it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from discant.checking.blaming import Blaming
from discant.checking.gaps import Gap
from discant.checking.judging import declared_ranges, judge_in_key, load_in_key
from discant.checking.report import Report
from discant.clock import Clock
from discant.errors import RuleError
from discant.lazy import cached_property
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Note, Score, Voice
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker

VOICES = {
    2: ("soprano", "bass"),
    3: ("soprano", "alto", "bass"),
    4: ("soprano", "alto", "tenor", "bass"),
}
USUAL_VOICES = VOICES[3]


@dataclass(frozen=True)
class FugueRules:
    worker: Worker
    rule_set: RuleSet
    key: Key
    metre: Metre
    clock: Clock
    voices: Sequence[str] = USUAL_VOICES
    """Their names, from the top."""
    _is_of_the_whole: dict[str, bool] = field(default_factory=dict)
    """Known of each rule that has found an error in a part."""

    @cached_property
    def blaming(self) -> Blaming:
        return Blaming(self.worker)

    def is_of_the_whole(self, rule: str) -> bool:
        """Whether what it finds in a part says nothing about the fugue."""
        return self.blaming.families.get(rule) == "at_least" or self._is_of_the_whole.get(rule, False)

    @cached_property
    def tables(self) -> dict[str, list[list[Any]]]:
        self.load(self.excerpt([[Note(self.key.tonic, Fraction(0), self.metre.length)]]))
        return self.worker.fugue_tables()

    def __getitem__(self, name: str) -> Any:
        """The argument of a rule that has one answer, or its arguments if there are several."""
        row = self.tables[name][0]
        return row if len(row) > 1 else row[0]

    @cached_property
    def pulse(self) -> Fraction:
        return Fraction(self["pulse"])

    @cached_property
    def division(self) -> int:
        return 3 if self.pulse.numerator % 3 == 0 else 2

    @cached_property
    def ranges(self) -> list[tuple[Pitch, Pitch]]:
        """A rule file numbers the soprano, the alto and the bass. The tenor has a singer's range."""
        declared = declared_ranges(self.rule_set, len(USUAL_VOICES))
        known = self.worker.singers_ranges() | {USUAL_VOICES[n - 1]: own for n, own in declared.items()}
        return [known[name] for name in self.voices]

    def middle(self, voice: int) -> float:
        case = [len(self.voices), self.voices[voice]]
        shift: int = next((row[2] for row in self.tables["register_shift"] if row[:2] == case), 0)
        return sum(pitch.midi for pitch in self.ranges[voice]) / 2 + shift

    @property
    def bass(self) -> int:
        return len(self.voices) - 1

    def entry_order(self, subject_height: float) -> list[str]:
        """The order whose first voice suits the subject best."""
        orders = [(row[:-1], row[-1]) for row in self.tables["entry_order"]]
        orders += [(order, bonus) for order, bonus in self.tables["other_entry_order"]]
        costs = [
            (abs(self.middle(self.voices.index(order[0])) - subject_height) - bonus, order)
            for order, bonus in orders
            if len(order) == len(self.voices)
        ]
        if not costs:
            raise RuleError(f"{self.rule_set.name}: other_entry_order has none for {len(self.voices)} voices")
        return list(min(costs, key=lambda each: each[0])[1])

    def related_key(self, name: str) -> Key:
        for known, fifths, mode in self.tables["related_key"]:
            if known == name:
                return Key.of_signature(self.key.tonic.fifths + fifths - 3 * (mode == "minor"), mode)
        raise RuleError(f"{self.rule_set.name}: related_key has no key named {name} in {self.key}")

    def excerpt(self, lines: Sequence[Sequence[Note]], length: Fraction | None = None) -> Score:
        """Without a length, empty bars follow, so that rules do not take its end for the piece's."""
        end = max(note.end for line in lines for note in line) + 2 * self.metre.length
        return Score(tuple(Voice(tuple(line)) for line in lines), length or end, self.metre)

    def judge(self, score: Score, gaps: Sequence[Gap] = ()) -> Report:
        self.clock.tick("checking a draft")
        return judge_in_key(self.worker, self.rule_set, self.key, score, gaps)

    def judge_part(self, lines: Sequence[Sequence[Note]]) -> Report:
        """Without the rules of the whole, whose errors do not stand if more music may follow."""
        report = self.judge(score := self.excerpt(lines))
        if new := {error.rule for error in report.errors} - self._is_of_the_whole.keys():
            gaps = [Gap(n + 1, score.length - self.metre.length, score.length) for n in range(len(lines))]
            standing = {error.rule for error in self.judge(score, gaps).errors}
            self._is_of_the_whole.update({rule: rule not in standing for rule in new})
        return replace(report, findings=tuple(f for f in report.findings if not self.is_of_the_whole(f.rule)))

    def load(self, score: Score) -> Score:
        load_in_key(self.worker, self.rule_set, self.key, score)
        return score

    def for_each_note(self, line: Sequence[Note], name: str, allowed: Collection[object]) -> list[Any]:
        """What a predicate such as answer/2, which a rule file may redefine, gives for each note."""
        notes = self.load(self.excerpt([line])).placed_notes()
        answers = self.worker.query(f"{name}(N, X)", notes)
        values = [next((each["X"] for each in answers if each["N"] == note), None) for note in notes]
        if any(value not in list(allowed) for value in values):
            wanted = f"one of {', '.join(map(str, allowed))} for each note of the subject"
            raise RuleError(f"{self.rule_set.name}: {name}/2 must give {wanted}")
        return values
