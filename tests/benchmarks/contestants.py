"""One solver's run on one pickled Problem, in a process of its own so that its memory can be measured.

Peers' models are built before their clocks start. The sweep's clock covers all its diagrams.
"""

import json
import pickle
import sys
import time
from pathlib import Path

from discant.clock import Clock
from discant.errors import LimitReached
from measuring import peak_megabytes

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


def sweep(problem, _, limit):
    from discant.engines.sweep import Sweep

    run, engine = Run(limit), Sweep(problem, Clock(2 * limit))
    engine.found = lambda _: run.reached("first")
    found = next(engine.ranked(1))
    run.reached("first")
    if found.proved:
        run.reached("best", found.cost)
    return run


def cpsat(problem, parameters, limit):
    from ortools.sat.python import cp_model

    from discant.engines.cp_encoding import Encoding

    encoding, solver = Encoding(problem, Clock()), cp_model.CpSolver()
    encoding.model.minimize(encoding.cost)
    for name, value in {**parameters, "max_time_in_seconds": limit}.items():
        if isinstance(value, list):
            getattr(solver.parameters, name).extend(value)
        else:
            setattr(solver.parameters, name, value)

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            run.reached("first")

    run = Run(limit)
    if solver.solve(encoding.model, Listener()) == cp_model.OPTIMAL:
        run.reached("best", solver.value(encoding.cost))
    return run


def clingo(problem, arguments, limit):
    from asp import Program

    program, costs = Program(problem, arguments), []
    run = Run(limit)
    if program.solve(lambda cost: run.reached("first") or costs.append(cost), run.left, "opt"):
        run.reached("best", min(costs))
    return run


if __name__ == "__main__":
    path, solver, setting, limit = sys.argv[1:]
    contestant = {"sweep": sweep, "CP-SAT": cpsat, "clingo": clingo}[solver]
    try:
        figures = contestant(
            pickle.loads(Path(path).read_bytes()), SETTINGS[solver][setting], float(limit)
        ).figures
    except LimitReached:
        figures = {}
    print(json.dumps({**figures, "memory": peak_megabytes()}))
