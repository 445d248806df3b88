"""Chorales and mazurkas: `python tests/benchmarks/composing.py [SEEDS]`. The mazurkas need DISCANT_CORPORA."""

import os
import sys
from pathlib import Path
from statistics import fmean, median

import numpy as np

from measuring import prepare, run_command

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import composed
from discant import LimitReached, compose, read_scores
from discant.music.playing import played_out
from discant.tasks.compose.corpus_loading import load_corpus

TEMPLATES = ("180.7", "347", "269", "153.1", "86.6", "40.8", "66.6", "244.54", "281", "411")
MAZURKAS = ("024-1a-BH-001", "056-1-BH-002", "007-1-KI-002", "033-1-BH-004", "007-1-KI-004", "024-1a-BH-003")
"""Those of the paper's listening study."""


def piece(source):
    return played_out(read_scores(source, whole=True, cached=True)[0])


def spread(values):
    return f"mean {fmean(values):.2f}, 95th percentile {np.percentile(values, 95):.2f}"


def composed_pieces(cases, seeds):
    done = []
    for options in cases:
        for seed in range(seeds):
            try:
                done.append(compose(**options, seed=seed))
            except LimitReached as limit:
                print(f"FAILED {options}, seed {seed}: {limit}")
    print(f"{len(done)} of {len(cases) * seeds} complete")
    return done


def report_sources(results, corpus):
    """Joins and copies are looked up in the scores themselves."""
    pairs = {run for score in corpus for run in composed.runs(score, 2)}
    passages = {run for score in corpus for run in composed.runs(score, 5)}
    pieces = [result.solutions[0] for result in results]
    joins = [run in pairs for each in pieces for run in composed.runs(each.score, 2)]
    print(
        f"exact repeats: {sum(composed.repeats_exactly(r.solutions[0].score, r.form.spans) for r in results)}"
    )
    print(f"joins that the corpus has in some key: {fmean(joins):.2%} of {len(joins):,}")
    backed = [sum(not state.seen for state in each.states) for each in pieces]
    print(f"reported as missing from the corpus: {sum(backed)} joins, in {sum(map(bool, backed))} pieces")
    print(
        f"runs of five states from the corpus: {sum(r in passages for p in pieces for r in composed.runs(p.score, 5))}"
    )
    print("four-bar cardinality:", spread([w.score for each in pieces for w in each.originality[4]]))
    own = {result.form.title: result for result in results if result.form.title.startswith("In the form")}
    print(
        "  of the template pieces:",
        spread([w.score for r in own.values() for w in r.template_originality[4]]),
    )


def report_times(cases):
    runs = [run_command("compose", *(f"--{name}={value}" for name, value in case.items())) for case in cases]
    times = [run[0] for run in runs]
    assert all(run[2]["solutions"] for run in runs)
    print(
        f"whole command: median {median(times):.1f} s, slowest {max(times):.1f} s, {max(r[1] for r in runs):.0f} MB"
    )


def chorales(seeds):
    print("Chorales")
    cases = [{"like": f"music21:bach/bwv{number}"} for number in TEMPLATES]
    bach = [piece(name) for name in load_corpus("chorales", 2).names]
    results = composed_pieces(cases, seeds)
    scores = [result.solutions[0].score for result in results]
    roots = [composed.cadence_roots(score) for score in scores]
    print(f"in four parts throughout: {sum(map(composed.is_four_part, scores))}")
    print(f"a cadence at each phrase end: {sum(None not in own for own in roots)}")
    print(
        f"the last on the tonic: {sum(o[-1] == r.key.tonic.midi % 12 for o, r in zip(roots, results, strict=True))}"
    )
    for whose, own in (("ours", scores), ("Bach's", bach)):
        faults, count = np.sum([composed.parallels(score) for score in own], axis=0)
        print(f"parallels in 100 chords, {whose}: {100 * faults / count:.2f}")
    report_sources(results, bach)
    report_times(cases)


def mazurkas(folder, seeds):
    print("\nMazurkas of 16 bars")
    cases = [{"corpus": folder, "like": folder / f"{name}.krn", "bars": 16} for name in MAZURKAS]
    cases += [{"corpus": folder, "key": key} for key in ("Bb major", "A minor")]
    chopin = [piece(path) for path in sorted(folder.glob("*.krn"))]
    results = composed_pieces(cases, seeds)
    scores = [result.solutions[0].score for result in results]
    print(f"on two staves: {sum(len(score.voices) == 2 for score in scores)}")
    real = np.array([composed.melody_measures(s, 48 * n) for s in chopin for n in range(int(s.length // 48))])
    ours = np.array([composed.melody_measures(score) for score in scores])
    for name, theirs, own in zip(
        ("notes a bar", "mean interval", "leaps past a fifth"), real.T, ours.T, strict=True
    ):
        inside = ((theirs.min() <= own) & (own <= theirs.max())).sum()
        figures = (
            " / ".join(f"{v:.2f}" for v in np.percentile(each, [0, 50, 100])) for each in (own, theirs)
        )
        print("{}: least / median / most {}; Chopin's {}; {} within his range".format(name, *figures, inside))
    report_sources(results, chopin)
    report_times(cases)


if __name__ == "__main__":
    prepare()
    count = int(sys.argv[1]) if sys.argv[1:] else 30
    chorales(count)
    if corpora := os.environ.get("DISCANT_CORPORA"):
        mazurkas(Path(corpora) / "mazurkas", max(1, count // 3))
