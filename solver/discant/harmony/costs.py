"""Which of a model's numbers count for each state at each moment, and for each two neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from discant.engines.chain import Chain, Costs, GroupedChain
from discant.harmony.cues import Cue
from discant.harmony.model import REACH, HarmonyModel, Numbers
from discant.harmony.states import States

_ROWS_AT_ONCE = 256
_STAYS, _SAME_ROOT, _SAME_KEY, _NEW_KEY = range(4)


class _Rows(NamedTuple):
    """The cues of one kind."""

    moments: Numbers
    names: Numbers
    notes: Numbers
    """The distinct pairs of a note and the next."""
    which: Numbers
    """Each row's pair."""


class _Term(NamedTuple):
    """A cost lies at a name's offset, plus the cell of the row's notes and the state's class."""

    rows: _Rows
    offsets: Numbers
    cells: Numbers
    classes: Numbers


def numbered_cues(model: HarmonyModel, cues: Mapping[str, Sequence[Cue]]) -> dict[str, _Rows]:
    found = {}
    for kind, own in cues.items():
        pairs: dict[tuple[int, int], int] = {}
        which = np.array([pairs.setdefault((cue.note, cue.next_note), len(pairs)) for cue in own], np.intp)
        names = model.numbers(kind, (name for cue in own for name in cue.names))
        moments = np.array([cue.moment for cue in own], np.intp)
        notes = np.array(list(pairs), np.intp).reshape(-1, 2)
        found[kind] = _Rows(moments, names.reshape(len(own), -1 if own else 1), notes, which)
    return found


def _apart(first: Numbers, second: Numbers) -> Numbers:
    return np.asarray(np.clip(first - second, -REACH, REACH) + REACH)


