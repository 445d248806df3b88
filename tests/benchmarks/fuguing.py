"""Fugues on evolved subjects and on Bach's: `python tests/benchmarks/fuguing.py [SEEDS]`."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import prepare, run_command

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import composed
import discant
from fugue_measures import crossed_share, related_cadences, resting_share
from subjects import SUBJECTS, subject

METRES = ("4/4", "3/4", "4/4", "6/8", "12/8")


def measured(name, *options):
    """The fugue is saved, and judged as it is read back."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "fugue.txt"
        seconds, megabytes, output = run_command("fugue", *options, "-o", path)
        if not output["solutions"]:
            print(f"{name}: {output}")
            return None
        report = discant.check(path, rules="fugue")
    (piece,), score = output["solutions"], report.score
    kinds = [passage["kind"] for passage in piece["passages"]]
    entries = [passage for passage in piece["passages"] if passage["kind"] in ("subject", "answer")]
    row = {
        "seconds": seconds,
        "MB": megabytes,
        "bars": score.bars,
        "errors": len(report.errors),
        "parallels": composed.parallels(score)[0],
        "last leap": max(abs(v.notes[-1].pitch.midi - v.notes[-2].pitch.midi) for v in score.voices),
        "consonant beats": composed.consonant_beats(score),
        "resting": resting_share(score, entries[len(score.voices) - 1]["end"]),
        "crossed": crossed_share(score),
        "related cadences": len(related_cadences(score)),
        "stretto": int("stretto" in kinds),
    }
    print(name, ", ".join(f"{key} {value:.3g}" for key, value in row.items()), flush=True)
    return row | {"piece": piece}


def summary(title, rows):
    done = [row for row in rows if row]
    print(
        f"\n{title}: {len(done)} of {len(rows)} complete, {sum(row['stretto'] for row in done)} with a stretto"
    )
    for key in (key for key in done[0] if key not in ("stretto", "piece")):
        values = [row[key] for row in done]
        print(f"  {key}: least {min(values):.3g}, median {median(values):.3g}, most {max(values):.3g}")
    print()


def is_bachs(piece, fourths):
    pairs = zip(piece["subject"], piece["answer"], strict=True)
    return all(
        (b["midi"] - a["midi"]) % 12 == (5 if n in fourths else 7) for n, (a, b) in enumerate(pairs, 1)
    )


if __name__ == "__main__":
    prepare()
    seeds = range(100, 100 + (int(sys.argv[1]) if sys.argv[1:] else 20))
    for count in (2, 4, 3):
        voices = "--voices", count
        evolved = [
            measured(f"seed {n}", *voices, "--seed", n, "--meter", METRES[n % len(METRES)]) for n in seeds
        ]
        summary(f"Evolved subjects in {count} voices", evolved)
        bach = {
            n: measured(f"no. {n}", *voices, "--subject", subject(n), "--key", SUBJECTS[n][0])
            for n in SUBJECTS
        }
        summary(f"Bach's subjects in {count} voices", list(bach.values()))
    print(
        "Answers other than Bach's:",
        [n for n, row in bach.items() if not row or not is_bachs(row["piece"], SUBJECTS[n][3])],
    )
