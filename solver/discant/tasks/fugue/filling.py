"""The solver writes some notes of one voice, against the others as they stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import chain, product, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.checking.judging import setting_in_key
from discant.clock import Clock
from discant.engines.choice import engine_for, is_solvable
from discant.engines.joining import joined
from discant.engines.planning import Plan, plan_for
from discant.engines.problem import PER_BIT, Automaton, Problem, Step, Values
from discant.grounding.compiler import Compiler
from discant.grounding.proofs import Grounding
from discant.grounding.rhythm_graph import rhythm_graph
from discant.grounding.rules import GroundRule
from discant.grounding.view import OpenVoice, Slot, View
from discant.music.pitch import Pitch
from discant.music.rule import Chosen, Conflict
from discant.music.score import Note, pitch_of
from discant.music.setting import Setting
from discant.solving.conflicts import explain
from discant.solving.task import Task
from discant.tasks.fugue.draft import FIXED, Draft
from discant.tasks.fugue.lines import in_octave, in_scale

Voices = dict[int, list[Note]]
Wishes = Mapping[Fraction, tuple[int, float]]
"""By onset, the letter name that a note should have, and the bits that another costs."""
ERROR = 500
"""In bits. As a cost, an error cannot leave a passage without a solution."""


class Mending(NamedTuple):
    """What the check of the whole fugue tells a passage."""

    rule: str
    context: tuple[Fraction, Fraction]
    """The time that it must take into account."""
    choices: Mapping[str, Chosen]


class _Inversion(NamedTuple):
    view: View
    setting: Setting
    has_costs: bool


@dataclass
class OpenPassage:
    """The notes of a voice that start between two times, but for a subject's."""

    draft: Draft
    voice: int
    start: Fraction
    end: Fraction
    middle: int | None = None
    """Where new notes are to lie, in letter names above C0. By default, between the notes on either side."""
    invertible: bool = False
    """It must also keep the rules with each other voice in the bass, where costs count if two sound."""
    only_new: bool = False
    mending: Mending | None = None
    period: Fraction | None = None
    step: int = 0
    """With a `period`, the notes come again after it, so much higher."""

    def __post_init__(self) -> None:
        self.rules = self.draft.rules
        self._open = [
            tone
            for tone in self.draft.voices[self.voice]
            if self.start <= tone.note.onset < self.end
            and tone.firmness < FIXED
            and not (self.only_new and tone.note.pitch and tone.firmness != self.rules["suggestion_firmness"])
        ]
        times = self.start, self.end, *(each.note.end for each in self._open)
        times += self.mending.context if self.mending else ()
        self._window = min(times) - self.rules.pulse, max(times) + self.rules.pulse
        self._sees_all = self.draft.length and min(times) <= 0 and max(times) >= self.draft.length

    def fill(self) -> None:
        self.fill_in_turn([self])

    @staticmethod
    def fill_in_turn(passages: Sequence["OpenPassage"]) -> None:
        """While one is searched, Prolog grounds the next, unless that depends on the notes to be found."""
        unfilled = [passage for passage in passages if passage._open]
        begun = None
        for passage, following in zip_longest(unfilled, unfilled[1:]):
            task, turns = begun or passage._begin(passage._inversions(with_costs=True))
            is_apart = following and passage._is_apart_from(following)
            coming = following._inversions(with_costs=True) if is_apart else None
            problem = passage._problem(task, turns[0].has_costs)
            for turn in turns[1:]:
                other = passage._problem(passage._task(turn), turn.has_costs)
                problem = joined(problem, other, passage.rules["inversion_divisor"])
            begun = following._begin(coming) if coming and not problem.lazy_rules else None
            passage._choose_pitches(task.view, problem)

    def _is_apart_from(self, other: "OpenPassage") -> bool:
        return self._window[1] <= other._window[0] or other._window[1] <= self._window[0]

    def _begin(self, turns: Sequence[_Inversion]) -> tuple[Task, Sequence[_Inversion]]:
        """Set Prolog to work on the first."""
        start, end = self._window
        self.rules.worker.know_chords([c for c in self.draft.chords if c.end > start and c.start < end])
        return self._task(turns[0]), turns

    def _choose_pitches(self, view: View, problem: Problem) -> None:
        least = self.rules["worth_mending"] if self._sees_all else 0
        wishes = {n.onset: (pitch_of(n).place, max(firmness, least)) for n, firmness in self._open if n.pitch}
        search = _Search(problem, self.rules.clock)
        pitches = self._best(search, view, wishes)
        if period := self.period:
            firmness = self.rules["sequence_firmness"]
            first = self.start + period if self.end - self.start >= 3 * period else self.start
            # The first note of each repetition is chosen first, so that the pattern leads into the next.
            pattern = [time for time in pitches if first <= time < first + period]
            for fixed in (pattern[:1], pattern):
                repeats = {
                    time: (pitches[model].place + self.step * ((time - model) // period), firmness)
                    for time, model in product(pitches, fixed)
                    if (time - model) % period == 0
                }
                pitches = self._best(search, view, repeats | wishes)
        for onset, pitch in pitches.items():
            self.draft.set_pitch(self.voice, onset, pitch)

    def conflict(self) -> tuple[Conflict, ...]:
        """Why no pitches keep the rules, if the voices as they stand or one inversion alone show it."""
        for task in map(self._task, self._inversions(with_costs=False)):
            if not is_solvable(task.bans(self.rules.clock), self.rules.clock):
                return explain(task, self.rules.clock)
        return ()

    def _choices(self) -> dict[Fraction, list[Pitch]]:
        lowest, highest = (pitch.place for pitch in self.rules.ranges[self.voice])
        near = self.draft.notes(self.voice, *self._window)
        times = [float(t) for t in (self._window[0] - 99, *(n.onset for n in near), self._window[1] + 99)]
        course = [(lowest + highest) / 2, *(pitch_of(note).place for note in near), (lowest + highest) / 2]
        choices, compass, reach = {}, self.rules["new_note_choices"], self.rules["changed_note_reach"]
        for note, _ in self._open:
            middle = self.middle or round(np.interp(float(note.onset), times, course))
            foot = max(lowest, min(middle - compass // 2, highest + 1 - compass))
            places = range(foot, min(foot + compass, highest + 1))
            if note.pitch and not self.invertible:
                places = range(note.pitch.place - reach, note.pitch.place + reach + 1)
            sounding = (n for line in self.draft.lines(note.onset, note.end) for n in line)
            scale = {*self.draft.chord_at(note.onset).scale, *(pitch_of(n).fifths for n in sounding)}
            every = (in_scale(p, [f]) for p in places for f in sorted(scale) if (4 * f - p) % 7 == 0)
            choices[note.onset] = [pitch for pitch in every if abs(pitch.alteration) <= 2]
        return choices

    def _inversions(self, with_costs: bool) -> list[_Inversion]:
        rules, choices = self.rules, self._choices()
        pitches = [pitch for own in choices.values() for pitch in own]
        needless = {onset: set(pitches) - set(own) for onset, own in choices.items()}
        lines = dict(enumerate(self.draft.lines(*self._window)))
        given = [note for note in lines[self.voice] if note.onset not in choices]
        unknown = [replace(note, pitch=None) for note, _ in self._open]
        lines[self.voice] = sorted([*given, *unknown], key=lambda note: note.onset)
        is_last = self.draft.length and self._window[1] > self.draft.length - rules.metre.length
        turns = []
        for turn, turned in enumerate(inversions(lines, self.voice, pitches) if self.invertible else [lines]):
            score = rules.excerpt(list(turned.values()), self.draft.length if is_last else None)
            number = list(turned).index(self.voice) + 1
            graph = rhythm_graph(score.voices[number - 1], score, lambda _: ())
            view = View(score, [OpenVoice(number, pitches, graph, needless=needless)])
            setting, priced = setting_in_key(rules.rule_set, rules.key, score), with_costs
            priced &= not turn or sum(map(bool, lines.values())) <= 2
            turns.append(_Inversion(view, replace(setting, ranges={}) if turn else setting, priced))
        return turns

    def _task(self, turn: _Inversion) -> Task:
        rules, (view, setting, has_costs) = self.rules, turn
        grounding = Grounding(
            rules.worker, rules.rule_set, view, setting, rules.clock, has_costs, bool(self.mending)
        )
        return Task(setting, grounding)

    def _problem(self, task: Task, priced: bool) -> Problem:
        """`Task.problem` drops values that break a rule, and inversions can be joined only with them all."""
        grounding, compiler = task.grounding, Compiler(task.grounding, self.rules.clock)
        every = chain(grounding.arriving(), grounding.arriving(later=True) if priced else ())
        rules = (self._as_it_applies(r).with_errors_at(Fraction(ERROR)) for r in every if self._applies(r))
        return compiler.problem(compiler.all_parts(rules), ERROR * PER_BIT)

    def _applies(self, rule: GroundRule) -> bool:
        """Choices, and the rules of the whole, wait until the whole stands."""
        if not self.mending:
            return rule.cause != ("choices",) and not self.rules.is_of_the_whole(rule.name)
        return self._sees_all or rule.name == self.mending.rule or not self.rules.is_of_the_whole(rule.name)

    def _as_it_applies(self, rule: GroundRule) -> GroundRule:
        """Where the rest of the fugue has used up an `at_most`, each of its findings is one too many."""
        if not (
            self.mending and rule.name == self.mending.rule and "at_most" in rule.kinds and rule.findings
        ):
            return rule
        findings = {
            each: [p._replace(kind="forbid") for p in proofs] for each, proofs in rule.findings.items()
        }
        return replace(rule, findings=findings, kinds=frozenset(["forbid"]))

    def _best(self, search: "_Search", view: View, wishes: Wishes) -> dict[Fraction, Pitch]:
        steps, opened = {}, {each.note.onset for each in self._open}
        for variable, slot in enumerate(view.slots):
            row = np.rint(PER_BIT * self._costs(slot, wishes)).astype(np.int64)
            steps[variable] = Step(np.arange(len(row)), np.zeros((1, len(row)), np.int32), row[None])
        values = search.best(Automaton("wishes", steps))
        chosen = ((slot, value) for slot, value in zip(view.slots, values, strict=True) if not slot.choice)
        return {slot.onset: slot.voice.pitches[slot.pitch[v]] for slot, v in chosen if slot.onset in opened}

    def _costs(self, slot: Slot, wishes: Wishes) -> NDArray[np.float64]:
        """Of each value, in bits. The choices of the whole fugue give way only to mend an error."""
        if slot.choice and self.mending:
            key, offered, _ = slot.choice.offer
            costs = [0, *(ERROR / 2 * (value != self.mending.choices.get(key, value)) for value in offered)]
            return np.array(costs)[slot.shape]
        (place, bits), chance = wishes.get(slot.onset, (0, 0)), self.rules["random_cost"]
        costs = [bits * (p.place != place) + chance * self.draft.random.random() for p in slot.voice.pitches]
        return np.array([*costs, 0])[slot.pitch]


class _Search:
    """Applies the rules once, for one set of wishes after another."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        self._problem, self._clock = problem, clock
        self._plan = cache(partial(plan_for, problem))

    def best(self, wishes: Automaton) -> Values:
        def planner(clock: Clock) -> Plan | None:
            return (plan := self._plan(self._clock)) and plan.including(wishes, clock)

        problem = replace(self._problem, scorers=[wishes])
        return next(engine_for("auto", problem, self._clock, False, planner).ranked(1)).values


def inversions(lines: Voices, still: int, choices: Sequence[Pitch] = ()) -> Iterator[Voices]:
    """The voices as they are, and then with the top one put in the bass in turn. One stays at its octave."""
    yield lines
    heights = {v: [n.pitch.midi for n in line if n.pitch] for v, line in lines.items() if line}
    heights[still] += [pitch.midi for pitch in choices]
    order = list(heights)
    for turn in range(1, len(order)):
        sinking, staying = order[:turn], order[turn:]
        overlap = max(max(heights[v]) for v in sinking) - min(min(heights[v]) for v in staying)
        drop = overlap // 12 + 1
        octaves = dict.fromkeys(staying, drop) if still in sinking else dict.fromkeys(sinking, -drop)
        yield {v: [_within(n) for n in in_octave(lines[v], octaves.get(v, 0))] for v in (*staying, *sinking)}


def _within(note: Note) -> Note:
    """Pitches have names from octave 0 to 9."""
    return replace(note, pitch=note.pitch and replace(note.pitch, octave=max(0, min(9, note.pitch.octave))))
