"""`train`: a style model from scores, a chant model from chants, or a model of harmony from analyses."""

from dataclasses import dataclass
from pathlib import Path

from discant.checking.report import require_finished
from discant.clock import Progress
from discant.errors import InputError, blaming
from discant.harmony import training as harmony
from discant.harmony.model import HarmonyModel
from discant.music.chant import in_alphabet, melody_of, unbroken_runs
from discant.music.underlay import SYLLABLE, WORD, Underlay
from discant.parallel import each_of
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.setting.sources import ScoreSource, expand, name_of, read_scores
from discant.style.chant_model import MOST_ORDER, SURPRISE, ChantModel, Melody, fit_chants, held_out_bits
from discant.style.model import Sequences, StyleModel, cross_validate, fit, sequences_of
from discant.tasks.train.analyses import Listed, index_of, listed_in

FOLDS = 10
MOST_LEFT_OUT = 300
"""Up to so many chants are left out one at a time."""


@dataclass(frozen=True)
class Training:
    model: StyleModel | ChantModel | HarmonyModel
    pieces: int
    notes: int
    bits_per_note: dict[str, float]
    """For each viewpoint, cross-validated; empty for a single piece."""
    skipped: list[str]
    """What was wrong with each file that could not be read."""
    surprises: float | None = None
    """Of a chant model, the share of held-out notes that take more than 8 bits."""


def train(
    *scores: ScoreSource,
    order: int | None = None,
    backoff: bool = False,
    neumes: bool = True,
    credit: str = "",
    processes: int = 1,
    progress: Progress | None = None,
) -> Training:
    """Count a model from scores, folders or a `music21:` composer. `model.save(path)` stores it.

    Chants (gabc, Volpiano, a Cantus CSV) give a chant model, of that `order` (2), and others a style model.
    A folder whose index.csv pairs analyses with scores gives a model of harmony, which keeps the `credit`.
    """
    source = ", ".join(dict.fromkeys(Path(name_of(score)).name for score in scores))
    if indices := [index for score in scores if (index := index_of(score))]:
        if len(indices) < len(scores):
            raise InputError("some of these are analyses and some are not; train on one kind")
        if order is not None or backoff or not neumes:
            raise InputError("the order, backoff and neumes are choices for chants, and these are analyses")
        return _from_analyses(
            [each for index in indices for each in listed_in(index)], source, credit, progress
        )
    if credit:
        raise InputError("only a model of harmony keeps a credit")
    if order not in (None, *range(MOST_ORDER + 1)):
        raise InputError(f"the order must be from 0 to {MOST_ORDER}")
    sources = [each for score in scores for each in expand(score, also=(".csv",))]
    outcomes = [each for own in each_of(_read, sources, processes, progress) for each in own]
    skipped = [each for each in outcomes if isinstance(each, str)]
    pieces = [each for each in outcomes if isinstance(each, dict)]
    melodies = [each for each in outcomes if isinstance(each, Melody)]
    if not pieces and not melodies:
        raise InputError(skipped[0] if skipped else "no scores to train on")
    if pieces and melodies:
        raise InputError(f"{len(melodies)} of these are chants and {len(pieces)} are not; train on one kind")
    if melodies:
        chants = fit_chants(melodies, 2 if order is None else order, not backoff, neumes, source, progress)
        count = sum(len(melody.pitches) for melody in melodies)
        if len(melodies) == 1:
            return Training(chants, 1, count, {}, skipped)
        bits = held_out_bits(melodies, chants, len(melodies) if len(melodies) <= MOST_LEFT_OUT else FOLDS)
        surprises = float((bits > SURPRISE).mean())
        return Training(chants, len(melodies), count, {"pitch": float(bits.mean())}, skipped, surprises)
    if order is not None or backoff or not neumes:
        raise InputError("the order, backoff and neumes are choices for chants, and these scores are none")
    notes = sum(len(line) for piece in pieces for line in piece["degree"])
    figures = cross_validate(pieces, min(FOLDS, len(pieces))) if len(pieces) > 1 else {}
    return Training(fit(pieces, source), len(pieces), notes, figures, skipped)


def _from_analyses(listed: list[Listed], source: str, credit: str, progress: Progress | None) -> Training:
    pieces, skipped, notes = [], [], 0
    with prolog() as worker:
        load_rules(worker, "none")
        for number, each in enumerate(listed, 1):
            try:
                score = each.read()
                with blaming(str(each.analysis)):
                    pieces.append(harmony.examples_of(worker, score))
                notes += sum(len(voice.notes) for voice in score.voices)
            except InputError as error:
                skipped.append(str(error))
            if progress:
                progress(f"{number:,} of {len(listed):,} files")
    if not pieces:
        raise InputError(skipped[0] if skipped else "no analyses to train on")
    return Training(harmony.fit(pieces, source, credit, progress), len(pieces), notes, {}, skipped)


def _part(underlay: Underlay, run: slice) -> Underlay:
    """The neumes and text of some notes, as those of a chant that starts with them."""
    breaks = (WORD, *underlay.breaks[run][1:])
    texts = zip(underlay.texts[run], breaks, strict=True)
    return Underlay(breaks, tuple(text for text, kind in texts if kind >= SYLLABLE))


def _read(source: ScoreSource) -> list[Sequences | Melody | str]:
    """Each piece, or what is wrong with it."""
    try:
        scores = read_scores(source)
    except InputError as error:
        return [str(error)]
    outcomes: list[Sequences | Melody | str] = []
    for number, score in enumerate(scores, 1):
        try:
            require_finished(score)
            if score.underlay:
                outcomes += [
                    f"{name_of(source)}: {remark}" for remark in score.remarks if "lacuna" not in remark
                ]
                indices = in_alphabet(melody_of(score)[0])[0]
                runs = unbroken_runs(score.underlay)
                outcomes += [Melody(indices[run], _part(score.underlay, run)) for run in runs]
            else:
                outcomes.append(sequences_of(score))
        except InputError as error:
            outcomes.append(f"{name_of(source)}{f'#{number}' * (len(scores) > 1)}: {error}")
    return outcomes
