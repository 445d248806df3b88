"""Whole commands here and in other checkouts, run in turn: `against.py OTHER_CHECKOUT...`."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

RUNS = 5
EXERCISE = "'A4 A4 B4 A4 B4 C5 C5 B4 D5 C#5 D5; D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 D4'"
COMMANDS = {
    "`query`": "query 'interval(d4, X, p5)'",
    "`check`, typed": f"check {EXERCISE}",
    "`check`, MusicXML": "check exercise.musicxml",
    "`check`, with a page": f"check {EXERCISE} -o page.html",
    "`solve`, species 1": "solve fux_dorian",
    "`solve`, species 5": "solve fux_mixolydian --species 5",
    "`solve`, three voices": "solve fux_aeolian --voices 3 --cantus-voice 2 --species 2",
    "`solve`, four voices": "solve fux_dorian --voices 4 --cantus-voice 2",
    "`solve`, four voices, species 5": "solve fux_dorian --voices 4 --cantus-voice 2 --species 5",
    "`count`": "count fux_dorian --species 3",
    "`repair`": f"repair {EXERCISE}",
    "`why-not`": "why-not fux_dorian --bar 5 --species 2",
    "`chant`": "chant responsory --sample 100",
    "`patterns`": "patterns music21:bach/bwv180.7",
    "`compose`": "compose --like music21:bach/bwv180.7",
    "`fugue`": "fugue --subject 'C4/2 G4/2 | E4/2 D4/2 | C4' --seed 1",
    "`vary`": "vary 'C4/4 D4/4 E4/4 C4/4 G4/2 G4/2' --toward 'G4/4 E4/4 F4/4 D4/4 C4'",
}


def timed(checkout, command, folder):
    started = time.perf_counter()
    done = subprocess.run(
        [checkout / ".venv/bin/discant", *shlex.split(command)],
        cwd=folder,
        env=os.environ | {"XDG_CACHE_HOME": str(folder / "cache")},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode > 1:
        raise SystemExit(f"{checkout}: {command}: {done.stderr}")
    return time.perf_counter() - started, done.stdout


def main():
    checkouts = [Path(__file__).parents[2], *map(Path, sys.argv[1:])]
    print(f"| Command | {' | '.join(path.name for path in checkouts)} | Same output |")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(checkouts))]
        for checkout, folder in zip(checkouts, folders, strict=True):
            folder.mkdir()
            timed(checkout, f"convert {EXERCISE} exercise.musicxml", folder)
        for name, command in COMMANDS.items():
            # The first round fills the caches.
            _, *rounds = (
                [
                    timed(checkout, command, folder)
                    for checkout, folder in zip(checkouts, folders, strict=True)
                ]
                for _ in range(RUNS + 1)
            )
            times = " | ".join(
                f"{median(seconds for seconds, _ in runs):.2f} s" for runs in zip(*rounds, strict=True)
            )
            same = " ".join("yes" if output == rounds[0][0][1] else "no" for _, output in rounds[0][1:])
            print(f"| {name} | {times} | {same} |", flush=True)


if __name__ == "__main__":
    main()
