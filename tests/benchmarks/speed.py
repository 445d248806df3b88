"""Time and memory of whole commands.

./run python tests/benchmarks/speed.py [commands] [growth] [choirs] [deadlines] [files]
"""

import os
import sys
import tempfile
from fractions import Fraction
from itertools import product
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from measuring import prepare, repeated, run_command
from melodies import FUX, LONGEST

CANTUS = {"11 bars": "fux_dorian", "14 bars": "fux_mixolydian", "16 bars": LONGEST}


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


def choirs():
    """Each of Fux's cantus firmi in each voice. The exit is an error if any result fails `check`."""
    print("\nWhole command, five results, each of Fux's six cantus firmi in each voice")
    print(
        "| Voices | Species | Runs | Median | Slowest | Peak memory | Proved best |\n|---|---|---|---|---|---|---|"
    )
    for voices in (3, 4):
        for species in range(1, 6):
            runs = []
            for cantus, place in product(FUX, range(1, voices + 1)):
                runs.append(
                    run_command(
                        "solve", cantus, "--voices", voices, "--species", species, "--cantus-voice", place
                    )
                )
                _must_pass(runs[-1][2], f"{cantus} in voice {place} of {voices}, species {species}")
            times, proved = [run[0] for run in runs], sum(run[2]["status"] == "optimal" for run in runs)
            peak = max(run[1] for run in runs)
            print(
                f"| {voices} | {species} | {len(runs)} | {median(times):.1f} s | {max(times):.1f} s | {peak:.0f} MB | {proved} |",
                flush=True,
            )


def _must_pass(output, label):
    if len(output["solutions"]) != 5:
        raise SystemExit(f"{label}: {len(output['solutions'])} results")
    for solution in output["solutions"]:
        lines = [
            [
                discant.Note(discant.Pitch.parse(n["pitch"]), Fraction(n["onset"]), Fraction(n["duration"]))
                for n in v
            ]
            for v in solution["voices"]
        ]
        score = discant.Score(tuple(discant.Voice(tuple(line)) for line in lines), lines[0][-1].end)
        if errors := discant.check(score).errors:
            raise SystemExit(f"{label}: {errors[0].message}")
        if min(len({note.pitch for note in line}) for line in lines) < 3:
            raise SystemExit(f"{label}: a voice has fewer than three pitches")


def deadlines():
    print("\nFour voices on fux_mixolydian (14 bars) with --time-limit 4.5: whole command and status")
    for species in range(1, 6):
        seconds, _, output = run_command(
            "solve", "fux_mixolydian", "--voices", 4, "--species", species, "--time-limit", 4.5
        )
        print(f"species {species}: {seconds:.1f} s, {output['status']}, results: {len(output['solutions'])}")
    for voices in (5, 6):
        seconds, peak, output = run_command("solve", "fux_dorian", "--voices", voices, "--cantus-voice", 3)
        print(
            f"{voices} voices, species 1, no limit given: {seconds:.1f} s, {peak:.0f} MB, {output['status']}"
        )


def files():
    print("\nWhole command, median of 3 runs")
    with tempfile.TemporaryDirectory() as folder:
        for species in range(1, 6):
            for number, solution in enumerate(
                discant.solve("fux_mixolydian", species=species, sample=20).solutions
            ):
                discant.write_score(solution.score, f"{folder}/{species}-{number}.mxl")
        print(f"check, 100 exercises in compressed MusicXML: {repeated(3, 'check', folder)[0]:.1f} s")
        print(
            f"the same, with a page for each: {run_command('check', folder, '-o', f'{folder}/pages/')[0]:.1f} s"
        )
        largest = "music21:palestrina/Gloria_83"
        print(
            f"check {largest}, the largest file: {repeated(3, 'check', largest, '--rules', 'palestrina')[0]:.1f} s"
        )
        os.environ["XDG_CACHE_HOME"] = folder
        for state in ("empty", "full"):
            seconds, _, output = run_command(
                "query", "suspension(_, N, _, 7-6)", "--count", "--score", "music21:palestrina"
            )
            print(
                f"query over music21:palestrina, cache {state}: {output['count']:,} suspensions 7-6 in {seconds:.0f} s"
            )


if __name__ == "__main__":
    prepare()
    for part in (commands, growth, choirs, deadlines, files):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
