"""A style model as automata over a view's variables, one for each viewpoint and open voice."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import PER_BIT, Automaton, Ints, Step
from discant.grounding.view import ABSENT, OpenVoice, Slot, View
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
    scorers = []
    for voice in (voice for voice in view.voices.values() if not voice.has_chords):
        slots, final = view.slots_of(voice), setting.final
        events = [
            Event(final, None, final, around.against(slot.onset), around.offset(slot.onset), slot.onset)
            for _, slot in slots
        ]
        scorers += [
            _scorer(name, model.viewpoints[name], slots, events)
            for name in VIEWPOINTS
            if name != "rhythm" or setting.species[voice.number - 1] == 5
        ]
    return scorers


def _scorer(name: str, ppm: Ppm, slots: list[tuple[int, Slot]], events: list[Event]) -> Automaton:
    """Each slot's event has its surroundings."""
    viewpoint = VIEWPOINTS[name]
    symbols: dict[str, int] = {}
    tables: dict[tuple[object, ...], Ints] = {}

    def heard(event: Event, slot: Slot) -> Ints:
        key = tuple([getattr(event, field) for field in viewpoint.reads])
        if (table := tables.get(key)) is None:
            table = tables[key] = _grid(viewpoint, event, slot.voice, symbols)
        return table[slot.previous, slot.pitch]

    columns = {}
    for (variable, slot), event in zip(slots, events, strict=True):
        column = columns[variable] = np.full(len(slot.shape), _HOLD)
        if "duration" in viewpoint.reads:
            for index in slot.shapes:
                lasting = event._replace(duration=slot.voice.shapes[index].end - slot.onset)
                np.copyto(column, heard(lasting, slot), where=slot.shape == index)
        else:
            np.copyto(column, heard(event, slot), where=slot.shape != ABSENT)
    target, cost = _transitions(ppm, viewpoint, tuple(symbols))
    return Automaton(
        f"style:{name}", {variable: Step(column, target, cost) for variable, column in columns.items()}
    )


def _grid(viewpoint: Viewpoint, event: Event, voice: OpenVoice, symbols: dict[str, int]) -> Ints:
    """The column for each previous pitch and pitch, silence included."""
    befores = [*voice.pitches, None] if "previous" in viewpoint.reads else [None]
    pitches = voice.pitches if "pitch" in viewpoint.reads else voice.pitches[:1]
    heard = [[viewpoint.symbol(Event(pitch, before, *event[2:])) for pitch in pitches] for before in befores]
    grid = np.full((voice.width, voice.width), _RESTART)
    grid[:, : voice.silence] = [
        [_HOLD if s is None else symbols.setdefault(s, len(symbols) + _RESTART + 1) for s in row]
        for row in heard
    ]
    return grid


def _transitions(ppm: Ppm, viewpoint: Viewpoint, symbols: tuple[str, ...]) -> tuple[NDArray[np.int32], Ints]:
    contexts: list[Context] = [()]
    numbers = {contexts[0]: 0}

    @cache
    def onward(remembered: Context) -> list[int]:
        afterwards = [ppm.after(remembered, symbol) for symbol in symbols]
        for later in afterwards:
            if numbers.setdefault(later, len(contexts)) == len(contexts):
                contexts.append(later)
        return [numbers[later] for later in afterwards]

    targets = [[state, 0, *onward(ppm.remembered(context))] for state, context in enumerate(contexts)]
    surprises = np.maximum(0, ppm.all_bits(contexts, symbols) - viewpoint.floor)
    costs = np.zeros((len(contexts), len(symbols) + _RESTART + 1), np.int64)
    costs[:, _RESTART + 1 :] = np.rint(viewpoint.weight * surprises * PER_BIT)
    return np.array(targets, np.int32), costs
