"""A corpus of whole pieces: what is made of it is made once, and then taken from the user's cache."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from discant.clock import Progress, applied_clock
from discant.errors import InputError
from discant.formats.cache import digest, remembered
from discant.formats.files import exists
from discant.formats.inputs import note_input, one_job
from discant.music.score import Score
from discant.parallel import each_of
from discant.setting.sources import CORPUS, ScoreSource, expand, file_of, name_of, read_scores

CorpusSource = str | os.PathLike[str]
"""`chorales`, a folder of scores, or a composer of music21's."""
Piece = TypeVar("Piece")
Whole = TypeVar("Whole")
MOST_PIECES = 5000
MOST_ONSETS = 1_000_000
_NO_SCORES = ("README", "LICENSE", "LICENCE", "COPYING")


def from_corpus(source: CorpusSource, of_piece: Callable[[Score], tuple[Piece, int]],
                of_all: Callable[[dict[str, Piece], list[str]], Whole],
                processes: int = 1, progress: Progress | None = None) -> Whole:  # fmt: skip
    """`of_piece` also gives the number of onsets. `of_all` gets the pieces by name, and what was left out."""
    name = os.fspath(source)
    is_bach = source == "chorales"
    if not (is_bach or name.startswith(CORPUS) or exists(name)):
        raise InputError(f"{name}: no such folder; a corpus is chorales, or a folder of scores")
    files = list(expand(f"{CORPUS}bach" if is_bach else source))
    files = [file for file in files if Path(name_of(file)).stem.upper() not in _NO_SCORES]
    if len(files) > MOST_PIECES:
        raise InputError(f"{name}: more than {MOST_PIECES:,} files; name a smaller folder")
    place = name if is_bach or name.startswith(CORPUS) else Path(name).resolve()
    reading = progress and (lambda count: progress(f"reading the corpus, once: {count}"))

    def build() -> tuple[Whole, list[str]]:
        with one_job() as job:
            whole = of_all(*_pieces(name, _chorales() if is_bach else files, of_piece, processes, reading))
        return whole, [os.fspath(path) for path in job.inputs.values()]

    origin = digest([os.fsencode(sys.prefix), *map(_fingerprint, files)])
    entry = digest(map(os.fsencode, (place, name, of_piece.__module__)))
    whole, inputs = remembered("corpora", entry, origin, build)
    for path in inputs:
        note_input(Path(path))
    return whole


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


def _pieces(name: str, files: list[ScoreSource], of_piece: Callable[[Score], tuple[Piece, int]],
            processes: int, progress: Progress | None) -> tuple[dict[str, Piece], list[str]]:  # fmt: skip
    pieces: dict[str, Piece] = {}
    remarks: list[str] = []
    size = 0
    for source, outcome in zip(
        files, each_of(partial(_read, of_piece), files, processes, progress), strict=True
    ):
        if isinstance(outcome, str):
            remarks.append(f"left out {outcome}")
            continue
        if (size := size + sum(onsets for _, onsets in outcome)) > MOST_ONSETS:
            raise InputError(f"{name}: more than {MOST_ONSETS:,} onsets; name a smaller folder")
        label = name_of(source)
        label = os.path.relpath(label, name) if Path(name).is_dir() and file_of(source) else label
        pieces |= {label + f"#{n}" * bool(outcome[1:]): piece for n, (piece, _) in enumerate(outcome, 1)}
    if not pieces:
        raise InputError("; ".join([f"{name}: it holds no scores that can be read", *remarks[:1]]))
    return pieces, remarks


def _read(of_piece: Callable[[Score], Piece], source: ScoreSource) -> list[Piece] | str:
    """The pieces of a file, or why it has none."""
    try:
        scores = read_scores(source, whole=True)
    except InputError as error:
        return str(error)
    try:
        return [of_piece(score) for score in scores]
    except InputError as error:
        return f"{name_of(source)}: {error}"
