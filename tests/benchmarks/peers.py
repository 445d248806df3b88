"""The sweep against CP-SAT and clingo, on the same ground problems: fux_dorian in two and three voices.

./run python tests/benchmarks/peers.py [seconds for each run]

Each peer tries all its settings on each problem, and its best counts. A run that misses the limit counts as
taking just that long, so a ratio with > is a lower bound. The solvers' answers must agree.
"""

import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from contestants import SETTINGS
from discant.clock import Clock
from discant.setting.options import Options
from discant.solving.task import load_model
from discant.solving.task import prepare as prepare_task
from measuring import prepare

LIMIT = float(sys.argv[1]) if sys.argv[1:] else 60
GOALS = ("first", "best", "hundred", "count")


def run(path, solver, setting, goal, limit):
    command = [
        sys.executable,
        Path(__file__).with_name("contestants.py"),
        path,
        solver,
        setting,
        goal,
        str(limit),
    ]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def contest(path, solver, with_count):
    """Its least time to each goal, its peak memory on the way to the best, and the setting that got there first."""
    figures, chosen = {}, None
    for setting in SETTINGS[solver]:
        found = run(path, solver, setting, "best", figures.get("best", [LIMIT])[0])
        if "best" in found or not figures:
            figures["memory"], chosen = found["memory"], setting
        figures |= {
            goal: min(found[goal], figures.get(goal, found[goal]))
            for goal in ("first", "best")
            if goal in found
        }
    for goal in ["hundred"] * ("best" in figures) + ["count"] * with_count:
        figures |= {
            key: value for key, value in run(path, solver, chosen, goal, LIMIT).items() if key == goal
        }
    return figures, chosen if "best" in figures else ""


def compare(path, label, with_count):
    """Prints a row for each solver, and returns the better peer's time to the best over ours, and if it got there."""
    results = {solver: contest(path, solver, with_count) for solver in SETTINGS}
    for goal in GOALS[1:]:
        if len(answers := {figures[goal][1] for figures, _ in results.values() if goal in figures}) > 1:
            raise SystemExit(f"{label}: the solvers disagree on {goal}: {answers}")
    for solver, (figures, setting) in results.items():
        times = [f"{figures[goal][0]:.2f}" if goal in figures else "-" for goal in GOALS[: 3 + with_count]]
        print(
            f"| {label} | {solver} | {' | '.join(times)} | {figures['memory']:.0f} | {setting} |", flush=True
        )
    ours, *theirs = (figures.get("best", [LIMIT])[0] for figures, _ in results.values())
    return min(theirs) / ours, min(theirs) < LIMIT


if __name__ == "__main__":
    prepare()
    for model in ("palestrina", "none"):
        columns = [
            "Voices, species",
            "Solver",
            "First",
            "Best",
            "Best 100",
            *["Count"] * (model == "none"),
            "MB",
            "Setting",
        ]
        print(
            f"Style model: {model}. Seconds; - is not within {LIMIT:g}\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}"
        )
        ratios = {}
        for voices in (2, 3):
            for species in range(1, 6):
                task = prepare_task(
                    "fux_dorian", Options(species=species, cantus_voice=2), voices, False, Clock()
                )
                with tempfile.NamedTemporaryFile() as file:
                    pickle.dump(task.problem(Clock(), load_model(model)).problem, file)
                    file.flush()
                    ratios[voices, species] = compare(file.name, f"{voices}, {species}", model == "none")
        each = ", ".join(f"{'' if exact else '>'}{ratio:.1f}" for ratio, exact in ratios.values())
        mean = geometric_mean(ratio for ratio, _ in ratios.values())
        print(f"\nThe better peer's time to the best over the sweep's: {each}")
        print(
            f"Geometric mean: {'' if all(exact for _, exact in ratios.values()) else '>'}{mean:.1f}\n",
            flush=True,
        )
