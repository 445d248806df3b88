"""Every feature, timed beside an earlier checkout on inputs that no cache has seen.

./run python tests/benchmarks/speed [GROUP...]

Each case runs as a whole command, or as calls in a Python process that has done like work before, or both.
It needs Linux, for the memory of each process.
"""

import argparse
import os
import secrets
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "support"))

import report
from calls import WAYS
from cases import GROUPS
from checkouts import BASELINE, ROOT, Checkout, baseline_checkout
from inputs import Inputs


def options():
    parser = argparse.ArgumentParser(prog="speed", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)} (default: all)")
    add("--baseline", type=Path, metavar="DIR", help=f"a checkout to compare with (default: make {BASELINE})")
    add("--match", default="", metavar="TEXT", help="only the cases with this in their name")
    add("--way", choices=WAYS, help="only whole commands, or only calls from Python")
    add("--runs", type=int, default=1, metavar="N", help="the median of so many inputs (default 1)")
    add("--cap", type=float, default=15, metavar="S", help="stop the baseline after so long (default 15)")
    add("--own-cap", type=float, default=60, metavar="S", help="the same for this checkout (default 60)")
    add("--seed", type=int, default=secrets.randbelow(10**6), metavar="N", help="default: a new one")
    given = parser.parse_args()
    if unknown := set(given.groups) - GROUPS.keys():
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    return given


def rows_of(group, inputs, checkouts, given):
    for case in GROUPS[group](inputs):
        for way in case.ways:
            if given.match in case.name and given.way in (None, way):
                warm_up = case.warm_up()
                runs = [case.fresh() for _ in range(given.runs * case.repeats)]
                measures = [each.measured(way, warm_up, runs, case.time_needed) for each in checkouts]
                yield report.Row(group, case, way, *measures)


def main():
    given = options()
    baseline = given.baseline.resolve() if given.baseline else baseline_checkout()
    print(f"Seed {given.seed}, {os.cpu_count()} cores, Python {sys.version.split()[0]}")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache of the inputs")
        os.environ["DISCANT_PROLOG_CACHE"] = "none"
        checkouts = [
            Checkout(baseline, scratch / "baseline", given.cap),
            Checkout(ROOT, scratch / "own", given.own_cap),
        ]
        for group in given.groups or GROUPS:
            started = time.monotonic()
            report.heading(group, GROUPS[group].__doc__)
            for row in rows_of(group, Inputs(f"{given.seed} {group}", scratch / group), checkouts, given):
                rows.append(row)
                report.show(row)
            print(f"\nThis group took {time.monotonic() - started:.0f} s.")
    report.summary(rows)
    return int(any(row.is_wrong if given.baseline else row.new.failure for row in rows))


if __name__ == "__main__":
    sys.exit(main())
