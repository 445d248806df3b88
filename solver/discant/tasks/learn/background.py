"""Background predicates as tables of numbered constants.

Facts are fetched whole. A predicate that has rules may depend on which arguments are bound, so it is asked in
just the way that a clause would call it, once for each different call.
"""

from dataclasses import dataclass, field

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Bools, Ints
from discant.lazy import cached_property
from discant.prolog.worker import Worker

MOST_CALLS = 300_000
"""Of one predicate."""
_MIXERS = np.random.default_rng(0).integers(2**62, size=32) * 2 + 1


class Unusable(Exception):
    """A call raises an error, does not end, or leaves an argument unbound."""


def keys_of(tuples: Ints) -> Ints:
    """A 64-bit hash of each row."""
    return np.asarray((tuples + 1) @ _MIXERS[: tuples.shape[1]])


@dataclass
class _Mode:
    answers: Ints
    keys: Ints
    """Of the calls that hold, in order, as are those that were asked."""
    outputs: dict[int, Ints] = field(default_factory=dict)
    asked: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    broken: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(eq=False)
class Relation:
    name: str
    """As Prolog writes it."""
    number: int
    types: tuple[str | None, ...]
    inputs: tuple[bool, ...]
    worker: Worker
    clock: Clock
    trouble: str = ""
    """What went wrong with a call, if any did."""
    has_held: bool = False
    _modes: dict[tuple[int, ...], _Mode] = field(default_factory=dict)
    _calls: int = 0
    _seen: dict[int, Ints] = field(default_factory=dict)
    """By position, until more answers come."""

    @cached_property
    def _whole(self) -> tuple[bool, Ints | None]:
        """Whether it is all facts, and its answers with nothing bound, if it gives them."""
        facts, rows = self.worker.whole_relation(self.number, self.clock)
        is_told = rows is not None and (facts or (len(rows) > 1 and not any(self.inputs)))
        return facts, None if not is_told else np.array(rows, np.int64).reshape(-1, len(self.types))

    @property
    def _facts(self) -> Ints | None:
        is_facts, table = self._whole
        return table if is_facts else None

    def afresh(self) -> "Relation":
        """With nothing asked yet, and so with all its calls to spend."""
        return Relation(self.name, self.number, self.types, self.inputs, self.worker, self.clock)

    @property
    def is_computed(self) -> bool:
        return self._facts is None

    def values(self, position: int) -> Ints:
        """Those seen there so far."""
        if self._facts is not None:
            return self._all_values[position]
        if position not in self._seen:
            columns = [
                *self._all_values[position : position + 1],
                *(mode.answers[:, position] for mode in self._modes.values()),
            ]
            self._seen[position] = np.unique(np.concatenate([np.zeros(0, np.int64), *columns]))
        return self._seen[position]

    @cached_property
    def _all_values(self) -> list[Ints]:
        return [] if self._whole[1] is None else [np.unique(column) for column in self._whole[1].T]

    def may_take(self, position: int, values: Ints) -> bool:
        return (
            self._whole[1] is None
            or not len(self._whole[1])
            or bool(np.isin(values, self.values(position)).any())
        )

    def holds(self, bound: tuple[int, ...], calls: Ints) -> Bools:
        """For each call, a row of values for the `bound` positions."""
        return _among(keys_of(calls), self._answered(bound, calls).keys)

    def outputs(self, bound: tuple[int, ...], calls: Ints, position: int) -> tuple[Ints, Ints, Ints]:
        """Values at that position, and for each call where its own start among them, and how many
        they are.
        """
        mode = self._answered(bound, calls)
        if position not in mode.outputs:
            pairs = np.column_stack([keys_of(mode.answers[:, bound]), mode.answers[:, position]])
            mode.outputs[position] = np.unique(pairs, axis=0).T.copy()
        (keys, values), asked = mode.outputs[position], keys_of(calls)
        starts = keys.searchsorted(asked)
        return values, starts, keys.searchsorted(asked, "right") - starts

    def _answered(self, bound: tuple[int, ...], calls: Ints) -> _Mode:
        facts = self._facts
        if bound not in self._modes:
            answers = np.zeros((0, len(self.types)), np.int64) if facts is None else facts
            self._modes[bound] = _Mode(answers, np.sort(keys_of(answers[:, bound])))
        mode, keys = self._modes[bound], keys_of(calls)
        if facts is None and (new := ~_among(keys, mode.asked)).any():
            if np.isin(keys, mode.broken).any() or self._calls + new.sum() > MOST_CALLS:
                raise Unusable
            rows, done, trouble = self.worker.call_relation(
                self.number, bound, calls[new].tolist(), self.clock
            )
            self._calls, mode.outputs, self._seen = self._calls + done, {}, {}
            mode.answers = np.vstack([mode.answers, np.array(rows, np.int64).reshape(-1, len(self.types))])
            mode.keys, mode.asked = (
                np.sort(keys_of(mode.answers[:, bound])),
                np.union1d(mode.asked, keys[new][:done]),
            )
            if trouble:
                mode.broken, self.trouble = np.append(mode.broken, keys[new][done]), trouble
                raise Unusable
        self.has_held |= len(mode.answers) > 0
        return mode


def _among(keys: Ints, ordered: Ints) -> Bools:
    return ordered.searchsorted(keys, "right") > ordered.searchsorted(keys)
