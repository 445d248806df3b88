"""Learning a restorer: its weights make the pitches of the corpus likely, given each chant's outline."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discant.clock import Progress
from discant.style.chant_clues import CLUES, STEP_OF_PAIR, WIDTH, Clue, Outline
from discant.style.chant_examples import FEWEST_CASES, Answer, Example
from discant.style.chant_network_learning import fit_network
from discant.style.chant_restorer import Evidence, Restorer, Rows, Weights
from discant.style.chant_runs import LENGTHS, VOICES, Concordance, runs_of

MOST_NOTES = 40_000
"""Of a larger corpus, chants of so many notes teach the weights. All are counted in the concordance."""
PASSES = 5
_RATES = (0.05, 0.05, 0.2)
"""For each part of the weights."""
_DAMPING = 4.0
_SHRINKING = 10.0
"""The precision of a normal prior on each weight."""
_CAUTION = 0.9
"""Weights are scaled by this, because they fit the chants that taught them better than any other."""


def fit_restorer(
    examples: Sequence[Example],
    clues: Sequence[Clue] = CLUES,
    lengths: Sequence[int] = LENGTHS,
    with_network: bool = True,
    progress: Progress | None = None,
) -> Restorer:
    """Each chant is matched against the runs of the others, as a new one will be."""
    random = np.random.default_rng(0)
    runs = [runs_of(outline, pitches, lengths) for outline, pitches in examples]
    concordance, order = Concordance.of(runs), random.permutation(len(examples))
    taught = order[: 1 + np.searchsorted(np.cumsum([len(examples[n].pitches) for n in order]), MOST_NOTES)]
    rows = _rows([examples[n].outline for n in taught], clues)
    lessons = []
    for number in taught:
        outline, pitches = examples[number]
        evidence = Evidence.of(outline, rows, concordance.votes(outline, runs[number]))
        lessons.append(_Lesson(evidence, Answer.of(outline, pitches)))
    weights = _ascended(_zeros(rows), lessons, random)
    network = fit_network([examples[n] for n in taught], random, progress) if with_network else None
    return Restorer.of(rows, weights, concordance, network)


def _rows(outlines: Sequence[Outline], clues: Sequence[Clue]) -> Rows:
    rows, taken = {}, Counter[bool]()
    for clue in clues:
        counts = Counter(case for outline in outlines for case in clue.cases(outline))
        cases = sorted(case for case, count in counts.items() if case is not None and count >= FEWEST_CASES)
        is_pair = clue.view == "pair"
        rows[clue] = {case: row for row, case in enumerate(cases, 1 + taken[is_pair])}
        taken[is_pair] += len(cases)
    return rows


def _zeros(rows: Rows) -> Weights:
    pairs = sum(len(cases) for clue, cases in rows.items() if clue.view == "pair")
    singles = sum(map(len, rows.values())) - pairs
    shapes = (1 + singles, WIDTH), (1 + pairs, WIDTH**2), (VOICES, len(LENGTHS))
    return Weights(*(np.zeros(shape, np.float32) for shape in shapes))


class _Lesson(NamedTuple):
    evidence: Evidence
    answer: Answer

    def gradient(self, weights: Weights) -> Weights:
        """Of the log of the chant's probability."""
        evidence, notes = self.evidence, np.arange(len(self.answer.pitches))
        errors = self.answer.errors(evidence.scores(weights))
        of_pitches, of_pairs = errors.sum(axis=1), errors.reshape(len(notes), -1)
        of_steps = of_pairs @ STEP_OF_PAIR
        singles = np.zeros(weights.singles.size, np.float32)
        for cells, own in ((evidence.pitch_cells, of_pitches), (evidence.step_cells, of_steps)):
            singles += np.bincount(cells.ravel(), np.broadcast_to(own, cells.shape).ravel(), len(singles))
        uses = np.zeros((len(weights.pairs), len(notes)), np.float32)
        uses[evidence.pair_rows, notes] = 1
        singles[:WIDTH] = uses[0] = 0
        votes = np.einsum("vlnc,vnc->vl", evidence.votes, np.array([of_pitches, of_pitches, of_steps]))
        return Weights(singles.reshape(-1, WIDTH), uses @ of_pairs, votes)


def _ascended(weights: Weights, lessons: Sequence[_Lesson], random: np.random.Generator) -> Weights:
    """AdaGrad, a chant at a time. The result is the mean of the weights over the later passes."""
    squares = [np.full_like(part, _DAMPING) for part in weights]
    totals, summed = [np.zeros_like(part) for part in weights], 0
    for done in range(PASSES):
        for number in random.permutation(len(lessons)):
            slopes = lessons[number].gradient(weights)
            for part, slope, square, rate in zip(weights, slopes, squares, _RATES, strict=True):
                slope -= _SHRINKING / len(lessons) * part
                square += slope * slope
                part += rate * slope / np.sqrt(square)
            if done >= PASSES // 2:
                summed += 1
                for total, part in zip(totals, weights, strict=True):
                    total += part
    return Weights(*(total * np.float32(_CAUTION / summed) for total in totals))
