"""Compiling an exercise once, however its given notes change.

When the same cantus and rules come a second time, or with few notes given, they are compiled with every bar of
the counterpoint free, and kept. Given notes then only take arcs out of the decision diagrams.
"""

from collections import defaultdict
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.constraints import constraints_of
from discant.engines.nogoods import only
from discant.engines.planning import Plan, plan_for
from discant.engines.problem import Bools
from discant.engines.product import Budget, product
from discant.errors import InputError
from discant.grounding.rhythm_graph import RhythmGraph, Shape
from discant.grounding.view import ABSENT, OpenVoice, View
from discant.music.score import FreeBar, Score
from discant.prolog.worker import prolog
from discant.solving.open_voices import open_voice
from discant.solving.task import Blank, Compiled, task_of
from discant.style.model import StyleModel

MOST_KEPT = 4
MOST_BARS = 32


class _General(NamedTuple):
    compiled: Compiled
    plans: list[Plan | None]
    """Its one plan, once that has been made."""


class Narrowed:
    """A problem that was kept, with the given notes of one score."""

    def __init__(self, general: _General, score: Score, allowed: dict[int, Bools]) -> None:
        self._general = general
        problem, view = general.compiled.problem, copy(general.compiled.view)
        view.score = score
        self.compiled = general.compiled._replace(problem=only(problem, allowed), view=view)

    def plan(self, clock: Clock) -> Plan | None:
        """None if there is no solution."""
        compiled, plans = self._general
        if not (plan := plans[0] if plans else plan_for(compiled.problem, clock)):
            return None
        if not (plans or clock.hurried):
            plans.append(plan)
        problem = self.compiled.problem
        given = constraints_of(problem, problem.structure[len(compiled.problem.structure) :])
        if not given:
            return plan
        lane = product(plan.lanes, given, clock, "applying the given notes", Budget()).diagram
        return plan._replace(lanes=[lane]) if lane else None


class _Exercise:
    def __init__(self, key: tuple[object, ...]) -> None:
        self.key = key
        self.calls = 0
        self.voice: OpenVoice | None = None
        self.bans: _General | None = None
        self.priced: tuple[object, _General] | None = None
        """With the counts of its style model."""


_exercises: list[_Exercise] = []
"""The latest last. Only whoever has the Prolog worker touches it."""


def narrowed(
    blank: Blank, clock: Clock, with_costs: bool, model: StyleModel | None = None
) -> Narrowed | None:
    """None if the score must be compiled by itself. The worker holds the score."""
    if not _is_exercise(blank):
        return None
    exercise, (own,) = _met(blank), blank.voices
    free_bars = len(blank.score.voices[own.number - 1].free_bars)
    if exercise.calls == 1 and 2 * free_bars < blank.score.bars:
        return None
    freed = _freed(blank)
    with prolog() as worker:
        try:
            voice = exercise.voice or (
                own if freed == blank.score else open_voice(worker, freed, own.number, blank.rules, blank.final_bar)
            )
        except InputError:
            return None
        exercise.voice = voice
        if not (voice is own or _has_room(voice, own)):
            return None
        general = exercise.bans
        counts = model and {name: (ppm.order, ppm.counts) for name, ppm in model.viewpoints.items()}
        if with_costs:
            general = exercise.priced[1] if exercise.priced and exercise.priced[0] == counts else None
        if not general:
            task = task_of(worker, replace(blank, score=freed, voices=[voice]), clock, with_costs)
            compiled = (
                task.problem(clock, model) if with_costs else Compiled(task.bans(clock), task.view, True)
            )
            if compiled.problem.judge or not compiled.has_all_costs:
                return None
            general = _General(compiled, [])
            if with_costs:
                exercise.priced = counts, general
            else:
                exercise.bans = general
    return Narrowed(general, blank.score, _allowed(general.compiled.view, own))


def _is_exercise(blank: Blank) -> bool:
    """Other rules may only be quick to compile because of the notes that are given."""
    if not (blank.rules.is_species and blank.is_plain and blank.score.bars <= MOST_BARS):
        return False
    (voice, *others), cantus = blank.voices, blank.setting.cantus_voice
    return not others and cantus not in (None, voice.number) and not voice.has_chords


def _freed(blank: Blank) -> Score:
    score, number = blank.score, blank.voices[0].number
    every = tuple(FreeBar(score.music_span(bar)[0]) for bar in score.bar_numbers)
    voices = (
        replace(v, notes=(), free_bars=every) if n == number else v for n, v in enumerate(score.voices, 1)
    )
    return replace(score, voices=tuple(voices))


def _met(blank: Blank) -> _Exercise:
    """Its key holds all that the compiled problem depends on."""
    rules, (voice,) = blank.rules, blank.voices
    key = rules.name, rules.texts, blank.setting, _freed(blank), blank.final_bar, voice.candidates
    exercise = next((each for each in _exercises if each.key == key), None) or _Exercise(key)
    _exercises[:] = [*(each for each in _exercises if each is not exercise), exercise][-MOST_KEPT:]
    exercise.calls += 1
    return exercise


def _has_room(general: OpenVoice, own: OpenVoice) -> bool:
    """Whether the rhythms of the general voice that have only shapes of its own are just its own rhythms."""
    shapes = {_plain(shape) for shape in own.shapes.values()}
    if own.pitches != general.pitches or len(shapes) < len(own.shapes):
        return False
    pairs, pending = {(0, 0)}, [(0, 0)]
    while pending:
        node, twin = pending.pop()
        for shape, after in own.graph.edges[node]:
            onward = [later for same, later in general.graph.edges[twin] if same == _plain(shape)]
            if len(onward) != 1:
                return False
            if (pair := (after, onward[0])) not in pairs:
                pairs.add(pair)
                pending.append(pair)
    return _paths(own.graph, {*own.shapes.values()}) == _paths(general.graph, shapes)


def _paths(graph: RhythmGraph, shapes: set[Shape]) -> int:
    def onset(node: int) -> float:
        return float(graph.edges[node][0][0].onset) if graph.edges[node] else np.inf

    paths: dict[int, int] = defaultdict(int)
    for node in sorted(graph.edges, key=onset, reverse=True):
        edges = graph.edges[node]
        paths[node] = sum(paths[after] for shape, after in edges if shape in shapes) if edges else 1
    return paths[0]


def _plain(shape: Shape) -> Shape:
    return shape._replace(given=None)


def _allowed(view: View, own: OpenVoice) -> dict[int, Bools]:
    """For each variable, the values that are left. That a slot is absent follows from the others."""
    (general,) = view.voices.values()
    table = np.zeros((len(general.shapes) + 1, general.width), np.bool_)
    table[ABSENT] = True
    for shape in own.shapes.values():
        table[general.index_of[_plain(shape)], own.choices(shape)] = True
    masks = (table[slot.shape, slot.pitch] for slot in view.slots)
    return {variable: mask for variable, mask in enumerate(masks) if not mask.all()}
