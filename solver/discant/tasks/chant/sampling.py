"""Holding draws against the rules that no table can hold."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from discant.clock import Clock
from discant.engines.problem import PER_BIT, Ints
from discant.errors import LimitReached
from discant.templates.contour.compiling import Compiled

PATIENCE = 5_000
"""Draws, beside 20 for each melody that is asked for."""
_BATCH_NOTES = 2_000_000


class Draws(NamedTuple):
    values: Ints
    costs: dict[str, Ints]
    exact: bool


def kept_draws(
    draw: Callable[[int], Ints], compiled: Compiled, count: int, random: np.random.Generator, clock: Clock
) -> Draws:
    """So many draws that no rule bans, weighed by the rules' costs.

    Each gets a key: its cost above the least there can be, plus log2 of a random number. Keeping those
    below 0 is rejection sampling, and exact. If too few come, the lowest keys are a weighted sample.
    """
    names = [test.name for rules in compiled.rules for test in rules.tests]
    values, keys = np.zeros((0, max(compiled.variables) + 1), np.int64), np.zeros(0)
    charges, bans = np.zeros((0, len(names)), np.int64), Counter[str]()
    batch, tried = count, 0
    while (keys <= 0).sum() < count:
        extensions = len(keys) if len(keys) < count else 0  # while some are missing, each find earns one
        if tried > 20 * count + PATIENCE * (1 + extensions):
            break
        clock.tick(f"sampling ({len(keys)} of {count})")
        if len(new := draw(batch)):
            allowed, costs, least = np.ones(len(new), np.bool_), np.zeros((len(new), len(names)), np.int64), 0
            for column, (accepted, cost, floor) in enumerate(compiled.judged(new)):
                allowed, costs[:, column], least = allowed & accepted, cost, least + floor
                bans[names[column]] += int((~accepted).sum())
            own = np.maximum((costs.sum(axis=1) - least) / PER_BIT + np.log2(1 - random.random(len(new))), 0)
            keys = np.concatenate([keys, own[allowed]])
            best = np.argsort(keys, kind="stable")[:count]
            keys = keys[best]
            values = np.vstack([values, new[allowed]])[best]
            charges = np.vstack([charges, costs[allowed]])[best]
        tried, batch = tried + batch, max(200, min(2 * batch, _BATCH_NOTES // len(compiled.suite)))
    if len(keys) < count:
        cause = f"the rule {bans.most_common(1)[0][0]} rejects" if bans.total() else "dead ends stop"
        raise LimitReached(
            f"{cause} {tried - len(keys):,} of {tried:,} draws; the template may be impossible"
        )
    totals = {name: charges[:, np.equal(names, name)].sum(axis=1) for name in names}
    return Draws(values, totals, bool((keys <= 0).all()))
