"""The sweep against CP-SAT and clingo, on the same ground problems: fux_dorian in two and three voices.

./run python tests/benchmarks/peers.py [seconds for each run]

Each peer tries all its settings on the easy problems, where its best counts, and takes the one that did best to
the hard ones. A run that misses the limit counts as taking just that long, so a ratio with > is a lower bound.
The solvers' answers must agree.
"""

import json
import pickle
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from contestants import SETTINGS
from discant.clock import Clock
from discant.setting.options import Options
from discant.solving.task import load_model
from discant.solving.task import prepare as prepare_task
from measuring import prepare

LIMIT = float(sys.argv[1]) if sys.argv[1:] else 60
EASY = [(2, 1), (2, 2), (2, 4)]
HARD = [(2, 3), (2, 5), (3, 1), (3, 2), (3, 3), (3, 4), (3, 5)]
"""Voices and species."""


def grounded(cantus, voices, species):
    """The problem, and the seconds that it took to ground and compile."""
    started = time.perf_counter()
    task = prepare_task(cantus, Options(species=species, cantus_voice=2), voices, False, Clock())
    problem = task.problem(Clock(), load_model("palestrina"), "backtrack").problem
    return problem, time.perf_counter() - started


def run(path, solver, setting, limit):
    command = [sys.executable, Path(__file__).with_name("contestants.py"), path, solver, setting, str(limit)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def contest(path, solver, settings, records):
    """The figures of the setting that is quickest to the best. One that is far behind the leader is stopped."""
    runs, limit = {}, LIMIT
    for setting in settings:
        runs[setting] = run(path, solver, setting, limit)
        records[setting].append(seconds := runs[setting].get("best", [limit])[0])
        limit = min(limit, 2 * seconds)
    setting = min(runs, key=lambda setting: records[setting][-1])
    return runs[setting] | {"setting": setting}


def mean_of(ratios):
    """Each comes with whether it is exact."""
    return f"{'' if all(exact for _, exact in ratios) else '>'}{geometric_mean(ratio for ratio, _ in ratios):.1f}"


def main():
    prepare()
    grounded("D4 E4 D4", 2, 1)
    print(f"Seconds to the first solution / the proved best; - is not within {LIMIT:g}")
    print(f"| Voices, species | Grounding | {' | '.join(SETTINGS)} | Ratio | With grounding |\n|{'---|' * 7}")
    records, alone, whole, memory = defaultdict(list), [], [], defaultdict(float)
    for texture in (*EASY, *HARD):
        (problem, grounding), results = grounded("fux_dorian", *texture), {}
        with tempfile.NamedTemporaryFile() as file:
            file.write(pickle.dumps(problem))
            file.flush()
            for solver, settings in SETTINGS.items():
                if texture in HARD:
                    settings = [
                        min(settings, key=lambda setting: geometric_mean(records[setting][: len(EASY)]))
                    ]
                results[solver] = contest(file.name, solver, settings, records)
                memory[solver] = max(memory[solver], results[solver]["memory"])
        if len(costs := {figures["best"][1] for figures in results.values() if "best" in figures}) > 1:
            raise SystemExit(f"{texture}: the solvers disagree on the best: {costs}")
        ours, *theirs = (figures.get("best", [LIMIT])[0] for figures in results.values())
        alone.append((min(theirs) / ours, min(theirs) < LIMIT))
        whole.append(((grounding + min(theirs)) / (grounding + ours), min(theirs) < LIMIT))
        cells = (
            " / ".join(f"{own[goal][0]:.3g}" if goal in own else "-" for goal in ("first", "best"))
            for own in results.values()
        )
        print(
            f"| {texture[0]}, {texture[1]} | {grounding:.2f} | {' | '.join(cells)} | {mean_of(alone[-1:])} | {mean_of(whole[-1:])} |",
            flush=True,
        )
    finished = [[each for each in ratios if each[1]] for ratios in (alone, whole)]
    print(f"\nGeometric mean of all: {mean_of(alone)}, and with grounding {mean_of(whole)}")
    print(
        f"Of the {len(finished[0])} that a peer finished: {mean_of(finished[0])}, and {mean_of(finished[1])}"
    )
    for solver, figures in results.items():
        print(f"{solver} {figures['setting']}: at most {memory[solver]:.0f} MB")


if __name__ == "__main__":
    main()
