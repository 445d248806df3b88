"""The plain reference engine: python-constraint's backtracking over every solution."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import constraint

from discant.engines.base import MOST_LISTED, Engine, Found
from discant.engines.problem import ALWAYS, BANNED, MATCH, Problem, Values, differing_groups
from discant.errors import LimitReached
from discant.lazy import cached_property


class _State(NamedTuple):
    automata: tuple[int, ...]
    live: frozenset[tuple[int, int]]
    """Each is a pattern's number and one of its nodes."""


class _Reader:
    """Follows the automata and patterns one value at a time, in plain Python."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._automata = [*problem.structure, *problem.scorers, *problem.automata]
        self.start = _State((0,) * len(self._automata), frozenset())
        self._edges: list[list[tuple[int, int, int, int, int]]] = [[] for _ in problem.variables]
        self._waits: dict[tuple[int, int], int] = {}
        for number, pattern in enumerate(problem.patterns):
            for variable, source, test, target, weight in pattern.edges.tolist():
                self._edges[variable].append((number, source, test, target, weight))
                self._waits[number, source] = variable
        self.moves = cache(self._moves)
        self._passed = cache(self._edges_passed)

    def _edges_passed(self, variable: int, value: int) -> list[tuple[int, int, int, int, int]]:
        passes = self.problem.variables[variable].tests[:, value].tolist()
        return [edge for edge in self._edges[variable] if passes[edge[2]]]

    def _moves(self, variable: int, state: _State) -> dict[int, tuple[_State, int, list[tuple[int, int]]]]:
        """For each allowed value: the next state, the cost, and what it adds to patterns that count."""
        moves = {}
        steps = [automaton.steps.get(variable) for automaton in self._automata]
        rows = [
            step.target[at, step.column].tolist() if step else None
            for step, at in zip(steps, state.automata, strict=True)
        ]
        waiting = {node for node in state.live if self._waits[node] > variable}
        for value in range(self.problem.variables[variable].size):
            if any(row and row[value] == BANNED for row in rows):
                continue
            live, counted, cost = set(waiting), [], 0
            for number, source, _, target, weight in self._passed(variable, value):
                if source != ALWAYS and (number, source) not in state.live:
                    continue
                pattern = self.problem.patterns[number]
                if target != MATCH:
                    live.add((number, target))
                elif pattern.counts:
                    counted.append((number, weight))
                elif pattern.hard:
                    break
                else:
                    cost += weight
            else:
                for step, at in zip(steps, state.automata, strict=True):
                    cost += int(step.cost[at, step.column[value]]) if step and step.cost is not None else 0
                automata = tuple(
                    row[value] if row else at for row, at in zip(rows, state.automata, strict=True)
                )
                moves[value] = _State(automata, frozenset(live)), cost, counted
        return moves


class _Trail:
    """What the reader knows after each prefix of the current assignment."""

    def __init__(self, engine: "Backtrack") -> None:
        self._engine, self._reader, self._problem = engine, engine.reader, engine.problem
        self._after: list[tuple[_State, int, Mapping[int, int]]] = [(self._reader.start, 0, {})]

    def extend(self, variable: int, value: int) -> Mapping[int, object] | None:
        """Give the variable this value, and return the next one's allowed values; None at a dead end."""
        self._engine.clock.tick("backtracking")
        del self._after[variable + 1 :]
        state, cost, totals = self._after[variable]
        move = self._reader.moves(variable, state).get(value)
        if move is None:
            return None
        totals = dict(totals)
        for number, weight in move[2]:
            totals[number] = totals.get(number, 0) + weight
            pattern = self._problem.patterns[number]
            if not (pattern.guard or pattern.is_least) and pattern.charge(totals[number]) is None:
                return None
        self._after.append((move[0], cost + move[1], totals))
        return (
            self._reader.moves(variable + 1, move[0]) if variable + 1 < len(self._problem.variables) else {}
        )

    def cost(self, values: Values) -> int | None:
        _, cost, totals = self._after[-1]
        readings = self._problem.readings(values)
        for number, pattern in enumerate(self._problem.patterns):
            if pattern.counts and pattern.applies(readings):
                if (charge := pattern.charge(totals.get(number, 0))) is None:
                    return None
                cost += charge
        return cost


class _Prefix(constraint.Constraint):  # type: ignore[misc]
    """Holds while the values so far can begin a solution, and narrows the next variable's domain."""

    def __init__(self, trail: _Trail) -> None:
        self._trail = trail

    def __call__(self, variables: Any, domains: Any, assignments: Any, forwardcheck: bool = False) -> bool:
        latest = len(assignments) - 1
        allowed = self._trail.extend(latest, assignments[latest])
        if allowed is None or latest + 1 == len(variables):
            return allowed is not None
        domain = domains[latest + 1]
        for value in [value for value in domain if value not in allowed]:
            domain.hideValue(value)
        return bool(domain)

    def preProcess(self, *_: Any) -> None:
        """The library would try a lone variable's values here, outside the search."""


class Backtrack(Engine):
    @cached_property
    def reader(self) -> _Reader:
        return _Reader(self.problem)

    def _solutions(self) -> Iterator[tuple[int, Values]]:
        # With one constraint over them all, this solver takes the variables by domain size and then
        # by name. Equal domains therefore give the order of time.
        search = constraint.Problem(constraint.OptimizedBacktrackingSolver())
        names = range(len(self.problem.variables))
        search.addVariables(names, range(max(variable.size for variable in self.problem.variables)))
        trail = _Trail(self)
        search.addConstraint(_Prefix(trail), names)
        for assignment in search.getSolutionIter():
            values = tuple(assignment[name] for name in names)
            if (cost := trail.cost(values)) is not None:
                yield cost, values

    @cached_property
    def _listing(self) -> tuple[list[tuple[int, Values]], LimitReached | None]:
        """The solutions in order, and the limit that cut the list short."""
        listed, limit = [], None
        try:
            for solution in self._solutions():
                listed.append(solution)
                if len(listed) > MOST_LISTED:
                    raise LimitReached(f"the backtrack engine lists at most {MOST_LISTED:,} solutions")
        except LimitReached as reached:
            limit = reached
        return sorted(listed), limit

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        listed, limit = self._listing
        yield from (Found(cost, values, limit is None) for cost, values in listed)
        if limit:
            raise limit

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        for found in self.clock.each(self.ranked(), "looking for another solution"):
            if all(differing_groups(self.problem, found.values, other) >= distance for other in others):
                return found
        return None

    def solvable(self) -> bool:
        return next(self._solutions(), None) is not None

    def count(self) -> int:
        return sum(1 for _ in self._solutions())
