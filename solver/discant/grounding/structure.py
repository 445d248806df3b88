"""The automaton that accepts those values of a voice's slots which make up a voice at all."""

import numpy as np

from discant.engines.problem import BANNED, Automaton, Step
from discant.grounding.rhythm_graph import Shape
from discant.grounding.view import ABSENT, OpenVoice, View

_State = tuple[int, Shape | None, int]
"""A rhythm graph's node; and if the latest note has a mate to come, its shape and pitch."""


def structure_of(view: View, voice: OpenVoice) -> Automaton:
    return (_chords if voice.has_chords else _line)(view, voice)


def _line(view: View, voice: OpenVoice) -> Automaton:
    """A state is a rhythm graph's node and the latest pitch."""
    steps, nodes, width = {}, [0], voice.width
    pitches = np.roll(np.arange(width), 1)  # puts silence in state 0
    state_of = np.argsort(pitches)
    for variable, slot in view.slots_of(voice):
        target = np.full((len(nodes) * width, len(slot.shape)), BANNED, np.int32)
        onward: dict[int, int] = {}
        for row, node in enumerate(nodes):
            edges = voice.graph.edges[node]
            if not edges or edges[0][0].onset > slot.onset:
                base = onward.setdefault(node, len(onward)) * width
                target[row * width : (row + 1) * width, slot.shape == ABSENT] = (
                    base + np.arange(width)[:, None]
                )
                continue
            for shape, after in edges:
                values = np.flatnonzero(slot.shape == voice.index_of[shape])
                base = onward.setdefault(after, len(onward)) * width
                target[row * width + state_of[slot.previous[values]], values] = (
                    base + state_of[slot.pitch[values]]
                )
        steps[variable] = Step(np.arange(len(slot.shape)), target)
        nodes = list(onward)
    return Automaton(f"voice {voice.number}", steps)


def _chords(view: View, voice: OpenVoice) -> Automaton:
    """Each chord rises, so that a set of pitches has one solution."""
    steps, states = {}, list[_State]([(0, None, 0)])
    for variable, slot in view.slots_of(voice):
        target = np.full((len(states), len(slot.shape)), BANNED, np.int32)
        onward: dict[_State, int] = {}
        for row, (node, latest, below) in enumerate(states):
            edges, allowed = voice.graph.edges[node], np.ones(voice.width, np.bool_)
            if latest and latest.mate:
                edges, allowed = [(latest.mate, node)], voice.may_follow(latest)[below]
            elif not edges or edges[0][0].onset > slot.onset:
                target[row, slot.shape == ABSENT] = onward.setdefault(states[row], len(onward))
                continue
            for shape, after in edges:
                for value in np.flatnonzero(slot.shape == voice.index_of[shape]).tolist():
                    if allowed[pitch := int(slot.pitch[value])]:
                        state = (after, shape, pitch) if shape.mate else (after, None, 0)
                        target[row, value] = onward.setdefault(state, len(onward))
        steps[variable] = Step(np.arange(len(slot.shape)), target)
        states = list(onward)
    return Automaton(f"voice {voice.number}", steps)
