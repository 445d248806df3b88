"""A style model as automata over a view's variables, one for each viewpoint and open voice."""

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import PER_BIT, Automaton, Ints, Step
from discant.grounding.view import OpenVoice, View
from discant.music.setting import Setting
from discant.style.model import StyleModel
from discant.style.ppm import Context, Ppm
from discant.style.viewpoints import VIEWPOINTS, Event, Surroundings, Viewpoint

_HOLD, _RESTART = 0, 1
"""The first two columns of every step: nothing is heard, or a rest ends the phrase."""


def style_scorers(model: StyleModel, view: View, setting: Setting) -> list[Automaton]:
    """Rhythm is only heard in fifth species; in the others it is prescribed. Chords are not heard."""
    known = [voice for number, voice in enumerate(view.score.voices, 1) if number not in view.voices]
    around = Surroundings(view.score, known)
    return [
        _scorer(name, model.viewpoints[name], view, voice, around, setting)
        for voice in view.voices.values()
        if not voice.has_chords
        for name in VIEWPOINTS
        if name != "rhythm" or setting.species[voice.number - 1] == 5
    ]


def _scorer(
    name: str, ppm: Ppm, view: View, voice: OpenVoice, around: Surroundings, setting: Setting
) -> Automaton:
    viewpoint = VIEWPOINTS[name]
    symbols: dict[str, int] = {}
    tables: dict[tuple[object, ...], Ints] = {}
    columns = {}
    for variable, slot in view.slots_of(voice):
        column = np.full(len(slot.shape), _HOLD)
        event = Event(
            setting.final,
            None,
            setting.final,
            around.against(slot.onset),
            around.offset(slot.onset),
            slot.onset,
        )
        for index in slot.shapes:
            shape, values = voice.shapes[index], np.flatnonzero(slot.shape == index)
            event = event._replace(duration=shape.end - shape.onset)
            key = tuple(getattr(event, field) for field in viewpoint.reads)
            if key not in tables:
                tables[key] = _grid(viewpoint, event, voice, symbols)
            column[values] = (
                _RESTART if shape.rest else tables[key][slot.previous[values], slot.pitch[values]]
            )
        columns[variable] = column
    target, cost = _transitions(ppm, viewpoint, list(symbols))
    return Automaton(
        f"style:{name}", {variable: Step(column, target, cost) for variable, column in columns.items()}
    )


def _grid(viewpoint: Viewpoint, event: Event, voice: OpenVoice, symbols: dict[str, int]) -> Ints:
    """The column for each previous pitch and pitch."""
    befores = [*voice.pitches, None] if "previous" in viewpoint.reads else [None]
    heard = [[viewpoint.symbol(event._replace(previous=b, pitch=p)) for p in voice.pitches] for b in befores]
    grid = [
        [_HOLD if s is None else symbols.setdefault(s, len(symbols) + _RESTART + 1) for s in row]
        for row in heard
    ]
    return np.broadcast_to(np.array(grid), (voice.width, voice.silence))


def _transitions(ppm: Ppm, viewpoint: Viewpoint, symbols: list[str]) -> tuple[NDArray[np.int32], Ints]:
    contexts: list[Context] = [()]
    numbers = {contexts[0]: 0}
    targets, costs = [], []
    for state, context in enumerate(contexts):
        onward = [ppm.after(context, symbol) for symbol in symbols]
        for later in onward:
            if numbers.setdefault(later, len(contexts)) == len(contexts):
                contexts.append(later)
        surprises = [max(0, ppm.bits(context, symbol) - viewpoint.floor) for symbol in symbols]
        targets.append([state, 0, *(numbers[later] for later in onward)])
        costs.append([0, 0, *(round(viewpoint.weight * bits * PER_BIT) for bits in surprises)])
    return np.array(targets, np.int32), np.array(costs)
