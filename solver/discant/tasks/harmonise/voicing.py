"""Choosing chords and notes together. Each chord has a few likely readings, and more where those fail."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from discant.checking.report import Finding, Report, check_loaded
from discant.clock import Clock
from discant.engines.choice import engine_for
from discant.engines.mending import Fault, Judged, Mender
from discant.formats.wording import bar_list
from discant.harmony.hearing import Hearing, hear
from discant.harmony.model import ModelSource
from discant.music.chords import place_at
from discant.music.rule import Conflict
from discant.prolog.worker import Worker
from discant.setting.options import Options
from discant.solving.chords import Breadth
from discant.solving.results import Result
from discant.solving.search import Search
from discant.solving.task import Blank, Task, task_of, with_chords
from discant.tasks.harmonise.ornaments import Decorator, held_over_the_bass

FIRST_BREADTH = Breadth(most=3, within_bits=4)
_MOST_ROUNDS = 4
_MOST_REASONS = 8


class Harmoniser(Mender[Result, Fraction]):
    """It blames the onsets of chords."""

    def __init__(self, worker: Worker, blank: Blank, options: Options, model: ModelSource,
                 search: Search, clock: Clock) -> None:  # fmt: skip
        """The worker holds the blank's score."""
        super().__init__(clock, "harmonising", _MOST_ROUNDS)
        self._worker, self._options, self._search = worker, options, search
        forgiven = frozenset(name for (name,) in worker.defined("forgiven_in_given_voice"))
        blank, self._hearing = _heard(worker, blank, model)
        self._blank = replace(blank, forgiven=forgiven)
        self._chooses_chords = any(moment.is_free for moment in self._hearing.moments)
        self._breadth = FIRST_BREADTH._replace(wide_at=frozenset([self._hearing.best()[-1].onset]))
        self._faulty: Report | None = None

    def result(self) -> Result:
        result = self.run()
        chances = {kind: float(chance) for kind, chance in self._worker.defined("ornament_chance") if chance}
        if self._blank.score.figures:
            return result.with_scores(partial(held_over_the_bass, self._blank.score))
        if not (chances and result.solutions):
            return result
        decorator = Decorator(self._worker, self._blank, chances, self._search.seed, self._clock)
        return result.with_solutions([decorator.decorated(solution) for solution in result.solutions])

    def attempt(self, is_mended: bool) -> Sequence[Judged[Result]]:
        if not is_mended:
            return []
        blank = with_chords(self._worker, self._blank, self._hearing, self._breadth)
        task = task_of(self._worker, blank, self._clock)
        compiled = task.problem(self._clock, None)
        remarks = (*blank.score.remarks, *_about_the_given_voice(task))
        result = Result(
            blank.setting, compiled.view.ranges, self._options, remarks, bool(self._search.sample)
        )
        self._search.fill(result, compiled, lambda: self._least_faults(task), self._clock)
        if result.status == "optimal" and self._chooses_chords:
            result.status = "feasible"
        if self._chooses_chords:
            result.bound = None
        return [Judged(len(result.conflict), -self.round, result)]

    def _least_faults(self, task: Task) -> tuple[Conflict, ...]:
        """The errors of the setting that has the fewest."""
        problem, view, *_ = task.lenient(self._clock)
        score = view.finished(next(engine_for("auto", problem, self._clock, patient=False).ranked(1)).values)
        self._worker.load_score(score, task.setting)
        self._faulty = check_loaded(self._worker, score, task.setting, self._blank.rules)
        errors = list(self._errors())
        if hopeless := {rule.name for rule in task.grounding.rules if rule.always_bans}:
            errors, self._faulty = [error for error in errors if error.rule in hopeless], None
        return tuple(
            Conflict(error.rule, tuple(error.bars), error.message) for error in errors[:_MOST_REASONS]
        )

    def _errors(self) -> Iterator[Finding]:
        voices = {voice.number for voice in self._blank.voices}
        for error in self._faulty.errors if self._faulty else ():
            if error.rule not in self._blank.forgiven or any(note.voice in voices for note in error.notes):
                yield error

    def faults(self, latest: Sequence[Judged[Result]]) -> Iterable[Fault[Fraction]]:
        chords = self._faulty.score.chords if self._faulty and latest[0].errors else ()
        if any(not error.notes for error in self._errors()):
            yield from (Fault((place.onset, self.round), place.onset, tries=1) for place in chords)
        for note in (note for error in self._errors() for note in error.notes):
            if place := place_at(chords, note.onset):
                yield Fault((place.onset, self.round), place.onset, tries=1)

    def mend(self, blame: Fraction, times: int) -> bool:
        """Every reading is offered there, and further around with each round."""
        places = self._hearing.best()
        index = bisect_left(places, blame, key=lambda place: place.onset)
        near = places[max(0, index - self.round) : index + self.round + 1]
        more = {place.onset for place in near} - self._breadth.wide_at
        self._breadth = self._breadth._replace(wide_at=self._breadth.wide_at | more)
        return bool(more) and self._chooses_chords

    def is_late(self) -> bool:
        return True


def _heard(worker: Worker, blank: Blank, model: ModelSource) -> tuple[Blank, Hearing]:
    """The chords tell the key better than a lone voice does. A setting then opens in the key of its close."""
    hearing = hear(worker, blank.score, blank.setting, model, blank.setting.is_key_named)
    if blank.setting.is_key_named or blank.score.figures or blank.score.numerals:
        return blank, hearing
    keys = [place.readings[0].key for place in hearing.best()]
    key = keys[-1]
    setting = replace(blank.setting, final=key.tonic, mode=key.mode, sharps=key.sharps)
    sharps = key.sharps if blank.score.sharps == blank.setting.sharps else blank.score.sharps
    blank = replace(blank, setting=setting, score=replace(blank.score, key=str(key), sharps=sharps))
    if keys[0] != key:
        worker.load_score(blank.score, setting)
        hearing = hear(worker, blank.score, setting, model, key_is_given=True)
    return blank, hearing


def _about_the_given_voice(task: Task) -> Iterator[str]:
    for rule, bars in task.grounding.forgiven.items():
        if bars:
            yield f"the given voice itself breaks {rule}, in {bar_list(sorted(bars))}"
