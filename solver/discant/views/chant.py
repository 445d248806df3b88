"""What `chant` gives, as text and JSON."""

import json
import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from discant.formats.engraving.appearance import percent_sure
from discant.formats.wording import plural
from discant.music.chant import ALPHABET
from discant.music.underlay import WORD
from discant.tasks.chant.api import Realisation, Realisations

MOST_DETAILED = 100
"""JSON gives each note's bits for no more solutions than this."""
_METHODS = {
    "exact": "exact samples",
    "approximate": "approximate samples: its patterns or rules are too entangled for exact ones",
    "walk": "the best of some random walks",
    "consensus": "the consensus",
}
ESTIMATED = "estimated from samples, because its patterns or rules are too entangled for an exact one"
_JOINTS = (" ", ", ", ", ", " | ")
_WIDTH = 100


def _spelled(solutions: Sequence[Realisation], pieces: list[list[str]]) -> Iterator[str]:
    """Each melody, from the piece of text for each position and pitch.

    A million notes take a moment this way.
    """
    table, rows = np.array(pieces, object), np.arange(len(pieces))
    return ("".join(table[rows, solution.indices]) for solution in solutions)


def lines(each: Realisations) -> Iterator[str]:
    if not each.solutions:
        yield f"{each.file}: no melody fits." + " These cannot all be kept:" * bool(each.conflict)
        for clash in each.conflict:
            yield f"  {clash.description}"
        return
    underlay = each.solutions[0].template.underlay
    yield (
        f"% {each.file}: {plural(len(underlay.breaks), 'note')}; {_METHODS[each.method]}"
        + f", {ESTIMATED}" * (each.approximate and each.method == "consensus")
    )
    if underlay.text:
        yield textwrap.fill(
            underlay.text, _WIDTH, initial_indent="% ", subsequent_indent="% ", break_on_hyphens=False
        )
    joints = [_JOINTS[kind] * bool(note) for note, kind in enumerate(underlay.breaks)]
    melodies = _spelled(each.solutions, [[joint + str(pitch) for pitch in ALPHABET] for joint in joints])
    for rank, (solution, melody) in enumerate(zip(each.solutions, melodies, strict=True), 1):
        figures = f"cost {solution.cost:.2f} bits; {solution.bits_per_note:.2f} bits a note"
        if solution.expected_right is None:
            yield from (f"\n% {rank}. {figures}", melody)
        else:
            yield f"\n% {solution.expected_right:.0%} of the pitches are expected to be right; {figures}"
            yield from (melody, "\n% The chance that each is right, in per cent:")
            yield from _confidence_lines(solution)


def _confidence_lines(solution: Realisation) -> Iterator[str]:
    """Some words a line, and below each pitch how sure it is."""
    underlay, confidence = solution.template.underlay, solution.confidence
    pitches = figures = ""
    for note, (index, kind) in enumerate(zip(solution.indices, underlay.breaks, strict=True)):
        if note:
            pitches += _JOINTS[kind]
        if kind and len(pitches) > _WIDTH - (25 if kind == WORD else 10):
            yield from (f"% {pitches.rstrip()}", f"% {figures}")
            pitches = figures = ""
        pitches = pitches.ljust(len(figures) + bool(figures))
        figures = figures.ljust(len(pitches)) + str(percent_sure(confidence[note]))
        pitches += str(ALPHABET[index])
    yield from (f"% {pitches}", f"% {figures}")


def _consensus_json(solution: Realisation) -> dict[str, object]:
    if solution.chances is None:
        return {}
    chances = [
        {str(pitch): chance for pitch, chance in zip(ALPHABET, row, strict=True) if chance}
        for row in solution.chances.round(4).tolist()
    ]
    return {"expected_right": solution.expected_right, "confidence": solution.confidence, "chances": chances}


def json_pieces(files: Sequence[Realisations]) -> Iterator[str]:
    """All solutions in one list, each with its file; `files` says what became of each template."""
    worst = min((each.status for each in files), key=("unsatisfiable", "unknown", "feasible").index)
    yield f'{{"status": "{worst}", "solutions": ['
    comma = ""
    for each in files:
        count = len(each.solutions[0].indices) if each.solutions else 0
        heads = [f'{{"pitch": "{pitch}", "midi": {pitch.midi}, "onset": ' for pitch in ALPHABET]
        pieces = [[f'{", " * bool(n)}{head}{n}.0, "duration": 1.0}}' for head in heads] for n in range(count)]
        for solution, notes in zip(each.solutions, _spelled(each.solutions, pieces), strict=True):
            rest = {
                "cost": solution.cost,
                "bits_per_note": solution.bits_per_note,
                "costs": solution.costs,
                "file": each.file,
                **_consensus_json(solution),
            }
            if len(each.solutions) <= MOST_DETAILED:
                rest["bits"] = [round(bits, 3) for bits in solution.bits.tolist()]
            yield f'{comma}{{"voices": [[{notes}]], {json.dumps(rest)[1:]}'
            comma = ", "
    conflicts = [
        [{"rule": c.rule, "bars": c.bars, "description": c.description} for c in each.conflict]
        for each in files
    ]
    summary: dict[str, object] = {"approximate": any(each.approximate for each in files)}
    summary["files"] = [
        {"file": each.file, "status": each.status, "method": each.method, "conflict": conflict}
        | ({"statistics": each.statistics._asdict()} if each.statistics else {})
        | ({"error": str(each.error)} if each.error else {})
        for each, conflict in zip(files, conflicts, strict=True)
    ]
    summary |= {"conflict": next(filter(None, conflicts), [])} if worst == "unsatisfiable" else {}
    yield "], " + json.dumps(summary)[1:] + "\n"
