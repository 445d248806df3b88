"""The engine for problems that are too wide for a diagram: OR-Tools' CP-SAT."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from ortools.sat.python import cp_model

from discant.clock import Clock, OutOfTime
from discant.engines.base import MOST_LISTED, Engine, Found
from discant.engines.cp_encoding import Encoding
from discant.engines.problem import Problem, Values
from discant.errors import LimitReached
from discant.lazy import cached_property

LIGHT_PRESOLVE = {"cp_model_probing_level": 0, "symmetry_level": 0, "max_presolve_iterations": 1}
OPTIMISING = {"num_workers": 2, "num_full_subsolvers": 2, "subsolvers": ["no_lp", "core"], **LIGHT_PRESOLVE}
"""Clause learning beside core-based search. Here both beat linear programming and deep presolving."""
_LISTING = {"num_workers": 1, "enumerate_all_solutions": True, "linearization_level": 0, **LIGHT_PRESOLVE}
"""With more workers, enumeration loses solutions."""
_IN_ORDER = {**_LISTING, "cp_model_presolve": False, "search_branching": cp_model.FIXED_SEARCH}
_FEW_TIES = 100


class _Listener(cp_model.CpSolverSolutionCallback):
    def __init__(self, hear: Callable[["_Listener"], bool]) -> None:
        super().__init__()
        self._hear = hear

    def on_solution_callback(self) -> None:
        if not self._hear(self):
            self.stop_search()


class CpSat(Engine):
    def __init__(self, problem: Problem, clock: Clock, parameters: Mapping[str, object] = OPTIMISING) -> None:
        super().__init__(problem, clock)
        self._parameters = parameters

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.problem, self.clock)

    def ranked(self, most: int | None = None) -> Iterator[Found]:
        if most is not None:
            return self._best(most)
        return self._listed()

    def apart(self, others: Sequence[Values], distance: int) -> Found | None:
        encoding = Encoding(self.problem, self.clock)
        for other in others:
            encoding.keep_apart(other, distance)
        return next(self._by_levels(encoding, 1), None)

    def solvable(self) -> bool:
        return self.cheapest(self.encoding) is not None

    def count(self) -> int:
        total = 0

        def hear(_: _Listener) -> bool:
            nonlocal total
            total += 1
            return True

        self._solve(self.encoding.model, _LISTING, hear)
        return total

    def cheapest(self, encoding: Encoding | None = None, above: float = -math.inf) -> Found | None:
        """A solution of the least cost above `above`, whichever CP-SAT meets first."""
        encoding = encoding or self.encoding
        model, best = encoding.model.clone(), list[Found]()
        model.minimize(encoding.cost)
        if above > -math.inf:
            model.add(encoding.cost > int(above))
        try:
            self._solve(model, self._parameters, _collector(encoding, best, math.inf))
        except OutOfTime:
            if not best:
                raise
            return min(best)._replace(proved=False)
        return min(best, default=None)

    def _best(self, most: int) -> Iterator[Found]:
        """Any solution comes quickly without the costs, so one is kept in case time runs out."""
        spare = CpSat(self.problem.without_costs(), self.clock).cheapest()
        if spare is None:
            return
        found = None
        try:
            for found in self._by_levels(self.encoding, most):
                yield found
        except OutOfTime:
            if found is None:
                yield Found(sum(self.problem.costs(spare.values).values()), spare.values, proved=False)
            raise

    def _by_levels(self, encoding: Encoding, most: int) -> Iterator[Found]:
        """Find each next cost, and list its solutions in the order of their values."""
        level = -math.inf
        while most > 0 and (best := self.cheapest(encoding, level)):
            try:
                tied = self._ties(encoding, level, best.cost, most)
            except OutOfTime:
                yield best
                raise
            yield from tied
            most, level = most - len(tied), best.cost

    def _ties(self, encoding: Encoding, above: float, cost: int, most: int) -> list[Found]:
        """A few are quickest listed freely and sorted; very many need a search in the order of the values."""
        model, tied = encoding.model.clone(), list[Found]()
        model.add(encoding.cost <= cost)
        if above > -math.inf:
            model.add(encoding.cost > int(above))
        self._solve(model, _LISTING, _collector(encoding, tied, _FEW_TIES))
        if len(tied) >= _FEW_TIES:
            tied.clear()
            literals = [literal for choice in encoding.choices for literal in choice.values()]
            model.add_decision_strategy(literals, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
            self._solve(model, _IN_ORDER, _collector(encoding, tied, most))
        return sorted(tied)[:most]

    def _listed(self) -> Iterator[Found]:
        every: list[Found] = []
        try:
            self._solve(self.encoding.model, _LISTING, _collector(self.encoding, every, MOST_LISTED + 1))
            if len(every) > MOST_LISTED:
                raise LimitReached(f"the cpsat engine lists at most {MOST_LISTED:,} solutions")
        except LimitReached:
            yield from (found._replace(proved=False) for found in sorted(every))
            raise
        yield from sorted(every)

    def _solve(
        self, model: cp_model.CpModel, parameters: Mapping[str, object], hear: Callable[[_Listener], bool]
    ) -> None:
        """Search in another thread, so that this one keeps the clock and hears Ctrl-C."""
        self.clock.tick("searching with CP-SAT")
        solver = cp_model.CpSolver()
        for name, value in {**parameters, "catch_sigint_signal": False}.items():
            if isinstance(value, list):
                getattr(solver.parameters, name).extend(value)
            else:
                setattr(solver.parameters, name, value)
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(solver.solve, model, _Listener(hear))
            try:
                while not wait([search], timeout=0.05).done:
                    self.clock.tick("searching with CP-SAT")
            finally:
                while not search.done():
                    solver.stop_search()
                    wait([search], timeout=0.05)
        if search.result() in (cp_model.MODEL_INVALID, cp_model.UNKNOWN):
            raise LimitReached(f"CP-SAT gave up: {solver.solution_info()}")


def _collector(encoding: Encoding, into: list[Found], most: float) -> Callable[[_Listener], bool]:
    def hear(listener: _Listener) -> bool:
        into.append(
            Found(listener.value(encoding.cost), encoding.values(list(listener.response_proto.solution)))
        )
        return len(into) < most

    return hear
