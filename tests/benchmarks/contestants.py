"""One solver's run on one pickled Problem, in a process of its own so that its memory can be measured.

Peers' models are built before their clocks start. The sweep's clock covers all its diagrams.
"""

import json
import pickle
import sys
import time
from itertools import islice
from pathlib import Path

from discant.clock import Clock
from discant.errors import LimitReached
from measuring import peak_megabytes

BEST = 100
_LIGHT = {"cp_model_probing_level": 0, "symmetry_level": 0, "max_presolve_iterations": 1}
SETTINGS = {
    "sweep": {"": None},
    "CP-SAT": {
        "clauses + cores": {"num_workers": 2, "num_full_subsolvers": 2, "subsolvers": ["no_lp", "core"], **_LIGHT},
        "clauses + LP": {"num_workers": 2, "num_full_subsolvers": 2, "subsolvers": ["quick_restart_no_lp", "max_lp"], **_LIGHT},
        "portfolio": {"num_workers": 8},
    },
    "clingo": {
        "usc": ["--opt-strategy=usc"],
        "usc, stratified": ["--opt-strategy=usc,oll,7", "--opt-usc-shrink=rgs", "--configuration=trendy"],
        "bb, 2 threads": ["--opt-strategy=bb", "--opt-heuristic=sign,model", "--parallel-mode=2,split"],
    },
}  # fmt: skip


class Run:
    """Seconds to each goal that was reached, and the answers, to be held against the other solvers'."""

    def __init__(self, limit):
        self.limit, self.figures, self._started = limit, {}, time.perf_counter()

    @property
    def left(self):
        return self.limit - (time.perf_counter() - self._started)

    def reached(self, goal, answer=None):
        if self.left > 0:
            self.figures.setdefault(goal, [time.perf_counter() - self._started, answer])

    def best_hundred(self, least, listed):
        """Widen a bound on the cost until it takes in enough solutions. `listed` gives None when out of time."""
        gap = 500
        while (costs := listed(least + gap)) is not None:
            if len(costs) >= BEST or gap > 10**6:
                self.reached("hundred", sorted(costs)[:BEST][-1])
                return
            gap = gap * 3 // 2


def sweep(problem, _, goal, limit):
    from discant.engines.sweep import Sweep

    run, engine = Run(limit), Sweep(problem, Clock(2 * limit))
    engine.found = lambda _: run.reached("first")
    if goal == "count":
        run.reached("count", engine.count())
        return run
    found = list(islice(engine.ranked(1 if goal == "best" else BEST), 1 if goal == "best" else BEST))
    run.reached("first")
    if all(each.proved for each in found):
        run.reached(goal, found[-1].cost)
    return run


def cpsat(problem, parameters, goal, limit):
    from ortools.sat.python import cp_model

    from discant.engines.cp_encoding import Encoding

    encoding = Encoding(problem, Clock())
    run, listing = (
        Run(limit),
        {"num_workers": 1, "enumerate_all_solutions": True, "linearization_level": 0, **_LIGHT},
    )

    def solve(model, settings):
        costs, solver = [], cp_model.CpSolver()

        class Listener(cp_model.CpSolverSolutionCallback):
            def on_solution_callback(self):
                run.reached("first")
                costs.append(0 if goal == "count" else self.value(encoding.cost))

        for name, value in {**settings, "max_time_in_seconds": max(run.left, 0.01)}.items():
            getattr(solver.parameters, name).extend(value) if isinstance(value, list) else setattr(
                solver.parameters, name, value
            )
        return costs if solver.solve(model, Listener()) == cp_model.OPTIMAL else None

    def within(bound):
        model = encoding.model.clone()
        model.add(encoding.cost <= bound)
        return solve(model, listing)

    model = encoding.model.clone()
    if goal == "count":
        if (every := solve(model, listing)) is not None:
            run.reached("count", len(every))
        return run
    model.minimize(encoding.cost)
    if costs := solve(model, parameters):
        run.reached("best", min(costs))
        if goal == "hundred":
            run.best_hundred(min(costs), within)
    return run


def clingo(problem, arguments, goal, limit):
    from asp import Program

    program = Program(problem, arguments)
    lister = Program(problem, ["--parallel-mode=2,split"]) if goal != "best" else None
    run = Run(limit)

    def solve(program, mode):
        costs = []
        return (
            costs
            if program.solve(lambda cost: run.reached("first") or costs.append(cost), run.left, mode)
            else None
        )

    if goal == "count":
        if (every := solve(lister, "ignore")) is not None:
            run.reached("count", len(every))
    elif costs := solve(program, "opt"):
        run.reached("best", min(costs))
        if goal == "hundred":
            run.best_hundred(min(costs), lambda bound: solve(lister, f"enum,{bound - lister.offset}"))
    return run


if __name__ == "__main__":
    path, solver, setting, goal, limit = sys.argv[1:]
    problem = pickle.loads(Path(path).read_bytes())
    contestant = {"sweep": sweep, "CP-SAT": cpsat, "clingo": clingo}[solver]
    try:
        figures = contestant(
            problem.without_costs() if goal == "count" else problem,
            SETTINGS[solver][setting],
            goal,
            float(limit),
        ).figures
    except LimitReached:
        figures = {}
    print(json.dumps({**figures, "memory": peak_megabytes()}))
