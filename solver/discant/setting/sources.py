"""Whatever a user may give as a score."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from discant.errors import InputError, suggestion
from discant.formats.files import decode, exists, read_bytes, read_text
from discant.formats.pieces import Piece, all_readable
from discant.formats.text.reader import looks_like_notes, parse_scores
from discant.formats.wording import NO_METRE
from discant.music.exercises import exercises, in_metre, rebarred
from discant.music.score import COMMON_TIME, Metre, Note, Score, Voice
from discant.music.spelling import spelled_in_key
from discant.prolog.worker import prolog

if TYPE_CHECKING:
    from music21.stream import Stream

ScoreSource: TypeAlias = "str | os.PathLike[str] | Score | Stream[Any]"
"""Notes typed in place, a file, `-`, a cantus of the knowledge base, a `music21:` name, or a score object."""

CORPUS = "music21:"
NOTATION = (
    ".musicxml",
    ".xml",
    ".mxl",
    ".mei",
    ".mid",
    ".midi",
    ".krn",
    ".kern",
    ".abc",
    ".gabc",
    ".volpiano",
    ".mscz",
    ".mscx",
)
UNREADABLE = (".sib", ".mus", ".musx", ".dorico", ".cap", ".capx", ".ly", ".pdf")
"""Scores that students hand in, and that must be exported first."""
_PROGRAMS_OWN = (".mscz", ".mscx", *UNREADABLE)
"""In a folder, such a file gives way to an export of the same name."""


def name_of(source: ScoreSource) -> str:
    if not isinstance(source, str | os.PathLike):
        return "score"
    name = os.fspath(source)
    return (
        name if exists(_picked(name)[0]) or name.startswith(CORPUS) or not looks_like_notes(name) else "score"
    )


def file_of(source: object) -> Path | None:
    """The file that a source names, if it does."""
    name = _picked(os.fspath(source))[0] if isinstance(source, str | os.PathLike) else ""
    return Path(name) if exists(name) else None


def expand(source: ScoreSource, also: tuple[str, ...] = ()) -> Iterator[ScoreSource]:
    """The scores of a folder or a composer, or else the source itself. `also` lists further extensions."""
    if isinstance(source, str) and source.startswith(CORPUS):
        paths = _corpus_paths(_picked(source)[0])
        names = [CORPUS + path.relative_to(_corpus()).as_posix() for path in paths]
        yield from names if len(names) > 1 else [source]
    elif (folder := file_of(source)) and folder.is_dir():
        kinds = (".txt", *also, *NOTATION, *UNREADABLE)
        paths = [p for p in sorted(folder.rglob("*")) if p.suffix.lower() in kinds and not p.is_dir()]
        paths = [p for p in paths if not any(part.startswith(".") for part in p.relative_to(folder).parts)]
        if all(path.suffix.lower() in UNREADABLE for path in paths):
            raise InputError(f"{folder}: this folder holds no scores that can be read")
        exported = {path.with_suffix("") for path in paths if path.suffix.lower() not in _PROGRAMS_OWN}
        yield from (
            p for p in paths if p.suffix.lower() not in _PROGRAMS_OWN or p.with_suffix("") not in exported
        )
    else:
        yield source


def read_score(source: ScoreSource, metre: Metre | None = None, default_metre: Metre = COMMON_TIME) -> Score:
    """One score. `metre` overrides its own, and `default_metre` is for text that names none."""
    return only_one(read_scores(source, metre, default_metre), source)


def only_one(scores: list[Score], source: ScoreSource) -> Score:
    if len(scores) > 1:
        name = name_of(source)
        raise InputError(f"{name} holds {len(scores)} exercises or tunes; pick one, as in {name}#1")
    return scores[0]


def read_scores(source: ScoreSource, metre: Metre | None = None, default_metre: Metre = COMMON_TIME, *,
                whole: bool = False, as_species: bool = True,
                cached: bool = False) -> list[Score]:  # fmt: skip
    """Each exercise or tune; `NAME#2` picks one. With `whole`, a piece is left as it is written.

    Only `as_species` may bars be drawn anew, so that each has one note of the cantus.
    """
    pieces = read_pieces(source, metre, default_metre, whole=whole, as_species=as_species, cached=cached)
    return all_readable(pieces)


def read_pieces(source: ScoreSource, metre: Metre | None, default_metre: Metre, *, whole: bool = False,
                as_species: bool, cached: bool) -> Iterator[Piece]:  # fmt: skip
    """As `read_scores`, but a tune that cannot be read keeps its place, as the message that says why."""
    number, count = None, 0
    pieces: Iterable[Piece]
    if isinstance(source, str | os.PathLike):
        name, number = _picked(os.fspath(source))
        pieces = _read_named(name, isinstance(source, str), metre, default_metre, cached)
    else:
        pieces = [source if isinstance(source, Score) else _from_stream(source)]
    for piece in pieces:
        parts: Sequence[Piece] = [piece]
        if isinstance(piece, Score):
            score = _in_metre(piece, metre, as_species) if metre else piece
            is_parted = number is not None or not whole
            parts = [rebarred(p) if as_species else p for p in exercises(score)] if is_parted else [score]
        for part in parts:
            if number in (None, count := count + 1):
                yield spelled_in_key(part) if isinstance(part, Score) else part
            if number == count:
                return
    if number is not None:
        raise InputError(f"{name_of(source)}: there is no such exercise; the file holds {count}")


def _in_metre(score: Score, metre: Metre, as_species: bool) -> Score:
    if not score.ontimes:
        # A text score has taken it as its first metre, and keeps its upbeat and its changes.
        is_barred = not score.notated and score.metre == metre and (score.metre_changes or score.bar_starts)
        return score if is_barred else in_metre(score, metre, as_species)
    from discant.formats.points import with_upbeat

    remarks = tuple(remark for remark in score.remarks if remark != NO_METRE)
    return with_upbeat(replace(score, metre=metre, bar_starts=(), remarks=remarks))


def _picked(name: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.*\.\w+)#([0-9]{1,6})", name, re.DOTALL)
    return (found[1], int(found[2])) if found and not exists(name) else (name, None)


def _from_stream(source: object) -> Score:
    from music21.stream import Stream

    from discant.formats.musicxml.stream_reader import read_stream
    from discant.formats.sheets.assembly import assemble

    if not isinstance(source, Stream):
        raise TypeError(f"a score is text, a path, a Score or a music21 stream, not {type(source).__name__}")
    return assemble(read_stream(source))


def _read_named(
    text: str, may_be_typed: bool, metre: Metre | None, default_metre: Metre, cached: bool
) -> Iterable[Piece]:
    if text == "-":
        return _read_piped(metre, default_metre)
    path = Path(text)
    if text.startswith(CORPUS):
        path, *others = _corpus_paths(text)
        if others:
            raise InputError(
                f"{text} names {len(others) + 1} pieces; name one, such as {CORPUS}bach/bwv180.7"
            )
    extension = path.suffix.lower()
    if extension in (*NOTATION, ".csv", ".rntxt"):
        from discant.formats import reading as notation

        data = read_bytes(path, notation.MOST_BYTES[extension])
        if cached and extension not in notation.SCORE_READERS:
            from discant.formats.cache import read_cached

            return read_cached(data, extension, text)
        return notation.read_pieces(data, extension, text)
    if exists(text) and path.is_dir():
        raise InputError(
            f"{text} is a folder; name one score (in Python, check_all and query_all take folders)"
        )
    if extension in UNREADABLE:
        raise InputError(f"{text}: {extension} files cannot be read; export the score as MusicXML")
    if exists(text) or not may_be_typed or re.search(r"\.[A-Za-z]{3,8}$", text):
        return _read_plain(read_text(path), text, metre, default_metre)
    if re.fullmatch(r"(?![12]-)[\w-]{4,}", text) and not looks_like_notes(text):
        return [_cantus(text, metre or default_metre)]
    return _read_plain(text, "score", metre, default_metre)


def _read_plain(text: str, name: str, metre: Metre | None, default_metre: Metre) -> list[Score]:
    if re.search(r"^\s*[12]-{2,}\S", text, re.MULTILINE):
        from discant.formats.reading import read_notation

        return read_notation(text.encode(errors="replace"), ".volpiano", name)
    return parse_scores(text, name, metre, default_metre)


def _read_piped(metre: Metre | None, default_metre: Metre) -> list[Score]:
    from discant.formats.points import looks_like_points
    from discant.formats.reading import MOST_XML_BYTES, OPENINGS, read_notation

    data, name = sys.stdin.buffer.read(MOST_XML_BYTES + 1), "standard input"
    for opening, extension in OPENINGS.items():
        if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(opening):
            return read_notation(data, extension, name)
    if looks_like_points(data[:4000].decode("utf-8-sig", "replace")):
        return read_notation(data, ".csv", name)
    return parse_scores(decode(data, name), name, metre, default_metre)


@cache
def _corpus() -> Path:
    """Found without importing music21, which is slow."""
    package = find_spec("music21")
    assert package and package.origin
    return Path(package.origin).parent / "corpus"


def _corpus_paths(name: str) -> list[Path]:
    """The files of a composer (`palestrina`) or of one work (`bach/bwv180.7`)."""
    work = name.removeprefix(CORPUS)
    place = _corpus() / work
    if ".." not in work and place.is_relative_to(_corpus()) and work:
        if place.is_dir():
            return sorted(path for path in place.rglob("*") if path.suffix in NOTATION)
        files = (Path(f"{place}{extension}") for extension in ("", *NOTATION))
        if found := [path for path in files if path.suffix in NOTATION and exists(str(path))]:
            return found[:1]
    from music21 import corpus, exceptions21

    try:
        paths = corpus.getWork(work)
    except exceptions21.CorpusException:
        raise InputError(f"{name}: no such work or composer in music21's corpus") from None
    listed = sorted(map(Path, paths if isinstance(paths, list) else [paths]))
    return [path for path in listed if path.stem == Path(work).name][:1] or listed


def _cantus(name: str, metre: Metre) -> Score:
    with prolog() as worker:
        known = worker.cantus_firmi()
    if name.lower() not in known:
        raise InputError(f"{name}: no such file or cantus firmus{suggestion(name, known)}")
    key, pitches = known[name.lower()]
    notes = tuple(Note(p, bar * metre.length, metre.length) for bar, p in enumerate(pitches))
    return Score((Voice(notes, name="cantus"),), len(notes) * metre.length, metre, key=key)
