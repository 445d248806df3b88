"""The corpus that `compose` draws on: read once, and then taken from the user's cache."""

import hashlib
import os
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from discant.checking.report import require_finished
from discant.clock import Progress, applied_clock
from discant.errors import InputError
from discant.formats.cache import digest, remembered
from discant.formats.files import exists
from discant.formats.inputs import note_input, one_job
from discant.formats.wording import plural
from discant.music.exercises import without_empty_staves
from discant.music.playing import played_out
from discant.parallel import each_of
from discant.setting.sources import CORPUS, ScoreSource, expand, file_of, name_of, read_scores
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.slices import Slices, slices_of

CorpusSource = str | os.PathLike[str]
"""`chorales`, a folder of scores, or a composer of music21's."""
MOST_PIECES = 5000
MOST_SLICES = 1_000_000
_NO_SCORES = ("README", "LICENSE", "LICENCE", "COPYING")


def load_corpus(source: CorpusSource, processes: int = 1, progress: Progress | None = None) -> Corpus:
    name = os.fspath(source)
    is_bach = source == "chorales"
    if not (is_bach or name.startswith(CORPUS) or exists(name)):
        raise InputError(f"{name}: no such folder; a corpus is chorales, or a folder of scores")
    files = list(expand(f"{CORPUS}bach" if is_bach else source))
    files = [file for file in files if Path(name_of(file)).stem.upper() not in _NO_SCORES]
    if len(files) > MOST_PIECES:
        raise InputError(f"{name}: more than {MOST_PIECES:,} files; name a smaller folder")
    place = name if is_bach or name.startswith(CORPUS) else Path(name).resolve()
    reading = progress and (lambda count: progress(f"building the model, once: {count}"))

    def build() -> tuple[Corpus, list[str]]:
        with one_job() as job:
            corpus = _built(name, _chorales() if is_bach else files, processes, reading)
        return corpus, [os.fspath(path) for path in job.inputs.values()]

    origin = digest([os.fsencode(sys.prefix), *map(_fingerprint, files)])
    corpus, inputs = remembered("corpora", digest(map(os.fsencode, (place, name))), origin, build)
    for path in inputs:
        note_input(Path(path))
    return corpus


def _chorales() -> list[ScoreSource]:
    """The 371, of which some are one file."""
    from music21.corpus.chorales import ChoraleListRKBWV

    numbers = dict.fromkeys(entry["bwv"] for entry in ChoraleListRKBWV().byRiemenschneider.values())
    return [f"{CORPUS}bach/bwv{number}" for number in numbers]


def _fingerprint(source: ScoreSource) -> bytes:
    """The scores of music21 change only with its version, which the cache knows."""
    parts = [os.fsencode(name_of(source))]
    if file := file_of(source):
        note_input(file)
        applied_clock().check("reading the corpus")
        with suppress(OSError), file.open("rb") as content:
            parts.append(hashlib.file_digest(content, "sha256").digest())
    return digest(parts)


def _built(name: str, files: list[ScoreSource], processes: int, progress: Progress | None) -> Corpus:
    pieces: dict[str, Slices] = {}
    remarks: list[str] = []
    size = 0
    for source, outcome in zip(files, each_of(_read, files, processes, progress), strict=True):
        if isinstance(outcome, str):
            remarks.append(f"left out {outcome}")
            continue
        if (size := size + sum(len(piece.bar) for piece in outcome)) > MOST_SLICES:
            raise InputError(f"{name}: more than {MOST_SLICES:,} onsets; name a smaller folder")
        label = name_of(source)
        label = os.path.relpath(label, name) if Path(name).is_dir() and file_of(source) else label
        pieces |= {label + f"#{n}" * bool(outcome[1:]): piece for n, piece in enumerate(outcome, 1)}
    if not pieces:
        raise InputError("; ".join([f"{name}: it holds no scores that can be read", *remarks[:1]]))
    usual = Counter(int(piece.voices.max()) for piece in pieces.values()).most_common(1)[0][0]
    alike = {label: piece for label, piece in pieces.items() if piece.voices.max() == usual}
    if (odd := [label for label in pieces if label not in alike]) and name != "chorales":
        named = ", ".join(odd[:5]) + ", ..." * bool(odd[5:])
        remarks.append(
            f"left out {plural(len(odd), 'piece')} with other than {usual} voices or staves: {named}"
        )
    return Corpus.of(alike, remarks)


def _read(source: ScoreSource) -> list[Slices] | str:
    """The pieces of a file, or why it has none."""
    try:
        scores = read_scores(source, whole=True)
    except InputError as error:
        return str(error)
    try:
        for score in scores:
            require_finished(score)
        return [slices_of(played_out(without_empty_staves(score))) for score in scores]
    except InputError as error:
        return f"{name_of(source)}: {error}"
