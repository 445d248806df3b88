"""The chant models, melodies for chants that they have not seen, and speed at the paper's scale.

./run python tests/benchmarks/chant.py [orders] [unseen] [speed]
"""

import os
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import numpy as np

import discant
from contours import indices, random_plan
from discant.music.chant import in_alphabet, melody_of
from discant.music.underlay import NEUME
from measuring import prepare, run_command

FOLDS, SAMPLES, WINDOW = 5, 20, 16
WAYS = {
    "default": {},
    "`--drift`": {"drift": True},
    "`--every-repeat`": {"every_repeat": True},
    "`--method walk`": {"method": "walk", "sample": 1000, "top": SAMPLES},
    "`--model none`": {"model": "none"},
}


def corpus(name):
    return Path(os.environ["DISCANT_CORPORA"], "chant", name)


def orders():
    print("Leave one out: bits per note (and notes above 8 bits)")
    print("| Order | Backoff | Interpolated | With neume starts |\n|---|---|---|---|")
    for order in (0, 1, 2, 4):
        ways = ({"backoff": True, "neumes": False}, {"neumes": False}, {})
        runs = [discant.train(corpus("offertories"), order=order, **way) for way in ways]
        cells = [f"{run.bits_per_note['pitch']:.2f} ({run.surprises:.2%})" for run in runs]
        print(f"| {order} | {' | '.join(cells)} |", flush=True)


def measures(melodies, real, starts, model):
    windows = np.sort(np.lib.stride_tricks.sliding_window_view(melodies, WINDOW, axis=1))
    return [
        model.information(melodies, starts).mean(),
        100 * ((np.diff(windows) > 0).sum(axis=2) < 3).mean(),
        1000 * (abs(np.diff(melodies)) > 4).mean(),
        (melodies.mean() - real.min()) / np.ptp(real),
        100 * (melodies == real).mean(),
    ]


def unseen():
    """Each offertory under a model of the other four fifths, and the other chants under the shipped one."""
    offertories = sorted(corpus("offertories").glob("*.gabc"))
    folds = [offertories[fold::FOLDS] for fold in range(FOLDS)]
    sets = {
        "offertories": [
            (held, discant.train(*(p for p in offertories if p not in held)).model) for held in folds
        ],
        "other": [(sorted(corpus("other").glob("*.gabc")), discant.train(*offertories).model)],
    }
    for name, parts in sets.items():
        rows, weights, methods = {}, [], []
        for path, model in ((path, model) for paths, model in parts for path in paths):
            pitches, underlay = melody_of(discant.read_score(path))
            real, starts = np.array(in_alphabet(pitches)[0]), [kind >= NEUME for kind in underlay.breaks]
            weights.append(len(real))
            rows.setdefault("the real chants", []).append(measures(real[None], real, starts, model))
            with tempfile.NamedTemporaryFile("w", suffix=".pl", encoding="utf-8") as file:
                print(discant.template(path), file=file, flush=True)
                for way, options in WAYS.items():
                    result = discant.chant(file.name, **{"sample": SAMPLES, "model": model, **options})
                    methods += [result.method] * (way == "default")
                    melodies = np.array([solution.indices for solution in result.solutions], int)
                    rows.setdefault(way, []).append(measures(melodies, real, starts, model))
        print(f"\n{name}: {len(weights)} chants, {sum(weights):,} notes; exact for {methods.count('exact')}")
        print(
            "| Melodies | Bits per note | Hovering, % | Wide leaps per 1,000 | Height | Right pitches, % |\n|---|---|---|---|---|---|"
        )
        for way, figures in rows.items():
            bits, hovering, leaps, height, right = np.average(figures, axis=0, weights=weights)
            print(
                f"| {way} | {bits:.2f} | {hovering:.1f} | {leaps:.2f} | {height:.2f} | {right:.0f} |",
                flush=True,
            )


def speed():
    print("\nWhole command with --json, 1,000 samples of 800 notes in the full range; five templates a row")
    print(
        "| Patterns | Exact | Median | Slowest | Approximate | Slowest | Peak memory |\n|---|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for patterns in range(1, 11):
            times, peak = {False: [], True: []}, 0
            for seed in range(5):
                plan, path = (
                    random_plan(Random(100 * patterns + seed), patterns=patterns),
                    Path(folder, f"{patterns}-{seed}.pl"),
                )
                path.write_text(plan.text)
                seconds, memory, output = run_command("chant", path, "--sample", 1000)
                if sum(plan.fits(indices(solution)) for solution in output["solutions"]) != 1000:
                    raise SystemExit(f"not every result fits\n{plan.text}")
                times[output["approximate"]].append(seconds)
                peak = max(peak, memory)
            exact, rough = times[False], times[True]
            cells = [
                f"{f(own):.1f} s" if own else "" for f, own in ((median, exact), (max, exact), (max, rough))
            ]
            print(
                f"| {patterns} | {len(exact)} | {cells[0]} | {cells[1]} | {len(rough)} | {cells[2]} | {peak:.0f} MB |",
                flush=True,
            )
        print(f"The folder of all 50, five samples each: {run_command('chant', folder)[0]:.1f} s")


if __name__ == "__main__":
    prepare()
    for part in (orders, unseen, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
