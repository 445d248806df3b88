"""Writing a score in the format that a file's extension names.

Writers and their libraries load only when they are needed.
"""

import io
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from discant.errors import InputError, blaming
from discant.formats.engraving.appearance import PLAIN, Appearance
from discant.formats.files import write_whole
from discant.formats.json_forms import marks_json, voices_json
from discant.formats.text.writer import score_text
from discant.music.score import Score

Writer = Callable[[Score, Appearance], bytes]


def _musicxml(score: Score, appearance: Appearance) -> bytes:
    from discant.formats.musicxml.writer import to_musicxml

    return to_musicxml(score, replace(appearance, intervals=False, labels={}))


def _compressed(score: Score, appearance: Appearance) -> bytes:
    import zipfile

    container = '<container><rootfiles><rootfile full-path="score.musicxml"/></rootfiles></container>'
    music = _musicxml(score, appearance)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("mimetype"), "application/vnd.recordare.musicxml")
        archive.writestr(zipfile.ZipInfo("META-INF/container.xml"), container)
        archive.writestr(zipfile.ZipInfo("score.musicxml"), music, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _midi(score: Score, _: Appearance) -> bytes:
    from discant.formats.midi.writer import to_midi

    return to_midi(score)


def _gabc(score: Score, appearance: Appearance) -> bytes:
    from discant.formats.chant.writers import to_gabc

    return to_gabc(score, appearance)


def _volpiano(score: Score, appearance: Appearance) -> bytes:
    from discant.formats.chant.writers import to_volpiano

    return to_volpiano(score, appearance)


def _romantext(score: Score, _: Appearance) -> bytes:
    from discant.formats.romantext_writer import to_romantext

    return to_romantext(score).encode()


def _svg(score: Score, appearance: Appearance) -> bytes:
    from discant.formats.pictures import to_svg

    return to_svg(score, replace(appearance, blanks=True))


def _png(score: Score, appearance: Appearance) -> bytes:
    from discant.formats.pictures import to_png

    return to_png(score, replace(appearance, blanks=True))


def _html(score: Score, _: Appearance) -> bytes:
    from discant.formats.html.page import Page, Panel, render

    return render(Page(score.title or "Score", [Panel("", score, intervals=False)])).encode()


WRITERS: dict[str, Writer] = {
    ".musicxml": _musicxml,
    ".xml": _musicxml,
    ".mxl": _compressed,
    ".mid": _midi,
    ".midi": _midi,
    ".txt": lambda score, _: score_text(score).encode(),
    ".json": lambda score, _: json.dumps({"voices": voices_json(score)} | marks_json(score)).encode(),
    ".gabc": _gabc,
    ".volpiano": _volpiano,
    ".rntxt": _romantext,
    ".svg": _svg,
    ".png": _png,
    ".html": _html,
}


def writer_for(path: Path, others: Sequence[str] = ()) -> Writer:
    """`others` are extensions that the caller writes by itself."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(
            f"cannot write {path}: its extension must be one of {', '.join([*WRITERS, *others])}"
        )
    return WRITERS[path.suffix.lower()]


def write_score(score: Score, path: str | os.PathLike[str], appearance: Appearance = PLAIN) -> None:
    writer = writer_for(Path(path))
    with blaming(f"cannot write {os.fspath(path)}"):
        data = writer(score, appearance)
    write_whole(Path(path), data)
