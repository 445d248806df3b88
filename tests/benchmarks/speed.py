"""Time and memory of `discant solve`, its growth with length, and the sweep against CP-SAT.

./run python tests/benchmarks/speed.py [commands] [growth] [cpsat]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from measuring import prepare, repeated

from discant.clock import Clock, OutOfTime
from discant.engines.cpsat import LIGHT_PRESOLVE, OPTIMISING, CpSat
from discant.engines.sweep import Sweep
from discant.jobs.settings import Options
from discant.jobs.task import load_model
from discant.jobs.task import prepare as prepare_task
from melodies import LONGEST

CANTUS = {"11 bars": "fux_dorian", "14 bars": "fux_mixolydian", "16 bars": LONGEST}
PEER_LIMIT = 20
_ONE = {"num_workers": 1, **LIGHT_PRESOLVE}
PEER_SETTINGS = {
    "clause learning and cores": OPTIMISING,
    "clause learning": {**_ONE, "linearization_level": 0},
    "cores": {**_ONE, "linearization_level": 0, "optimize_with_core": True},
    "linear programming": {**_ONE, "linearization_level": 2, "add_lp_constraints_lazily": False, "cut_level": 0,
                           "root_lp_iterations": 100_000},
    "portfolio of 8": {"num_workers": 8},
}  # fmt: skip


def commands():
    print("Whole command, five results, median of 3 runs; the slower of above and below")
    print(
        f"| Species | {' | '.join(CANTUS)} | Peak memory | All proved best |\n|{'---|' * (len(CANTUS) + 3)}"
    )
    for species in range(1, 6):
        runs = [
            [repeated(3, "solve", cantus, "--species", species, *side) for side in ([], ["--below"])]
            for cantus in CANTUS.values()
        ]
        times = " | ".join(f"{max(run[0] for run in sides):.2f} s" for sides in runs)
        peak = max(run[1] for sides in runs for run in sides)
        proved = all(run[2]["status"] == "optimal" for sides in runs for run in sides)
        print(f"| {species} | {times} | {peak:.0f} MB | {'yes' if proved else 'no'} |", flush=True)


def growth():
    print("\nWhole command, the 16-bar cantus once and ten times over")
    print("| Species | 16 bars | 160 bars | Ratio | Peak memory | Status |\n|---|---|---|---|---|---|")
    for species in range(1, 5):
        short, long = (repeated(3, "solve", " ".join([LONGEST] * n), "--species", species) for n in (1, 10))
        print(
            f"| {species} | {short[0]:.2f} s | {long[0]:.2f} s | {long[0] / short[0]:.1f} | {long[1]:.0f} MB "
            f"| {long[2]['status']} |",
            flush=True,
        )


def cpsat():
    print(
        f"\nProving the best for fux_dorian, from the same Problem; CP-SAT's model is built beforehand, and it has {PEER_LIMIT} s"
    )
    print("| Species | Style model | Sweep | CP-SAT | Its best setting | Ratio |\n|---|---|---|---|---|---|")
    for model in ("none", "palestrina"):
        for species in range(1, 6):
            task = prepare_task("fux_dorian", Options(species=species), None, False, Clock())
            problem, _ = task.problem(Clock(), load_model(model))
            started = time.perf_counter()
            best = next(Sweep(problem, Clock()).ranked(1))
            ours = time.perf_counter() - started
            theirs, setting = PEER_LIMIT, None
            for name, parameters in PEER_SETTINGS.items():
                seconds = _peer_time(problem, parameters, best.cost, theirs)
                if seconds is not None:
                    theirs, setting = seconds, name
            more = "" if setting else "> "
            print(
                f"| {species} | {model} | {ours:.2f} s | {more}{theirs:.2f} s | {setting or 'none proved it'} "
                f"| {more}{theirs / ours:.0f} |",
                flush=True,
            )


def _peer_time(problem, parameters, cost, limit):
    """Seconds to the proof, or None if that takes longer than the limit."""
    engine = CpSat(problem, Clock(), parameters)
    encoding = engine.encoding
    engine.clock, started = Clock(limit), time.perf_counter()
    try:
        found = engine.cheapest(encoding)
    except OutOfTime:
        return None
    seconds = time.perf_counter() - started
    if found.proved and found.cost != cost:
        raise SystemExit(f"the engines disagree: {cost} and {found.cost}")
    return seconds if found.proved and seconds < limit else None


if __name__ == "__main__":
    prepare()
    for part in (commands, growth, cpsat):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
