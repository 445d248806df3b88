"""The few readings that are worth keeping at each moment, priced by the model and by Prolog's demands."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from discant.engines.chain import Chain, Costs
from discant.harmony.costs import Features, numbered_cues
from discant.harmony.cues import cues_of
from discant.harmony.model import HarmonyModel, Numbers
from discant.harmony.states import MODES, States, states_of
from discant.music.chords import Reading
from discant.music.keys import Key
from discant.prolog.requests.harmony import Moment
from discant.prolog.worker import Worker

FORBIDDEN = 10_000.0
KEPT_WHEN_WRITTEN, KEPT_WHEN_OPEN = 20, 72


class Lattice(NamedTuple):
    chain: Chain
    kept: Numbers
    """By moment, the state in each column of the chain."""
    readings: Sequence[Reading] | Mapping[int, Reading]
    """By state."""

    def reading(self, moment: int, column: int) -> Reading:
        return self.readings[int(self.kept[moment, column])]

    def columns(self, moment: int, readings: Sequence[Reading]) -> Numbers:
        """It is -1 for a reading that was not kept."""
        dearest_first = np.argsort(-self.chain.nodes[moment])
        own = {self.reading(moment, column): column for column in dearest_first}
        return np.array([own.get(reading, -1) for reading in readings], np.intp)


def lattice_of(
    worker: Worker,
    model: HarmonyModel,
    tonics: Sequence[tuple[int, int]],
    moments: Sequence[Moment],
    fixed: Sequence[Reading | None],
) -> Lattice:
    """`fixed` has the reading of each moment that a numeral decides."""
    written = list(dict.fromkeys(filter(None, fixed)))
    catalogue = worker.catalogue([(key.mode, numeral) for key, numeral in written])
    states = states_of(catalogue, with_keys(tonics, [key for key, _ in written]))
    features = Features(model, states, numbered_cues(model, cues_of(moments)))
    nodes = features.node_costs() + FORBIDDEN * ~states.is_usual
    numbers = {reading: states.number(reading) for reading in written}
    for costs, moment, reading in zip(nodes, moments, fixed, strict=True):
        for demand in moment.demands:
            costs += float(demand.bits) * states.failures(demand)
        if reading:
            costs[:] = 100 * FORBIDDEN
            costs[numbers[reading]] = 0
    is_written = all(moment.view == "full" for moment in moments)
    kept = features.likeliest(nodes, KEPT_WHEN_WRITTEN if is_written else KEPT_WHEN_OPEN)
    chain = features.chain(nodes, kept)
    for number, moment in enumerate(moments[1:]):
        _add_bans(chain.edges[number], moment, states, kept[number, :, None], kept[number + 1])
    return Lattice(chain, kept, {state: states.reading(state) for state in set(kept.ravel().tolist())})


def with_keys(tonics: Sequence[tuple[int, int]], keys: Sequence[Key]) -> tuple[tuple[int, int], ...]:
    """The tonics of each signature, with those of these keys among them."""
    more = {tuple(Key.of_signature(key.sharps, mode).tonic.fifths for mode in MODES) for key in set(keys)}
    return tuple(sorted({*tonics, *((major, minor) for major, minor in more)}))


def _add_bans(edges: Costs, moment: Moment, states: States, first: Numbers, second: Numbers) -> None:
    for kind, notes, bits in moment.bans:
        if kind == "bass":
            edges += bits * ((states.bass[first] == notes[0]) & (states.bass[second] == notes[1]))
        elif kind == "leap":
            move = states.bass[second] - states.bass[first]
            edges += bits * np.logical_and.reduce([move != interval for interval in notes])
        elif kind == "root":
            edges += bits * (states.root[first] == states.root[second])
        elif kind == "change":
            edges += bits * (first != second)
        else:
            edges += bits * (states.tagged(kind)[first] & (states.bass[first] != states.bass[second]))
