"""Whatever a user may give as a score."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from discant.errors import InputError, suggestion
from discant.formats.files import MOST_TEXT_BYTES, decode, exists, read_text
from discant.formats.text_reader import looks_like_notes, parse_score
from discant.music.pitch import Pitch
from discant.music.score import COMMON_TIME, Metre, Note, Score, Voice
from discant.prolog.worker import prolog

if TYPE_CHECKING:
    from music21.stream import Stream

ScoreSource: TypeAlias = "str | os.PathLike[str] | Score | Stream[Any]"
"""Notes typed in place, a file, `-`, a cantus of the knowledge base, a `music21:` name, or a score object."""

NOTATION = (".musicxml", ".xml", ".mxl", ".krn")
CORPUS = "music21:"


def name_of(source: ScoreSource) -> str:
    if not isinstance(source, str | os.PathLike):
        return "score"
    name = os.fspath(source)
    return name if exists(name) or not looks_like_notes(name) else "score"


def expand(source: ScoreSource) -> Iterator[ScoreSource]:
    """The scores of a folder or a composer, or else the source itself."""
    if isinstance(source, str) and source.startswith(CORPUS):
        from discant.formats.notation import corpus_paths

        paths = corpus_paths(source.removeprefix(CORPUS))
        yield from paths if len(paths) > 1 else [source]
    elif isinstance(source, str | os.PathLike) and exists(os.fspath(source)) and Path(source).is_dir():
        paths = [
            p for p in Path(source).rglob("[!.]*") if p.is_file() and p.suffix.lower() in (".txt", *NOTATION)
        ]
        if not paths:
            raise InputError(f"{os.fspath(source)}: this folder holds no scores")
        yield from sorted(paths)
    else:
        yield source


def read_score(source: ScoreSource, metre: Metre | None = None, default_metre: Metre = COMMON_TIME) -> Score:
    """`metre` overrides the score's own, and `default_metre` is for text that names none."""
    if isinstance(source, str | os.PathLike):
        score = _read_named(os.fspath(source), isinstance(source, str), metre, default_metre)
    elif isinstance(source, Score):
        score = source
    else:
        from music21.stream import Stream

        from discant.formats.streams import from_stream

        if not isinstance(source, Stream):
            raise TypeError(
                f"a score is text, a path, a Score or a music21 stream, not {type(source).__name__}"
            )
        score = from_stream(source)
    return replace(score, metre=metre, metre_changes=()) if metre else score


def _read_named(text: str, may_be_typed: bool, metre: Metre | None, default_metre: Metre) -> Score:
    if text == "-":
        name = "standard input"
        return parse_score(
            decode(sys.stdin.buffer.read(MOST_TEXT_BYTES + 1), name), name, metre, default_metre
        )
    if text.startswith(CORPUS) or (exists(text) and Path(text).suffix.lower() in NOTATION):
        from discant.formats.notation import corpus_paths, read_notation

        paths = corpus_paths(text.removeprefix(CORPUS)) if text.startswith(CORPUS) else [Path(text)]
        if len(paths) > 1:
            raise InputError(f"{text} names {len(paths)} pieces; name one, such as {CORPUS}bach/bwv180.7")
        return read_notation(paths[0])
    if exists(text) or not may_be_typed or re.search(r"\.[A-Za-z]{3,8}$", text):
        return parse_score(read_text(Path(text)), text, metre, default_metre)
    if re.fullmatch(r"[\w-]{4,}", text) and not looks_like_notes(text):
        return _cantus(text, metre or default_metre)
    return parse_score(text, "score", metre, default_metre)


def _cantus(name: str, metre: Metre) -> Score:
    with prolog() as worker:
        known = {row[0]: row[1:] for row in worker.ask("cantus_firmi")}
    if name.lower() not in known:
        raise InputError(f"{name}: no such file or cantus firmus{suggestion(name, known)}")
    final, mode, pitches = known[name.lower()]
    notes = tuple(Note(Pitch.parse(p), bar * metre.length, metre.length) for bar, p in enumerate(pitches))
    return Score(
        (Voice(notes, name="cantus"),), len(notes) * metre.length, metre, key=f"{final.upper()} {mode}"
    )
