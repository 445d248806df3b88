"""Choosing the reader for a notation file, within the limits on size."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from xml.etree import ElementTree

from discant.errors import InputError
from discant.music.score import Score
from discant.readers.abc import read_abc
from discant.readers.assembly import assemble
from discant.readers.gabc import read_gabc
from discant.readers.kern import read_kern
from discant.readers.mei import read_mei
from discant.readers.points import looks_like_points, read_points
from discant.readers.sheet import Sheet
from discant.readers.volpiano import read_cantus_csv, read_volpiano

MOST_XML_BYTES = 30_000_000
MOST_OTHER_BYTES = 3_000_000
MOST_CSV_BYTES = 500_000_000


def _text(data: bytes) -> str:
    """The music of these formats is ASCII, whatever their comments are written in."""
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def _xml(data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"not XML, or cut short: {error}") from None


def _read_xml(data: bytes) -> list[Sheet]:
    root = _xml(data)
    kind = root.tag.rpartition("}")[2]
    if kind == "mei":
        return read_mei(root)
    if kind != "score-partwise":
        raise InputError(f"its XML is <{kind:.40}>, and not MusicXML's <score-partwise> or <mei>")
    from discant.readers.streams import read_musicxml

    return [read_musicxml(root)]


def _read_compressed(data: bytes) -> list[Sheet]:
    def unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
        if archive.getinfo(name).file_size > MOST_XML_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MOST_XML_BYTES // 10**6} MB")
        with archive.open(name) as member:
            return member.read(MOST_XML_BYTES)

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            listed = _xml(unpacked(archive, "META-INF/container.xml")).find(".//{*}rootfile")
            score = unpacked(archive, "" if listed is None else listed.get("full-path", ""))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"not compressed MusicXML, or cut short: {error}") from None
    return _read_xml(score)


def _read_midi(data: bytes) -> list[Sheet]:
    from discant.readers.midi import read_midi

    return read_midi(data)


def _read_table(text: str) -> list[Score]:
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
    ".krn": (lambda data: read_kern(_text(data)), MOST_OTHER_BYTES),
    ".kern": (lambda data: read_kern(_text(data)), MOST_OTHER_BYTES),
    ".abc": (lambda data: read_abc(_text(data)), MOST_OTHER_BYTES),
}
"""By extension, each with the most bytes that it takes."""
CHANT_READERS: dict[str, tuple[Callable[[str], list[Score]], int]] = {
    ".gabc": (read_gabc, MOST_OTHER_BYTES),
    ".volpiano": (read_volpiano, MOST_OTHER_BYTES),
    ".csv": (_read_table, MOST_CSV_BYTES),
}
MOST_BYTES = {extension: reader[1] for extension, reader in (READERS | CHANT_READERS).items()}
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
}
"""Standard input has no extension."""


def read_notation(data: bytes, extension: str, name: str) -> list[Score]:
    """The tunes or movements of a file."""
    most = MOST_BYTES[extension]
    try:
        if len(data) > most:
            raise InputError(f"larger than the limit of {most // 10**6} MB")
        if not data.strip():
            raise InputError("the file is empty")
        if extension in CHANT_READERS:
            return CHANT_READERS[extension][0](_text(data))
        sheets = READERS[extension][0](data)
        sheets = [sheet for sheet in sheets if any(staff.heads for staff in sheet.staves)]
        return [assemble(sheet) for sheet in sheets or [Sheet()]]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: its elements are nested too deeply") from None
