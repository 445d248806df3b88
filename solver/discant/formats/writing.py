"""Writing a score in the format that a file's extension names."""

import json
from collections.abc import Callable
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import write_whole
from discant.formats.json_forms import voices_json
from discant.formats.text_writer import score_text
from discant.music.score import Score


def _musicxml(score: Score) -> bytes:
    from music21.musicxml.m21ToXml import GeneralObjectExporter

    from discant.formats.streams import to_stream

    return GeneralObjectExporter(to_stream(score)).parse()


def _midi(score: Score) -> bytes:
    from music21.midi.translate import streamToMidiFile

    from discant.formats.streams import to_stream

    return bytes(streamToMidiFile(to_stream(score)).writestr())


WRITERS: dict[str, Callable[[Score], bytes]] = {
    ".musicxml": _musicxml,
    ".xml": _musicxml,
    ".mid": _midi,
    ".midi": _midi,
    ".txt": lambda score: score_text(score).encode(),
    ".json": lambda score: json.dumps({"voices": voices_json(score)}).encode(),
}


def writer_for(path: Path) -> Callable[[Score], bytes]:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"cannot write {path}: its extension must be one of {', '.join(WRITERS)}")
    return WRITERS[path.suffix.lower()]


def write_score(score: Score, path: Path) -> None:
    write_whole(path, writer_for(path)(score))