class Features:
    def __init__(self, model: HarmonyModel, states: States, cues: Mapping[str, _Rows]) -> None:
        self.model, self.states, self.cues = model, states, cues
        self.length = len(cues["place"].moments)
        self._named = {kind: model.numbers(kind, names)[states.entry] for kind, names in states.names.items()}
        self._terms = list(self._node_terms())
        motion = cues["motion"]
        self._motions, self._tops = np.zeros(self.length, np.intp), np.zeros((self.length, 2), np.intp)
        self._motions[motion.moments], self._tops[motion.moments] = (
            motion.names[:, 0],
            motion.notes[motion.which],
        )

    def _node_terms(self) -> Iterator[_Term]:
        states, named, model = self.states, self._named, self.model

        def term(table: str, kind: str, classes: Numbers, *columns: Numbers) -> _Term:
            rows = self.cues[kind]
            offsets = model.cells(table, rows.names) - model.starts[table]
            return _Term(rows, offsets, np.atleast_2d(model.cells(table, 0, *columns)), classes)

        def notes(kind: str, column: int = 0) -> Numbers:
            return self.cues[kind].notes[:, column, None]

        def factors(notes: Numbers) -> Numbers:
            return np.asarray(sum((own == notes) * rank for rank, own in enumerate(states.notes[some].T, 1)))

        some, classes = states.by_chord
        is_bass, goes_in = notes("note") == states.bass[some], factors(notes("note", 1)) > 0
        yield term("role", "note", classes, factors(notes("note")), 1 * is_bass, 1 * goes_in)
        yield term("presence", "presence", classes, named["quality"][some], factors(notes("presence")))
        some, classes = states.by_key
        yield term(
            "degree", "anchor", classes, states.mode[some], _apart(notes("anchor"), states.tonic[some])
        )
        some, classes = states.by_entry
        for table in ("numeral", "stem", "shape"):
            yield term(table, "place", classes, named[table][some])
        some, classes = states.by_stem
        yield term(
            "line_stem", "line", classes, named["stem"][some], _apart(notes("line"), states.tonic[some])
        )
        some, classes = states.by_state
        yield term("line_numeral", "side", classes, named["numeral"], _apart(notes("side"), states.tonic))

    def node_costs(self) -> Costs:
        """By moment and state."""
        weights = self.model.weights
        sums: dict[int, tuple[Costs, Numbers]] = {}
        for rows, offsets, cells, classes in self._terms:
            total, _ = sums.setdefault(id(classes), (np.zeros((self.length, cells.shape[1])), classes))
            low, high = int(cells.min(initial=len(weights))), int(cells.max(initial=0)) + 1
            for start in range(0, len(offsets), _ROWS_AT_ONCE):
                part = slice(start, start + _ROWS_AT_ONCE)
                own, moments = cells[rows.which[part]], rows.moments[part]
                if high - low < cells.shape[1]:  # few cells for many classes, so the names are summed first
                    summed = weights[offsets[part, :, None] + np.arange(low, high)].sum(axis=1)
                    costs = summed.take(own + (np.arange(len(own)) * (high - low) - low)[:, None])
                else:
                    costs = sum(weights.take(own + column[:, None]) for column in offsets[part].T)
                span = np.arange(moments[0], moments[-1] + 1)
                total[span] += costs if np.array_equal(span, moments) else (span[:, None] == moments) @ costs
        return np.asarray(sum(total.take(classes, axis=1) for total, classes in sums.values()))

    def node_cells(self, moments: Numbers, states: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
        """The cells that count for these states at these moments, each with its place among them."""
        for rows, offsets, cells, classes in self._terms:
            first, last = (np.searchsorted(rows.moments, moments, side) for side in ("left", "right"))
            places = np.repeat(np.arange(len(moments)), last - first)
            row = np.arange(len(places)) + (last - np.cumsum(last - first))[places]
            yield offsets[row] + cells[rows.which[row], classes[states[places]], None], places[:, None]

    def _timeless_cells(self, first: Numbers, second: Numbers) -> Iterator[Numbers]:
        """Cell 0 belongs to an unknown name, and stands for none."""
        states, named, cells = self.states, self._named, self.model.cells
        root = states.root[first]
        same_key = states.key[first] == states.key[second]
        yield cells("numerals", named["numeral"][first], named["numeral"][second]) * same_key
        yield cells(
            "shapes", named["shape"][first], named["shape"][second], _apart(states.root[second], root)
        )
        yield cells(
            "approach", named["quality"][first], _apart(root, states.tonic[second]), named["stem"][second]
        )
        yield self._key_cells(first, second) * ~same_key
        yield cells("leaving", named["stem"][first]) * ~same_key
        yield cells("entering", named["stem"][second]) * ~same_key

    def _key_cells(self, first: Numbers, second: Numbers) -> Numbers:
        mode, tonic = self.states.mode, self.states.tonic
        return self.model.cells("keys", mode[first], mode[second], _apart(tonic[second], tonic[first]))

    def edge_cells(self, moments: Numbers, first: Numbers, second: Numbers) -> Iterator[Numbers]:
        """The cells that count on the way into these moments. All three are broadcast."""
        states, cells = self.states, self.model.cells
        yield from self._timeless_cells(first, second)
        roots = _apart(states.root[second], states.root[first])
        move = np.where(first == second, _STAYS, np.where(roots == REACH, _SAME_ROOT, _SAME_KEY))
        move[states.key[first] != states.key[second]] = _NEW_KEY
        for names in self.cues["step"].names.T:
            yield cells("move", names[moments], move)
        basses = states.bass[first], states.bass[second]
        yield cells("roots", self.cues["passage"].names[moments, 0], roots, _apart(basses[1], basses[0]))
        if (motions := self._motions[moments]).any():
            above = (_apart(self._tops[moments, side], basses[side]) for side in (0, 1))
            yield cells("outer_voices", motions, *above) * (motions > 0)

    def likeliest(self, nodes: Costs, count: int) -> Numbers:
        """So many states for each moment, by a chain that leaves out what ties a state to a certain other."""
        model, weights, shape = self.model, self.model.weights, self.states.shape
        numbers = np.arange(nodes.shape[1]).reshape(shape)
        of_mode, of_key = numbers[:, 0], numbers[:, :, 0].ravel()
        within = sum(
            weights.take(own) for own in self._timeless_cells(of_mode[:, :, None], of_mode[:, None, :])
        )
        between = weights[self._key_cells(of_key[:, None], of_key)]
        np.fill_diagonal(between, np.inf)
        leaving, entering = (
            model.table(name)[self._named["stem"][of_mode]] for name in ("leaving", "entering")
        )
        moves = model.table("move")[self.cues["step"].names[1:]].sum(axis=1)
        moves[:, _STAYS] += model.table("roots")[self.cues["passage"].names[1:, 0], REACH, REACH]
        staying, changing = (moves[:, move] - moves[:, _SAME_KEY] for move in (_STAYS, _NEW_KEY))
        chain = GroupedChain(
            nodes.reshape(-1, *shape), np.asarray(within), leaving, entering, between, staying, changing
        )
        return np.argpartition(-chain.likelihoods(), count, axis=1)[:, :count].copy()

    def chain(self, nodes: Costs, kept: Numbers) -> Chain:
        """Over the states that are kept at each moment."""
        edges = np.zeros((self.length - 1, kept.shape[1], kept.shape[1]))
        at_once = max(1, 16_000 // kept.shape[1] ** 2)
        for start in range(1, self.length, at_once):
            moments = np.arange(start, min(start + at_once, self.length))
            part = edges[start - 1 :][:at_once]
            for cells in self.edge_cells(
                moments[:, None, None], kept[moments - 1, :, None], kept[moments, None, :]
            ):
                part += self.model.weights.take(cells)
        return Chain(np.take_along_axis(nodes, kept, axis=1), edges)
