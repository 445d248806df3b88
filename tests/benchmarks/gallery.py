"""Classic problems: in several wordings, and beside CP-SAT models that were written for each (by_hand.py).

./run python tests/benchmarks/gallery.py [wordings] [peers] [--limit S] [--runs N] [--only PROBLEM...]
"""

import argparse
import inspect
import json
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import by_hand
import discant
from gallery_page import EXAMPLES, PROBLEMS, rule_files
from measuring import prepare
from places import ROOT

TRIAL_SECONDS = 3
LONG_SECONDS = 10
"""A run that takes longer is not repeated."""


class Timing(NamedTuple):
    seconds: float
    answer: int | str | None
    """None when the solver gave up, so that the seconds are a lower bound."""

    def __str__(self):
        return f"{'> ' if self.answer is None else ''}{self.seconds:.3g} s"


def timed(work, runs):
    times = []
    while len(times) < runs and max(times, default=0) < LONG_SECONDS:
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return Timing(median(times), answer)


def process(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(f"{arguments}: {done.stdout}{done.stderr}")
    return None if done.returncode else done.stdout


def command(name, rules, limit, *more):
    score = rules.with_name("score.txt")
    return process("-m", "discant", name, score, "--rules", rules, "--time-limit", limit, *more)


def count_by_command(rules, limit):
    output = command("count", rules, limit)
    return output and int(output)


def solve_by_command(rules, limit):
    output = command("solve", rules, limit, "--top", 1, "--model", "none", "--json")
    return output and json.loads(output)["status"]


def wordings(options):
    print(f"Whole commands, median of {options.runs} runs. A ratio is to the quickest wording of the problem")
    print(f"| Problem | Wording | Solutions | `count` | Ratio | `solve` | Ratio | Status |\n|{'---|' * 8}")
    for folder in sorted((ROOT / "tests/cases/problems").iterdir()):
        if options.only and folder.name not in options.only:
            continue
        rows = {
            rules.name: [
                timed(partial(work, rules, options.limit), options.runs)
                for work in (count_by_command, solve_by_command)
            ]
            for rules in sorted(folder.glob("*.pl"))
        }
        counts, solves = zip(*rows.values(), strict=True)
        for name, (count, solve) in rows.items():
            print(
                f"| {folder.name} | {name} | {_number(count.answer)} | {_beside(count, counts)} "
                f"| {_beside(solve, solves)} | {solve.answer or 'gave up'} |",
                flush=True,
            )
    print()


def _number(count):
    return "gave up" if count is None else f"{count:,}"


def _beside(timing, all_timings):
    if timing.answer is None:
        return f"{timing} | "
    return f"{timing} | {timing.seconds / min(each.seconds for each in all_timings if each.answer is not None):.1f}"


def discant_lines(problem):
    """Of the score and the rules, without comments, and without the costs, which a count does not need."""
    files = [EXAMPLES / problem / "score.txt", *rule_files(EXAMPLES / problem / "rules.pl")]
    texts = [file.read_text(encoding="utf-8").partition("% Costs")[0] for file in files]
    return sum(len(re.findall(r"^ *[^%\s]", text, re.MULTILINE)) for text in texts)


def cpsat_lines(problem):
    """Of the model alone, without comments, imports, or the code that runs it."""
    source = inspect.getsource(getattr(by_hand, problem))
    if "two_parts(" in source:
        source += inspect.getsource(by_hand.two_parts)
    return len(re.findall(r'^ *[^"#\s]', source, re.MULTILINE))


def best_setting(problem):
    """The one that lists solutions fastest in a short trial."""

    def rate(setting):
        trial = timed(lambda: by_hand.count(problem, setting, TRIAL_SECONDS)[0], runs=1)
        return trial.answer / trial.seconds

    return max(by_hand.SETTINGS, key=rate)


def time_discant(problem, limit, runs):
    """As a whole process, and warm."""

    def in_process():
        try:
            return discant.count(rules.with_name("score.txt"), rules=rules, time_limit=limit)
        except discant.LimitReached:
            return None

    rules = EXAMPLES / problem / "rules.pl"
    whole = timed(partial(count_by_command, rules, limit), runs)
    discant.count("? ?; D4 E4", rules="none")
    return whole, timed(in_process, runs)


def time_cpsat(problem, setting, limit, runs):
    """As a whole process, and warm. Both include building the model."""

    def complete(found, finished):
        return found if finished else None

    whole = timed(lambda: complete(*json.loads(process(by_hand.__file__, problem, setting, limit))), runs)
    if whole.answer is None:
        return whole, Timing(limit, None)
    return whole, timed(lambda: complete(*by_hand.count(problem, setting, limit)), runs)


def peers(options):
    print(
        f"Seconds to count, median of {options.runs} runs. > marks a solver that gave up; the limit is {options.limit:g} s"
    )
    print("CP-SAT has no counter: it lists the solutions, which it can only do on one core")
    print(
        "| Problem | Solutions | Lines: Discant | CP-SAT | Whole process: Discant | CP-SAT | Warm: Discant | CP-SAT "
        f"| CP-SAT's setting |\n|{'---|' * 9}"
    )
    lines, wholes, warms = [], [], []
    for problem in PROBLEMS:
        if options.only and problem not in options.only:
            continue
        setting = best_setting(problem)
        ours = time_discant(problem, options.limit, options.runs)
        theirs = time_cpsat(problem, setting, options.limit, options.runs)
        counts = {timing.answer for timing in (*ours, *theirs)} - {None}
        if len(counts) > 1:
            raise SystemExit(f"{problem}: the counts differ: {counts}")
        whole, warm = zip(ours, theirs, strict=True)
        lines.append((discant_lines(problem), cpsat_lines(problem)))
        wholes.append(whole)
        warms.append(warm)
        cells = [problem, _number(min(counts, default=None)), *lines[-1], *whole, *warm, setting]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if lines:
        print("\nGeometric means of CP-SAT's figure over Discant's; above 1, Discant is ahead")
        print(f"Lines: {geometric_mean(theirs / ours for ours, theirs in lines):.2f}")
        _means("Whole process", wholes)
        _means("Warm", warms)


def _means(label, pairs):
    def mean(some):
        return geometric_mean(theirs.seconds / ours.seconds for ours, theirs in some)

    if finished := [pair for pair in pairs if all(timing.answer is not None for timing in pair)]:
        print(f"{label}, the {len(finished)} that both counted: {mean(finished):.2f}")
    if failures := sum(ours.answer is None for ours, _ in pairs):
        print(f"{label}, all {len(pairs)}: no figure, since Discant gave up on {failures}")
    elif len(finished) < len(pairs):
        print(f"{label}, all {len(pairs)}: at least {mean(pairs):.2f}")
    wins = sum(ours.answer is not None and ours.seconds < theirs.seconds for ours, theirs in pairs)
    print(f"{label}: Discant is quicker on {wins} of {len(pairs)}")


if __name__ == "__main__":
    parts = {"wordings": wordings, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", type=lambda name: parts.get(name) or parser.error(f"no part {name}")
    )
    parser.add_argument("--limit", type=float, default=60, help="seconds for each run (default 60)")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", metavar="PROBLEM")
    options = parser.parse_args()
    prepare()
    for part in options.parts or parts.values():
        part(options)
