"""`patterns` against repeat signs and model-labelled themes, by three-layer F1, and its speed.

DISCANT_CORPORA=... ./run python tests/benchmarks/patterns.py

Every piece goes in as a MIREX point set, which has no bar lines and no repeat signs.
"""

import os
import sys
import tempfile
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from discant.music.playing import played_out
from measuring import prepare, repeated
from pattern_labels import QUARTERS_READ, SPANS, SUBJECTS
from pattern_scoring import ontime, point_rows, point_sets, three_layer_f1

MINUETS = (
    "mozart/k80/movement3.mxl", "mozart/k458/movement2.mxl", "mozart/k156/movement3.mxl",
    "haydn/opus1no1/movement2.mxl", "haydn/opus1no1/movement4.mxl", "haydn/opus74no1/movement3.mxl",
    "beethoven/opus18no1/movement3.krn", "schumann_clara/polonaise_op1n1.mxl",
    "schumann_clara/polonaise_op1n2.mxl", "schumann_clara/polonaise_op1n3.mxl",
    "schumann_clara/polonaise_op1n4.mxl", "joplin/maple_leaf_rag.mxl",
)  # fmt: skip


def read(source):
    return discant.read_scores(source, whole=True)[0]


def on_staves(score):
    staves = accumulate(not voice.shares_staff for voice in score.voices)
    return [
        (staff - 1, note) for staff, voice in zip(staves, score.voices, strict=True) for note in voice.notes
    ]


def tune(score):
    """The highest note of each onset on the top staff, cut where the next starts."""
    tops = {n.onset: n for s, n in sorted(on_staves(score), key=lambda p: p[1].pitch.midi) if s == 0}
    notes = [tops[onset] for onset in sorted(tops)]
    cut = [replace(a, duration=min(a.duration, b.onset - a.onset)) for a, b in pairwise(notes)]
    return [(0, note) for note in (*cut, notes[-1])]


def points(notes):
    return {(ontime(note.onset), note.pitch.midi) for note in notes}


def in_spans(notes, patterns):
    spans = [[points(n for _, n in notes if a <= n.onset < b) for a, b in pattern] for pattern in patterns]
    return notes, [pattern for pattern in spans if all(pattern)]


def signed_sections(score):
    """What each repeat sign repeats, wherever nine tenths of its notes come at the same pitch."""
    played = played_out(score)
    every = {(note.onset, note.pitch.midi) for note in played.placed_notes()}
    arrivals = accumulate((end - start for start, end in score.route), initial=Fraction(0))
    sections = {}
    for ((start, end), (back, stop)), arrival in zip(pairwise(score.route), list(arrivals)[1:], strict=False):
        if start <= back < end and (length := min(end, stop) - back) >= 4 * score.metre.length:
            own = sorted((t - arrival, midi) for t, midi in every if arrival <= t < arrival + length)
            places = []
            for at in sorted({t - own[0][0] for t, _ in every} | {arrival - end + back}):
                is_there = sum((at + t, m) in every for t, m in own[:20]) >= 10
                if is_there and sum((at + t, m) in every for t, m in own) >= 0.9 * len(own):
                    places += [(at, at + length)] * (not places or at >= places[-1][1])
            if len(places) > 1:
                sections[places[0]] = places
    return played, list(sections.values())


def labelled_spans(score, labels):
    def at(bar):
        return score.barlines[min(bar - score.first_bar, len(score.barlines) - 1)] - score.barlines[1] * (
            score.first_bar == 0
        )

    return [[(at(int(bar)), at(int(bar) + size)) for bar in bars.split()] for size, bars in labels]


def labelled_lines(name, labels, layout):
    """`layout` gives a voice's staff, and how many lengths of the piece later it sounds."""
    score = read(f"music21:{name}")
    end = QUARTERS_READ if name.startswith("beethoven") else score.length
    voices, notes = [], []
    for number, voice in enumerate(score.voices):
        staff, turn = layout(number)
        voices.append([replace(n, onset=n.onset + turn * (end + 4)) for n in voice.notes if n.onset < end])
        notes += [(staff, note) for note in voices[-1]]
    entries = [(size, [map(int, each.split(":")) for each in text.split()]) for size, text in labels]
    return notes, [[points(voices[v - 1][first : first + size]) for v, first in own] for size, own in entries]


def collections(mazurkas):
    """By name, lists of notes on their staves with the reference patterns."""
    signed = {
        "Mazurkas": [signed_sections(read(path)) for path in sorted(mazurkas.glob("*.krn"))],
        "Minuets and other dances": [signed_sections(read(f"music21:{name}")) for name in MINUETS],
    }
    sets = {}
    for name, pieces in signed.items():
        sets[f"{name}, repeat signs"] = [in_spans(on_staves(score), own) for score, own in pieces if own]
    scores = {name: played_out(read(mazurkas / f"{name}.krn")) for name in SPANS}
    for name, layout in (("Mazurkas", on_staves), ("Their tunes alone", tune)):
        sets[f"{name}, model-labelled"] = [
            in_spans(layout(score), labelled_spans(score, SPANS[piece])) for piece, score in scores.items()
        ]
    layouts = {
        "Imitative pieces, model-labelled": lambda voice: (voice, 0),
        "The same on two staves": lambda voice: (voice // 2, 0),
        "The same as one line": lambda voice: (0, voice),
    }
    for name, layout in layouts.items():
        sets[name] = [labelled_lines(piece, labels, layout) for piece, labels in SUBJECTS.items()]
    return sets


def scored(path, notes, reference, **options):
    path.write_text(point_rows(notes))
    estimate = point_sets(discant.patterns(path, **options))
    return three_layer_f1(reference, estimate), len(estimate)


def report(path, sets):
    print("| Set | Pieces | Patterns a piece | Tuned on | Held out | Plain SIACT's best 10, held out |")
    print("|---|---|---|---|---|---|")
    for name, pieces in sets.items():
        scores, sizes = zip(*(scored(path, *piece) for piece in pieces), strict=True)
        plain = [scored(path, *piece, plain=True, top=10)[0] for piece in pieces[1::2]]
        figures = " | ".join(f"{fmean(own):.2f}" for own in (scores[::2], scores[1::2], plain))
        print(f"| {name} | {len(scores[::2])} + {len(plain)} | {fmean(sizes):.1f} | {figures} |", flush=True)


def time_commands(path, mazurkas):
    print("\n| Piece | Notes | Time | Memory |\n|---|---|---|---|")
    scores = {file: played_out(read(file)) for file in sorted(mazurkas.glob("*.krn"))}
    file = min(scores, key=lambda file: abs(len(scores[file].placed_notes()) - 2100))
    quartet = sorted(on_staves(read("music21:beethoven/opus59no3/movement4.mxl")), key=lambda p: p[1].onset)
    rows = [("A mazurka in **kern", on_staves(scores[file]), [file])]
    rows += [("The same as a point set", rows[0][1], [path]), ("With --plain", rows[0][1], [path, "--plain"])]
    rows += [("A fugal finale's opening", quartet[:2000], [path]), ("All of it", quartet, [path])]
    for name, notes, arguments in rows:
        path.write_text(point_rows(notes))
        seconds, megabytes, _ = repeated(3, "patterns", *arguments)
        print(f"| {name} | {len(notes):,} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    folder = Path(os.environ.get("DISCANT_CORPORA") or sys.exit("set DISCANT_CORPORA")) / "mazurkas"
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        report(Path(scratch) / "piece.csv", collections(folder))
        time_commands(Path(scratch) / "piece.csv", folder)
