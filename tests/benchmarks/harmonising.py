"""Marking and writing four-part harmony: `python tests/benchmarks/harmonising.py [PART...]`.

It needs DISCANT_CORPORA. The parts are marking, voicing, basses, tunes and manner;
 `--every N` takes every N-th piece.
"""

import argparse
import os
import sys
import tempfile
import time
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

from measuring import prepare, repeated, run_command

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from discant.harmony.training import examples_of, fit
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.tasks.train.analyses import listed_in
from four_part_measures import beats, habits, parallels

DATA = Path(os.environ["DISCANT_CORPORA"]) / "harmony"
FOLDS = 5
PROGRESSION = "C: I vi ii6 V7 I IV viio6 I6 ii65 V vi IV I64 V7 I V6 I V43 I6 IV V42 I6 ii V7 vi ii6 V65/V V I6 ii65 V7 I"
BASS = (
    "C3 A2 F2,6 G2,7 C3 F3 D3,6 E3,6 F3,6,5 G3 A3 F3 G3,6,4 G2,7 C3 B2,6 "
    "C3 D3,4,3 E3,6 F3 F3,4,2 E3,6 D3 G2,7 A2 F2,6 F#2,6,5 G2 E3,6 F3,6,5 G3,7 C3"
)


def chorales(every):
    return list(listed_in(DATA / "analyses/index.csv"))[::every]


def marking(every):
    examples = [discant.check(path, rules="harmony") for path in sorted(DATA.glob("textbooks/*.mxl"))]
    print(
        f"Textbook examples with no error: {sum(not report.errors for report in examples)} of {len(examples)}"
    )
    print(
        "  the others have",
        dict(Counter(rule for each in examples for rule in {e.rule for e in each.errors})),
    )
    reports = [discant.check(each.score, rules="chorale") for each in chorales(every)]
    errors = Counter(error.rule for report in reports for error in report.errors)
    print(
        f"Bach under chorale: {errors.total() / len(reports):.2f} errors a chorale in {len(reports)}",
        dict(errors),
    )


def voicing(_):
    from music21.figuredBass import realizer

    seconds, _, output = repeated(3, "harmonise", "--chords", PROGRESSION)
    print(f"32 chords, three settings, whole command: {seconds:.2f} s, {output['status']}")
    notes = [word.partition(",")[::2] for word in BASS.split()]
    text = "key: C major; " + " ".join(f"{p}/4" + f"{{{f.replace(',', '')}}}" * bool(f) for p, f in notes)

    def theirs():
        from music21 import key, note

        line = realizer.FiguredBassLine(key.Key("C"))
        for pitch, figures in notes:
            line.addElement(note.Note(pitch), figures or None)
        return line.realize().getNumSolutions()

    for name, count in (("Discant", lambda: discant.count(text)), ("music21", theirs)):
        times = []
        for _ in range(6):
            started, total = time.perf_counter(), count()
            times.append(time.perf_counter() - started)
        print(f"Counting the realisations of 32 bass notes, {name}: {total:.2e} in {median(times[1:]):.3f} s")


def timed_commands(title, sources, *options):
    seconds, faulty = [], []
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "setting.musicxml")
        for source in sources:
            saved.unlink(missing_ok=True)
            seconds.append(run_command("harmonise", source, *options, "-o", saved)[0])
            if not saved.exists() or discant.check(saved, rules=options[-1]).errors:
                faulty.append(Path(source).name)
    slow = sum(each > 3 for each in seconds)
    print(
        f"{title}: {len(seconds)}, median {median(seconds):.2f} s, slowest {max(seconds):.2f} s, {slow} over 3 s"
    )
    print(f"  with no setting, or an error: {faulty}", flush=True)


def basses(every):
    timed_commands(
        "Figured basses",
        sorted(DATA.glob("figured_bass/*.krn"))[::every],
        "--given",
        "bass",
        "--rules",
        "harmony",
    )


def tunes(every):
    for rules in ("harmony", "chorale"):
        timed_commands(
            f"Tunes under {rules}",
            [each.score for each in chorales(every)],
            "--given",
            "soprano",
            "--rules",
            rules,
        )


def roots_on_beats(score, times):
    answers = discant.query("chord_at(Time, _Chord), root(_Chord, Root)", score)
    onsets = [answer["Time"] for answer in answers]
    return [answers[max(bisect_right(onsets, each) - 1, 0)]["Root"] for each in times]


def manner(every):
    """Each tune is harmonised with a model that has seen none of its settings."""
    pieces = [(each.tune, each.read()) for each in chorales(1)]
    with prolog() as worker:
        load_rules(worker, "none")
        examples = [(tune, examples_of(worker, score)) for tune, score in pieces]
    names, counts, totals = sorted({tune for tune, _ in pieces}), Counter(), Counter()
    for fold in range(FOLDS):
        left_out = set(names[fold::FOLDS])
        model = fit([own for tune, own in examples if tune not in left_out])
        for bach in [score for tune, score in pieces if tune in left_out][::every]:
            result = discant.harmonise(
                replace(bach, numerals=()), given="soprano", rules="chorale", top=1, model=model
            )
            counts["harmonised"] += bool(result.solutions)
            totals["harmonised"] += 1
            for name, (count, total) in compared(result.solutions[0].score, bach) if result.solutions else ():
                counts[name] += count
                totals[name] += total
    for name in sorted(totals):
        print(f"{name}: {counts[name] / totals[name]:.2%} of {totals[name]:,}")


def compared(ours, bach):
    times = beats(bach)
    yield (
        "Bach's root",
        (sum(map(str.__eq__, roots_on_beats(ours, times), roots_on_beats(bach, times))), len(times)),
    )
    for whose, score in (("ours", ours), ("Bach", bach)):
        found, chords = parallels(score)
        yield f"parallels to a chord, {whose}", (len(found), chords)
        yield from ((f"{habit}, {whose}", share) for habit, share in habits(score).items())


def main():
    parts = {part.__name__: part for part in (marking, voicing, basses, tunes, manner)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--every", type=int, default=1)
    given = parser.parse_args()
    prepare()
    for name in given.parts:
        parts[name](given.every)


if __name__ == "__main__":
    main()
