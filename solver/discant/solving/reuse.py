"""Compiling an exercise once, however its given notes change.

When the same cantus and rules come a second time, or with few notes given, they are compiled with every bar
of the counterpoint free, and kept. Given notes then only take arcs out of the decision diagrams.
"""

from collections.abc import Container
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.nogoods import only
from discant.engines.planning import Plan, plan_for
from discant.engines.problem import Bools
from discant.errors import InputError
from discant.grounding.view import ABSENT, OpenVoice, View
from discant.music.score import FreeBar, Score
from discant.prolog.rule_sources import shipped_sets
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
        given = self.compiled.problem.structure[len(compiled.problem.structure) :]
        return plan.including(given[0], clock) if given else plan


class _Exercise:
    def __init__(self, key: tuple[object, ...]) -> None:
        self.key = key
        self.calls = 0
        self.is_lazy = False
        """Some rule is, unless notes are given."""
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
    # Given notes may be all that makes a user's own rule quick to compile.
    least_free = blank.score.bars / (2 if blank.rules.name in shipped_sets() else 1)
    if exercise.is_lazy or (exercise.calls == 1 and free_bars < least_free):
        return None
    freed = _freed(blank)
    with prolog() as worker:
        try:
            voice = exercise.voice or (
                own
                if freed == blank.score
                else open_voice(worker, freed, own.number, blank.rules, blank.final_bar)
            )
        except InputError:
            return None
        exercise.voice = voice
        if (twins := _twins(voice, own)) is None:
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
            general = _General(compiled, [])
            if compiled.problem.judge:
                exercise.is_lazy = True
                if voice is not own:
                    return None
            elif with_costs:
                exercise.priced = (counts, general) if compiled.has_all_costs else None
            else:
                exercise.bans = general
    return Narrowed(
        general, blank.score, _allowed(general.compiled.view, own, twins) if voice is not own else {}
    )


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


def _twins(general: OpenVoice, own: OpenVoice) -> dict[int, int] | None:
    """The general voice's number for each of its own shapes.

    None unless the rhythms of the general voice that have only those shapes are just its own rhythms.
    """
    if own is general:
        return {index: index for index in own.shapes}
    twins = {
        index: general.index_of.get(shape._replace(given=None), ABSENT) for index, shape in own.shapes.items()
    }
    if own.pitches != general.pitches or len({ABSENT, *twins.values()}) <= len(twins):
        return None
    own_edges, general_edges = own.numbered_edges, general.numbered_edges
    pairs, pending = {(0, 0)}, [(0, 0)]
    while pending:
        node, twin = pending.pop()
        for index, after in own_edges[node]:
            onward = [later for same, later in general_edges[twin] if same == twins[index]]
            if len(onward) != 1:
                return None
            if (pair := (after, onward[0])) not in pairs:
                pairs.add(pair)
                pending.append(pair)
    return twins if _paths(own, twins.keys()) == _paths(general, {*twins.values()}) else None


def _paths(voice: OpenVoice, shapes: Container[int]) -> int:
    """Shapes are numbered in the order of their onsets."""
    edges = voice.numbered_edges
    paths = {node: 1 for node, own in edges.items() if not own}
    for node in sorted(edges.keys() - paths.keys(), key=lambda node: -edges[node][0][0]):
        paths[node] = sum(paths[after] for index, after in edges[node] if index in shapes)
    return paths[0]


def _allowed(view: View, own: OpenVoice, twins: dict[int, int]) -> dict[int, Bools]:
    """For each variable, the values that are left. That a slot is absent follows from the others."""
    (general,) = view.voices.values()
    table = np.zeros((len(general.shapes) + 1, general.width), np.bool_)
    table[ABSENT] = True
    for index, shape in own.shapes.items():
        table[twins[index], own.choices(shape)] = True
    masks = (table[slot.shape, slot.pitch] for slot in view.slots)
    return {variable: mask for variable, mask in enumerate(masks) if not mask.all()}
