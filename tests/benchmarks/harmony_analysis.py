"""How often `hear` has the analysts' key and root, on each pulse, and what its plans are like.

    python tests/benchmarks/harmony_analysis.py FOLDER [--folds 5]

FOLDER has an index.csv with the columns analysis, score and tune. All settings of a tune lie in one fold.
A folder with no index has .mxl scores with a .rntxt file beside each, which are heard with the shipped model.
"""

import argparse
import time
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from discant.errors import InputError
from discant.harmony.hearing import hear
from discant.harmony.training import examples_of, fit, settled_in_a_key, with_only
from discant.harmony.written import readings_in_keys
from discant.music.keys import Key
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.tasks.train.analyses import Listed, index_of, listed_in

VIEWS = {"all voices": None, "soprano": [0], "bass": [-1]}


def measure(worker, analysed, model, kept, tally):
    """Add to a list for each measure."""
    score = replace(analysed, numerals=(), figures=())
    setting = settled_in_a_key(worker, score)
    pulses = [note.onset for note in with_only(worker, score, [-1]).voices[1].notes]
    if kept:
        score = with_only(worker, score, kept)
        setting = settled_in_a_key(worker, score)
    started = time.perf_counter()
    places = hear(worker, score, setting, model).best()
    tally["seconds"].append(time.perf_counter() - started)
    answers = readings_in_keys(analysed, Key(setting.final, setting.mode))
    heard = [place.readings[0] for place in places]
    meanings = worker.meanings([(key.mode, text) for key, text in answers + heard])
    notes = {(entry.mode, entry.numeral): entry.notes for entry in worker.catalogue(list(meanings))}

    def on_pulses(marks, readings):
        onsets = [mark.onset for mark in marks]
        return [readings[max(bisect_right(onsets, pulse) - 1, 0)] for pulse in pulses]

    def root(reading):
        meaning = meanings.get((reading.key.mode, reading.numeral))
        return meaning and (reading.key.tonic.fifths + meaning.root) % 12

    ours, theirs = on_pulses(places, heard), on_pulses(analysed.numerals, answers)
    tally["key"] += [a.key == b.key for a, b in zip(ours, theirs, strict=True)]
    tally["root"] += [root(a) == root(b) for a, b in zip(ours, theirs, strict=True)]
    for whose, readings in (("", ours), ("analysts' ", theirs)) if kept else ():
        chords = [
            (key, notes[key.mode, text], meanings[key.mode, text])
            for key, text in readings
            if (key.mode, text) in meanings
        ]
        basses = [key.tonic.fifths + own[meaning.inversion] for key, own, meaning in chords]
        tally[whose + "inverted or seventh"] += [
            bool(meaning.inversion or own[3:]) for _, own, meaning in chords
        ]
        tally[whose + "bass steps"] += [abs(b - a) in (2, 5, 7) for a, b in pairwise(basses) if a != b]
        tally[whose + "keys"].append(Fraction(len({key for key, _ in readings})))


def report(name, tally):
    shown = (
        f"{measure} {sum(own) / len(own):.1%}"
        if isinstance(own[0], bool)
        else f"{measure} {float(sum(own) / len(own)):.3f}"
        for measure, own in tally.items()
    )
    print(
        f"{name} ({len(tally['seconds'])} pieces, {len(tally['key'])} pulses): {', '.join(shown)}", flush=True
    )


def cross_validate(worker, pieces, folds):
    """`pieces` has each tune with an analysed score."""
    tunes = sorted({tune for tune, _ in pieces})
    examples = [(tune, examples_of(worker, score)) for tune, score in pieces]
    tallies = {view: defaultdict(list) for view in VIEWS}
    for fold in range(folds):
        left_out = set(tunes[fold::folds])
        model = fit([own for tune, own in examples if tune not in left_out])
        for view, kept in VIEWS.items():
            for score in (score for tune, score in pieces if tune in left_out):
                measure(worker, score, model, kept, tallies[view])
    for view, tally in tallies.items():
        report(view, tally)


def readable(listed):
    for each in listed:
        try:
            yield each.tune, each.read()
        except InputError as error:
            print(f"skipped {error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    given = parser.parse_args()
    with prolog() as worker:
        load_rules(worker, "none")
        if index := index_of(given.folder):
            cross_validate(worker, list(readable(listed_in(index))), given.folds)
            return
        tally, analyses = defaultdict(list), sorted(given.folder.glob("*.rntxt"))
        for _, score in readable(Listed(path, str(path.with_suffix(".mxl")), "") for path in analyses):
            measure(worker, score, None, None, tally)
        report("all voices", tally)


if __name__ == "__main__":
    main()
