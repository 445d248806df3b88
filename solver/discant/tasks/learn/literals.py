"""The frames of a relational task.

A literal that gives at most one answer adds a column to a frame. One that gives several makes a deeper
frame, with a row for each. Every other literal is a test on the columns, as it stands or negated.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, product, zip_longest
from math import prod

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Bools, Ints
from discant.lazy import cached_property
from discant.tasks.learn.background import Relation, Unusable
from discant.tasks.learn.bindings import ANY, CONSTANT, Bindings, Constant, Literal, Opening, Variable
from discant.tasks.learn.covering import DOUBT
from discant.tasks.learn.frames import Frame, layered

MOST_VARIABLES, NEW_VARIABLES = 60, 24
MOST_CONSTANTS = 40
"""Values of one argument. Where there are more, they are names of things, and no clause mentions them."""
MOST_TESTS, MOST_SHAPES = 2_000, 20_000
MOST_FRAMES, MOST_IN_ALL = 200, 16_000
"""Frames, and the tests of all of them."""
WORK = 250_000_000
"""Cells of tests in all the frames."""
_WORK_A_TEST = 2_000
_MOST_WITH_SOURCES = 3_000
"""Literals to try. Arithmetic on constants gives new values without end, and Prolog must be asked of each."""
_TO_NAME = 20
"""Examples for each thing that they name, before a clause may name such things too."""


def sources_among(relations: Sequence[Relation]) -> Iterator[Relation]:
    """Predicates such as `two(2)`, which give a value that a computed predicate could not find itself."""
    takers = [each for each in relations if len(each.types) > 1 and each.is_computed]
    kinds = {kind for taker in takers for kind in taker.types}
    most = MOST_CONSTANTS if any(any(taker.inputs) for taker in takers) else 1
    for relation in relations if takers else ():
        kind = relation.types[0]
        if relation.inputs == (False,) and (kind is None or not kinds.isdisjoint({kind, None})):
            with suppress(Unusable):
                if 0 < len(relation.outputs((), np.zeros((1, 0), np.int64), 0)[0]) <= most:
                    yield relation


@dataclass
class Space:
    relations: Sequence[Relation]
    examples: Ints
    types: Sequence[str | None]
    most_variables: int
    longest: int
    clock: Clock
    unbound: frozenset[int] = frozenset()
    """Arguments of the head that no literal may need a value of."""
    sources: Sequence[Relation] = ()
    """Those that may bind a variable out of nothing."""
    bindings: dict[Frame, Bindings] = field(default_factory=dict)
    _work: int = 0
    _tried: int = 0

    def levels(self) -> Iterator[list[Frame]]:
        """Frames with no literal of several answers, then with one, and so on while the work allows."""
        heads = [Variable(column, kind) for column, kind in zip(self.examples.T, self.types, strict=True)]
        root = Bindings(np.arange(len(self.examples)), heads)
        if self._has_room(0, 1):
            self._add_variables(root, [(relation, (ANY,)) for relation in self.sources])
        level = [self._frame(root, 0)]
        while level:
            yield level
            parents = (self.bindings[frame] for frame in level)
            choices = zip_longest(*([(parent, n) for n in range(len(parent.openings))] for parent in parents))
            deeper = (self._deeper(*choice) for choice in chain.from_iterable(choices) if choice)
            level = [self._frame(child, len(child.variables) - 1) for child in deeper if child]

    @property
    def _has_asked_enough(self) -> bool:
        return bool(self.sources) and self._tried > _MOST_WITH_SOURCES

    def _deeper(self, parent: Bindings, index: int) -> Bindings | None:
        """It keeps only the later openings, since their order does not matter."""
        needs = parent.always_needs | parent.needs(parent.openings[index].shape)
        if (
            len(self.bindings) >= MOST_FRAMES
            or self._has_asked_enough
            or sum(len(each.tests) for each in self.bindings.values()) >= MOST_IN_ALL
            or len(parent.variables) >= MOST_VARIABLES
            or not self._has_room(needs, 1)
        ):
            return None
        values, starts, counts = self._outputs(parent, parent.openings[index])
        work_per_row = len(self.examples) * (len(parent.tests) + 50) * 4
        if not counts.any() or self._work + int(counts.max()) * work_per_row > WORK:
            return None
        rows = np.repeat(np.arange(len(counts)), counts)
        if self._work + np.bincount(parent.owners[rows]).max() * work_per_row > WORK:
            return None
        column = values[starts[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)]
        variables = [variable._replace(values=variable.values[rows]) for variable in parent.variables]
        child = Bindings(
            parent.owners[rows],
            variables,
            0,
            list(parent.tests),
            [holds[rows] for holds in parent.holds],
            parent.openings[index:],
        )
        self._bind(child, parent.openings[index], column)
        child.always_needs = needs | child.variables[-1].needs
        return child

    def _has_room(self, needs: int, variables: int) -> bool:
        return (
            needs.bit_count() < self.longest
            and len(self.types) + needs.bit_count() + variables <= self.most_variables
        )

    def _frame(self, bindings: Bindings, first_new: int) -> Frame:
        fresh = first_new
        for _ in range(3):
            count = len(bindings.variables)
            self._add_variables(bindings, self._shapes(bindings, fresh, [ANY]))
            fresh = count
        self._add_tests(bindings, self._shapes(bindings, first_new, [ANY, CONSTANT]))

        def fits(tests: Sequence[int]) -> bool:
            return len(self.types) + bindings.count_variables(tests) <= self.most_variables

        rows, passing = layered(bindings.holds, bindings.owners, len(self.examples))
        self._work += 64 * (rows.size + passing.size)
        needs = np.array([bindings.needs(test.arguments) for test in bindings.tests], np.uint64)
        prices = np.array([self._price(test) for test in bindings.tests])
        frame = Frame(
            rows,
            passing,
            prices,
            needs,
            bindings.always_needs,
            0,
            self.longest,
            fits,
            bindings.loose_ends,
        )
        self.bindings[frame] = bindings
        return frame

    def _price(self, test: Literal) -> float:
        """Among few examples, a negation or an _ fits by chance too easily."""
        constants = [argument.number for argument in test.arguments if isinstance(argument, Constant)]
        loose = (test.negated + test.arguments.count(ANY)) * (0.2 + DOUBT / len(self.examples))
        return 1 + loose + sum(2 if constant in self._named else 0.05 for constant in constants)

    @cached_property
    def _named(self) -> set[int]:
        return set(np.unique(self.examples).tolist())

    def _shapes(
        self, bindings: Bindings, fresh: int, others: list[int]
    ) -> list[tuple[Relation, tuple[int, ...]]]:
        """Arguments that use a variable from `fresh` on, those that need the fewest literals first."""
        shapes, seen = [], [bindings.coded(number)[0] for number in range(len(bindings.variables))]
        for relation in self.relations:
            choices = [
                [other for other in others if other != ANY or not relation.inputs[position]]
                + [
                    number
                    for number, variable in enumerate(bindings.variables)
                    if (
                        kind == variable.type
                        if kind and variable.type
                        else relation.may_take(position, seen[number])
                    )
                ]
                for position, kind in enumerate(relation.types)
            ]
            while prod(map(len, choices)) > MOST_SHAPES:
                longest = max(choices, key=len)
                longest.pop()
            for shape in product(*choices):
                used = [argument for argument in shape if argument >= 0]
                needs = bindings.always_needs | bindings.needs(used)
                if (
                    used
                    and max(used) >= fresh
                    and len(set(used)) == len(used)
                    and not (self.unbound and self.unbound & Literal(relation, shape).required)
                    and self._has_room(needs, shape.count(ANY))
                ):
                    shapes.append((needs.bit_count() + shape.count(CONSTANT) / 4, relation, shape))
        return [(relation, shape) for _, relation, shape in sorted(shapes, key=lambda entry: entry[0])]

    @staticmethod
    def _outputs(bindings: Bindings, opening: Opening) -> tuple[Ints, Ints, Ints]:
        calls, which = bindings.calls(opening.shape)
        bound = tuple(position for position, argument in enumerate(opening.shape) if argument >= 0)
        values, starts, counts = opening.relation.outputs(bound, calls, opening.position)
        return values, np.append(starts, 0)[which], np.append(counts, 0)[which]

    @staticmethod
    def _bind(bindings: Bindings, opening: Opening, column: Ints) -> None:
        relation, shape, position = opening
        number = len(bindings.variables)
        literal = Literal(relation, (*shape[:position], number, *shape[position + 1 :]))
        bindings.variables.append(
            Variable(column, relation.types[position], bindings.needs(shape) | 1 << number, literal)
        )

    def _add_variables(self, bindings: Bindings, shapes: list[tuple[Relation, tuple[int, ...]]]) -> None:
        """Those that need the fewest literals, and among them first those whose literals have the
        fewest inputs.
        """
        known = {variable.values.tobytes() for variable in bindings.variables}
        most = len(bindings.variables) + NEW_VARIABLES
        openings = [
            Opening(relation, shape, n) for relation, shape in shapes for n, a in enumerate(shape) if a == ANY
        ]
        openings.sort(
            key=lambda opening: (
                bindings.needs(opening.shape).bit_count(),
                sum(a >= 0 for a in opening.shape),
            )
        )
        for opening in openings[: 10 * NEW_VARIABLES]:
            self.clock.tick("tabling the background")
            self._work += len(bindings.owners) + _WORK_A_TEST
            with suppress(Unusable):
                values, starts, counts = self._outputs(bindings, opening)
                column = np.append(values, -1)[np.where(counts, starts, -1)]
                if counts.max() > 1:
                    bindings.openings = [*bindings.openings, opening][:NEW_VARIABLES]
                elif (
                    counts.any()
                    and column.tobytes() not in known
                    and len(bindings.variables) < min(most, MOST_VARIABLES - 6)
                ):
                    known.add(column.tobytes())
                    self._bind(bindings, opening, column)

    def _add_tests(self, bindings: Bindings, shapes: list[tuple[Relation, tuple[int, ...]]]) -> None:
        rows, most = len(bindings.owners), len(bindings.tests) + MOST_TESTS
        known = {
            np.packbits(holds).tobytes()
            for holds in (np.zeros(rows, np.bool_), np.ones(rows, np.bool_), *bindings.holds)
        }
        negations: list[tuple[Literal, Bools]] = []
        for relation, shape in shapes:
            is_spent = self._work > WORK and len(bindings.tests) > 100
            if len(bindings.tests) + len(negations) >= most or is_spent or self._has_asked_enough:
                break
            self.clock.tick("tabling the background")
            bound = tuple(position for position, argument in enumerate(shape) if argument != ANY)
            for literal in self._with_constants(relation, shape, bindings):
                self._work, self._tried = self._work + _WORK_A_TEST, self._tried + 1
                calls, which = bindings.calls(shape)
                columns = iter(calls.T)
                given = [
                    np.full(len(calls), a.number) if isinstance(a, Constant) else next(columns)
                    for a in literal.arguments
                    if a != ANY
                ]
                with suppress(Unusable):
                    holds = relation.holds(bound, np.column_stack(given))
                    signs = (False, True) if self.unbound.isdisjoint(shape) else (False,)
                    for negated in signs if holds.any() else ():
                        passes = np.append(holds != negated, False)[which]
                        if (key := np.packbits(passes).tobytes()) not in known:
                            if negated:
                                negations.append((literal._replace(negated=True), passes))
                            else:
                                known.add(key)
                                bindings.tests.append(literal)
                                bindings.holds.append(passes)
        for literal, passes in negations:
            bindings.tests.append(literal)
            bindings.holds.append(passes)

    def _with_constants(
        self, relation: Relation, shape: tuple[int, ...], bindings: Bindings
    ) -> Iterator[Literal]:
        choices: list[Sequence[int | Constant]] = [[argument] for argument in shape]
        for position in (n for n, argument in enumerate(shape) if argument == CONSTANT):
            values = relation.values(position).tolist()
            may_name = (
                shape.count(CONSTANT) == 1
                and not bindings.needs(shape)
                and len(self.examples) >= _TO_NAME * len(self._named)
            )
            is_open = len(values) <= MOST_CONSTANTS and (may_name or self._named.isdisjoint(values))
            choices[position] = [Constant(value) for value in values if is_open]
        if prod(map(len, choices)) <= 2 * MOST_CONSTANTS:
            yield from (Literal(relation, arguments) for arguments in product(*choices))
