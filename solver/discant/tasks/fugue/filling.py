"""The solver writes some notes of one voice, against the other two as they stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from discant.checking.judging import setting_in_key
from discant.music.pitch import Pitch
from discant.music.score import Note, Score
from discant.solving.conflicts import Conflict, explain
from discant.solving.engines.choice import Automatic
from discant.solving.grounding.compiler import Compiler
from discant.solving.grounding.proofs import Grounding
from discant.solving.grounding.rhythm_graph import Shape, rhythm_graph
from discant.solving.grounding.view import OpenVoice, View
from discant.solving.problem import (
    MATCH,
    PER_BIT,
    TARGET,
    TEST,
    VARIABLE,
    WEIGHT,
    Automaton,
    Pattern,
    Problem,
    Step,
)
from discant.solving.task import Task
from discant.tasks.fugue.draft import FIXED, Draft
from discant.tasks.fugue.lines import in_octave, in_scale, pitch_of

ERROR = 500
"""In bits. As a cost, an error cannot leave a passage without a solution."""


class _Voice(OpenVoice):
    """Each of its unknown notes has its own choice of pitches."""

    def __init__(self, number: int, score: Score, choices: Mapping[Fraction, Sequence[Pitch]]) -> None:
        graph = rhythm_graph(score.voices[number - 1], score, lambda _: ())
        super().__init__(number, [pitch for own in choices.values() for pitch in own], graph)
        self._own = {onset: sorted(map(self.pitches.index, set(own))) for onset, own in choices.items()}

    def choices(self, shape: Shape) -> list[int]:
        return super().choices(shape) if shape.rest or shape.given else self._own[shape.onset]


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
    """It must also keep the rules with each other voice in the bass. With two voices, costs count there too."""
    only_new: bool = False

    def __post_init__(self) -> None:
        self.rules = self.draft.rules
        self._open = [
            tone
            for tone in self.draft.voices[self.voice]
            if self.start <= tone.note.onset < self.end
            and tone.firmness < FIXED
            and not (self.only_new and tone.note.pitch and tone.firmness != self.rules["suggestion_firmness"])
        ]
        margin = self.rules.pulse
        self._window = self.start - margin, max([self.end, *(each.note.end for each in self._open)]) + margin

    def fill(self, period: Fraction | None = None, step: int = 0) -> None:
        """With a `period`, the notes come again after it, `step` higher."""
        if not self._open:
            return
        start, end = self._window
        self.rules.worker.know_chords([c for c in self.draft.chords if c.end > start and c.start < end])
        problems = ((task.view, self._problem(task, priced)) for task, priced in self._tasks(with_costs=True))
        view, problem = next(problems)
        for _, other in problems:
            problem = _merged(problem, other, self.rules["inversion_divisor"])
        wishes = {note.onset: (pitch_of(note).place, firmness) for note, firmness in self._open if note.pitch}
        pitches = self._best(problem, view, wishes)
        if period:
            firmness = self.rules["sequence_firmness"]
            first = self.start + period * (self.end - self.start >= 3 * period)
            turns = {time: divmod(time - first, period) for time in pitches}
            # The first note of each repetition is chosen first, so that the pattern leads into the next.
            for count in (1, len(turns)):
                model = dict(
                    [(at, pitches[time].place) for time, (turn, at) in turns.items() if not turn][:count]
                )
                echoes = {
                    t: (model[at] + step * turn, firmness) for t, (turn, at) in turns.items() if at in model
                }
                pitches = self._best(problem, view, echoes | wishes)
        for onset, pitch in pitches.items():
            self.draft.set_pitch(self.voice, onset, pitch)

    def conflict(self) -> tuple[Conflict, ...]:
        """Why no pitches keep the rules, if the voices as they stand or one inversion alone show it."""
        for task, _ in self._tasks(with_costs=False):
            if not Automatic(task.bans(self.rules.clock), self.rules.clock).solvable():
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
            others = self.draft.lines(note.onset, note.end)
            scale = {
                *self.draft.chord_at(note.onset).scale,
                *(pitch_of(n).fifths for line in others for n in line),
            }
            every = (in_scale(p, [f]) for p in places for f in sorted(scale) if (4 * f - p) % 7 == 0)
            choices[note.onset] = [pitch for pitch in every if abs(pitch.alteration) <= 2]
        return choices

    def _tasks(self, with_costs: bool) -> Iterator[tuple[Task, bool]]:
        """One for each inversion, and whether its costs count."""
        rules, choices = self.rules, self._choices()
        lines = dict(enumerate(self.draft.lines(*self._window)))
        given = [note for note in lines[self.voice] if note.onset not in choices]
        lines[self.voice] = sorted(
            [*given, *(replace(n, pitch=None) for n, _ in self._open)], key=lambda n: n.onset
        )
        is_last = self.draft.length and self._window[1] > self.draft.length - rules.metre.length
        for turn, turned in enumerate(inversions(lines, self.voice, choices) if self.invertible else [lines]):
            score = rules.excerpt(list(turned.values()), self.draft.length if is_last else None)
            view = View(score, [_Voice(list(turned).index(self.voice) + 1, score, choices)])
            setting, priced = setting_in_key(rules.rule_set, rules.key, score), with_costs
            priced &= not turn or sum(map(bool, lines.values())) < len(lines)
            setting = replace(setting, ranges={}) if turn else setting
            grounding = Grounding(rules.worker, view, setting, rules.clock, priced)
            yield Task(view, setting, grounding, rules.rule_set), priced

    def _problem(self, task: Task, priced: bool) -> Problem:
        """`Task.problem` would drop the pitches that break a rule, and here an error may be the only way."""
        if priced:
            compiler = Compiler(task.grounding, self.rules.clock)
            every = (*task.grounding.rules, *task.grounding.later_rules)
            problem = compiler.problem([p for rule in every for p in compiler.patterns(rule, joint=False)])
        else:
            problem = task.bans(self.rules.clock)
        return replace(problem, patterns=[*map(_softened, problem.patterns)])

    def _best(
        self, problem: Problem, view: View, wishes: Mapping[Fraction, tuple[int, float]]
    ) -> dict[Fraction, Pitch]:
        """`wishes` has the letter that some notes should have, and the bits that another costs."""
        chance = self.rules["random_cost"]
        steps, opened = {}, {each.note.onset for each in self._open}
        for variable, slot in enumerate(view.slots):
            place, bits = wishes.get(slot.onset, (0, 0))
            costs = [
                bits * (p.place != place) + chance * self.draft.random.random() for p in slot.voice.pitches
            ]
            row = np.rint(PER_BIT * np.array([*costs, 0]))[slot.pitch].astype(np.int64)
            steps[variable] = Step(np.arange(len(row)), np.zeros((1, len(row)), np.int32), row[None])
        engine = Automatic(
            replace(problem, scorers=[Automaton("wishes", steps)]), self.rules.clock, patient=False
        )
        values = next(engine.ranked(1)).values
        slots = zip(view.slots, values, strict=True)
        return {
            slot.onset: slot.voice.pitches[slot.pitch[value]] for slot, value in slots if slot.onset in opened
        }


def inversions(
    lines: dict[int, list[Note]], still: int, choices: Mapping[Fraction, Sequence[Pitch]] | None = None
) -> Iterator[dict[int, list[Note]]]:
    """The voices as they are, and then with the top one put in the bass in turn. One stays at its octave."""
    yield lines
    heights = {v: [n.pitch.midi for n in line if n.pitch] for v, line in lines.items() if line}
    heights[still] += [pitch.midi for own in (choices or {}).values() for pitch in own]
    order = list(heights)
    for turn in range(1, len(order)):
        sinking, staying = order[:turn], order[turn:]
        drop = (
            max(h for v in sinking for h in heights[v]) - min(h for v in staying for h in heights[v])
        ) // 12 + 1
        octaves = dict.fromkeys(staying, drop) if still in sinking else dict.fromkeys(sinking, -drop)
        yield {v: [_within(n) for n in in_octave(lines[v], octaves.get(v, 0))] for v in (*staying, *sinking)}


def _within(note: Note) -> Note:
    """Pitches have names from octave 0 to 9."""
    return replace(note, pitch=note.pitch and replace(note.pitch, octave=max(0, min(9, note.pitch.octave))))


def _softened(pattern: Pattern) -> Pattern:
    if not pattern.hard:
        return pattern
    if pattern.limit:
        return replace(pattern, penalty=ERROR * PER_BIT)
    edges = pattern.edges.copy()
    edges[edges[:, TARGET] == MATCH, WEIGHT] = ERROR * PER_BIT
    return replace(pattern, edges=edges, limit=None, gains=None)


def _merged(one: Problem, other: Problem, divisor: int) -> Problem:
    """Two problems over the same variables. The costs of the second are divided."""
    tests, patterns = np.array([len(variable.tests) for variable in one.variables]), list(one.patterns)
    for pattern in other.patterns:
        edges, guard = pattern.edges.copy(), pattern.guard
        edges[:, TEST] += tests[edges[:, VARIABLE]]
        edges[:, WEIGHT] //= 1 if pattern.limit else divisor
        guard = guard and replace(guard, gauges=tuple(len(one.gauges) + gauge for gauge in guard.gauges))
        patterns.append(replace(pattern, edges=edges, guard=guard, gains=None))
    variables = [
        replace(a, tests=np.vstack([a.tests, b.tests]))
        for a, b in zip(one.variables, other.variables, strict=True)
    ]
    return replace(one, variables=variables, patterns=patterns, gauges=[*one.gauges, *other.gauges])
