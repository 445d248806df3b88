"""The SFOIL experiment of Pompe and others: learn segment/4 and bad/4, then compose with them.

    ./run python examples/sfoil/experiment.py FOLDER

The original examples are lost. These are drawn from all 13^4 pairs of bars, as teacher.pl judges them.
"""

import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from random import Random

import discant

HERE = Path(__file__).parent
NOTES = [f"{letter}{octave}" for octave in (4, 5) for letter in "cdefgab"][:13]
CANTUS = "C4 E4 F4 G4 E4 A4 G4 E4 F4 E4 D4 C4"
Bars = tuple[str, ...]
"""The cantus and the counterpoint, and then both in the bar before."""


def judged() -> tuple[list[Bars], list[Bars]]:
    """The good and the bad. Each score follows one bar by every other in turn."""
    bars, bad = list(product(NOTES, repeat=2)), set[Bars]()
    for before in bars:
        lines = [" ".join(f"{before[voice]} {bar[voice]}" for bar in bars) for voice in (1, 0)]
        setting = {"species": 1, "cantus_voice": 2, "key": "C major"}
        for answer in discant.query("fault(Notes)", ";".join(lines), rules=HERE / "teacher.pl", **setting):
            if len(pairs := {(note.bar - 1) // 2 for note in answer["Notes"]}) == 1:
                bad.add((*bars[pairs.pop()], *before))
    return sorted({*product(NOTES, repeat=4)} - bad), sorted(bad)


def write_task(folder: Path, head: str, positives: list[Bars], negatives: list[Bars]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bk.pl").write_text((HERE / "bk.pl").read_text())
    (folder / "bias.pl").write_text(f"head_pred({head}, 4).\n" + (HERE / "bias.pl").read_text())
    signed = [("pos", bars) for bars in positives] + [("neg", bars) for bars in negatives]
    (folder / "exs.pl").write_text("".join(f"{sign}({head}({', '.join(bars)})).\n" for sign, bars in signed))


def proved(folder: Path, head: str) -> set[Bars]:
    """All that the learned program covers, by plain SWI-Prolog."""
    tuples = f"length(Ns, 4), maplist(height, Ns, _), once(apply({head}, Ns))"
    goal = f"forall(({tuples}), format('~w ~w ~w ~w~n', Ns))"
    output = subprocess.check_output(
        ["swipl", "-g", goal, "-t", "halt", "bk.pl", "learned.pl"], cwd=folder, text=True
    )
    return {tuple(line.split()) for line in output.splitlines()}


def trial(folder: Path, head: str, given: list[list[Bars]], whole: list[list[Bars]]) -> str:
    """Seconds, clauses, and the recall and the false positives among the tuples that were not given."""
    write_task(folder, head, *given)
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "discant", "learn", folder, "-o", folder / "learned.pl"],
        check=True,
        capture_output=True,
    )
    seconds, covered = time.perf_counter() - started, proved(folder, head)
    unseen = [{*every} - {*some} for every, some in zip(whole, given, strict=True)]
    recall, false = (len(covered & each) / len(each) for each in unseen)
    return f"{seconds:.1f} s, {(folder / 'learned.pl').read_text().count(':-')}, {recall:.1%}, {false:.1%}"


def main(folder: Path) -> None:
    good, bad = (Random(1).sample(each, len(each)) for each in judged())
    print(f"{len(good):,} good and {len(bad):,} bad pairs of bars")
    print("| Good | Bad | `segment`: time, clauses, recall, false positives | `bad` |\n|---|---|---|---|")
    for some, others in product((151, 316, 505), (156, 2284, 19912)):
        given = [good[:some], bad[:others]]
        segment = trial(folder / f"segment-{some}-{others}", "segment", given, [good, bad])
        banned = trial(folder / f"bad-{some}-{others}", "bad", given[::-1], [bad, good])
        print(f"| {some} | {others:,} | {segment} | {banned} |", flush=True)
    parts = [
        HERE / "composer.pl",
        HERE / "bk.pl",
        *(folder / f"{head}-505-19912/learned.pl" for head in ("segment", "bad")),
    ]
    (rules := folder / "composer.pl").write_text("\n".join(part.read_text() for part in parts))
    print(f"\n{discant.count(CANTUS, rules=rules):,} counterpoints to {CANTUS}. The likeliest:")
    for solution in discant.solve(CANTUS, rules=rules, top=3).solutions:
        print(*(note.pitch for note in solution.score.voices[0].notes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
