"""The melody that fits and has the most pitches expected to be right."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.elimination import Elimination
from discant.engines.factors import Weights
from discant.engines.problem import Bools, Ints, shared_variables
from discant.music.chant import ALPHABET
from discant.tasks.chant.sampling import kept_draws
from discant.templates.contour.compiling import Compiled

FEWEST_DRAWS = 500
"""From which the probabilities are estimated, where they cannot be summed. Fewer would seem too sure."""
_DONORS = 30


class Consensus(NamedTuple):
    values: Ints
    chances: Weights
    """For each variable, the probability of each pitch."""
    exact: bool


def consensus(
    engine: Elimination, compiled: Compiled, draws: int, random: np.random.Generator, clock: Clock
) -> Consensus:
    """Rules that no table holds, and entangled patterns, leave only an estimate from so many draws."""
    notes = np.bincount(compiled.variables)[:, None]
    if engine.is_small and not any(rules.tests for rules in compiled.rules):
        chances = np.array(engine.marginals())
        return Consensus(engine.best(chances * notes), chances, True)
    drawn = kept_draws(partial(engine.sample, random=random), compiled, draws, random, clock).values
    chances = np.array([np.bincount(column, minlength=len(ALPHABET)) for column in drawn.T]) / len(drawn)
    gains = chances * notes
    donors = drawn[np.argsort(-_gained(drawn, gains), kind="stable")[:_DONORS]]
    ideal = engine.best(gains, near=donors[0])
    if not _accepted(compiled, ideal[None])[0]:
        ideal = _spliced(donors[0], [ideal, *donors[1:], ideal], gains, compiled, clock)
    return Consensus(ideal, chances, False)


def _gained(melodies: Ints, gains: Weights) -> Weights:
    return np.asarray(gains[np.arange(len(gains)), melodies].sum(axis=-1))


def _accepted(compiled: Compiled, melodies: Ints) -> Bools:
    accepted = np.ones(len(melodies), np.bool_)
    for own, _, _ in compiled.judged(melodies):
        accepted &= own
    return accepted


def _spliced(melody: Ints, donors: list[Ints], gains: Weights, compiled: Compiled, clock: Clock) -> Ints:
    """Improve a melody that keeps every rule with passages of others, the most gainful first."""
    bans = [table.variables for table in compiled.problem.tables if table.has_ban]
    for donor in donors:
        gain = gains[np.arange(len(gains)), donor] - gains[np.arange(len(gains)), melody]
        passages = [own for own in _passages(melody != donor, bans) if gain[own].sum() > 0]
        for passage in sorted(passages, key=lambda own: -gain[own].sum()):
            clock.tick("fitting the consensus to the rules")
            trial = np.where(passage, donor, melody)
            if _accepted(compiled, trial[None])[0]:
                melody = trial
    return melody


def _passages(differs: Bools, bans: list[tuple[int, ...]]) -> Iterator[Bools]:
    """The variables that differ, in groups that share no ban, so that each can be exchanged alone."""
    pairs = (pair for variables in bans for pair in pairwise(v for v in variables if differs[v]))
    groups = np.array(shared_variables(len(differs), pairs))
    return (groups == group for group in np.unique(groups[differs]))
