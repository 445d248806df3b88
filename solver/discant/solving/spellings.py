"""Which spellings the solver chooses among, when a scale is chromatic or names one key twice.

Spellings count apart only on the notes where the rules tell them apart.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from discant.engines.merging import distinct_rows
from discant.engines.problem import TEST, VARIABLE, Bools, Problem
from discant.grounding.view import OpenVoice, Seat, Slot, View
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.setting import Setting
from discant.music.spelling import EVERY_NAME, spellings, twelve_names
from discant.prolog.worker import Worker

_MAJOR_SEVENTH = 5
"""In fifths. No perfect, major or minor interval spans more."""


def has_spellings_to_choose(setting: Setting) -> bool:
    names = setting.scale or ()
    return isinstance(names, str) or len({name.midi % 12 for name in names}) < len(set(names))


def offered(worker: Worker, pitches: Sequence[Pitch], score: Score, setting: Setting) -> list[Pitch]:
    """If no rule reads spellings, each key of the piano has one: the nearest to the score's key."""
    if not has_spellings_to_choose(setting):
        return list(pitches)
    if worker.rules_read("spelling"):
        return _likely(worker, pitches, score, setting) if setting.scale == "chromatic" else list(pitches)
    every = renamed(pitches, EVERY_NAME) if setting.scale == "chromatic" else pitches
    return [_nearest(list(same), setting) for _, same in groupby(every, lambda pitch: pitch.midi)]


def renamed(pitches: Sequence[Pitch], names: Sequence[int]) -> list[Pitch]:
    keys = sorted({pitch.midi for pitch in pitches})
    return [pitch for midi in keys for pitch in spellings(midi, names) if pitch.octave >= 0]


def _likely(worker: Worker, pitches: Sequence[Pitch], score: Score, setting: Setting) -> list[Pitch]:
    """In a chromatic scale: both names of each black key, the names that the rules mention, and any that
    makes with a given note a plain interval or one that the rules mention.
    """
    widest, mentioned = (0, []) if setting.is_species else worker.named_in_rules()
    reach, centre = max(_MAJOR_SEVENTH, widest), (setting.sharps or 0) + 2
    given = {note.pitch.fifths for voice in score.voices for note in voice.notes if note.pitch}
    names = {
        *twelve_names(setting.sharps or 0, setting.final),
        *range(centre - 8, centre + 9),
        *mentioned,
        *(name + step for name in given for step in range(-reach, reach + 1)),
    }
    return renamed(pitches, [name for name in EVERY_NAME if name in names])


def demanded(voice: OpenVoice, every_name: View) -> list[Pitch]:
    """The voice's candidates, and each remote name without which a tightly bound note would lose a key.

    `every_name` has what the bans leave when all names are offered. So a chain of major thirds gets its
    B sharp, but a ban on C is not dodged by it.
    """
    wide, usual = every_name.voices[voice.number], set(voice.candidates)
    found = set(usual)
    for _, slot in every_name.slots_of(wide):
        left = {wide.pitches[index] for index in set(slot.pitch.tolist()) - {wide.silence}}
        if 2 * len({pitch.midi for pitch in left}) <= len({pitch.midi for pitch in usual}):
            covered = {pitch.midi for pitch in left & usual}
            found |= {pitch for pitch in left & set(wide.candidates) if pitch.midi not in covered}
    return sorted(found, key=lambda pitch: pitch.height)


def needless_spellings(problem: Problem, view: View, setting: Setting) -> dict[int, dict[Seat, set[Pitch]]]:
    """By voice and note, each spelling that every rule treats as it does a plainer one."""
    if problem.judge:
        return {}
    asked: list[set[int]] = [set() for _ in view.slots]
    for pattern in problem.patterns:
        for variable, test in np.unique(pattern.edges[:, [VARIABLE, TEST]], axis=0).tolist():
            asked[variable].add(test)
    tests = [variable.tests[sorted(own)] for variable, own in zip(problem.variables, asked, strict=True)]
    for variable, step in (pair for automaton in problem.automata for pair in automaton.steps.items()):
        effects = step.target if step.cost is None else np.vstack([step.target, step.cost])
        kinds = distinct_rows(effects.T.astype(np.int64))[1][step.column]
        tests[variable] = np.vstack([tests[variable], kinds == np.unique(kinds)[:, None]])
    needless: dict[int, dict[Seat, set[Pitch]]] = {}
    for number, voice in view.voices.items():
        needless[number], compared = {}, list(_indices_to_compare(problem, view, voice))
        for variable, slot in view.slots_of(voice):
            successors = {view.successor(voice, voice.shapes[index]) for index in slot.shapes}
            later = [each for each in successors if each is not None]
            alike: dict[object, list[Pitch]] = {}
            for index in compared:
                treatment = (
                    voice.pitches[index].midi,
                    _treatment(slot, tests[variable], index, as_previous=False),
                    *(_treatment(view.slots[each], tests[each], index, as_previous=True) for each in later),
                )
                alike.setdefault(treatment, []).append(voice.pitches[index])
            needless[number][slot.seat] = {
                pitch for same in alike.values() for pitch in same if pitch != _nearest(same, setting)
            }
    return needless


def _nearest(pitches: list[Pitch], setting: Setting) -> Pitch:
    usual = twelve_names(setting.sharps or 0, setting.final)
    return min(pitches, key=lambda pitch: abs(2 * pitch.fifths - usual[0] - usual[-1]))


def _treatment(slot: Slot, tests: Bools, pitch: int, as_previous: bool) -> bytes:
    """The values of a slot that have this pitch, or follow it, and how each of them passes the tests."""
    own, other = (slot.previous, slot.pitch) if as_previous else (slot.pitch, slot.previous)
    values = own == pitch
    return b"".join(part.tobytes() for part in (slot.shape[values], other[values], tests[:, values]))


def _indices_to_compare(problem: Problem, view: View, voice: OpenVoice) -> Iterator[int]:
    """The free pitches of each key that has several, unless they differ as the voice's highest or lowest."""
    for _, same in groupby(range(len(voice.pitches)), lambda index: voice.pitches[index].midi):
        indices = list(same)
        if len(indices) > 1 and _alike_as_extremes(problem, view, voice, indices):
            yield from (index for index in indices if voice.pitches[index] in voice.candidates)


def _alike_as_extremes(problem: Problem, view: View, voice: OpenVoice, indices: list[int]) -> bool:
    for guard in (pattern.guard for pattern in problem.patterns if pattern.guard):
        for axis, gauge in enumerate(guard.gauges):
            ranks = {
                rank
                for variable, table in problem.gauges[gauge].items()
                if view.slots[variable].voice is voice
                for rank in table[np.isin(view.slots[variable].pitch, indices)].tolist()
            }
            if len({guard.holds.take(rank, axis).tobytes() for rank in ranks}) > 1:
                return False
    return True
