"""Holding a student's score against the assignment that it answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from discant.checking.gaps import blank_bars, open_bars
from discant.errors import InputError, blaming
from discant.formats.wording import plural
from discant.music.exercises import with_blanks_open, with_voices
from discant.music.four_parts import PARTS, in_four_parts
from discant.music.score import Note, PlacedNote, Score
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker
from discant.setting.options import Options, UsualRules
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, name_of

ALTERED = "altered_note"


@dataclass(frozen=True)
class Assignment:
    score: Score
    """With its key, cantus and whatever species it prescribes written in."""
    cantus_voice: int | None
    options: Options
    """With the rules that suit it."""
    as_written: Score

    @staticmethod
    def read(worker: Worker, source: ScoreSource, options: Options) -> "Assignment":
        """It may leave the worker with other rules than those of the options."""
        score, options, rules = options.read_suited(worker, source)
        as_written = score
        with blaming(name_of(source)):
            if rules.reads_chords and len(score.voices) == 1:
                score = in_four_parts(score)
            score = options.rebarred(with_blanks_open(score), rules)
            setting = settle(worker, score, options, rules)
        voices = [
            replace(voice, species=species) if len(voice.notes) >= 2 and not voice.free_bars else voice
            for voice, species in zip(score.voices, setting.species, strict=True)
        ]
        return Assignment(
            replace(score, voices=tuple(voices), key=setting.key), setting.cantus_voice, options, as_written
        )

    def for_answer(self, worker: Worker, answer: Score) -> "Assignment":
        """A lone voice that is answered in four is one to harmonise, unless rules or a cantus are named."""
        (first, *others), is_open = self.score.voices, isinstance(self.options.rules, UsualRules)
        if others or first.is_cantus or not is_open or len(answer.voices) != len(PARTS):
            return self
        is_bass = [note.pitch for note in first.notes[:2]] == [
            note.pitch for note in answer.voices[-1].notes[:2]
        ]
        frame = in_four_parts(self.as_written, "bass" if is_bass else None)
        return Assignment.read(worker, frame, replace(self.options, rules="harmony"))

    def imposed(self, answer: Score) -> Score:
        """The answer with the assignment's settings, and as many voices."""
        wanted, voices = self.score.voices, answer.voices
        if len(voices) != len(wanted):
            answer = with_voices(answer, [voice for voice in voices if not voice.is_empty])
            voices = answer.voices
        if len(wanted) == 1 < len(voices):
            raise InputError("the assignment is a lone cantus; add a voice of ? bars where the answer goes")
        if len(voices) != len(wanted):
            raise InputError(f"it has {plural(len(voices), 'voice')}, but the assignment has {len(wanted)}")
        voices = tuple(
            replace(
                voice,
                name=task.name or ("" if voice.is_cantus else voice.name),
                range=task.range,
                species=task.species,
            )
            for voice, task in zip(voices, wanted, strict=True)
        )
        task = self.score
        answer = replace(answer, voices=voices, key=task.key, scale=task.scale, choose=task.choose)
        numerals = {numeral.onset: numeral for numeral in (*answer.numerals, *task.numerals)}
        answer = replace(
            answer,
            figures=task.figures or answer.figures,
            numerals=tuple(numerals[t] for t in sorted(numerals)),
        )
        answer = Options(key=task.key).respelled(answer)
        if answer.metre.length != task.metre.length and self._has_the_cantus_unchanged(answer):
            return replace(answer, metre=task.metre, metre_changes=(), bar_starts=(), double_bars=())
        return answer

    def _has_the_cantus_unchanged(self, answer: Score) -> bool:
        """In the same lengths, so that only the bar lines can differ."""
        if not self.cantus_voice:
            return False
        given, own = (score.voices[self.cantus_voice - 1].notes for score in (self.score, answer))
        return [note.onset for note in given] == [note.onset for note in own]

    def unanswered_bars(self, answer: Score, number: int, rules: RuleSet) -> set[int]:
        """Of a voice: the bars that still have a `?`, or a silence where the assignment has one."""
        given, own = self.score.voices[number - 1], answer.voices[number - 1]
        blank = blank_bars(answer, number, self.cantus_voice, rules)
        if own.is_empty:
            return blank
        asked = open_bars(self.score, given)
        if self._is_as_given(answer, number):
            return asked & set(answer.bar_numbers)
        return open_bars(answer, own) | (blank & asked)

    def is_untouched(self, answer: Score) -> bool:
        """Nothing has been written in any of the voices that were to be written."""
        numbers = [number for number, voice in enumerate(self.score.voices, 1) if voice.unknowns]
        return bool(numbers) and all(self._is_as_given(answer, number) for number in numbers)

    def _is_as_given(self, answer: Score, number: int) -> bool:
        given, own = (
            {_place(score, note.onset) for note in score.voices[number - 1].notes if note.pitch}
            for score in (self.score, answer)
        )
        return own <= given

    def differences(self, answer: Score) -> Iterator[tuple[str, str, list[PlacedNote]]]:
        """A rule name, a message and notes for each given note that is not as it was given."""
        task = self.score
        for number, (given, written) in enumerate(zip(task.voices, answer.voices, strict=True), 1):
            if not written.notes:
                continue
            found = {_place(answer, note.onset): note for note in written.notes}
            for note in given.notes:
                own = found.pop(_place(task, note.onset), None)
                if note.pitch and (own is None or own.pitch != note.pitch):
                    instead = f"was changed to {own.pitch}" if own else "is missing"
                    shown = _placed(answer, number, own) if own else _placed(task, number, note)
                    yield ALTERED, f"The given {note.pitch} {instead}.", shown
                elif own and note.pitch and not note.runs_on and note is not given.notes[-1]:
                    bars = own.duration / answer.metre.length, note.duration / task.metre.length
                    if bars[0] != bars[1]:
                        yield (
                            ALTERED,
                            f"The given {note.pitch} has another length.",
                            _placed(answer, number, own),
                        )
            free = {task.bar_at(bar.onset) for bar in given.free_bars}
            free |= {task.bar_at(note.onset) for note in given.notes if not note.pitch}
            for (bar, _), own in found.items():
                if bar not in free:
                    yield ALTERED, f"{own.pitch} was added to what was given.", _placed(answer, number, own)


def _place(score: Score, time: Fraction) -> tuple[int, Fraction]:
    """Alike in 2/2 and in 4/4, and when all the lengths are doubled."""
    return score.bar_at(time), score.offset(time) / score.metre_at(time).length


def _placed(score: Score, voice: int, note: Note) -> list[PlacedNote]:
    return [PlacedNote(voice, score.bar_at(note.onset), note.onset, note.pitch)] if note.pitch else []
