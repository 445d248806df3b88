"""A model of a chant's pitches given its whole outline: a conditional random field over neighbouring notes.

Each case of a clue has a row of weights, and each kind of vote of the concordance has one weight. The score
of a melody is their sum, blended with the score of a network. Its probability is in proportion to e to that
power.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.lazy import cached_property
from discant.style.chant_clues import CLUES, PITCHES, STEPS, WIDTH, Clue, Outline
from discant.style.chant_network import Network
from discant.style.chant_runs import LENGTHS, VOICES, Concordance
from discant.style.chant_weights import Floats, check_rows, read_rows, written_row

_BLEND = 0.46
"""What the clues and the network each count. At a half, the confidence is too high on unseen chants."""

Rows = Mapping[Clue, Mapping[str, int]]
"""For each case of each clue, its row of weights. Row 0 is all zeros, for the cases that have none."""


class Weights(NamedTuple):
    singles: Floats
    """Rows for the views of one note and for steps."""
    pairs: Floats
    """Rows with a column for each two pitches."""
    votes: Floats
    """By voice and length."""


class Evidence(NamedTuple):
    """Where the weights for one outline are. The first axis of cells and rows is the clue."""

    pitch_cells: NDArray[np.int32]
    step_cells: NDArray[np.int32]
    pair_rows: NDArray[np.int32]
    votes: Floats

    @staticmethod
    def of(outline: Outline, rows: Rows, votes: Floats) -> "Evidence":
        pitches, steps, pairs = [], [], []
        for clue, numbers in rows.items():
            own = np.array([0 if case is None else numbers.get(case, 0) for case in clue.cases(outline)])
            if clue.view == "pair":
                pairs.append(own)
            elif clue.view == "step":
                steps.append(own[:, None] * WIDTH + PITCHES)
            else:
                pitches.append(own[:, None] * WIDTH + outline.columns[clue.view])
        return Evidence(
            np.array(pitches, np.int32).reshape(-1, len(outline), WIDTH),
            np.array(steps, np.int32).reshape(-1, len(outline), WIDTH),
            np.array(pairs, np.int32).reshape(-1, len(outline)),
            votes,
        )

    def scores(self, weights: Weights) -> Floats:
        """For each note, by the pitch before it and its own. The first note follows its own pitch."""
        voted = np.einsum("vl,vlnc->vnc", weights.votes, self.votes)
        pitches = weights.singles.take(self.pitch_cells).sum(axis=0) + voted[:-1].sum(axis=0)
        steps = weights.singles.take(self.step_cells).sum(axis=0) + voted[-1]
        pairs = weights.pairs[self.pair_rows].sum(axis=0).reshape(-1, WIDTH, WIDTH)
        return np.asarray(pairs + steps[:, STEPS] + pitches[:, None])


@dataclass(frozen=True)
class Restorer:
    """Its weights are kept as they are stored, since most commands never use them."""

    clues: Mapping[Clue, Mapping[str, str]]
    votes: str
    concordance: Concordance
    network: Network | None

    @staticmethod
    def of(rows: Rows, weights: Weights, concordance: Concordance, network: Network | None) -> "Restorer":
        clues = {
            clue: {
                case: written_row((weights.pairs if clue.view == "pair" else weights.singles)[row])
                for case, row in numbers.items()
            }
            for clue, numbers in rows.items()
        }
        return Restorer(clues, written_row(weights.votes), concordance, network)

    def bits(self, outline: Outline) -> NDArray[np.float64]:
        """The cost of each note, by the pitch before it and its own. Only differences have a meaning."""
        rows, weights = self._weights
        scores = Evidence.of(outline, rows, self.concordance.votes(outline)).scores(weights)
        if self.network:
            scores = np.float32(_BLEND) * (scores + self.network.scores(outline))
        return np.asarray((scores.max(axis=(1, 2), keepdims=True) - scores) / np.log(2), np.float64)

    @cached_property
    def _weights(self) -> tuple[Rows, Weights]:
        singles, pairs = ["0 " * WIDTH], ["0 " * WIDTH**2]
        rows = {}
        for clue, cases in self.clues.items():
            texts = pairs if clue.view == "pair" else singles
            rows[clue] = {case: row for row, case in enumerate(cases, len(texts))}
            texts += cases.values()
        votes = read_rows([self.votes]).reshape(VOICES, len(LENGTHS))
        return rows, Weights(read_rows(singles), read_rows(pairs), votes)

    @staticmethod
    def from_json(data: Any) -> "Restorer":
        named, clues = {str(clue): clue for clue in CLUES}, {}
        for name, cases in data["weights"].items():
            if name not in named:
                raise ValueError(f"it weighs the unknown clue {name:.60}")
            check_rows(cases.values(), WIDTH**2 if named[name].view == "pair" else WIDTH, name)
            clues[named[name]] = cases
        check_rows([data["votes"]], VOICES * len(LENGTHS), "the votes")
        network = None if data["network"] is None else Network.from_json(data["network"])
        return Restorer(clues, data["votes"], Concordance.checked(data["runs"]), network)

    def to_json(self) -> dict[str, object]:
        weights = {str(clue): cases for clue, cases in self.clues.items()}
        network = asdict(self.network) if self.network else None
        return {"weights": weights, "votes": self.votes, "runs": self.concordance.counts, "network": network}
