"""What is being worked on: a score, the rules for it, and the task that it answers."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from discant.errors import InputError
from discant.formats.text.reader import parse_score
from discant.formats.text.writer import score_text
from discant.lazy import cached_property
from discant.music.editing import reopened, slots_of
from discant.music.score import Note, Score
from discant.music.short_score import on_two_staves
from discant.prolog.rule_sources import RuleSource, RuleText, is_shipped_name

MOST_BARS, MOST_VOICES, MOST_NOTES, MOST_RULE_LETTERS = 300, 12, 5000, 100_000


@dataclass(frozen=True)
class Draft:
    """All is kept as the text of ordinary files."""

    text: str
    rules: str
    folder: str
    """In which the files that the rules extend are looked for."""
    task: str = ""
    """The score as it was opened, if that had blanks."""
    on_two_staves: bool = False

    @cached_property
    def score(self) -> Score:
        return parsed(self.text)

    @property
    def shown(self) -> Score:
        return on_two_staves(self.score) if self.on_two_staves and len(self.score.voices) == 4 else self.score

    @property
    def task_score(self) -> Score | None:
        return parsed(self.task) if self.task else None

    @property
    def rule_source(self) -> RuleSource:
        """A shipped set that is taken as it is has been compiled already."""
        whole = re.fullmatch(r"\s*:- extends\((\w+)\)\.\s*", self.rules)
        if whole and is_shipped_name(whole[1]):
            return whole[1]
        return RuleText.written_in(Path(self.folder), self.rules) if self.rules.strip() else "none"

    def given_notes(self, number: int) -> set[Note]:
        task = self.task_score
        notes = task.voices[number - 1].notes if task and number <= len(task.voices) else ()
        return {replace(note, runs_on=False) for note in notes if note.pitch}

    def with_begun_voices_free(self) -> "Draft":
        """In a voice with blanks, the notes that it was opened with no longer count as given."""
        if not (task := self.task_score):
            return self
        for number in [n for n, voice in enumerate(task.voices, 1) if voice.unknowns]:
            for slot in (slot for slot in slots_of(task, number) if slot.pitches):
                task = reopened(task, number, (slot.start, slot.end))
        return replace(self, task=score_text(task))

    def with_score(self, score: Score) -> "Draft":
        check_size(score)
        changed = replace(self, text=score_text(score))
        if changed.score.length != score.length or changed.score.length == Fraction(0):
            raise InputError("a score cannot be written so")
        return changed

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "score"}


@lru_cache(maxsize=256)
def parsed(text: str) -> Score:
    return parse_score(text)


def check_size(score: Score) -> None:
    notes = sum(len(voice.notes) for voice in score.voices)
    if score.bars > MOST_BARS or len(score.voices) > MOST_VOICES or notes > MOST_NOTES:
        raise InputError(
            f"the workbench takes up to {MOST_BARS} bars, {MOST_VOICES} voices and {MOST_NOTES:,} notes"
        )
