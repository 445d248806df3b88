"""Learning a restorer's network, by RMSProp with dropout, a chant at a time."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from discant.clock import Progress
from discant.style.chant_examples import FEWEST_CASES, Answer, Example
from discant.style.chant_network import HIDDEN, OUTPUTS, Layers, Network, Wiring, inputs_of
from discant.style.chant_weights import Floats

PASSES = 30
_INPUTS_KEPT, _UNITS_KEPT = 0.7, 0.5
"""The rest are dropped at random in each step, so that the network cannot learn the chants by heart."""
_FIRST_SPREAD = 0.1
_RATE, _DAMPING, _DECAY = 0.004, 0.1, 0.0003
_STEPS_OF_SQUARES, _STEPS_OF_MEAN = 100, 200
"""About how far back the running means reach, of the squared gradients and of the weights."""


def fit_network(
    examples: Sequence[Example], random: np.random.Generator, progress: Progress | None
) -> Network:
    """The result is the running mean of the weights."""
    counts = Counter(name for outline, _ in examples for own in inputs_of(outline) for name in own)
    names = sorted(name for name, count in counts.items() if count >= FEWEST_CASES)
    lessons = [(Wiring.of(example.outline, names), Answer.of(*example)) for example in examples]
    layers = Layers(
        random.normal(0, _FIRST_SPREAD, (len(names), HIDDEN)).astype(np.float32),
        np.zeros((HIDDEN, OUTPUTS), np.float32),
        np.zeros(OUTPUTS, np.float32),
    )
    squares, means = ([np.zeros_like(part) for part in layers] for _ in range(2))
    order = (number for _ in range(PASSES) for number in random.permutation(len(lessons)))
    for step, number in enumerate(order, 1):
        if progress and not step % len(lessons):
            progress(f"learning, {100 * step // (PASSES * len(lessons))}%")
        wiring, answer = lessons[number]
        inputs = wiring.inputs * _dropout(wiring.inputs.shape, _INPUTS_KEPT, random)
        units = _dropout((len(inputs), HIDDEN), _UNITS_KEPT, random)
        slopes = gradient(layers, wiring._replace(inputs=inputs), units, answer)
        for part, slope, square, mean in zip(layers, slopes, squares, means, strict=True):
            square += (slope * slope - square) / min(step, _STEPS_OF_SQUARES)
            part += _RATE * slope / (np.sqrt(square) + _DAMPING) - _DECAY * part
            mean += (part - mean) / min(step, _STEPS_OF_MEAN)
    return Network.of(names, Layers(*means))


def gradient(layers: Layers, wiring: Wiring, units: Floats, answer: Answer) -> Layers:
    """Of the log of the chant's probability, when each note's hidden units are scaled by `units`."""
    hidden = layers.hidden(wiring.inputs) * units
    of_outputs = wiring.output_slopes(answer.errors(wiring.scores(layers.outputs(hidden))))
    of_hidden = of_outputs @ layers.outer.T * units * (hidden > 0)
    return Layers(wiring.inputs.T @ of_hidden, hidden.T @ of_outputs, of_outputs.sum(axis=0))


def _dropout(shape: tuple[int, ...], kept: float, random: np.random.Generator) -> Floats:
    return np.asarray((random.random(shape, np.float32) < kept) / np.float32(kept))
