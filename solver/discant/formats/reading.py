"""Choosing the reader for a notation file, within the limits on size. Readers load when they are needed."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from discant.clock import applied_clock
from discant.errors import InputError
from discant.formats.files import decode, within_limit
from discant.formats.musicxml.reader import read_musicxml
from discant.formats.pieces import Piece, all_readable
from discant.formats.sheets.assembly import assemble, no_notes_in
from discant.formats.sheets.sheet import Sheet
from discant.formats.xml_tree import MOST_XML_BYTES as MOST_XML_BYTES
from discant.formats.xml_tree import opened_archive, parse_xml, unpacked
from discant.music.score import Score

MOST_OTHER_BYTES = 3_000_000
MOST_CSV_BYTES = 500_000_000
_KERN_COMMENT = rb"(?<![^\r\n])!(?!!!OTL|!!discant)[^\r\n]*"
_UNREAD_TEXT = {
    ".krn": _KERN_COMMENT,
    ".kern": _KERN_COMMENT,
    ".abc": rb"(?:(?<![%\\])%(?!%)|(?<![^\r\n])[ABCDFGHNORSWZrw]:)[^\r\n]*",
    ".gabc": rb"%[^\r\n]*",
}
"""Comments, and fields such as the composer's name. No reader keeps them, so their encoding cannot matter."""


def _text(data: bytes, extension: str, name: str) -> str:
    if unread := _UNREAD_TEXT.get(extension):
        data = re.sub(unread, lambda found: found[0].decode(errors="replace").encode(), data)
    return decode(data, name, len(data))


def _read_xml(data: bytes) -> list[Sheet]:
    root = parse_xml(data)
    if root.tag in ("mei", "meiCorpus"):
        from discant.formats.mei.reader import read_mei

        return read_mei(root)
    if root.tag in ("score-partwise", "score-timewise"):
        return [read_musicxml(root)]
    raise InputError(f"its XML is <{root.tag:.40}>, and not MusicXML's <score-partwise> or <mei>")


def _read_compressed(data: bytes) -> list[Sheet]:
    with opened_archive(data, "compressed MusicXML") as archive:
        listed = parse_xml(unpacked(archive, "META-INF/container.xml")).find(".//rootfile")
        score = unpacked(archive, "" if listed is None else listed.get("full-path", ""))
    return _read_xml(score)


def _read_midi(data: bytes) -> list[Sheet]:
    from discant.formats.midi.reader import read_midi

    return read_midi(data)


def _read_musescore(extension: str, data: bytes) -> list[Sheet]:
    from discant.formats.musicxml.musescore import exported_musicxml

    return _read_xml(exported_musicxml(data, extension))


def _read_kern(text: str) -> Iterable[Sheet | InputError]:
    from discant.formats.kern import read_kern

    return read_kern(text)


def _read_abc(text: str) -> Iterable[Sheet | InputError]:
    from discant.formats.abc.reader import read_abc

    return read_abc(text)


def _read_gabc(text: str) -> list[Score]:
    from discant.formats.chant.gabc import read_gabc

    return read_gabc(text)


def _read_volpiano(text: str) -> list[Score]:
    from discant.formats.chant.volpiano import read_volpiano

    return read_volpiano(text)


def _read_romantext(text: str) -> list[Score]:
    from discant.formats.romantext import read_romantext

    return read_romantext(text)


def _read_table(text: str) -> list[Score]:
    from discant.formats.chant.volpiano import read_cantus_csv
    from discant.formats.points import looks_like_points, read_points

    if looks_like_points(text):
        return read_points(text)
    if "\0" in text[:100]:
        raise InputError("not UTF-8 text; save the file as UTF-8")
    if not re.search("volpiano", text, re.IGNORECASE):
        raise InputError("no column is headed volpiano, and no row is a point such as 0,60,60,1,0")
    return read_cantus_csv(text)


READERS: dict[str, tuple[Callable[[bytes], list[Sheet]], int]] = {
    ".musicxml": (_read_xml, MOST_XML_BYTES),
    ".xml": (_read_xml, MOST_XML_BYTES),
    ".mxl": (_read_compressed, MOST_XML_BYTES),
    ".mei": (_read_xml, MOST_XML_BYTES),
    ".mid": (_read_midi, MOST_OTHER_BYTES),
    ".midi": (_read_midi, MOST_OTHER_BYTES),
    ".mscz": (partial(_read_musescore, ".mscz"), MOST_XML_BYTES),
    ".mscx": (partial(_read_musescore, ".mscx"), MOST_XML_BYTES),
}
"""By extension, each with the most bytes that it takes."""
TEXT_READERS: dict[str, tuple[Callable[[str], Iterable[Sheet | InputError]], int]] = {
    ".krn": (_read_kern, MOST_OTHER_BYTES),
    ".kern": (_read_kern, MOST_OTHER_BYTES),
    ".abc": (_read_abc, MOST_OTHER_BYTES),
}
SCORE_READERS: dict[str, tuple[Callable[[str], list[Score]], int]] = {
    ".gabc": (_read_gabc, MOST_OTHER_BYTES),
    ".volpiano": (_read_volpiano, MOST_OTHER_BYTES),
    ".csv": (_read_table, MOST_CSV_BYTES),
    ".rntxt": (_read_romantext, MOST_OTHER_BYTES),
}
"""These need no Sheet."""
MOST_BYTES = {extension: reader[1] for extension, reader in (READERS | TEXT_READERS | SCORE_READERS).items()}
OPENINGS = {
    b"name:": ".gabc",
    b"1-": ".volpiano",
    b"<": ".xml",
    b"PK": ".mxl",
    b"MThd": ".mid",
    b"**": ".krn",
    b"!!": ".krn",
    b"X:": ".abc",
    b"%abc": ".abc",
    b"Composer:": ".rntxt",
    b"Time Signature:": ".rntxt",
}
"""Standard input has no extension."""


def read_notation(data: bytes, extension: str, name: str) -> list[Score]:
    """The tunes or movements of a file."""
    return all_readable(read_pieces(data, extension, name))


def read_pieces(data: bytes, extension: str, name: str) -> Iterator[Piece]:
    """Each is read when it is asked for."""
    if not within_limit(data, name, MOST_BYTES[extension]).strip():
        raise InputError(f"{name}: the file is empty")
    text = "" if extension in READERS else _text(data, extension, name)
    try:
        if extension in SCORE_READERS:
            yield from SCORE_READERS[extension][0](text)
            return
        sheets = READERS[extension][0](data) if extension in READERS else TEXT_READERS[extension][0](text)
        first_silent, is_empty = None, True
        for sheet in applied_clock().each(sheets, f"reading {name}"):
            if isinstance(sheet, Sheet) and not sheet.heads:
                first_silent = first_silent or sheet
                continue
            is_empty = False
            yield assemble(sheet) if isinstance(sheet, Sheet) else f"{name}: {sheet}"
        if is_empty:
            raise no_notes_in(first_silent or Sheet())
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: its elements are nested too deeply") from None
