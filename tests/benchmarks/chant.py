"""The chant models, melodies for chants that they have not seen, and speed at the paper's scale.

./run python tests/benchmarks/chant.py [orders] [unseen] [consensus] [ideas] [speed] [consensus_speed]
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import numpy as np

import discant
from contours import indices, random_plan
from discant.music.chant import in_alphabet, melody_of
from discant.music.underlay import NEUME
from discant.style.chant_clues import CLUES, Outline
from discant.style.chant_examples import Example
from discant.style.chant_learning import fit_restorer
from discant.style.chant_runs import LENGTHS, LONGEST_MATCH
from measuring import prepare, repeated, run_command

FOLDS, SAMPLES, WINDOW = 5, 20, 16
WAYS = {
    "default": {},
    "`--drift`": {"drift": True},
    "`--every-repeat`": {"every_repeat": True},
    "`--method walk`": {"method": "walk", "sample": 1000, "top": SAMPLES},
    "`--model none`": {"model": "none"},
}
KIN_RUN, KIN_SHARE = 11, 0.1
"""Two chants are kin if they share more than a tenth of the shorter's runs of 11 intervals."""
IDEAS = {
    "the range and each note's letter": lambda fact: fact in ("letter", "low", "high", "width"),
    "the mode (final and first pitch)": lambda fact: fact in ("final", "first"),
    "whole neumes": lambda fact: fact in ("neume", "in_neume"),
    "contour between neumes": lambda fact: fact.startswith("neume_") or "letters" in fact or "sign" in fact,
    "the text and the place in the chant": lambda fact: True,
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


def example(path):
    pitches, underlay = melody_of(discant.read_score(path))
    real = in_alphabet(pitches)[0]
    return Example(Outline.of(real, underlay), real)


def folds_of_kin(examples):
    """Chants that are kin, directly or through others, lie in one fold."""
    runs = {
        path: set(
            map(tuple, np.lib.stride_tricks.sliding_window_view(np.diff(own.pitches), KIN_RUN).tolist())
        )
        for path, own in examples.items()
    }
    families = []
    for path, own in runs.items():
        kin = [
            family
            for family in families
            if any(len(own & runs[other]) > KIN_SHARE * min(len(own), len(runs[other])) for other in family)
        ]
        families = [family for family in families if family not in kin]
        families.append([path, *(other for family in kin for other in family)])
    folds = [[] for _ in range(FOLDS)]
    for family in sorted(families, key=len, reverse=True):
        min(folds, key=len).extend(family)
    print(f"{len(runs)} offertories in {len(families)} families of kin")
    return folds


def restored(parts, examples, fixed=2, ranged=True, **options):
    """For each note of some chants, each under its model: whether it is right, how sure, and its leap.

    Of several samples, each note has its commonest pitch.
    """
    notes, seconds = [], []
    for path, model in ((path, model) for paths, model in parts for path in paths):
        with tempfile.NamedTemporaryFile("w", suffix=".pl", encoding="utf-8") as file:
            facts = discant.template(path, fixed=fixed).splitlines()
            print(
                *(f for f in facts if ranged or not f.startswith("range(")), sep="\n", file=file, flush=True
            )
            start = time.perf_counter()
            melodies = discant.chant(file.name, model=model, **{"method": "consensus", **options}).solutions
            seconds.append(time.perf_counter() - start)
        pitches = np.array([np.bincount(own).argmax() for own in np.array([m.indices for m in melodies]).T])
        leaps = abs(np.diff(pitches, prepend=pitches[0]))
        sure = melodies[0].confidence or [np.nan] * len(leaps)
        notes += zip(pitches == examples[path].pitches, sure, leaps, strict=True)
    return *np.array(notes).T, max(seconds)


def trained(folds, examples, **options):
    return [(held, discant.train(*(p for p in examples if p not in held), **options).model) for held in folds]


def consensus():
    """Templates have the defaults of `template`, unless the row says otherwise."""
    examples = {path: example(path) for path in sorted(corpus("offertories").glob("*.gabc"))}
    others = {path: example(path) for path in sorted(corpus("other").glob("*.gabc"))}
    apart = trained(folds_of_kin(examples), examples)
    counts_alone = [(held, replace(model, restorer=None)) for held, model in apart]
    mixed = trained([list(examples)[fold::FOLDS] for fold in range(FOLDS)], examples)
    rows = {
        "offertories, no kin in training": restored(apart, examples),
        "the same, one sample": restored(apart, examples, method="exact", sample=1),
        "the same, the commonest pitch of 200": restored(apart, examples, method="exact", sample=200),
        "the same, without a restorer": restored(counts_alone, examples),
        "the same, `--fixed 0`": restored(apart, examples, fixed=0),
        "the same, no range": restored(apart, examples, ranged=False),
        "the same, `--fixed 0` and no range": restored(apart, examples, fixed=0, ranged=False),
        "offertories, folds by file name": restored(mixed, examples),
        "other chants, shipped model": restored([(others, "offertories")], others),
    }
    print("| Chants | Right, % | Expected, % | Wide leaps per 1,000 | Slowest |\n|---|---|---|---|---|")
    for name, (right, sure, leaps, seconds) in rows.items():
        cells = f"{100 * right.mean():.1f} | {100 * sure.mean():.1f} | {1000 * (leaps > 4).mean():.2f}"
        print(f"| {name} | {cells.replace('nan', '')} | {seconds:.2f} s |")
    right, sure, *_ = rows["offertories, no kin in training"]
    print("\n| Confidence | Notes, % | Mean confidence, % | Right, % |\n|---|---|---|---|")
    for band, name in enumerate(("below 50%", "50 to 80%", "80% or more")):
        own = np.digitize(sure, (0.5, 0.8)) == band
        print(
            f"| {name} | {100 * own.mean():.0f} | {100 * sure[own].mean():.0f} | {100 * right[own].mean():.0f} |"
        )


def ideas():
    """What each adds to those before it, with no kin in training."""
    examples = {path: example(path) for path in sorted(corpus("offertories").glob("*.gabc"))}
    parts, ways, tests = trained(folds_of_kin(examples), examples), {}, []
    for name, test in IDEAS.items():
        tests.append(test)
        ways[name] = [clue for clue in CLUES if all(any(own(f) for own in tests) for f in clue.needs)], ()
    ways["matching contours in the corpus"] = CLUES, [n for n in LENGTHS if n <= LONGEST_MATCH]
    ways["patterns across pieces"] = CLUES, LENGTHS
    print("| With | Right, % |\n|---|---|")
    for name, way in ways.items():
        limited = [
            (
                held,
                replace(
                    model,
                    restorer=fit_restorer(
                        [e for p, e in examples.items() if p not in held], *way, with_network=False
                    ),
                ),
            )
            for held, model in parts
        ]
        print(f"| {name} | {100 * restored(limited, examples)[0].mean():.1f} |", flush=True)
    print(f"| the network | {100 * restored(parts, examples)[0].mean():.1f} |")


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


def consensus_speed():
    print("Whole command with --json, median of five\n| Template | Samples | Consensus |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        templates = {name: name for name in ("antiphon", "sacrificium")}
        for patterns in (3, 10):
            path = templates[f"800 notes, {patterns} patterns"] = Path(folder, f"{patterns}.pl")
            path.write_text(random_plan(Random(100 * patterns), patterns=patterns).text)
        for name, template in templates.items():
            runs = [repeated(5, "chant", template, "--method", method) for method in ("exact", "consensus")]
            cells = [f"{seconds:.1f} s" + ", approximate" * own["approximate"] for seconds, _, own in runs]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    prepare()
    for part in (orders, unseen, consensus, ideas, speed, consensus_speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
