"""A neural network with one hidden layer, which scores a note's pitch from all that is known around it.

It finds combinations of facts that no clue lists, and errs in other places than the clues do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.style.chant_clues import REFERENCES, STEP_OF_PAIR, STEPS, WIDTH, Outline
from discant.style.chant_weights import Floats, check_rows, read_rows, written_row

HIDDEN = 128
_VIEWS = ("pitch", "degree", "below_high")
_STEPS_START, _VIEWS_START = WIDTH**2, WIDTH**2 + WIDTH
OUTPUTS = _VIEWS_START + WIDTH * len(_VIEWS)
"""A score for each pair of pitches, for each step, and for each column of each view."""
_REACH = 5
"""It sees the signs of so many notes on either side."""
_NEUME_LETTERS = 4
_FACTS = (
    "final", "first", "low", "high", "width", "from_start", "to_end", "tenth", "three_letters", "in_neume",
    "syllable", "syllable_before", "syllable_after", "syllable_length", "into_syllable", "left_of_syllable",
)  # fmt: skip


def inputs_of(outline: Outline) -> list[list[str]]:
    """For each note, the names of the inputs that are on."""
    signs = ["^"] * _REACH + [facts["sign"] for facts in outline.facts] + ["$"] * _REACH
    return [
        [
            *(f"sign {offset} {signs[note + _REACH + offset]}" for offset in range(-_REACH, _REACH + 1)),
            *(f"{name} {facts[name]}" for name in _FACTS if name in facts),
            f"neume {facts['neume'][: 1 + _NEUME_LETTERS]} {facts['in_neume']}",
            f"neume_before {facts['neume_before'][-_NEUME_LETTERS:]}",
            f"neume_after {facts['neume_after'][:_NEUME_LETTERS]}",
        ]
        for note, facts in enumerate(outline.facts)
    ]


class Layers(NamedTuple):
    inner: Floats
    """A row for each input."""
    outer: Floats
    """A row for each hidden unit."""
    biases: Floats

    def hidden(self, inputs: Floats) -> Floats:
        return np.asarray(np.maximum(inputs @ self.inner, 0))

    def outputs(self, hidden: Floats) -> Floats:
        return hidden @ self.outer + self.biases


class Wiring(NamedTuple):
    """How the notes of one outline are joined to the network."""

    inputs: Floats
    """A row for each note, with 1 for each of its inputs."""
    cells: NDArray[np.int64]
    """By view, note and pitch, the place of its score among the outputs of all notes."""
    known: NDArray[np.bool_]
    """By view and note, whether the template has the pitch that the view counts from."""

    @staticmethod
    def of(outline: Outline, names: Sequence[str]) -> "Wiring":
        columns = {name: column for column, name in enumerate(names)}
        inputs = np.zeros((len(outline), len(names)), np.float32)
        for row, own in zip(inputs, inputs_of(outline), strict=True):
            row[[columns[name] for name in own if name in columns]] = 1
        starts = OUTPUTS * np.arange(len(outline))[:, None] + _VIEWS_START
        cells = [starts + WIDTH * number + outline.columns[view] for number, view in enumerate(_VIEWS)]
        known = [
            [view not in REFERENCES or REFERENCES[view] in facts for facts in outline.facts]
            for view in _VIEWS
        ]
        return Wiring(inputs, np.array(cells), np.array(known)[..., None])

    def scores(self, outputs: Floats) -> Floats:
        """For each note, by the pitch before it and its own."""
        pairs = outputs[:, :_STEPS_START].reshape(-1, WIDTH, WIDTH)
        pitches = (outputs.take(self.cells) * self.known).sum(axis=0)
        return np.asarray(pairs + outputs[:, _STEPS_START + STEPS] + pitches[:, None])

    def output_slopes(self, slopes: Floats) -> Floats:
        """A gradient by the outputs, from that by the scores."""
        of_views = slopes.sum(axis=1) * self.known
        sums = np.bincount(self.cells.ravel(), of_views.ravel(), len(slopes) * OUTPUTS)
        outputs, of_pairs = sums.astype(np.float32).reshape(-1, OUTPUTS), slopes.reshape(len(slopes), -1)
        outputs[:, :_STEPS_START], outputs[:, _STEPS_START:_VIEWS_START] = of_pairs, of_pairs @ STEP_OF_PAIR
        return outputs


@dataclass(frozen=True)
class Network:
    """Its layers as they are stored."""

    inner: Mapping[str, str]
    outer: Sequence[str]
    biases: str

    @staticmethod
    def of(names: Sequence[str], layers: Layers) -> "Network":
        inner = dict(zip(names, map(written_row, layers.inner), strict=True))
        return Network(inner, [*map(written_row, layers.outer)], written_row(layers.biases))

    def scores(self, outline: Outline) -> Floats:
        layers = Layers(read_rows([*self.inner.values()]), read_rows(self.outer), read_rows([self.biases]))
        wiring = Wiring.of(outline, [*self.inner])
        return wiring.scores(layers.outputs(layers.hidden(wiring.inputs)))

    @staticmethod
    def from_json(data: Any) -> "Network":
        network = Network(data["inner"], data["outer"], data["biases"])
        if not (network.inner and network.outer):
            raise ValueError("its network has an empty layer")
        check_rows(network.inner.values(), len(network.outer), "the network's inputs")
        check_rows([*network.outer, network.biases], OUTPUTS, "the network's outputs")
        return network
