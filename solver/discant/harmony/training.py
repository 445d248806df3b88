"""Fitting a model to analysed scores: a conditional random field, by stochastic gradient descent (AdaGrad).

Each score is shown whole, and with only its top voice, its bass, or both, over unknown notes on the pulses.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from discant.clock import Progress
from discant.engines.chain import Costs
from discant.errors import InputError
from discant.harmony.costs import Features, numbered_cues
from discant.harmony.cues import Cue, cues_of
from discant.harmony.lattice import FORBIDDEN, with_keys
from discant.harmony.model import TABLES, HarmonyModel, Numbers
from discant.harmony.states import States, pitch_at, states_of
from discant.harmony.written import readings_in_keys
from discant.music.chords import Reading
from discant.music.keys import Key
from discant.music.score import Note, Score, Voice
from discant.music.setting import Setting
from discant.prolog.requests.harmony import Meaning
from discant.prolog.scores import written_key_facts
from discant.prolog.worker import Worker

ROUNDS = 2
_RATE, _DAMPING, _SHRINKING = 0.25, 1.0, 0.03
_LEAST_SHARE = 0.004
"""A node or an edge that is less likely than this teaches nothing."""
_BOTH_VOICES_EVERY = 3
"""Soprano and bass together leave little to learn, so only one piece in so many is shown that way."""
_KEPT_WHEN_WRITTEN, _KEPT_WHEN_OPEN = 14, 36


class Example(NamedTuple):
    states: States
    cues: dict[str, list[Cue]]
    answers: Numbers
    """The analyst's state at each moment."""
    is_whole: bool


def settled_in_a_key(worker: Worker, score: Score) -> Setting:
    """Load it with no cantus, in the major or minor key of its known notes."""
    unknown = [number for number, voice in enumerate(score.voices, 1) if voice.unknowns]
    found = worker.settle_score(score, [["cantus", "none"], ["tonal"], *written_key_facts(score)], unknown)
    return Setting(None, tuple(found.species), found.final, found.mode, found.sharps, None, True, {}, False)


def with_only(worker: Worker, score: Score, kept: Sequence[int]) -> Score:
    """Four voices, all unknown but the top (0) or the bass (-1). The worker holds the score."""
    given = score.voices[kept[0]].notes
    pulses = {row["B"]: Fraction(str(row["P"])) for row in worker.query("pulse(B, P)")}
    starts = [time for bar in score.bar_numbers for time in _pulses_of(score, bar, pulses[bar])]
    onsets = [note.onset for note in given]
    unknown = []
    for start, end in zip(starts, [*starts[1:], score.length], strict=True):
        if (index := bisect_right(onsets, start)) and given[index - 1].end > start:
            unknown.append(Note(None, start, end - start))
    voices = [Voice(tuple(unknown))] * 4
    for place in kept:
        voices[place] = score.voices[place]
    return replace(score, voices=tuple(voices), numerals=(), figures=(), slurs=())


def _pulses_of(score: Score, bar: int, pulse: Fraction) -> Iterator[Fraction]:
    time, end = score.music_span(bar)
    while time < end:
        yield time
        time += pulse - score.offset(time) % pulse


def examples_of(worker: Worker, analysed: Score) -> list[Example]:
    """The score's numerals are the answers."""
    score = replace(analysed, numerals=(), figures=())
    setting = settled_in_a_key(worker, score)
    readings = readings_in_keys(analysed, Key(pitch_at(setting.final.fifths), setting.mode))
    meanings = worker.meanings([(key.mode, text) for key, text in readings])
    known = [
        (n.onset, r)
        for n, r in zip(analysed.numerals, readings, strict=True)
        if (r[0].mode, r[1]) in meanings
    ]
    if not known:
        raise InputError("it has no numerals to learn from")
    views = [score, *(with_only(worker, score, kept) for kept in ([0], [-1], [0, -1]) if score.voices[2:])]
    catalogue, examples = worker.catalogue(), []
    for view in views:
        settled_in_a_key(worker, view)
        ticks, _, tonics, moments = worker.situations_of_chords(view, False)
        states = states_of(catalogue, with_keys(tonics, [key for key, _ in readings]))
        nearest = {r: _nearest(states, r, meanings[r.key.mode, r.numeral]) for r in {r for _, r in known}}
        onsets = [float(onset * ticks) for onset, _ in known]
        answers = [nearest[known[max(bisect_right(onsets, moment.start) - 1, 0)][1]] for moment in moments]
        examples.append(Example(states, cues_of(moments), np.array(answers), view is score))
    return examples


