"""`train`: counting a style model from scores."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from discant.clock import Progress
from discant.errors import InputError
from discant.jobs.checking import require_finished
from discant.jobs.sources import ScoreSource, expand, name_of, read_score
from discant.style.model import Sequences, StyleModel, cross_validate, fit, sequences_of

FOLDS = 10
WORTH_PROCESSES = 40
"""Fewer files than this are read faster than processes start."""


@dataclass(frozen=True)
class Training:
    model: StyleModel
    pieces: int
    notes: int
    bits_per_note: dict[str, float]
    """For each viewpoint, cross-validated; empty for a single piece."""
    skipped: list[str]
    """What was wrong with each file that could not be read."""


def train(*scores: ScoreSource, progress: Progress | None = None) -> Training:
    """Count a model from scores, folders or a `music21:` composer. `model.save(path)` stores it."""
    sources = [each for score in scores for each in expand(score)]
    pieces, skipped = [], []
    for number, outcome in enumerate(_read_all(sources), 1):
        if progress:
            progress(f"reading score {number} of {len(sources)}")
        if isinstance(outcome, str):
            skipped.append(outcome)
        else:
            pieces.append(outcome)
    if not pieces:
        raise InputError(skipped[0] if skipped else "no scores to train on")
    model = fit(pieces, ", ".join(dict.fromkeys(Path(name_of(score)).name for score in scores)))
    notes = sum(len(line) for piece in pieces for line in piece["degree"])
    figures = cross_validate(pieces, min(FOLDS, len(pieces))) if len(pieces) > 1 else {}
    return Training(model, len(pieces), notes, figures, skipped)


def _read_all(sources: list[ScoreSource]) -> Iterator[Sequences | str]:
    if len(sources) < WORTH_PROCESSES or not all(isinstance(source, os.PathLike) for source in sources):
        yield from map(_read, sources)
        return
    with multiprocessing.Pool(initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(_read, sources, chunksize=4)


def _read(source: ScoreSource) -> Sequences | str:
    try:
        score = read_score(source)
    except InputError as error:
        return str(error)
    try:
        require_finished(score)
    except InputError as error:
        return f"{name_of(source)}: {error}"
    return sequences_of(score)
