"""Reading notation files and music21's corpus, through music21."""

from pathlib import Path

from music21 import converter, corpus, exceptions21, stream

from discant.errors import InputError
from discant.formats.streams import from_stream
from discant.music.score import Score


def corpus_paths(name: str) -> list[Path]:
    """The files of a composer (`palestrina`) or of one work (`bach/bwv180.7`)."""
    try:
        found = (corpus.getComposer(name) if "/" not in name else None) or corpus.getWork(name)
    except exceptions21.CorpusException:
        raise InputError(f"music21:{name}: no such work or composer in music21's corpus") from None
    paths = sorted(map(Path, found if isinstance(found, list) else [found]))
    return [path for path in paths if path.stem == Path(name).name][:1] or paths


def read_notation(path: Path) -> Score:
    try:
        music = converter.parseFile(path, forceSource=True, storePickle=False)
    except Exception as error:  # music21's parsers let every kind of error through
        raise InputError(f"{path}: cannot be read: {str(error).partition(chr(10))[0][:200]}") from None
    if isinstance(music, stream.Opus):
        raise InputError(f"{path}: holds several pieces; save each in its own file")
    return from_stream(music, str(path))