def _nearest(states: States, reading: Reading, meaning: Meaning) -> int:
    """The state itself, or the one that is most like a numeral outside the catalogue."""

    def likeness(state: int) -> tuple[bool, ...]:
        entry = states.entries[states.entry[state]]
        return (
            entry.numeral == reading.numeral,
            entry.quality == meaning.quality,
            entry.inversion == meaning.inversion,
        )

    in_key = states.in_key(reading.key.tonic.fifths, reading.key.mode) & states.is_usual
    on_root = in_key & (states.root == states.tonic + meaning.root)
    return int(max(np.flatnonzero(on_root if on_root.any() else in_key).tolist(), key=likeness))


def fit(
    pieces: Sequence[Sequence[Example]], source: str = "", credit: str = "", progress: Progress | None = None
) -> HarmonyModel:
    examples = [each for n, own in enumerate(pieces) for each in (own[:3] if n % _BOTH_VOICES_EVERY else own)]
    model = HarmonyModel(_names_in(examples), source, credit)
    numbered = [numbered_cues(model, example.cues) for example in examples]
    is_named = _named_cells(model)
    squares, late = np.full_like(model.weights, _DAMPING), np.zeros_like(model.weights)
    random, steps = Random(0), ROUNDS * len(examples)
    order = [n for _ in range(ROUNDS) for n in random.sample(range(len(examples)), len(examples))]
    for step, number in enumerate(order):
        example = examples[number]
        cells, slopes = _slopes(Features(model, example.states, numbered[number]), example)
        squares[cells] += slopes**2
        rates, old = _RATE / np.sqrt(squares[cells]) * is_named[cells], model.weights[cells]
        moved = old + rates * slopes
        model.weights[cells] = np.sign(moved) * np.maximum(abs(moved) - _SHRINKING * rates, 0)
        late[cells] += (model.weights[cells] - old) * max(0, 2 * step / steps - 1)
        if progress and not step % 50:
            progress(f"learning, {100 * step // steps}%")
    model.weights[:] = np.rint(10 * (model.weights - late)) / 10  # the mean over the second half of the steps
    return model


def _names_in(examples: Sequence[Example]) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for kind, cues in example.cues.items():
            counts[kind].update({name for cue in cues for name in cue.names})
    least = 3 if len(examples) > 40 else 1
    names = {kind: sorted(name for name in own if own[name] >= least) for kind, own in counts.items()}
    return names | {kind: sorted(set(own)) for kind, own in examples[0].states.names.items()}


def _named_cells(model: HarmonyModel) -> Costs:
    """1 for each cell that has no unknown name."""
    parts = []
    for table, axes in TABLES.items():
        named = np.zeros(model.shapes[table])
        named[tuple(slice(isinstance(axis, str), None) for axis in axes)] = 1
        parts.append(named.ravel())
    return np.concatenate(parts)


def _slopes(features: Features, example: Example) -> tuple[Numbers, Costs]:
    """For some cells, how much oftener the model uses each than the analyst does."""
    nodes = features.node_costs() + FORBIDDEN * ~example.states.is_usual
    kept = features.likeliest(nodes, _KEPT_WHEN_WRITTEN if example.is_whole else _KEPT_WHEN_OPEN)
    is_missing = (kept != example.answers[:, None]).all(axis=1)
    kept[is_missing, -1] = example.answers[is_missing]
    columns, steps = (kept == example.answers[:, None]).argmax(axis=1), np.arange(len(kept))
    of_nodes, of_edges = features.chain(nodes, kept).probabilities()
    of_nodes[steps, columns] -= 1
    of_edges[steps[:-1], columns[:-1], columns[1:]] -= 1

    at, column = np.nonzero(abs(of_nodes) > _LEAST_SHARE)
    shares = of_nodes[at, column]
    parts = [(cells, shares[places]) for cells, places in features.node_cells(at, kept[at, column])]
    at, first, second = np.nonzero(abs(of_edges) > _LEAST_SHARE / 4)
    shares = of_edges[at, first, second]
    parts += [(cells, shares) for cells in features.edge_cells(at + 1, kept[at, first], kept[at + 1, second])]
    every = np.concatenate([cells.ravel() for cells, _ in parts])
    amounts = np.concatenate([np.broadcast_to(own, cells.shape).ravel() for cells, own in parts])
    cells, places = np.unique(every, return_inverse=True)
    return cells, np.bincount(places, amounts).astype(float)
