"""Moving costs between diagrams that share variables, until they nearly agree on the best values.

No solution's total changes, but the sum of the diagrams' least costs rises: it is a lower bound, and their
costs to go become a good guide. The method is min-marginal averaging, a block ascent on the Lagrangian dual.
"""

from collections.abc import Sequence
from dataclasses import replace

from discant.clock import Clock
from discant.engines.averaging import ABSENT, Averager
from discant.engines.diagram import Diagram

MOST_ROUNDS = 40
SMALL_GAIN = 150


def balanced(diagrams: Sequence[Diagram], sizes: Sequence[int], clock: Clock, effort: float) -> list[Diagram]:
    """`effort` limits the arcs that are visited.

    Under a time limit it stops when half of the time is gone.
    """
    averager, arcs = Averager(diagrams, sizes), sum(diagram.arcs for diagram in diagrams)
    gains, reserve = [0] * len(diagrams), clock.remaining / 2
    for _ in range(max(1, min(MOST_ROUNDS, int(effort / (2 * arcs))))):
        clock.tick("tightening the bound")
        before, gains = sum(gains), averager.round()
        if sum(gains) - before < SMALL_GAIN or sum(gains) > ABSENT // 4 or clock.remaining < reserve:
            break
    averager.finish()
    return [
        Diagram(
            [replace(layer, costs=own) for layer, own in zip(diagram.layers, costs, strict=True)],
            diagram.scope,
            diagram.least + gain,
        )
        for diagram, costs, gain in zip(diagrams, averager.costs, gains, strict=True)
    ]
