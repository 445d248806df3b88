"""The automaton that accepts those values of a voice's slots which make up a voice at all."""

import numpy as np

from discant.engines.problem import BANNED, Automaton, Step
from discant.grounding.rhythm_graph import Shape
from discant.grounding.view import ABSENT, OpenVoice, Slot, View

_State = tuple[int, Shape | None, int]
"""A rhythm graph's node; and if the latest note has a mate to come, its shape and pitch."""


def structure_of(view: View, voice: OpenVoice) -> Automaton:
    return (_chords if voice.has_chords else _line)(view, voice)


def _line(view: View, voice: OpenVoice) -> Automaton:
    """A state is a rhythm graph's node and the latest pitch. Slots that are alike share a step."""
    steps, nodes, alike = {}, [0], dict[tuple[object, ...], Step]()
    exits = {n: [(voice.index_of[s], after) for s, after in own] for n, own in voice.graph.edges.items()}
    for variable, slot in view.slots_of(voice):
        onward: dict[int, int] = {}
        moves = []
        for row, node in enumerate(nodes):
            if exits[node] and exits[node][0][0] in slot.shapes:
                moves += [(row, s - slot.skipped, onward.setdefault(n, len(onward))) for s, n in exits[node]]
            else:
                moves.append((row, ABSENT, onward.setdefault(node, len(onward))))
        key = (*moves, slot.own_shapes().tobytes(), slot.previous.tobytes(), slot.pitch.tobytes())
        if key not in alike:
            alike[key] = _step(slot, len(nodes), moves)
        steps[variable], nodes = alike[key], list(onward)
    return Automaton(f"voice {voice.number}", steps)


def _step(slot: Slot, nodes: int, moves: list[tuple[int, int, int]]) -> Step:
    """A move is a node's row, a bit of the slot's shapes, and the row of the node after it."""
    width, shapes = slot.voice.width, slot.own_shapes()
    onward = np.full((nodes, slot.shapes[-1] - slot.skipped + 1), -1)
    for row, shape, after in moves:
        onward[row, shape] = after
    target = np.full((nodes, width, len(shapes)), BANNED, np.int32)
    rows, values = np.nonzero(onward[:, shapes] >= 0)
    state_before, state_after = (slot.previous[values] + 1) % width, (slot.pitch[values] + 1) % width
    target[rows, state_before, values] = onward[rows, shapes[values]] * width + state_after  # silence is 0
    held = np.flatnonzero(onward[:, ABSENT] >= 0)
    for value in np.flatnonzero(shapes == ABSENT):
        target[held, :, value] = onward[held, ABSENT, None] * width + np.arange(width)
    return Step(np.arange(len(shapes)), target.reshape(nodes * width, len(shapes)))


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
