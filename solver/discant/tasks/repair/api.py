"""`repair`: the fewest changed notes that leave no error."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, product, zip_longest
from typing import Unpack

import numpy as np

from discant.checking.assignments import Assignment
from discant.checking.marking import mark
from discant.checking.report import Report
from discant.clock import Clock, Progress
from discant.engines.problem import MATCH, MOST_LAZY_COST, TARGET, WEIGHT, Automaton, Problem, Step
from discant.grounding.rhythm_graph import Rhythm, rhythm_in_bar
from discant.grounding.view import View
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.score import FreeBar, Note, PlacedNote, Score, Voice, pitch_of
from discant.music.setting import Setting
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource
from discant.setting.stating import with_setting
from discant.solving.chords import within_chords
from discant.solving.conflicts import explain
from discant.solving.open_voices import check_solvable, open_voice
from discant.solving.results import Result, Solution
from discant.solving.search import Search
from discant.solving.task import Blank, ModelSource, Task, load_model, task_of

_VALUES = {
    8: "a breve", 6: "a dotted whole note", 4: "a whole note", 3: "a dotted half note", 2: "a half note",
    1.5: "a dotted quarter note", 1: "a quarter note", 0.75: "a dotted eighth note", 0.5: "an eighth note",
    0.25: "a sixteenth note",
}  # fmt: skip
"""By length in quarters."""


@dataclass(frozen=True)
class Change:
    """A note that starts at one time in one voice, before and after. None is nothing."""

    voice: int
    bar: int
    beat: Fraction
    old: Note | None
    new: Note | None

    @property
    def placed(self) -> list[PlacedNote]:
        new = self.new
        return [PlacedNote(self.voice, self.bar, new.onset, new.pitch)] if new and new.pitch else []

    def __str__(self) -> str:
        old, new, place = self.old, self.new, f"on beat {float(self.beat):g}"
        if not new:
            assert old
            return f"{old.pitch} {place} is removed"
        if not old:
            return f"{new.pitch}, {_length(new)}, is added {place}"
        if old.duration == new.duration:
            return f"{old.pitch} becomes {new.pitch} {place}"
        if old.pitch == new.pitch:
            verb = "lengthened" if new.duration > old.duration else "shortened"
            return f"{old.pitch} {place} is {verb} from {_length(old)} to {_length(new)}"
        return f"{old.pitch} {place}, {_length(old)}, becomes {new.pitch}, {_length(new)}"


def _length(note: Note) -> str:
    return _VALUES.get(float(note.duration), f"a note of {float(note.duration):.3g} quarters")


def _differences(before: Voice, after: Voice) -> Iterator[tuple[Fraction, Note | None, Note | None]]:
    """In a chord, the notes that go are paired with those that come, from the bottom up."""
    old, new = (Counter(note for note in voice.notes if note.pitch) for voice in (before, after))
    by_onset: dict[Fraction, tuple[list[Note], list[Note]]] = {}
    for side, notes in enumerate((old - new, new - old)):
        for note in notes.elements():
            by_onset.setdefault(note.onset, ([], []))[side].append(note)
    for time, sides in sorted(by_onset.items()):
        yield from ((time, *pair) for pair in zip_longest(*sides))


@dataclass
class Repair(Result):
    """Its solutions come in order of their changes, and then of their cost."""

    report: Report = field(kw_only=True)
    """Of the score as it was written."""

    def changes(self, solution: Solution) -> list[Change]:
        changes, score = [], solution.score
        for number, voices in enumerate(zip(self.report.score.voices, solution.score.voices, strict=True), 1):
            changes += [
                Change(number, score.bar_at(time), score.offset(time) + 1, old, new)
                for time, old, new in _differences(*voices)
            ]
        return sorted(changes, key=lambda change: change.bar)

    def _rank(self, solution: Solution) -> tuple[object, ...]:
        return len(self.changes(solution)), *super()._rank(solution)


def repair(
    score: ScoreSource,
    *,
    against: "ScoreSource | None" = None,
    top: int = 1,
    engine: str = "auto",
    model: ModelSource = "palestrina",
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> Repair:
    """Change as few notes of the counterpoint as will leave no error, at the least cost.

    A note counts as one change whether it is added, removed, or given another pitch or length.
    A bar with a chord keeps its rhythm, and the chord its number of notes. The other bars of such a score
    keep theirs too, unless the rules are for species or declare rhythms. Under rules that read chords, the
    rhythm and the chords stay as they are.
    """
    check_numbers(time_limit=time_limit)
    search = Search(top, min_distance=0, prove=True, engine=engine)
    clock, given, style = Clock(time_limit or TIME_LIMIT, progress), Options(**options), load_model(model)
    with clock.applied():
        report, assignment, given = mark(score, given, against)
        task = _task(report.score, report.setting, given, clock, _given_notes(report.score, assignment))
    compiled = task.problem(clock, style, engine)
    price = _more_than_any_saving(compiled.problem)
    edits = [_edits(compiled.view, number, report.score, price) for number in compiled.view.voices]
    result = Repair(task.setting, task.view.ranges, given, report.score.remarks, report=report)
    search.fill(result, compiled, partial(explain, task, clock), clock, priorities=edits)
    return result


def _given_notes(score: Score, assignment: Assignment | None) -> set[tuple[int, Fraction]]:
    """Under rules of harmony, the voice and onset of each note of a figured bass or of the assignment."""
    task, bass = assignment.score.in_order() if assignment else [], len(score.voices)
    given = {(number, note.onset) for number, note in task if note.pitch}
    given |= {(bass, note.onset) for note in score.voices[-1].notes if score.figures}
    return given if score.chords and len(given) < len(score.in_order()) else set()


def _task(
    score: Score, setting: Setting, options: Options, clock: Clock, given: set[tuple[int, Fraction]]
) -> Task:
    """Each bar of a counterpoint may keep its rhythm, or take one of its species."""
    check_solvable(score)
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        settle(worker, score, options.fixing(setting), rules)
        numbers = [
            number
            for number, voice in enumerate(score.voices, 1)
            if number != setting.cantus_voice
            and not (given and all((number, n.onset) in given for n in voice.notes))
        ]
        guide = score.voices[(setting.cantus_voice or 1) - 1]
        has_chords = any(_overlap(score.voices[n - 1].notes) for n in numbers)
        keeps_rhythm = (has_chords or rules.reads_chords) and not (
            rules.is_species or ("rhythms", 0) in rules.declared
        )
        freed = [
            _freed(v, score, keeps_rhythm, {at for own, at in given if own == n}) if n in numbers else v
            for n, v in enumerate(score.voices, 1)
        ]
        blank, final_bar = replace(score, voices=tuple(freed)), score.bar_at(guide.notes[-1].onset)

        def rhythms(number: int, bar: int, usual: list[Rhythm]) -> list[Rhythm]:
            own = rhythm_in_bar(score.voices[number - 1], score, bar)
            follows = bar >= final_bar or setting.species[number - 1] == 1
            return list(dict.fromkeys([own, *([rhythm_in_bar(guide, score, bar)] if follows else usual)]))

        voices = [
            open_voice(worker, blank, n, rules, final_bar, partial(rhythms, n), score.voices[n - 1].notes)
            for n in numbers
        ]
        if score.chords:
            voices = [within_chords(worker, blank, voice) for voice in voices]
        return task_of(
            worker,
            Blank(with_setting(worker, blank, setting, rules), setting, voices, rules, final_bar),
            clock,
        )


def _overlap(notes: Sequence[Note]) -> bool:
    return any(a.end > b.onset for a, b in pairwise(notes))


def _freed(voice: Voice, score: Score, keeps_rhythm: bool, given: set[Fraction]) -> Voice:
    """Bars with chords, and those that are tied to them, have unknown notes. The others are free."""
    if keeps_rhythm and voice.notes:
        return replace(
            voice, notes=tuple(n if n.onset in given else replace(n, pitch=None) for n in voice.notes)
        )
    passages: list[tuple[int, int, list[Note]]] = []
    for note in voice.notes:
        first, last, notes = score.bar_at(note.onset), score.bar_before(note.end), list[Note]()
        if passages and first <= passages[-1][1]:
            first, until, notes = passages.pop()
            last = max(last, until)
        notes.append(note)
        passages.append((first, last, notes))
    kept = [each for each in passages if _overlap(each[2])]
    bars = {bar for first, last, _ in kept for bar in range(first, last + 1)}
    return replace(
        voice,
        notes=tuple(replace(note, pitch=None) for _, _, notes in kept for note in notes),
        free_bars=tuple(FreeBar(score.bar_span(bar)[0]) for bar in score.bar_numbers if bar not in bars),
    )


def _more_than_any_saving(problem: Problem) -> int:
    steps = (
        step.cost for automaton in (*problem.scorers, *problem.automata) for step in automaton.steps.values()
    )
    style = sum(int(np.abs(cost).max()) for cost in steps if cost is not None)
    matches = (pattern.edges[pattern.edges[:, TARGET] == MATCH, WEIGHT] for pattern in problem.patterns)
    penalties = sum(pattern.penalty or 0 for pattern in problem.patterns)
    lazy = MOST_LAZY_COST * any(rule.costs or rule.gains for rule in problem.lazy_rules)
    unfolding = sum(part.most_cost for part in problem.unfoldings)
    return 1 + style + penalties + lazy + unfolding + sum(int(np.abs(weights).sum()) for weights in matches)


def _edits(view: View, number: int, written: Score, price: int) -> Automaton:
    """Charges for each slot that does not start what the written voice starts there."""
    voice, steps = view.voices[number], {}
    target, cost = np.zeros((1, 2), np.int32), np.array([[price, 0]])
    starting: dict[Fraction, list[Note]] = {}
    for note in written.voices[number - 1].notes:
        starting.setdefault(note.onset, []).append(note)
    for variable, slot in view.slots_of(voice):
        notes = starting.get(slot.onset, [])
        kept = (slot.pitch == voice.silence) & (not notes)
        for note, index in product(notes, slot.shapes):
            if voice.shapes[index].release == note.end:
                kept |= (slot.shape == index) & (slot.pitch == voice.pitches.index(pitch_of(note)))
        steps[variable] = Step(kept.astype(np.int64), target, cost)
    return Automaton("changes", steps)
