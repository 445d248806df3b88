"""`train`: counting a style model from scores."""

from dataclasses import dataclass
from pathlib import Path

from discant.clock import Progress
from discant.errors import InputError
from discant.jobs.batches import each_of
from discant.jobs.checking import require_finished
from discant.jobs.sources import ScoreSource, expand, name_of, read_scores
from discant.style.model import Sequences, StyleModel, cross_validate, fit, sequences_of

FOLDS = 10


@dataclass(frozen=True)
class Training:
    model: StyleModel
    pieces: int
    notes: int
    bits_per_note: dict[str, float]
    """For each viewpoint, cross-validated; empty for a single piece."""
    skipped: list[str]
    """What was wrong with each file that could not be read."""


def train(*scores: ScoreSource, processes: int = 1, progress: Progress | None = None) -> Training:
    """Count a model from scores, folders or a `music21:` composer. `model.save(path)` stores it."""
    sources = [each for score in scores for each in expand(score)]
    pieces, skipped = list[Sequences](), []
    for outcome in each_of(_read, sources, processes, progress):
        if isinstance(outcome, str):
            skipped.append(outcome)
        else:
            pieces += outcome
    if not pieces:
        raise InputError(skipped[0] if skipped else "no scores to train on")
    model = fit(pieces, ", ".join(dict.fromkeys(Path(name_of(score)).name for score in scores)))
    notes = sum(len(line) for piece in pieces for line in piece["degree"])
    figures = cross_validate(pieces, min(FOLDS, len(pieces))) if len(pieces) > 1 else {}
    return Training(model, len(pieces), notes, figures, skipped)


def _read(source: ScoreSource) -> list[Sequences] | str:
    try:
        scores = read_scores(source)
    except InputError as error:
        return str(error)
    try:
        for score in scores:
            require_finished(score)
    except InputError as error:
        return f"{name_of(source)}: {error}"
    return [sequences_of(score) for score in scores]
