"""Developing melodies: `python tests/benchmarks/varying.py [SEEDS]`."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from discant.formats.json_forms import voices_json
from discant.server.rating_page import RatingPage
from measuring import prepare, run_command
from tunes import KINDS, MARY, SHORT, TUNES, difference, likes_rising, notes_of, random_goal, rising


def goals(seeds):
    print(
        "| Goal | Reached | Median s | Longest s | Median steps | Paths that break a rule |\n|---|---|---|---|---|---|"
    )
    for kind in KINDS:
        runs = []
        for seed in range(seeds):
            goal = random_goal(kind, 1000 + seed)
            seconds, _, found = run_command("vary", (SHORT, MARY)[seed % 2], "--toward", goal, "--seed", seed)
            reached = found["solutions"][0]["voices"] == voices_json(discant.read_score(goal))
            runs.append(
                (reached, seconds, len(found["path"]) - 1, any(step["broken"] for step in found["path"]))
            )
        reached, times, steps, broken = zip(*runs, strict=True)
        print(
            f"| {kind} | {sum(reached)}/{seeds} | {median(times):.2f} | {max(times):.2f} | {median(steps):g} | {sum(broken)} |"
        )


def rate(session, rater):
    for number, candidate in enumerate(session.candidates, 1):
        session.rate(number, rater(candidate.score))


def thirty_generations(folder):
    """Timed from the last rating to the finished page, with saving."""
    print(
        "\n| Tune | Notes | First s | Median s | Longest s | Distinct at 30 | Rhythms | Difference at 1, 30 |\n|---|---|---|---|---|---|---|---|"
    )
    RatingPage(discant.vary_stepwise(SHORT, population=4)).html()
    for name, tune in TUNES.items():
        started = time.perf_counter()
        with discant.vary_stepwise(tune, session=folder / name) as session:
            (page := RatingPage(session)).html()
            first, before, times = time.perf_counter() - started, difference(session.population), []
            for _ in range(29):
                rate(session, likes_rising)
                started = time.perf_counter()
                session.advance()
                page.html()
                times.append(time.perf_counter() - started)
            last = [tuple(notes_of(score)) for score in session.population]
            rhythms = {tuple(note[1:] for note in notes) for notes in last}
            print(
                f"| {name} | {len(notes_of(session.melody))} | {first:.2f} | {median(times):.2f} | {max(times):.2f} | "
                f"{len(set(last))} | {len(rhythms)} | {before:.2f}, {difference(session.population):.2f} |"
            )


def steering(seeds):
    print(
        "\n| Tune | Rising at 1 | At 10, liking it | At 10, indifferent | Seeds ahead |\n|---|---|---|---|---|"
    )
    for name, tune in TUNES.items():
        rows = []
        for seed in range(seeds):
            row = []
            for rater in (likes_rising, lambda _: 3):
                session = discant.vary_stepwise(tune, seed=seed)
                row = row or [fmean(rising(each.score) for each in session.candidates)]
                for _ in range(9):
                    rate(session, rater)
                    session.advance()
                row.append(fmean(rising(each.score) for each in session.candidates))
            rows.append(row)
        means = " | ".join(f"{fmean(column):.2f}" for column in zip(*rows, strict=True))
        print(
            f"| {name} | {means} | {sum(liking > max(first, other) for first, liking, other in rows)}/{seeds} |"
        )


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20
    prepare()
    goals(count)
    with tempfile.TemporaryDirectory() as scratch:
        thirty_generations(Path(scratch))
    steering(max(1, count // 5))
